#pragma once

#include "ui/jobs/session_thread.h"
#include "ui/output/story.h"

#include <QStackedWidget>

class QLineEdit;
class QTextBrowser;
class QToolButton;
class QTreeWidget;

namespace clyde::ui {

/// The run's findings in a list, and the story of the selected one, with what to do next.
class FindingsView : public QStackedWidget {
    Q_OBJECT
public:
    FindingsView();

    /// Null empties it.
    void showReport(const SharedReport& report);
    /// By its index in the report.
    void select(std::size_t finding);
    /// Goes to the next finding that has a place; a `direction` of -1 goes back.
    void goToNext(int direction);
    /// Those of its buttons.
    QList<QAction*> commands() const;

signals:
    void placeChosen(const clyde::Location& where);
    void elementChosen(const std::string& buffer, std::int64_t element);
    void writersRequested(const std::string& buffer, std::uint64_t element, std::uint64_t count);
    void debugRequested(const clyde::Finding& finding, const clyde::Sample& sample);
    void failingItemsRequested(const clyde::Finding& finding);
    void silenceRequested(const clyde::Finding& finding);
    /// Null when there is none.
    void findingSelected(const clyde::Finding* finding);

protected:
    void changeEvent(QEvent* event) override;

private:
    /// A next step, and the findings that it is for.
    struct Offer {
        QAction* action;
        QToolButton* button;
        std::function<bool(const Finding&)> fits;
    };

    QLayout* makeOffers();
    void addCopying(QLayout& row);
    const Story* selected() const;
    void showStory();
    void filter();
    void follow(std::size_t paragraph);

    SharedReport report_;
    std::vector<Story> stories_;
    std::vector<Offer> offers_;
    QWidget* side_;
    QLineEdit* filter_;
    QTreeWidget* list_;
    QTextBrowser* story_;
    QToolButton* copy_ = nullptr;
    /// The selected finding's line has been gone to, so Next goes on from it.
    bool wasVisited_ = false;
};

} // namespace clyde::ui
