#pragma once

#include "ui/style/panel.h"

class QComboBox;

namespace clyde::ui {

class ControlsForm;
class LaunchBook;
class LaunchDocument;
class ReferenceForm;

/// The current launch: its steps, what they share, its references, and the build's options.
class LaunchPanel : public Panel {
    Q_OBJECT
public:
    LaunchPanel(LaunchBook& book, LaunchDocument& document);

    ReferenceForm& references() const { return *references_; }
    ControlsForm& controls() const { return *controls_; }
    /// What can be done with the launch as a whole.
    QList<QAction*> commands() const { return commands_; }

signals:
    void saveRequested(bool asksForName);
    void textRequested();

private:
    void addCommands();
    QWidget* makeChooserRow();
    QWidget* makeStepBar();
    QWidget* makeStepPage();
    QWidget* makeSharedPage();
    void followControls();
    /// While the launch cannot be edited, a line that says why stands in the page's place.
    void addGuardedPage(QWidget* page, const QString& title);

    LaunchBook& book_;
    LaunchDocument& document_;
    ReferenceForm* references_;
    ControlsForm* controls_;
    QList<QAction*> commands_;
};

/// Those of the source, with the chosen step's as the current one.
void listKernels(QComboBox& chooser, const LaunchDocument& document);

} // namespace clyde::ui
