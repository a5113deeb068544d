#pragma once

#include "checks/trace/trace.h"

#include <QWidget>

class QComboBox;
class QTableView;

namespace clyde::ui {

class LocalMemoryModel;

/// One `__local` array at a step of a trace, in as many columns as there is room for.
class LocalMemoryView final : public QWidget {
public:
    LocalMemoryView();

    /// With none, the view hides.
    void showArrays(std::vector<Trace::LocalMemory> arrays);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();

    std::vector<Trace::LocalMemory> arrays_;
    QComboBox* array_;
    QTableView* table_;
    LocalMemoryModel* model_;
};

} // namespace clyde::ui
