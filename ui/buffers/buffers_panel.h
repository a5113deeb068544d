#pragma once

#include "ui/jobs/session_thread.h"

#include <QStackedWidget>

namespace clyde::ui {

class BufferViewer;

/// Two viewers side by side: at first, the launch's input and its result.
class BuffersPanel : public QStackedWidget {
    Q_OBJECT
public:
    BuffersPanel();

    /// Shows the inputs of a launch that has not run yet; after a run, its results stay.
    void showPlan(const Report& plan);
    void showReport(const SharedReport& report);
    void forgetResults();
    void showElement(const std::string& buffer, std::int64_t element);

signals:
    void writersRequested(const std::string& name, std::uint64_t element, std::uint64_t count);
    void saveRequested(const std::string& name, const clyde::SharedArray& array);
    void keepRequested(const std::string& name, const clyde::SharedArray& array);

private:
    void showBuffers(const Report& report);

    BufferViewer* left_;
    BufferViewer* right_;
    /// Each buffer's result in the last run that had one.
    std::map<std::string, SharedArray> lastResults_;
};

} // namespace clyde::ui
