#pragma once

#include "ui/jobs/session_thread.h"

#include <QStackedWidget>

class QComboBox;
class QLabel;
class QSpinBox;

namespace clyde::ui {

class LaunchDocument;
class RangeCanvas;

/// The chosen step's work-items and work-groups, with their ids and the local sizes that would do.
class RangeExplorer : public QStackedWidget {
    Q_OBJECT

public:
    explicit RangeExplorer(LaunchDocument& document);

    /// Null takes the marks away.
    void markFinding(const Finding* finding);
    /// Of that finding. Takes only a report that has them.
    void markFailingItems(const SharedReport& report);

signals:
    void itemActivated(unsigned step, const clyde::Size3& globalId);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void listLocalSizes();
    void describeItem(const Size3& item);

    LaunchDocument& document_;
    RangeCanvas* canvas_;
    QLabel* summary_;
    QLabel* item_;
    QLabel* sliceTitle_;
    QSpinBox* slice_;
    QComboBox* localSizes_;
    /// With the driver's local size where that is known.
    NDRange range_;
    std::optional<Finding> finding_;
};

} // namespace clyde::ui
