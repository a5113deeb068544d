#pragma once

#include "suites.h"
#include "ui/jobs/session_thread.h"
#include "ui/shell/main_window.h"

#include <QTemporaryDir>

class QTreeWidgetItem;

namespace clyde::ui {

class SourceEditor;

/// Works the real window with keys and clicks, in a folder and with settings of its own.
class WindowDriver {
public:
    WindowDriver();

    /// Closes the window that there is, as quitting would, and opens another.
    void start(const QString& file = {});
    void startOnExample(const QString& name = "first_assertion");
    MainWindow& window() const { return *window_; }
    QString path(const QString& name) const { return folder_.filePath(name); }
    QString write(const QString& name, const QByteArray& text) const;
    QByteArray read(const QString& name) const;

    template <typename Widget>
    Widget* find(const QString& name, const QObject* within = nullptr) const
    {
        auto* widget = (within != nullptr ? within : window_.get())->findChild<Widget*>(name);
        if (widget == nullptr)
            qFatal("There is no widget called %s", qPrintable(name));
        return widget;
    }

    SourceEditor& editor() const;
    int cursorLine() const;
    /// In the editor's viewport, on the character. Both count from 1.
    QPoint pointAt(int line, int column) const;
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const;
    /// Over the old text. It waits until the Launch panel has followed.
    void typeSource(const QString& text) const;
    /// Through the command palette, or with another key through the list of files.
    void pick(const QString& typed, Qt::Key key = Qt::Key_K) const;
    void clickButton(const QString& name) const;
    /// The row of a tree that starts with this text, once it is there.
    QTreeWidgetItem* row(const QString& tree, const QString& start) const;
    QString text(const QString& name) const;
    QString argument(const QString& name) const;
    /// From the menu beside the argument.
    void chooseForm(const QString& name, const QString& start) const;
    /// In the margin of signs, or of breakpoints.
    void clickMargin(int line, bool isOnSign = true) const;
    /// The tool tip that resting the pointer there brings up.
    QString hover(int line, int column) const;
    void typeInto(const QString& field, const QString& text, const QObject* within = nullptr) const;
    void choose(const QString& chooser, const QString& start,
                const QObject* within = nullptr) const;
    void setArgument(const QString& name, const QString& spec) const;
    void dropOnArgument(const QString& name, const QString& file) const;
    static void click(QTreeWidgetItem* item);

    /// Clicks this button of the next message box, whenever that opens.
    void answerNextQuestion(const QString& button) const;

    void answerNextFileDialog(const QString& path) const;

    /// Presses Ctrl and the key.
    void beginRun(Qt::Key key = Qt::Key_R);
    const Report& awaitReport();
    /// Does `ask`, and waits for the extra run that it starts.
    const Report& look(const std::function<void()>& ask);
    const Report& run(Qt::Key key = Qt::Key_R);
    void activate() const;
    /// Fails the test if text is clipped. If CLYDE_SCREENSHOTS names a folder, it leaves pictures
    /// there: small and large, light and dark.
    void photograph(const QString& name, QWidget* subject = nullptr) const;
    /// Leaves one picture of the README's film there, which is to be shown for this long.
    void film(int milliseconds);

private:
    QModelIndex awaitArgument(const QString& name) const;

    QTemporaryDir folder_;
    SharedReport report_;
    int filmed_ = 0;
    std::unique_ptr<MainWindow> window_;
};

} // namespace clyde::ui
