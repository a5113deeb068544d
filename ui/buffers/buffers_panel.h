#pragma once

#include "data/compare/frame_totals.h"
#include "ui/buffers/choice.h"
#include "ui/jobs/session_thread.h"
#include "ui/style/palette.h"

#include <QStackedWidget>

class QLabel;
class QSplitter;
class QToolButton;

namespace clyde::ui {

class BufferViewer;

/// The launch's result, and on request a second viewer beside it: at first, of its input.
class BuffersPanel : public QStackedWidget {
    Q_OBJECT
public:
    /// `playBar` stands under the viewers.
    BuffersPanel(const TotalsOverFrames& totals, QWidget* playBar);

    /// Takes the view that the launch asks for, and whether it has frames.
    void followLaunch(const Launch& launch);
    /// A result that the next will soon replace. It need hold only the `shownBuffers`.
    void showMoving(const SharedReport& report);
    std::vector<std::string> shownBuffers() const;
    /// A drag on the picture then moves the launch's pointer controls.
    void setSteers(bool steers);
    /// Of the result's viewer.
    ViewSettings settings() const;
    QImage snapshot() const;

    /// Shows the inputs of a launch that has not run yet; after a run, its results stay.
    void showPlan(const Report& plan);
    void showReport(const SharedReport& report);
    void markStale();
    void forgetResults();
    void showElement(const std::string& buffer, std::int64_t element);
    /// A click on a pixel or a cell then asks for its writer, with no second click.
    void setDebugging(bool isDebugging);
    /// Shows or hides the second viewer.
    QAction* compareAction() const { return compare_; }

signals:
    void writersRequested(const std::string& name, std::uint64_t element, std::uint64_t count);
    void saveRequested(const std::string& name, const clyde::SharedArray& array);
    void keepRequested(const std::string& name, const clyde::SharedArray& array);
    void referenceRequested(const std::string& name);
    void steered(const QPointF& place, bool isPressed);
    void viewKept(const clyde::ViewSettings& view);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void adopt(BufferViewer& viewer, const char* name);
    void showBuffers();
    void takeChoice(const std::string& name, const Choice& choice);
    void say(const QString& text, Tone tone);

    const TotalsOverFrames& totals_;
    ViewSettings usual_;
    bool hasFrames_ = false;
    bool isSimulation_ = false;
    bool isMoving_ = false;
    QSplitter* viewers_;
    /// Made when it is first shown.
    BufferViewer* left_ = nullptr;
    BufferViewer* right_;
    QAction* compare_;
    QLabel* note_;
    QToolButton* writer_;
    std::vector<BufferReport> buffers_;
    /// Each buffer's result in the last run that had one, and in the run before that.
    std::map<std::string, SharedArray> lastResults_;
    std::map<std::string, SharedArray> earlierResults_;
    std::pair<std::string, Choice> chosen_;
    bool isComparedByUser_ = false;
    bool isDebugging_ = false;
};

} // namespace clyde::ui
