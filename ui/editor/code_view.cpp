#include "ui/editor/code_view.h"

#include "model/text.h"
#include "ui/editor/opencl_lexer.h"
#include "ui/style/theme.h"

#include <QApplication>
#include <Qsci/qscicommandset.h>
#include <Qsci/qscistyle.h>

namespace clyde::ui {

CodeView::CodeView()
{
    setUtf8(true);
    setLexer(new OpenClLexer(this));
    setFrameShape(QFrame::NoFrame);
    setAutoIndent(true);
    setIndentationsUseTabs(false);
    setBackspaceUnindents(true);
    setTabWidth(4);
    setBraceMatching(SloppyBraceMatch);
    setCaretLineVisible(true);
    setCaretLineBackgroundColor(QColor(0x50, 0x88, 0xE0, 0x1A));
    setCallTipsStyle(CallTipsNone);
    setExtraDescent(2);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    setAnnotationDisplay(AnnotationBoxed);
    // Dropped files are for the window to open, and these keys for its menus.
    setAcceptDrops(false);
    for (const Qt::Key key : {Qt::Key_Slash, Qt::Key_L, Qt::Key_T, Qt::Key_Plus, Qt::Key_Minus})
        if (QsciCommand* command = standardCommands()->boundTo((Qt::CTRL | key).toCombined()))
            command->setKey(0);

    setMarginLineNumbers(Numbers, true);
    setMarginsFont(codeFont());
    setMarginType(Counts, TextMarginRightJustified);
    setMarginWidth(Counts, 0);
    setMarginMarkerMask(Counts, 0);
    setMarginWidth(Signs, 18);
    setMarginSensitivity(Signs, true);
    setMarginMarkerMask(Signs,
                        (1 << ErrorSign) | (1 << WarningSign) | (1 << Tracked) | (1 << Breakpoint));
    setFolding(BoxedTreeFoldStyle, Folds);
    markerDefine(Background, ErrorLine);
    markerDefine(Background, CurrentLine);
    markerDefine(Invisible, Tracked);
    markerDefine(RightTriangle, Breakpoint);
    const double scale = devicePixelRatioF();
    SendScintilla(SCI_RGBAIMAGESETSCALE, static_cast<unsigned long>(100 * scale));
    markerDefine(iconFor(Symbol::Error).pixmap(QSize(14, 14), scale).toImage(), ErrorSign);
    markerDefine(iconFor(Symbol::Warning).pixmap(QSize(14, 14), scale).toImage(), WarningSign);
    indicatorDefine(SquigglePixmapIndicator, ErrorSquiggle);
    indicatorDefine(SquigglePixmapIndicator, WarningSquiggle);
    indicatorDefine(TextColorIndicator, Dimmed);
    indicatorDefine(StraightBoxIndicator, Match);

    CodeView::takeTheme();
    fitMargin();
    connect(this, &QsciScintilla::linesChanged, this, &CodeView::fitMargin);
    connect(this, &QsciScintillaBase::SCN_ZOOM, this, &CodeView::fitMargin);
}

void CodeView::changeEvent(QEvent* event)
{
    QsciScintilla::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        takeTheme();
}

void CodeView::takeTheme()
{
    const QPalette colors = QApplication::palette();
    const QColor paper = colors.base().color();
    const QColor margin = colors.alternateBase().color();
    static_cast<OpenClLexer*>(lexer())->takeTheme();
    SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, paper);
    setCaretForegroundColor(colorOf(Tone::Plain));
    setSelectionBackgroundColor(themed(0xC6DCFB, 0x2F4B75));
    resetSelectionForegroundColor();
    setMatchedBraceForegroundColor(colorOf(Tone::Plain));
    setMatchedBraceBackgroundColor(themed(0xD5E8FF, 0x3C5578));
    setUnmatchedBraceForegroundColor(colorOf(Tone::Error));
    setUnmatchedBraceBackgroundColor(paper);
    setMarginsForegroundColor(colorOf(Tone::Dim));
    setMarginsBackgroundColor(margin);
    setFoldMarginColors(margin, margin);
    for (unsigned long marker = SC_MARKNUM_FOLDEREND; marker <= SC_MARKNUM_FOLDEROPEN; ++marker) {
        SendScintilla(SCI_MARKERSETFORE, marker, margin);
        SendScintilla(SCI_MARKERSETBACK, marker, themed(0xB4B9C0, 0x5A6069));
    }
    setMarkerBackgroundColor(themed(0xFFF1B8, 0x4D4420), CurrentLine);
    setMarkerBackgroundColor(colors.link().color(), Breakpoint);
    setMarkerForegroundColor(colors.link().color(), Breakpoint);
    setCallTipsBackgroundColor(colors.toolTipBase().color());
    setCallTipsForegroundColor(colorOf(Tone::Plain));
    setCallTipsHighlightColor(colors.link().color());
    setIndicatorForegroundColor(colorOf(Tone::Error), ErrorSquiggle);
    setIndicatorForegroundColor(themed(0xD98E04, 0xE8B84F), WarningSquiggle);
    setIndicatorForegroundColor(themed(0xA0A6AE, 0x686F79), Dimmed);
    setIndicatorForegroundColor(QColor(0xF0, 0xB0, 0x20, 0x50), Match);
    for (const auto& [style, tone, back] :
         {std::tuple(ErrorNote, Tone::Error, themed(0xFFF5F5, 0x30211F)),
          {WarningNote, Tone::Warning, themed(0xFFF9E5, 0x2E2A1C)},
          {StaleNote, Tone::Dim, margin},
          {ValueNote, Tone::Dim, paper},
          {PlainCount, Tone::Dim, margin},
          {NotableCount, Tone::Warning, margin}})
        QsciStyle(style, "", colorOf(tone), back, codeFont()).apply(this);
}

void CodeView::fitMargin()
{
    const QByteArray widest(QByteArray::number(std::max(lines(), 100)).size() + 1, '0');
    const auto width =
        static_cast<int>(SendScintilla(SCI_TEXTWIDTH, STYLE_LINENUMBER, widest.constData()));
    if (width != marginWidth(Numbers))
        setMarginWidth(Numbers, width);
}

std::string CodeView::textBetween(long start, long end) const
{
    const QByteArray part = bytes(static_cast<int>(start), static_cast<int>(end));
    return {part.constData(), static_cast<std::size_t>(end - start)};
}

std::string CodeView::utf8() const
{
    return textBetween(0, length());
}

void CodeView::replaceText(const std::string& text)
{
    const int top = firstVisibleLine();
    const auto [line, column] = placeOf(cursor());
    SendScintilla(SCI_SETTEXT, text.c_str());
    SendScintilla(SCI_GOTOPOS, positionOf(line, column));
    setFirstVisibleLine(top);
}

void CodeView::toggleComment()
{
    const auto [first, firstColumn] = placeOf(SendScintilla(SCI_GETSELECTIONSTART));
    const auto [last, lastColumn] = placeOf(SendScintilla(SCI_GETSELECTIONEND));
    std::vector<int> chosen;
    int indent = INT_MAX;
    bool areComments = true;
    for (auto line = static_cast<int>(first) - 1;
         line < static_cast<int>(last) - (last > first && lastColumn == 1 ? 1 : 0); ++line) {
        const QString whole = text(line);
        if (whole.trimmed().isEmpty())
            continue;
        chosen.push_back(line);
        indent = std::min(indent, static_cast<int>(whole.indexOf(whole.trimmed())));
        areComments = areComments && whole.trimmed().startsWith("//");
    }
    beginUndoAction();
    for (const int line : chosen) {
        const long start = SendScintilla(SCI_GETLINEINDENTPOSITION, line);
        const long from = areComments ? start : SendScintilla(SCI_POSITIONFROMLINE, line) + indent;
        // Through the target, since an insertion would drop the selection.
        SendScintilla(
            SCI_SETTARGETRANGE, static_cast<unsigned long>(from),
            !areComments ? from : start + (SendScintilla(SCI_GETCHARAT, start + 2) == ' ' ? 3 : 2));
        SendScintilla(SCI_REPLACETARGET, areComments ? 0UL : 3UL, "// ");
    }
    endUndoAction();
}

bool CodeView::isCodeAt(long position) const
{
    const long style = SendScintilla(SCI_GETSTYLEAT, position);
    constexpr std::array prose{QsciLexerCPP::Comment,
                               QsciLexerCPP::CommentLine,
                               QsciLexerCPP::CommentDoc,
                               QsciLexerCPP::CommentLineDoc,
                               QsciLexerCPP::DoubleQuotedString,
                               QsciLexerCPP::SingleQuotedString,
                               QsciLexerCPP::UnclosedString};
    return std::ranges::find(prose, style) == prose.end();
}

CodeView::Word CodeView::wordAt(long position) const
{
    const auto isLetter = [this](long at) {
        return isIdentifierCharacter(static_cast<char>(SendScintilla(SCI_GETCHARAT, at)));
    };
    long start = position;
    long end = position;
    while (start > 0 && isLetter(start - 1))
        --start;
    while (isLetter(end))
        ++end;
    return {isCodeAt(start) ? textBetween(start, end) : "", start};
}

long CodeView::positionOf(unsigned line, unsigned column) const
{
    const int row = std::clamp(static_cast<int>(line), 1, lines()) - 1;
    return std::min(SendScintilla(SCI_POSITIONFROMLINE, row) + std::max<long>(column, 1) - 1,
                    SendScintilla(SCI_GETLINEENDPOSITION, row));
}

std::pair<unsigned, unsigned> CodeView::placeOf(long position) const
{
    const long row = SendScintilla(SCI_LINEFROMPOSITION, position);
    return {row + 1, position - SendScintilla(SCI_POSITIONFROMLINE, row) + 1};
}

void CodeView::clearIndicator(Indicator indicator)
{
    SendScintilla(SCI_SETINDICATORCURRENT, indicator);
    SendScintilla(SCI_INDICATORCLEARRANGE, 0, length());
}

void CodeView::fillIndicator(Indicator indicator, long start, long end, unsigned long value)
{
    SendScintilla(SCI_SETINDICATORCURRENT, indicator);
    SendScintilla(SCI_SETINDICATORVALUE, value);
    SendScintilla(SCI_INDICATORFILLRANGE, static_cast<unsigned long>(start), end - start);
}

} // namespace clyde::ui
