#pragma once

#include "data/compare/frame_totals.h"
#include "model/launch.h"
#include "ui/buffers/choice.h"
#include "ui/buffers/viewed_buffer.h"
#include "ui/jobs/latest_job.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QStackedWidget;
class QToolButton;

namespace clyde::ui {

class ElementTable;
class PictureView;
class PlotView;

/// One buffer, in the version and the view that the user chooses, with its summary.
class BufferViewer : public QWidget {
    Q_OBJECT
public:
    using Version = BufferVersion;
    using View = BufferView;

    explicit BufferViewer(const TotalsOverFrames& totals);

    /// For the buffer that it names, or else for any, until the user chooses another view.
    void setUsual(const ViewSettings& usual) { usual_ = usual; }
    ViewSettings settings() const;
    void setSteers(bool steers);
    QImage snapshot() const;

    /// Keeps the user's choice if that buffer is still there, and else shows `name` as `version`.
    void showBuffers(std::vector<ViewedBuffer> buffers, const std::string& name, Version version);
    /// The same buffers a moment later. It draws at once, and leaves what would take long.
    void showMoved(std::vector<ViewedBuffer> buffers);
    void showElement(const std::string& name, std::int64_t element);

    /// Each follows the other's zoom from now on.
    void zoomWith(BufferViewer& other);
    /// Goes back to showing what the panel chooses.
    void forgetChoice() { isChosenByUser_ = false; }

signals:
    void chosen(const std::string& name, const clyde::ui::Choice& choice);
    void steered(const QPointF& place, bool isPressed);
    void viewKept(const clyde::ViewSettings& view);
    void plotZoomed(double first, double last);
    void referenceRequested(const std::string& name);
    void saveRequested(const std::string& name, const clyde::SharedArray& array);
    void keepRequested(const std::string& name, const clyde::SharedArray& array);

protected:
    void showEvent(QShowEvent* event) override;

private:
    const ViewedBuffer* chosenBuffer() const;
    std::optional<Series> chosenSeries() const;
    QWidget* makeMoreButton();
    void showControls();
    void savePicture();
    View chosenView() const;
    void listVersions(Version wanted);
    /// Keeps the chosen one if the user has chosen it, and it still suits.
    void listViews();
    void chooseView(View view);
    void refresh(bool isMoving = false);
    void showSummary(const Series& series, std::optional<std::size_t> leaf, const Summary& summary,
                     bool isExact);

    const TotalsOverFrames& totals_;
    std::vector<ViewedBuffer> buffers_;
    ViewSettings usual_;
    bool isChosenByUser_ = false;
    QComboBox* buffer_;
    QComboBox* version_;
    QComboBox* view_;
    QComboBox* total_;
    QComboBox* leaf_;
    ElementTable* table_;
    PictureView* picture_;
    PlotView* plot_ = nullptr;
    QStackedWidget* pages_;
    QToolButton* showsControls_;
    QLabel* summary_;
    QString summaryText_;
    LatestJob job_;
};

} // namespace clyde::ui
