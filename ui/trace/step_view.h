#pragma once

#include <QSplitter>

class QTreeWidget;

namespace clyde::ui {

class LocalMemoryView;
class TraceCursor;

/// The call stack, the variables and the local memory at the cursor's step.
class StepView final : public QSplitter {
public:
    explicit StepView(TraceCursor& cursor);

private:
    void showStep();
    void showVariables();

    TraceCursor& cursor_;
    QTreeWidget* stack_;
    QTreeWidget* variables_;
    LocalMemoryView* localMemory_;
};

/// A list whose last column takes the room that is left.
QTreeWidget* makeHeadedList(const char* name, const QStringList& headings);

} // namespace clyde::ui
