#pragma once

#include <QWidget>

class QBoxLayout;
class QLabel;
class QLineEdit;

namespace clyde {
struct Finding;
}

namespace clyde::ui {

class ArgumentModel;
class LaunchDocument;

/// The global and the local size of the chosen step.
class WorkSizeForm : public QWidget {
    Q_OBJECT
public:
    explicit WorkSizeForm(LaunchDocument& document);

private:
    void refresh();

    LaunchDocument& document_;
    QLineEdit* global_;
    QLineEdit* local_;
};

/// What the chosen step's sizes come to, or else what is wrong with it, with a button for each fix.
class StepMessage : public QWidget {
    Q_OBJECT
public:
    StepMessage(LaunchDocument& document, const ArgumentModel& arguments);

private:
    void refresh();
    void offerFixes(const Finding* problem);

    LaunchDocument& document_;
    const ArgumentModel& arguments_;
    QLabel* message_;
    QBoxLayout* fixes_;
};

} // namespace clyde::ui
