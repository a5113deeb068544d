#pragma once

#include <QWidget>

namespace clyde::ui {

class LaunchDocument;

/// Defines, include folders, compiler options and the time limit.
class OptionsForm : public QWidget {
    Q_OBJECT
public:
    explicit OptionsForm(LaunchDocument& document);
};

} // namespace clyde::ui
