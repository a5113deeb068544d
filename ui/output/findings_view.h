#pragma once

#include "ui/jobs/session_thread.h"

#include <QTreeWidget>

namespace clyde::ui {

/// One row for each finding, with its samples, advice and notes under it, and what was not checked.
class FindingsView : public QTreeWidget {
    Q_OBJECT
public:
    FindingsView();

    void showReport(const SharedReport& report);
    /// Goes to the next finding that has a place; a `direction` of -1 goes back.
    void goToNext(int direction);

signals:
    void placeChosen(const clyde::Location& where);
    void elementChosen(const std::string& buffer, std::int64_t element);
    void debugRequested(const clyde::Finding& finding, const clyde::Sample& sample);
    void failingItemsRequested(const clyde::Finding& finding);
    /// Null when there is none.
    void findingSelected(const clyde::Finding* finding);

protected:
    void changeEvent(QEvent* event) override;

private:
    void addLink(QTreeWidgetItem* parent, const std::string& text, std::function<void()> action);
    void addFinding(const Report& report, const Finding& finding);
    QTreeWidgetItem* addRow(QTreeWidgetItem* parent, const std::string& text, const Location& where,
                            bool showsPlace);
    void follow(const QTreeWidgetItem* item);

    SharedReport report_;
    std::map<const QTreeWidgetItem*, const Finding*> findings_;
    std::map<const QTreeWidgetItem*, std::function<void()>> actions_;
};

} // namespace clyde::ui
