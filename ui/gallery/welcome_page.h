#pragma once

#include <QWidget>

class QTreeWidget;

namespace clyde::ui {

/// Stands in the editor's place when no file is open: the examples and the recent files.
class WelcomePage : public QWidget {
    Q_OBJECT

public:
    WelcomePage();
    void showRecent(const QStringList& paths);

signals:
    void exampleChosen(const QString& name);
    void fileChosen(const QString& path);

private:
    QTreeWidget* list_;
};

} // namespace clyde::ui
