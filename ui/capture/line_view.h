#pragma once

#include "model/finding.h"

#include <QWidget>

namespace clyde::ui {

class CodeView;
class ElidedLabel;

/// Shows one line of a file among its neighbours, under a title.
class LineView : public QWidget {
    Q_OBJECT
public:
    explicit LineView(const char* name);

    /// With no file, only the title is shown.
    void showLine(const QString& title, const Location& where);

private:
    ElidedLabel* title_;
    CodeView* code_;
};

} // namespace clyde::ui
