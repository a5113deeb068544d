#pragma once

#include "model/launch.h"
#include "model/type.h"

#include <QWidget>

namespace clyde::ui {

/// The handle of one control, which reads and gives values in the argument language.
class ControlWidget : public QWidget {
    Q_OBJECT

public:
    /// `type` is that of the parameter, for a colour.
    static ControlWidget* make(const Control& control, const Type& type);

    virtual void showValue(const Control& control, const std::string& value) = 0;

signals:
    void moved(const std::string& value);
    /// A slider's range, as the user has typed it.
    void rangeTyped(double low, double high);
};

/// A place on the picture as a value of this type. A third lane is 1 while the button is down.
std::string pointerValue(const Type& type, const QPointF& place, bool isPressed);

} // namespace clyde::ui
