#pragma once

#include "ui/style/icons.h"
#include "ui/style/panel.h"

class QLabel;
class QToolBar;

namespace clyde::ui {

/// The panel at the left. A strip of icons, which stays when it folds away, chooses its page.
class SideBar final : public Panel {
public:
    SideBar();

    QToolBar* strip() const { return strip_; }
    void addSidePage(QWidget* page, Symbol symbol, const QString& title, const QString& keys);
    int pageNumber() const;
    void turnToNumber(int number);
    void setVisible(bool isVisible) override;

private:
    void showChoice();

    QToolBar* strip_;
    QLabel* title_;
};

} // namespace clyde::ui
