#pragma once

#include "model/launch.h"
#include "model/report.h"

#include <QDialog>

namespace clyde::ui {

/// One buffer for each of several values of a control, side by side and on one scale.
class SweepDialog : public QDialog {
    Q_OBJECT

public:
    /// `view` names the buffer. It deletes itself when it is closed.
    SweepDialog(QWidget* parent, const std::string& control, const std::vector<std::string>& values,
                const std::vector<Report>& reports, const ViewSettings& view);

signals:
    void valueChosen(const clyde::Binding& value);
};

} // namespace clyde::ui
