#pragma once

#include "model/launch.h"

#include <QScrollArea>

class QMenu;

namespace clyde::ui {

class ControlWidget;
class LaunchDocument;

/// The launch's sliders, switches, colours and pointers.
class ControlsForm : public QScrollArea {
    Q_OBJECT

public:
    explicit ControlsForm(LaunchDocument& document);

    /// The value that this place on the picture gives each pointer control.
    Bindings pointerValues(const QPointF& place, bool isPressed) const;

signals:
    void sweepRequested(const clyde::Control& control);

private:
    /// Those that name a value of the right kind.
    std::vector<Control> workingControls() const;
    Type typeOf(const Control& control) const;
    void refresh();
    QWidget* makePage(const std::vector<Control>& controls);
    QWidget* makeMoreButton(const std::string& name);
    void fillMenu(QMenu& menu, const std::string& name);
    void change(const std::string& name, const std::function<void(Control&)>& how);

    LaunchDocument& document_;
    /// Tells when the rows must be made again.
    std::optional<std::string> layout_;
    std::map<std::string, ControlWidget*> widgets_;
};

/// Adds a command for each kind of control that suits the variable or argument.
void offerControls(QMenu& menu, LaunchDocument& document, const std::string& name,
                   const QString& pattern);

} // namespace clyde::ui
