#pragma once

#include <QDockWidget>

class QBoxLayout;
class QTabBar;

namespace clyde::ui {

/// A dock with pages. Their tabs are its title bar, whose empty part drags it.
class Panel : public QDockWidget {
    Q_OBJECT

public:
    Panel(const char* name, const QString& title);

    void addPage(QWidget* page, const QString& title);
    void setPageTitle(QWidget* page, const QString& title);
    QWidget* currentPage() const;
    /// Does not show the panel, if it is hidden.
    void turnTo(QWidget* page);
    /// It takes the room between the tabs and the close button.
    void setCornerWidget(QWidget* widget);

signals:
    void pageTurned();

protected:
    QTabBar& tabBar() const { return *tabs_; }

private:
    QTabBar* tabs_;
    /// Not a stack, which would measure the text of every page before the window can be shown.
    QBoxLayout* pages_;
    QBoxLayout* titleRow_;
};

/// Shows the panel that holds `widget`, turned to its page.
void bringIntoView(QWidget* widget);
/// The same, and gives its first control the focus.
void goToWidget(QWidget* widget);

} // namespace clyde::ui
