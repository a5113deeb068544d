#include "ui/editor/source_editor.h"

#include "ipc/files.h"
#include "model/text.h"
#include "ui/editor/opencl_lexer.h"
#include "ui/theme.h"

#include <Qsci/qscistyle.h>
#include <fmt/core.h>

namespace clyde::ui {
namespace {

enum Marker { ErrorLine = SourceEditor::errorLineMarker, ErrorSign, WarningSign, Tracked };

enum class Tone { Error, Warning, Stale };

const QsciStyle& annotationStyle(Tone tone)
{
    static const std::array<QsciStyle, 3> styles{
        QsciStyle(200, "error", QColor(0x9B, 0x1C, 0x1C), QColor(0xFF, 0xF5, 0xF5), codeFont()),
        QsciStyle(201, "warning", QColor(0x7A, 0x52, 0x00), QColor(0xFF, 0xF9, 0xE5), codeFont()),
        QsciStyle(202, "stale", dimColor(), QColor(0xF3, 0xF3, 0xF3), codeFont())};
    return styles.at(static_cast<std::size_t>(tone));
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
    setUtf8(true);
    setLexer(new OpenClLexer(this));
    setFrameShape(QFrame::NoFrame);
    setAutoIndent(true);
    setIndentationsUseTabs(false);
    setTabWidth(4);
    setBraceMatching(SloppyBraceMatch);
    setMatchedBraceForegroundColor(Qt::black);
    setMatchedBraceBackgroundColor(QColor(0xD5, 0xE8, 0xFF));
    setCaretLineVisible(true);
    setCaretLineBackgroundColor(QColor(0x30, 0x70, 0xD0, 0x14));
    setExtraDescent(2);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    // Dropped files are for the window to open.
    setAcceptDrops(false);

    setMarginLineNumbers(0, true);
    setMarginsFont(codeFont());
    setMarginsForegroundColor(dimColor());
    setMarginsBackgroundColor(QColor(0xF6, 0xF7, 0xF8));
    setMarginWidth(1, 20);
    setMarginSensitivity(1, true);
    connect(this, &QsciScintilla::marginClicked, this, [this](int, int line) { followSign(line); });
    setMarginMarkerMask(1, (1 << ErrorSign) | (1 << WarningSign) | (1 << Tracked));
    markerDefine(Background, ErrorLine);
    markerDefine(iconFor(Symbol::Error).pixmap(QSize(14, 14), 1).toImage(), ErrorSign);
    markerDefine(iconFor(Symbol::Warning).pixmap(QSize(14, 14), 1).toImage(), WarningSign);
    markerDefine(Invisible, Tracked);
    setAnnotationDisplay(AnnotationBoxed);

    fitMargin();
    connect(this, &QsciScintilla::linesChanged, this, &SourceEditor::fitMargin);
}

void SourceEditor::fitMargin()
{
    setMarginWidth(0, QString::number(std::max(lines(), 100)) + "0");
}

void SourceEditor::load()
{
    const std::string stamp = ipc::fileStamp(path_);
    const DecodedText text = ipc::readTextFile(path_);
    encoding_ = text.encoding;
    stamp_ = stamp;
    if (contains(text.utf8, "\r"))
        setEolMode(contains(text.utf8, "\r\n") ? EolWindows : EolMac);
    else
        setEolMode(EolUnix);
    setText(toQt(text.utf8));
    SendScintilla(SCI_EMPTYUNDOBUFFER);
    setModified(false);
}

void SourceEditor::saveAs(const std::string& path)
{
    // Rather than lose a character that Latin-1 lacks, the file becomes UTF-8.
    const std::string text = utf8();
    const std::optional<std::string> encoded = encodeText(text, encoding_);
    ipc::writeFile(path, encoded.value_or(text));
    if (!encoded)
        encoding_ = Encoding::Utf8;
    path_ = path;
    stamp_ = ipc::fileStamp(path);
    setModified(false);
}

void SourceEditor::reloadIfChanged()
{
    const std::string stamp = ipc::fileStamp(path_);
    if (!isOnDisk() || isModified() || stamp == stamp_ || stamp.empty())
        return;
    const int top = firstVisibleLine();
    const long cursor = SendScintilla(SCI_GETCURRENTPOS);
    load();
    SendScintilla(SCI_GOTOPOS, cursor);
    setFirstVisibleLine(top);
}

std::string SourceEditor::utf8() const
{
    return text().toStdString();
}

void SourceEditor::showRemarks(const std::vector<Remark>& remarks)
{
    markerDeleteAll();
    clearAnnotations();
    handles_.clear();
    partners_.clear();
    isStale_ = false;
    setMarkerBackgroundColor(QColor(0xFF, 0xD9, 0xD7), ErrorLine);

    std::map<int, std::pair<Tone, std::vector<std::string>>> byLine;
    for (const Remark& remark : remarks) {
        const int line = static_cast<int>(remark.line) - 1;
        auto& [tone, texts] = byLine.try_emplace(line, Tone::Warning, 0).first->second;
        tone = remark.severity == Severity::Error ? Tone::Error : tone;
        for (const std::string& paragraph : remark.paragraphs)
            texts.push_back(wrappedAt(paragraph, 80));
        trackLine(remark.line);
        if (remark.partner)
            partners_.try_emplace(remark.line, *remark.partner);
    }
    for (const auto& [line, entry] : byLine) {
        markerAdd(line, entry.first == Tone::Error ? ErrorSign : WarningSign);
        if (entry.first == Tone::Error)
            markerAdd(line, ErrorLine);
        annotate(line, toQt(join(entry.second, "\n")), annotationStyle(entry.first));
    }
}

void SourceEditor::followSign(int line)
{
    for (const auto& [original, partner] : partners_)
        if (markerLine(handles_.at(original)) == line)
            return emit placeChosen(Location(partner));
}

void SourceEditor::trackLine(unsigned line)
{
    if (!handles_.contains(line))
        handles_[line] = markerAdd(static_cast<int>(line) - 1, Tracked);
}

void SourceEditor::markStale()
{
    if (std::exchange(isStale_, true))
        return;
    setMarkerBackgroundColor(QColor(0xEA, 0xEA, 0xEA), ErrorLine);
    for (const auto& [original, handle] : handles_)
        if (const int line = markerLine(handle); line >= 0 && !annotation(line).isEmpty())
            annotate(line, annotation(line), annotationStyle(Tone::Stale));
}

void SourceEditor::goTo(const Location& where)
{
    const auto handle = handles_.find(where.line);
    int line = handle != handles_.end() ? markerLine(handle->second) : -1;
    if (line < 0)
        line = std::clamp(static_cast<int>(where.line), 1, lines()) - 1;
    const long start = SendScintilla(SCI_POSITIONFROMLINE, line);
    const long end = SendScintilla(SCI_GETLINEENDPOSITION, line);
    SendScintilla(SCI_GOTOPOS, std::min(start + std::max<long>(where.column, 1) - 1, end));
    SendScintilla(SCI_VERTICALCENTRECARET);
}

} // namespace clyde::ui
