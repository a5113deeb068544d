#pragma once

#include "data/compare/series.h"
#include "ui/buffers/choice.h"

#include <QWidget>

class QLineEdit;
class QScrollBar;
class QTableView;

namespace clyde::ui {

class ElementModel;

/// A table of any number of elements: its scroll bar spans the buffer, and slides the model's
/// window along under the view.
class ElementTable : public QWidget {
    Q_OBJECT
public:
    ElementTable();

    /// This view's own controls, for the viewer's bar.
    QWidget* controls() const { return controls_; }
    void showSeries(const Series& series);
    /// Selects the element, or the nearest one that there is.
    void goTo(std::int64_t element);

signals:
    void chosen(const clyde::ui::Choice& choice);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitColumns();
    void choose(Choice::By by);
    void scrollToElement(std::uint64_t top);
    void followView();
    void fitScrollBar();
    void copySelection() const;

    ElementModel* model_;
    QTableView* view_;
    QScrollBar* scrollBar_;
    QWidget* controls_;
    /// A scroll bar counts in an int.
    std::uint64_t elementsPerStep_ = 1;
    int wantedWidth_ = 100;
    bool isScrolling_ = false;
};

} // namespace clyde::ui
