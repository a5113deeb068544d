#include "ui/editor/source_editor.h"

#include "model/text.h"
#include "os/files.h"

#include "ui/style/theme.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>
#include <fmt/core.h>

namespace clyde::ui {
namespace {

QByteArray digestOf(const std::string& text)
{
    return QCryptographicHash::hash(QByteArrayView(text), QCryptographicHash::Sha1).toHex();
}

/// Scintilla does not wrap an annotation.
std::string wrappedAt(const std::string& text, std::size_t width)
{
    std::string wrapped;
    std::size_t lineStart = 0;
    for (const std::string& word : split(text, ' ')) {
        if (wrapped.size() > lineStart && wrapped.size() - lineStart + word.size() > width) {
            wrapped.back() = '\n';
            lineStart = wrapped.size();
        }
        wrapped += word + " ";
    }
    return std::string(trim(wrapped));
}

} // namespace

SourceEditor::SourceEditor(std::string path) : path_(std::move(path))
{
    setAccessibleName(QFileInfo(toQt(path_)).fileName());
    connect(this, &QsciScintilla::marginClicked, this, [this](int, int line) { followSign(line); });
}

void SourceEditor::takeTheme()
{
    CodeView::takeTheme();
    colorErrorLines();
}

void SourceEditor::colorErrorLines()
{
    setMarkerBackgroundColor(isStale_ ? themed(0xEAEAEA, 0x2E3136) : themed(0xFFD9D7, 0x542A29),
                             ErrorLine);
}

void SourceEditor::load()
{
    const std::string stamp = os::fileStamp(path_);
    const DecodedText text = os::readTextFile(path_);
    if (contains(text.utf8, "\r"))
        setEolMode(contains(text.utf8, "\r\n") ? EolWindows : EolMac);
    else
        setEolMode(EolUnix);
    replaceText(text.utf8);
    // What a later load replaces can be had back with Undo.
    if (!isOnDisk())
        SendScintilla(SCI_EMPTYUNDOBUFFER);
    encoding_ = text.encoding;
    stamp_ = stamp;
    digest_ = digestOf(text.utf8);
    setModified(false);
}

void SourceEditor::saveAs(const std::string& path)
{
    // Rather than lose a character that Latin-1 lacks, the file becomes UTF-8.
    const std::string text = utf8();
    const std::optional<std::string> encoded = encodeText(text, encoding_);
    os::writeFile(path, encoded.value_or(text));
    if (!encoded)
        encoding_ = Encoding::Utf8;
    path_ = path;
    stamp_ = os::fileStamp(path);
    digest_ = digestOf(text);
    isDeleted_ = false;
    setModified(false);
}

bool SourceEditor::noticeChangeOnDisk()
{
    const std::string stamp = os::fileStamp(path_);
    isDeleted_ = isOnDisk() && stamp.empty();
    if (!isOnDisk() || isDeleted_ || std::exchange(stamp_, stamp) == stamp)
        return false;
    const QByteArray digest = digestOf(os::readTextFile(path_).utf8);
    return std::exchange(digest_, digest) != digest;
}

void SourceEditor::recover(const std::string& text, const QByteArray& digest)
{
    if (text == utf8())
        return;
    replaceText(text);
    if (isOnDisk() && std::exchange(digest_, digest) != digest)
        stamp_ = "changed";
}

QString SourceEditor::formatText() const
{
    constexpr std::array encodings{"UTF-8", "UTF-8 with mark", "UTF-16 LE", "UTF-16 BE", "Latin-1"};
    return QString(encodings.at(static_cast<std::size_t>(encoding_))) +
           (eolMode() == EolUnix ? ", LF" : (eolMode() == EolWindows ? ", CRLF" : ", CR"));
}

void SourceEditor::showRemarks(const std::vector<Remark>& remarks)
{
    for (const Marker marker : {ErrorLine, ErrorSign, WarningSign, Tracked})
        markerDeleteAll(marker);
    clearAnnotations();
    showCounts({});
    handles_.clear();
    partners_.clear();
    isStale_ = false;
    colorErrorLines();

    std::map<int, std::pair<Tone, std::vector<std::string>>> byLine;
    for (const Remark& remark : remarks) {
        const int line = static_cast<int>(remark.line) - 1;
        auto& [tone, texts] = byLine.try_emplace(line, Tone::Warning, 0).first->second;
        tone = remark.severity == Severity::Error ? Tone::Error : tone;
        for (const std::string& paragraph : remark.paragraphs)
            texts.push_back(wrappedAt(paragraph, 66));
        trackLine(remark.line);
        if (remark.partner && remark.partner->line != remark.line)
            partners_.try_emplace(remark.line, *remark.partner);
    }
    for (const auto& [line, entry] : byLine) {
        markerAdd(line, entry.first == Tone::Error ? ErrorSign : WarningSign);
        if (entry.first == Tone::Error)
            markerAdd(line, ErrorLine);
        annotate(line, toQt(join(entry.second, "\n")),
                 entry.first == Tone::Error ? ErrorNote : WarningNote);
    }
}

void SourceEditor::showCounts(const std::map<unsigned, Count>& counts)
{
    if (counts.empty() && counts_.empty())
        return;
    counts_ = counts;
    clearMarginText();
    QString widest;
    for (const auto& [line, count] : counts) {
        setMarginText(static_cast<int>(line) - 1, count.text,
                      count.isNotable ? NotableCount : PlainCount);
        widest = count.text.size() > widest.size() ? count.text : widest;
        trackLine(line);
    }
    setMarginWidth(Counts, counts.empty() ? QString() : widest + "00");
}

bool SourceEditor::viewportEvent(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return CodeView::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const unsigned line =
        placeOf(SendScintilla(SCI_POSITIONFROMPOINT, 0UL, static_cast<long>(help->y()))).first;
    for (const auto& [original, count] : counts_)
        if (help->x() < marginWidth(Numbers) + marginWidth(Counts) &&
            markerLine(handles_.at(original)) + 1 == static_cast<int>(line))
            QToolTip::showText(help->globalPos(), plainToolTip(count.toolTip), this);
    return true;
}

void SourceEditor::showExecution(unsigned line, std::function<QString(unsigned)> valuesOn)
{
    valuesOn_ = std::move(valuesOn);
    markerDeleteAll(CurrentLine);
    if (line > 0) {
        markerAdd(static_cast<int>(line) - 1, CurrentLine);
        ensureLineVisible(static_cast<int>(line) - 1);
        SendScintilla(SCI_GOTOPOS, SendScintilla(SCI_GETLINEINDENTPOSITION, line - 1UL));
    }
    viewport()->update();
}

/// This version of Scintilla has no text at the end of a line, so it is painted over its own.
void SourceEditor::paintEvent(QPaintEvent* event)
{
    CodeView::paintEvent(event);
    if (!valuesOn_)
        return;
    QPainter painter(viewport());
    QFont font = codeFont();
    font.setPointSizeF(font.pointSizeF() + static_cast<double>(SendScintilla(SCI_GETZOOM)));
    font.setItalic(true);
    painter.setFont(font);
    painter.setPen(palette().link().color());
    const auto lineAt = [this](long y) {
        return placeOf(SendScintilla(SCI_POSITIONFROMPOINT, 0UL, y)).first;
    };
    for (unsigned line = lineAt(0); line <= lineAt(viewport()->height()); ++line) {
        const long end = positionOf(line, UINT32_MAX);
        const QRect after(static_cast<int>(SendScintilla(SCI_POINTXFROMPOSITION, 0UL, end)) + 16,
                          static_cast<int>(SendScintilla(SCI_POINTYFROMPOSITION, 0UL, end)),
                          viewport()->width(), textHeight(0));
        if (SendScintilla(SCI_GETLINEVISIBLE, line - 1UL) != 0)
            painter.drawText(after, Qt::AlignVCenter, valuesOn_(line).left(300));
    }
}

void SourceEditor::toggleBreakpoint(unsigned line)
{
    const int row = static_cast<int>(line) - 1;
    if ((markersAtLine(row) & (1U << Breakpoint)) != 0)
        markerDelete(row, Breakpoint);
    else
        markerAdd(row, Breakpoint);
}

std::vector<unsigned> SourceEditor::breakpoints() const
{
    std::vector<unsigned> all;
    for (int row = markerFindNext(0, 1U << Breakpoint); row >= 0;
         row = markerFindNext(row + 1, 1U << Breakpoint))
        all.push_back(static_cast<unsigned>(row) + 1);
    return all;
}

void SourceEditor::followSign(int line)
{
    for (const auto& [original, partner] : partners_)
        if (markerLine(handles_.at(original)) == line)
            return emit placeChosen(Location(partner));
    toggleBreakpoint(static_cast<unsigned>(line) + 1);
}

void SourceEditor::trackLine(unsigned line)
{
    if (!handles_.contains(line))
        handles_[line] = markerAdd(static_cast<int>(line) - 1, Tracked);
}

void SourceEditor::markStale()
{
    if (valuesOn_)
        showExecution(0, {});
    showCounts({});
    if (std::exchange(isStale_, true))
        return;
    colorErrorLines();
    for (const auto& [original, handle] : handles_)
        if (const int line = markerLine(handle); line >= 0 && !annotation(line).isEmpty())
            annotate(line, annotation(line), StaleNote);
}

void SourceEditor::goTo(const Location& where)
{
    const auto handle = handles_.find(where.line);
    const int moved = handle != handles_.end() ? markerLine(handle->second) : -1;
    showPosition(
        positionOf(moved >= 0 ? static_cast<unsigned>(moved) + 1 : where.line, where.column));
}

void SourceEditor::showPosition(long position)
{
    ensureLineVisible(static_cast<int>(placeOf(position).first) - 1);
    SendScintilla(SCI_GOTOPOS, position);
    SendScintilla(SCI_VERTICALCENTRECARET);
}

} // namespace clyde::ui
