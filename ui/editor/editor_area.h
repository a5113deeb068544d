#pragma once

#include <QWidget>

class QComboBox;
class QLabel;

namespace clyde::ui {

class EditorTabs;
class FindBar;
class LanguageService;
class SourceEditor;

/// The middle of the window: the tabs, a second view beside them, and the find bar.
class EditorArea : public QWidget {
    Q_OBJECT

public:
    /// It takes the tabs.
    EditorArea(EditorTabs& tabs, const LanguageService& language);
    ~EditorArea() override;

    EditorTabs& tabs() const { return tabs_; }
    FindBar& findBar() const { return *findBar_; }
    /// Null while the editor is not split.
    SourceEditor* secondView() const { return second_; }

    SourceEditor& showBeside(SourceEditor& editor);
    void closeSecondView();
    /// Splits the editor on the current file, or ends the split.
    void toggleSplit();
    /// They say whose view each is.
    void setCaptions(const QString& first, const QString& second);

private:
    void listFiles();

    EditorTabs& tabs_;
    FindBar* findBar_;
    QWidget* side_;
    QComboBox* file_;
    QLabel* firstCaption_;
    QLabel* caption_;
    SourceEditor* second_ = nullptr;
};

} // namespace clyde::ui
