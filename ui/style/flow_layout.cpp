#include "ui/style/flow_layout.h"

namespace clyde::ui {

FlowLayout::FlowLayout()
{
    setContentsMargins(0, 0, 0, 0);
}

FlowLayout::~FlowLayout()
{
    qDeleteAll(items_);
}

QLayoutItem* FlowLayout::takeAt(int index)
{
    return index < count() ? items_.takeAt(index) : nullptr;
}

QSize FlowLayout::minimumSize() const
{
    QSize size(0, 0);
    for (const QLayoutItem* item : items_)
        size = size.expandedTo(item->minimumSize());
    return size;
}

void FlowLayout::setGeometry(const QRect& box)
{
    QLayout::setGeometry(box);
    arrange(box, true);
}

int FlowLayout::arrange(const QRect& box, bool moves) const
{
    constexpr int gap = 4;
    QPoint next = box.topLeft();
    int bottom = box.top();
    for (QLayoutItem* item : items_) {
        if (item->isEmpty())
            continue;
        const QSize size = item->sizeHint();
        if (next.x() > box.left() && next.x() + size.width() > box.left() + box.width())
            next = {box.left(), bottom + gap};
        if (moves)
            item->setGeometry({next, size});
        bottom = std::max(bottom, next.y() + size.height());
        next.rx() += size.width() + gap;
    }
    return bottom - box.top();
}

} // namespace clyde::ui
