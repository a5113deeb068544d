#pragma once

#include "model/source_index.h"
#include "ui/style/icons.h"

#include <Qsci/qsciscintilla.h>
#include <string>

namespace clyde::ui {

/// An editor for OpenCL C or a launch file: its look in each theme, and its commands on text. It
/// knows of no file.
class CodeView : public QsciScintilla {
    Q_OBJECT

public:
    enum class Language { OpenCl, Launch };
    enum Margin { Breaks, Numbers, Counts, Signs, Folds };
    /// A later one is drawn over an earlier one.
    enum Marker {
        ErrorLine,
        RunSign,
        WarningSign,
        ErrorSign,
        Tracked,
        Breakpoint,
        CurrentLine,
        CurrentSign,
        OtherLine,
        OtherSign
    };
    enum Indicator { ErrorSquiggle = INDIC_CONTAINER, WarningSquiggle, Dimmed, Match };
    enum Style { ErrorNote = 200, WarningNote, StaleNote, PlainCount, NotableCount };

    /// Positions count bytes, as in Scintilla.
    struct Word {
        std::string text;
        long start = 0;
    };

    explicit CodeView(Language language);

    Language language() const { return language_; }

    std::string utf8() const;
    /// As one step that can be undone, with the view and the cursor left where they are.
    void replaceText(const std::string& text);
    /// The same for text whose lines end in LF, whatever this one's do.
    void replaceLines(const std::string& text);
    /// As one step that can be undone. They are in the text's order.
    void applyEdits(const std::vector<TextEdit>& edits);
    /// Comments the selected lines out, or in if all of them are comments.
    void toggleComment();

    long cursor() const { return SendScintilla(SCI_GETCURRENTPOS); }
    std::string textBetween(long start, long end) const;
    /// The name that touches `position`; empty in a comment or a string.
    Word wordAt(long position) const;
    bool isCodeAt(long position) const;
    /// Both count from 1. A place beyond its line or the text gives the end of that.
    long positionOf(unsigned line, unsigned column) const;
    std::pair<unsigned, unsigned> placeOf(long position) const;

    /// In the viewport.
    QPoint pointOf(long position) const;
    void showPosition(long position);

    void clearIndicator(Indicator indicator);
    void fillIndicator(Indicator indicator, long start, long end, unsigned long value = 1);

protected:
    void changeEvent(QEvent* event) override;
    virtual void takeTheme();

    void defineSign(Marker marker, Symbol symbol);

private:
    std::string withOwnLineEndings(const std::string& text) const;
    void setUpMargins();
    void fitMargin();

    Language language_;
};

} // namespace clyde::ui
