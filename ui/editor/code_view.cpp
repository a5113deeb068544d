#include "ui/editor/code_view.h"

#include "model/text.h"
#include "ui/editor/indenter.h"
#include "ui/editor/launch_lexer.h"
#include "ui/editor/opencl_lexer.h"
#include "ui/style/widgets.h"

#include <Qsci/qscistyle.h>

namespace clyde::ui {

CodeView::CodeView(Language language) : language_(language)
{
    setUtf8(true);
    if (language == Language::OpenCl) {
        setLexer(new OpenClLexer(this));
        new Indenter(*this);
    } else {
        setLexer(new LaunchLexer(this));
    }
    setFrameShape(QFrame::NoFrame);
    setWrapIndentMode(WrapIndentIndented);
    setIndentationsUseTabs(false);
    setBackspaceUnindents(true);
    setTabWidth(4);
    setBraceMatching(SloppyBraceMatch);
    setCaretLineVisible(true);
    setCaretLineFrameWidth(1);
    setCallTipsStyle(CallTipsNone);
    setExtraDescent(2);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    setAnnotationDisplay(AnnotationIndented);
    // Dropped files are for the window to open.
    setAcceptDrops(false);

    setUpMargins();
    indicatorDefine(SquigglePixmapIndicator, ErrorSquiggle);
    indicatorDefine(SquigglePixmapIndicator, WarningSquiggle);
    indicatorDefine(TextColorIndicator, Dimmed);
    indicatorDefine(StraightBoxIndicator, Match);

    CodeView::takeTheme();
    fitMargin();
    connect(this, &QsciScintilla::linesChanged, this, &CodeView::fitMargin);
    connect(this, &QsciScintillaBase::SCN_ZOOM, this, &CodeView::fitMargin);
}

void CodeView::setUpMargins()
{
    setMarginsFont(codeFont());
    for (const auto& [margin, type, width, markers] :
         {std::tuple(Breaks, SymbolMargin, 16, 1 << Breakpoint | 1 << CurrentSign | 1 << OtherSign),
          {Numbers, NumberMargin, 0, 0},
          {Counts, TextMarginRightJustified, 0, 0},
          {Signs, SymbolMargin, 18,
           1 << RunSign | 1 << WarningSign | 1 << ErrorSign | 1 << Tracked}}) {
        setMarginType(margin, type);
        setMarginWidth(margin, width);
        setMarginMarkerMask(margin, markers);
        setMarginSensitivity(margin, true);
        SendScintilla(SCI_SETMARGINCURSORN, margin, SC_CURSORARROW);
    }
    setFolding(PlainFoldStyle, Folds);
    setMarginWidth(Folds, 12);
    for (const Marker marker : {ErrorLine, CurrentLine})
        markerDefine(Background, marker);
    for (const Marker marker : {Tracked, OtherLine, OtherSign})
        markerDefine(Invisible, marker);
}

void CodeView::defineSign(Marker marker, Symbol symbol)
{
    const double scale = devicePixelRatioF();
    const int side = symbol == Symbol::Run ? 16 : (symbol == Symbol::Breakpoint ? 10 : 12);
    SendScintilla(SCI_RGBAIMAGESETSCALE, static_cast<unsigned long>(100 * scale));
    markerDefine(iconFor(symbol).pixmap(QSize(side, side), scale).toImage(), marker);
}

void CodeView::changeEvent(QEvent* event)
{
    QsciScintilla::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        takeTheme();
}

void CodeView::takeTheme()
{
    const QColor paper = colorOf(Fill::Base);
    if (language_ == Language::OpenCl)
        static_cast<OpenClLexer*>(lexer())->takeTheme();
    else
        static_cast<LaunchLexer*>(lexer())->takeTheme();
    SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, paper);
    setCaretForegroundColor(colorOf(Tone::Plain));
    setCaretLineBackgroundColor(colorOf(Fill::Hover));
    setSelectionBackgroundColor(colorOf(Fill::Selection));
    resetSelectionForegroundColor();
    setMatchedBraceForegroundColor(colorOf(Tone::Plain));
    setMatchedBraceBackgroundColor(colorOf(Fill::Selection));
    setUnmatchedBraceForegroundColor(colorOf(Tone::Error));
    setUnmatchedBraceBackgroundColor(paper);
    setMarginsForegroundColor(colorOf(Tone::Dim));
    setMarginsBackgroundColor(paper);
    setFoldMarginColors(paper, paper);
    for (const auto& [marker, shape] : {std::pair(SC_MARKNUM_FOLDER, SC_MARK_ARROW),
                                        {SC_MARKNUM_FOLDEROPEN, SC_MARK_ARROWDOWN}}) {
        const QColor color = marker == SC_MARKNUM_FOLDER ? colorOf(Tone::Dim) : borderColor();
        SendScintilla(SCI_MARKERDEFINE, marker, shape);
        SendScintilla(SCI_MARKERSETFORE, marker, color);
        SendScintilla(SCI_MARKERSETBACK, marker, color);
    }
    for (const auto& [marker, symbol] : {std::pair(RunSign, Symbol::Run),
                                         {WarningSign, Symbol::Warning},
                                         {ErrorSign, Symbol::Error},
                                         {Breakpoint, Symbol::Breakpoint}})
        defineSign(marker, symbol);
    setCallTipsBackgroundColor(colorOf(Fill::Control));
    setCallTipsForegroundColor(colorOf(Tone::Plain));
    setCallTipsHighlightColor(colorOf(Tone::Link));
    setIndicatorForegroundColor(colorOf(Tone::Error), ErrorSquiggle);
    setIndicatorForegroundColor(colorOf(Tone::Warning), WarningSquiggle);
    setIndicatorForegroundColor(colorOf(Tone::Dim), Dimmed);
    setMarkerBackgroundColor(colorOf(Fill::ErrorLine), ErrorLine);
    setMarkerBackgroundColor(colorOf(Fill::CurrentLine), CurrentLine);
    setIndicatorForegroundColor(colorOf(Fill::CurrentLine), Match);
    setIndicatorOutlineColor(colorOf(Tone::Warning), Match);
    setIndicatorDrawUnder(true, Match);
    for (const auto& [style, tone, fill] : {std::tuple(ErrorNote, Tone::Error, Fill::ErrorLine),
                                            {WarningNote, Tone::Warning, Fill::WarningLine},
                                            {StaleNote, Tone::Dim, Fill::Window},
                                            {PlainCount, Tone::Dim, Fill::Base},
                                            {NotableCount, Tone::Warning, Fill::Base}})
        QsciStyle(style, "", colorOf(tone), colorOf(fill), codeFont()).apply(this);
}

void CodeView::fitMargin()
{
    const QByteArray widest(QByteArray::number(std::max(lines(), 10)).size(), '0');
    const auto width =
        static_cast<int>(SendScintilla(SCI_TEXTWIDTH, STYLE_LINENUMBER, widest.constData())) + 6;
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

std::string CodeView::withOwnLineEndings(const std::string& text) const
{
    return replaceAll(text, "\n",
                      eolMode() == EolUnix ? "\n" : (eolMode() == EolWindows ? "\r\n" : "\r"));
}

void CodeView::replaceLines(const std::string& text)
{
    if (const std::string own = withOwnLineEndings(text); own != utf8())
        replaceText(own);
}

void CodeView::applyEdits(const std::vector<TextEdit>& edits)
{
    const auto start = [this](unsigned line, unsigned column) {
        return line > static_cast<unsigned>(lines()) ? length() : positionOf(line, column);
    };
    beginUndoAction();
    for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit) {
        const std::string text = withOwnLineEndings(replaceAll(edit->text, "\r\n", "\n"));
        SendScintilla(SCI_SETTARGETRANGE,
                      static_cast<unsigned long>(start(edit->line, edit->column)),
                      start(edit->endLine, edit->endColumn));
        SendScintilla(SCI_REPLACETARGET, text.size(), text.c_str());
    }
    endUndoAction();
}

void CodeView::toggleComment()
{
    const QByteArray mark = language_ == Language::OpenCl ? "//" : "#";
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
        areComments = areComments && whole.trimmed().startsWith(mark);
    }
    beginUndoAction();
    for (const int line : chosen) {
        const long start = SendScintilla(SCI_GETLINEINDENTPOSITION, line);
        const long from = areComments ? start : SendScintilla(SCI_POSITIONFROMLINE, line) + indent;
        // Through the target, since an insertion would drop the selection.
        const long after = start + mark.size();
        SendScintilla(SCI_SETTARGETRANGE, static_cast<unsigned long>(from),
                      !areComments ? from
                                   : after + (SendScintilla(SCI_GETCHARAT, after) == ' ' ? 1 : 0));
        SendScintilla(SCI_REPLACETARGET,
                      static_cast<std::uintptr_t>(areComments ? 0 : mark.size() + 1),
                      (mark + ' ').constData());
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

QPoint CodeView::pointOf(long position) const
{
    return {static_cast<int>(SendScintilla(SCI_POINTXFROMPOSITION, 0UL, position)),
            static_cast<int>(SendScintilla(SCI_POINTYFROMPOSITION, 0UL, position))};
}

void CodeView::showPosition(long position)
{
    ensureLineVisible(static_cast<int>(placeOf(position).first) - 1);
    SendScintilla(SCI_GOTOPOS, position);
    SendScintilla(SCI_VERTICALCENTRECARET);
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
