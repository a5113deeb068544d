#pragma once

#include <QWidget>

namespace clyde::ui {

/// The examples, in the order in which to read them.
class ExamplesPanel : public QWidget {
    Q_OBJECT

signals:
    void exampleChosen(const QString& name);

protected:
    /// The list is made when it is first seen.
    void showEvent(QShowEvent* event) override;
};

} // namespace clyde::ui
