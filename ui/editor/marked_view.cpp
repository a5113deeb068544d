#include "ui/editor/marked_view.h"

#include "model/text.h"
#include "ui/style/widgets.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace clyde::ui {
namespace {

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

int rowOf(unsigned line)
{
    return static_cast<int>(line) - 1;
}

} // namespace

MarkedView::MarkedView(Language language) : CodeView(language)
{
    colorLines();
    connect(this, &QsciScintilla::marginClicked, this, [this](int margin, int row) {
        const auto line = static_cast<unsigned>(row) + 1;
        if (margin == Signs)
            (first_ != nullptr ? first_ : this)->followSign(line);
        else
            toggleBreakpoint(line);
    });
}

void MarkedView::becomeSecondViewOf(MarkedView& first)
{
    first_ = &first;
    setDocument(first.document());
    markerDefine(Invisible, CurrentLine);
    markerDefine(Invisible, CurrentSign);
    markerDefine(Background, OtherLine);
    colorLines();
}

void MarkedView::takeTheme()
{
    CodeView::takeTheme();
    colorLines();
}

void MarkedView::colorLines()
{
    setMarkerBackgroundColor(colorOf(isStale_ ? Fill::Window : Fill::ErrorLine), ErrorLine);
    setMarkerBackgroundColor(colorOf(Fill::CurrentLine),
                             first_ != nullptr ? OtherLine : CurrentLine);
    defineSign(first_ != nullptr ? OtherSign : CurrentSign, Symbol::Execution);
}

void MarkedView::showRemarks(std::vector<Remark> remarks)
{
    for (const Marker marker : {ErrorLine, ErrorSign, WarningSign, Tracked})
        markerDeleteAll(marker);
    showCounts({});
    handles_.clear();
    remarks_ = std::move(remarks);
    if (std::exchange(isStale_, false))
        colorLines();
    for (const Remark& remark : remarks_) {
        trackLine(remark.line);
        markerAdd(rowOf(remark.line), remark.severity == Severity::Error ? ErrorSign : WarningSign);
        if (remark.severity == Severity::Error)
            markerAdd(rowOf(remark.line), ErrorLine);
    }
    clearAnnotations();
    writeRemarks();
}

void MarkedView::unfoldFinding(std::optional<std::size_t> finding)
{
    if (std::exchange(unfolded_, finding) != finding)
        writeRemarks();
}

void MarkedView::writeRemarks()
{
    if (remarks_.empty())
        return;
    clearAnnotations();
    const long columns = (viewport()->width() - pointOf(0).x()) /
                         std::max(SendScintilla(SCI_TEXTWIDTH, ErrorNote, "0000000000"), 1L) * 10;
    std::map<int, std::pair<Style, std::vector<std::string>>> byRow;
    for (const Remark& remark : remarks_) {
        if (remark.finding && remark.finding != unfolded_)
            continue;
        const int row = rowOf(lineNow(remark.line));
        auto& [style, texts] = byRow.try_emplace(row, WarningNote, 0).first->second;
        style = remark.severity == Severity::Error ? ErrorNote : style;
        for (const std::string& paragraph : remark.paragraphs)
            texts.push_back(wrappedAt(paragraph, static_cast<std::size_t>(std::clamp(
                                                     columns - indentation(row) - 1, 20L, 110L))));
    }
    for (const auto& [row, entry] : byRow)
        annotate(row, toQt(join(entry.second, "\n")), isStale_ ? StaleNote : entry.first);
}

void MarkedView::resizeEvent(QResizeEvent* event)
{
    CodeView::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        writeRemarks();
}

void MarkedView::showCounts(const std::map<unsigned, Count>& counts)
{
    if (counts.empty() && counts_.empty())
        return;
    counts_ = counts;
    clearMarginText();
    QString widest;
    for (const auto& [line, count] : counts) {
        setMarginText(rowOf(line), count.text, count.isNotable ? NotableCount : PlainCount);
        widest = count.text.size() > widest.size() ? count.text : widest;
        trackLine(line);
    }
    setMarginWidth(Counts, counts.empty() ? QString() : widest + "0");
    writeRemarks();
}

void MarkedView::showRunMarks(const std::map<unsigned, std::string>& kernels)
{
    const auto isMarked = [this](const auto& kernel) {
        const std::string* name = kernelOn(kernel.first);
        return name != nullptr && *name == kernel.second;
    };
    if (kernels.size() == kernels_.size() && std::ranges::all_of(kernels, isMarked))
        return;
    markerDeleteAll(RunSign);
    kernels_.clear();
    for (const auto& [line, name] : kernels)
        kernels_[markerAdd(rowOf(line), RunSign)] = name;
}

const std::string* MarkedView::kernelOn(unsigned line) const
{
    for (const auto& [handle, name] : kernels_)
        if (markerLine(handle) == rowOf(line))
            return &name;
    return nullptr;
}

void MarkedView::followSign(unsigned line)
{
    std::vector<const Remark*> here;
    for (const Remark& remark : remarks_)
        if (remark.finding && lineNow(remark.line) == line)
            here.push_back(&remark);
    const auto open = std::ranges::find(here, unfolded_, &Remark::finding);
    if (open != here.end() && (*open)->partner && (*open)->partner->line != (*open)->line)
        return emit placeChosen(Location(*(*open)->partner));
    if (!here.empty())
        return emit findingChosen(
            *(open == here.end() || open + 1 == here.end() ? here[0] : open[1])->finding);
    if (const std::string* kernel = kernelOn(line))
        return emit runRequested(std::string(*kernel));
    toggleBreakpoint(line);
}

unsigned MarkedView::lineAt(int y) const
{
    return placeOf(SendScintilla(SCI_POSITIONFROMPOINT, 0UL, static_cast<long>(y))).first;
}

QString MarkedView::marginToolTip(const QPoint& point) const
{
    const unsigned line = lineAt(point.y());
    int x = point.x() - marginWidth(Breaks) - marginWidth(Numbers);
    if (x < 0)
        return language() == Language::OpenCl ? tr("Click to set or clear a breakpoint (F9)")
                                              : QString();
    x -= marginWidth(Counts);
    for (const auto& [original, count] : counts_)
        if (x < 0 && lineNow(original) == line)
            return count.toolTip;
    if (x < 0 || x > marginWidth(Signs))
        return {};
    for (const Remark& remark : remarks_)
        if (lineNow(remark.line) == line)
            return toQt(remark.paragraphs.at(0));
    return kernelOn(line) != nullptr ? tr("Run %1").arg(toQt(*kernelOn(line))) : QString();
}

bool MarkedView::viewportEvent(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return CodeView::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plainToolTip(marginToolTip(help->pos())), this);
    return true;
}

void MarkedView::showExecution(unsigned line, Values values)
{
    values_ = std::move(values);
    for (const Marker marker : first_ != nullptr ? std::array{OtherLine, OtherSign}
                                                 : std::array{CurrentLine, CurrentSign}) {
        markerDeleteAll(marker);
        if (line > 0)
            markerAdd(rowOf(line), marker);
    }
    if (line > 0) {
        ensureLineVisible(rowOf(line));
        SendScintilla(SCI_GOTOPOS, SendScintilla(SCI_GETLINEINDENTPOSITION, line - 1UL));
    }
    viewport()->update();
}

QString MarkedView::valuesOn(unsigned line) const
{
    return values_.onLine ? values_.onLine(line) : QString();
}

QString MarkedView::valueOf(const Declaration& variable) const
{
    return values_.ofVariable ? values_.ofVariable(variable) : QString();
}

/// This version of Scintilla has no text at the end of a line, so it is painted over its own.
void MarkedView::paintEvent(QPaintEvent* event)
{
    CodeView::paintEvent(event);
    if (!values_.onLine)
        return;
    QPainter painter(viewport());
    QFont font = codeFont();
    font.setPointSizeF(font.pointSizeF() + static_cast<double>(SendScintilla(SCI_GETZOOM)));
    font.setItalic(true);
    painter.setFont(font);
    painter.setPen(colorOf(Tone::Link));
    for (unsigned line = lineAt(0); line <= lineAt(viewport()->height()); ++line) {
        const QPoint start = pointOf(positionOf(line, UINT32_MAX)) + QPoint(14, 0);
        const QRect after(start, QSize(viewport()->width() - start.x(), textHeight(0)));
        if (SendScintilla(SCI_GETLINEVISIBLE, line - 1UL) != 0)
            painter.drawText(after, Qt::AlignVCenter,
                             painter.fontMetrics().elidedText(valuesOn(line).left(300),
                                                              Qt::ElideRight, after.width()));
    }
}

void MarkedView::toggleBreakpoint(unsigned line)
{
    if ((markersAtLine(rowOf(line)) & (1U << Breakpoint)) != 0)
        markerDelete(rowOf(line), Breakpoint);
    else if (language() == Language::OpenCl)
        markerAdd(rowOf(line), Breakpoint);
}

std::vector<unsigned> MarkedView::breakpoints() const
{
    std::vector<unsigned> all;
    for (int row = markerFindNext(0, 1U << Breakpoint); row >= 0;
         row = markerFindNext(row + 1, 1U << Breakpoint))
        all.push_back(static_cast<unsigned>(row) + 1);
    return all;
}

void MarkedView::trackLine(unsigned line)
{
    if (!handles_.contains(line))
        handles_[line] = markerAdd(rowOf(line), Tracked);
}

unsigned MarkedView::lineNow(unsigned line) const
{
    const auto handle = handles_.find(line);
    const int row = handle != handles_.end() ? markerLine(handle->second) : -1;
    return row >= 0 ? static_cast<unsigned>(row) + 1 : line;
}

void MarkedView::markStale()
{
    showCounts({});
    if (std::exchange(isStale_, true))
        return;
    colorLines();
    writeRemarks();
}

} // namespace clyde::ui
