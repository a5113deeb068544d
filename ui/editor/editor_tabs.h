#pragma once

#include "language/project_files.h"

#include <QPointer>
#include <QTabWidget>
#include <map>

namespace clyde::ui {

class SourceEditor;

/// The open files, and pages such as the manual. A launch file stays open with no tab, since the
/// Launch panel shows it too.
class EditorTabs : public QTabWidget {
    Q_OBJECT

public:
    /// How all editors show their text.
    struct Look {
        /// In points.
        int zoom = 0;
        int indent = 4;
        bool wraps = true;

        bool operator==(const Look&) const = default;
    };

    EditorTabs();

    /// Shows the file's tab, and opens one if needed. Refuses a file that cannot be read.
    SourceEditor& open(const std::string& path);
    /// The same, but the tab in front stays there.
    void openBehind(const std::string& path);
    /// The same, but makes no tab.
    SourceEditor& hold(const std::string& path);
    /// An editor for the file, with its text if it is on the disk.
    SourceEditor& openEvenIfMissing(const std::string& path);
    /// A tab for text that has no file yet; `name` is made unique.
    SourceEditor& openUnsaved(const std::string& name, std::string_view text);
    /// The page outlives its tab.
    void showPage(QWidget* page, const QString& title);
    /// Another view of the same text, which commands work on while it has had the focus last.
    SourceEditor* makeSecondView(SourceEditor& editor);

    /// Null if a page is in front.
    SourceEditor* current() const;
    /// That, or the second view.
    SourceEditor* active() const;
    SourceEditor* find(const std::string& path) const;
    /// Those with tabs first, in their order.
    std::vector<SourceEditor*> editors() const;
    std::map<std::string, std::string> unsavedText() const;

    /// `where` is a place in the text that was run; the cursor goes to where that is now.
    void goTo(const Location& where);
    /// `where` is a place in the text as it is now.
    void goToCurrent(const Location& where);

    /// Loads what other programs have changed, and asks if there are unsaved changes here too.
    void followDisk();
    const Look& look() const { return look_; }
    void setLook(const Look& look);

    /// These ask what they must, and are false if the user cancels or the save fails.
    bool save(SourceEditor& editor, bool asksForName = false);
    bool mayDiscard(SourceEditor& editor);
    bool closeTab(int index);
    /// Drops the unsaved changes, with no question.
    static void revert(SourceEditor& editor);

signals:
    /// Of a kernel or a header.
    void textEdited();
    void editorAdded(clyde::ui::SourceEditor& editor);
    /// For each editor, and each second view.
    void viewAdded(clyde::ui::SourceEditor& view);
    void editorClosed(clyde::ui::SourceEditor& editor);
    /// Here, or by another program.
    void saved();
    void renamed(const std::string& from, const std::string& to);

private:
    SourceEditor& add(std::unique_ptr<SourceEditor> owned);
    void setUpView(SourceEditor& view);
    void applyLook(SourceEditor& view) const;
    SourceEditor& show(SourceEditor& editor);
    void updateTitle(SourceEditor& editor);
    void follow(SourceEditor& editor);
    bool keepsOwnText(SourceEditor& editor);

    std::vector<SourceEditor*> editors_;
    QPointer<QWidget> secondView_;
    bool isSecondActive_ = false;
    Look look_;
    bool isAsking_ = false;
};

} // namespace clyde::ui
