#pragma once

#include "model/source_index.h"
#include "ui/editor/code_view.h"

#include <functional>
#include <map>

namespace clyde::ui {

/// Code with what stands on and beside its lines: findings, counts, Run marks, breakpoints and the
/// place of a trace. Lines count from 1, and marks move with them.
class MarkedView : public CodeView {
    Q_OBJECT

public:
    /// What stands under one line.
    struct Remark {
        unsigned line = 0;
        Severity severity = Severity::Error;
        std::vector<std::string> paragraphs;
        /// Its index in the report. Such a remark is folded into its sign unless that is selected.
        std::optional<std::size_t> finding;
        /// The other access of a race, which a click on the line's sign goes to.
        std::optional<Location> partner;
    };

    /// What stands in the margin beside one line, and in full under the pointer.
    struct Count {
        QString text;
        QString toolTip;
        bool isNotable = false;
    };

    /// What a trace knows of this file at its step.
    struct Values {
        std::function<QString(unsigned line)> onLine;
        std::function<QString(const Declaration& variable)> ofVariable;
    };

    explicit MarkedView(Language language);

    /// Shows and edits the text of `first`, with a place in a trace of its own.
    void becomeSecondViewOf(MarkedView& first);

    void showRemarks(std::vector<Remark> remarks);
    void unfoldFinding(std::optional<std::size_t> finding);
    void showCounts(const std::map<unsigned, Count>& counts);
    /// Each kernel's name, by its line.
    void showRunMarks(const std::map<unsigned, std::string>& kernels);
    /// Greys the findings: they belong to an older text or launch.
    void markStale();
    /// Lets `lineNow` follow a line that has no finding of its own.
    void trackLine(unsigned line);
    /// Where a line of the text that was run is now.
    unsigned lineNow(unsigned line) const;

    /// `line` is 0 if the step is in another file, or there is no trace.
    void showExecution(unsigned line, Values values);
    QString valuesOn(unsigned line) const;
    QString valueOf(const Declaration& variable) const;
    void toggleBreakpoint(unsigned line);
    std::vector<unsigned> breakpoints() const;

signals:
    void placeChosen(const clyde::Location& where);
    void findingChosen(std::size_t finding);
    void runRequested(const std::string& kernel);

protected:
    void takeTheme() override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    unsigned lineAt(int y) const;
    void followSign(unsigned line);
    const std::string* kernelOn(unsigned line) const;
    QString marginToolTip(const QPoint& point) const;
    void colorLines();
    void writeRemarks();

    /// Of a second view; it has the marks that both show.
    MarkedView* first_ = nullptr;
    /// Scintilla's handle for each line of the text that was run.
    std::map<unsigned, int> handles_;
    std::vector<Remark> remarks_;
    std::optional<std::size_t> unfolded_;
    std::map<unsigned, Count> counts_;
    /// By their handles.
    std::map<int, std::string> kernels_;
    Values values_;
    bool isStale_ = false;
};

} // namespace clyde::ui
