#pragma once

#include "ui/jobs/session_thread.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QTableView;
class QTableWidget;
class QStandardItemModel;

namespace clyde::ui {

class LaunchDocument;

/// What to search, and the results as a table and as a heat map.
class TunePanel : public QWidget {
    Q_OBJECT

public:
    explicit TunePanel(LaunchDocument& document);

    /// Takes only a report that has a tuning.
    void showReport(const SharedReport& report);
    void showSoFar(const std::shared_ptr<const Tuning>& tuning);
    void forgetResults();
    bool hasResults() const { return !tuning_.candidates.empty(); }

signals:
    void tuneRequested(bool startsAfresh);

private:
    QLayout* makeSettings();
    QWidget* makeHeatMap();
    void showTuning();
    void resetViews();
    /// Each cell has the best time among the candidates with its two values.
    void fillHeatMap();
    void saveCsv();

    LaunchDocument& document_;
    Tuning tuning_;
    QStringList headings_;
    QStandardItemModel* model_;
    QTableView* table_;
    QComboBox* rows_;
    QComboBox* columns_;
    QTableWidget* heatMap_;
    QLabel* outcome_;
    QList<QWidget*> needResults_;
};

} // namespace clyde::ui
