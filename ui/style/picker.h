#pragma once

#include <QFrame>
#include <QIcon>
#include <functional>

class QLineEdit;
class QTreeWidget;

namespace clyde::ui {

/// A list over the window that narrows as one types. It deletes itself when it closes.
class Picker final : public QFrame {
public:
    struct Entry {
        QString title;
        /// At the row's right end.
        QString detail;
        QIcon icon;
        /// Empty for an entry that cannot be chosen now.
        std::function<void()> choose;
    };

    Picker(QWidget& window, const QString& prompt, std::vector<Entry> entries);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void narrow(const QString& typed);
    void chooseCurrent();

    std::vector<Entry> entries_;
    QLineEdit* field_;
    QTreeWidget* list_;
};

} // namespace clyde::ui
