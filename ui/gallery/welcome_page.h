#pragma once

#include <QWidget>

class QTreeWidget;

namespace clyde::ui {

/// The page that is there when no file is open: the examples and the recent files.
class WelcomePage : public QWidget {
    Q_OBJECT

public:
    /// Each of `starts` becomes a button.
    explicit WelcomePage(const QList<QAction*>& starts);
    void showRecent(const QStringList& paths);

signals:
    void exampleChosen(const QString& name);
    void fileChosen(const QString& path);

private:
    QTreeWidget* list_;
};

} // namespace clyde::ui
