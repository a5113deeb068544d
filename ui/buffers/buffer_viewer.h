#pragma once

#include "data/compare/series.h"
#include "model/report.h"
#include "ui/buffers/choice.h"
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

struct ViewedBuffer {
    BufferReport now;
    /// Its result in the run before, if that had the same layout.
    SharedArray previous;
};

/// One buffer, in the version and the view that the user chooses, with its summary.
class BufferViewer : public QWidget {
    Q_OBJECT
public:
    enum class Version { Before, After, Expected, ChangeFromPrevious, DifferenceFromExpected };
    enum class View { Table, Picture, Plot, Histogram };

    BufferViewer();

    /// Keeps the user's choice if that buffer is still there, and else shows `name` as `version`.
    void showBuffers(std::vector<ViewedBuffer> buffers, const std::string& name, Version version);
    void showElement(const std::string& name, std::int64_t element);

    /// Each follows the other's zoom from now on.
    void zoomWith(BufferViewer& other);
    /// Goes back to showing what the panel chooses.
    void forgetChoice() { isChosenByUser_ = false; }

signals:
    void chosen(const std::string& name, const clyde::ui::Choice& choice);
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
    void listVersions(Version wanted);
    void chooseUsualView();
    void refresh();
    void showSummary(const Series& series, std::optional<std::size_t> leaf, const Summary& summary);

    std::vector<ViewedBuffer> buffers_;
    bool isChosenByUser_ = false;
    QComboBox* buffer_;
    QComboBox* version_;
    QComboBox* view_;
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
