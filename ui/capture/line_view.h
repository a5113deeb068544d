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
    enum class Mark { Error, Plain };

    explicit LineView(const char* name, Mark mark = Mark::Error);

    /// With no file, only the title is shown.
    void showLine(const QString& title, const Location& where);

private:
    Mark mark_;
    ElidedLabel* title_;
    CodeView* code_;
};

} // namespace clyde::ui
