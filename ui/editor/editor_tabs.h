#pragma once

#include "ui/jobs/session_thread.h"

#include <QTabWidget>

namespace clyde::ui {

class SourceEditor;

/// One name for one file, whichever way it was reached.
std::string canonicalPath(const std::string& path);

class EditorTabs : public QTabWidget {
    Q_OBJECT
public:
    EditorTabs();

    /// Shows the file's tab, and opens one if needed. Refuses a file that cannot be read.
    SourceEditor& open(const std::string& path);
    /// A tab for text that has no file yet; `name` is made unique.
    SourceEditor& openUnsaved(const std::string& name, std::string_view text);

    SourceEditor* current() const;
    std::vector<SourceEditor*> editors() const;
    std::map<std::string, std::string> unsavedText() const;

    void showReport(const SharedReport& report);
    /// Takes only a report that has coverage.
    void showCoverage(const SharedReport& report);
    void markStale();
    void goTo(const Location& where);
    /// `where` is a place in the text as it is now.
    void goToCurrent(const Location& where);
    /// Loads what other programs have changed, and asks if there are unsaved changes here too.
    void followDisk();
    /// Of all editors, in points.
    void setZoom(int zoom);
    int zoom() const { return zoom_; }
    /// An editor for the file, with its text if it is on the disk.
    SourceEditor& openEvenIfMissing(const std::string& path);

    /// These ask what they must, and are false if the user cancels or the save fails.
    bool save(SourceEditor& editor, bool asksForName = false);
    bool mayDiscard(SourceEditor& editor);
    bool closeTab(int index);

signals:
    void textEdited();
    void editorAdded(clyde::ui::SourceEditor& editor);
    void editorClosed(clyde::ui::SourceEditor& editor);
    /// Here, or by another program.
    void saved();
    void renamed(const std::string& from, const std::string& to);

private:
    SourceEditor& add(std::unique_ptr<SourceEditor> owned);
    SourceEditor* find(const std::string& path) const;
    void showFindingsIn(SourceEditor& editor) const;
    void updateTitle(SourceEditor& editor);

    void follow(SourceEditor& editor);
    bool keepsOwnText(SourceEditor& editor);

    SharedReport report_;
    SharedReport coverage_;
    int zoom_ = 0;
    bool isAsking_ = false;
};

} // namespace clyde::ui
