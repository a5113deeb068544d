#pragma once

#include <QTabWidget>

namespace clyde::ui {

class LaunchDocument;

/// The steps with their work sizes and arguments, what they share, and the build's options.
class LaunchPanel : public QTabWidget {
    Q_OBJECT
public:
    explicit LaunchPanel(LaunchDocument& document);

private:
    QLayout* makeStepBar();
    QWidget* makeStepPage();
    QWidget* makeSharedPage();

    LaunchDocument& document_;
};

} // namespace clyde::ui
