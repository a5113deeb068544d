#pragma once

#include "ui/jobs/session_thread.h"

namespace clyde::ui {

class EditorTabs;
class SourceEditor;

/// Puts on the lines of every editor, also of one that opens later, what is known of them:
/// findings, strides, counts and where the kernels are.
class ReportMarks : public QObject {
    Q_OBJECT

public:
    /// It belongs to the tabs.
    explicit ReportMarks(EditorTabs& tabs);

    void showReport(const SharedReport& report);
    /// Takes only a report that has coverage.
    void showCoverage(const SharedReport& report);
    /// One of the report's, or null.
    void unfold(const Finding* finding);
    void showKernels(const std::string& source, const std::vector<Signature>& kernels);
    void markStale();
    /// Adds the comment that ignores it to its line.
    void silence(const Finding& finding);

signals:
    void findingChosen(std::size_t finding);
    void runRequested(const std::string& file, const std::string& kernel);

private:
    void mark(SourceEditor& editor) const;

    EditorTabs& tabs_;
    SharedReport report_;
    SharedReport coverage_;
    std::optional<std::size_t> unfolded_;
};

} // namespace clyde::ui
