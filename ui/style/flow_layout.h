#pragma once

#include <QLayout>

namespace clyde::ui {

/// Puts its widgets in a row, and goes on below when the row is full.
class FlowLayout final : public QLayout {
public:
    FlowLayout();
    ~FlowLayout() override;

    void addItem(QLayoutItem* item) override { items_ << item; }
    int count() const override { return static_cast<int>(items_.size()); }
    QLayoutItem* itemAt(int index) const override { return items_.value(index); }
    QLayoutItem* takeAt(int index) override;
    Qt::Orientations expandingDirections() const override { return {}; }
    bool hasHeightForWidth() const override { return true; }
    int heightForWidth(int width) const override { return arrange({0, 0, width, 0}, false); }
    QSize sizeHint() const override { return minimumSize(); }
    QSize minimumSize() const override;
    void setGeometry(const QRect& box) override;

private:
    /// Returns the height that is needed.
    int arrange(const QRect& box, bool moves) const;

    QList<QLayoutItem*> items_;
};

} // namespace clyde::ui
