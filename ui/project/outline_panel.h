#pragma once

#include "model/finding.h"

#include <QWidget>

class QLabel;
class QTreeWidget;

namespace clyde::ui {

class EditorTabs;
class LanguageService;
class LaunchDocument;

/// The kernels, functions, types and macros of the file in front.
class OutlinePanel : public QWidget {
    Q_OBJECT

public:
    OutlinePanel(const LanguageService& language, const EditorTabs& tabs,
                 const LaunchDocument& document);

signals:
    void placeChosen(const clyde::Location& where);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    const LanguageService& language_;
    const EditorTabs& tabs_;
    const LaunchDocument& document_;
    QTreeWidget* list_;
    QLabel* hint_;
    std::vector<Location> places_;
};

} // namespace clyde::ui
