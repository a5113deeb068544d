#include "clipping.h"

#include "ui/style/widgets.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QLineEdit>
#include <QScrollBar>
#include <QStyleOptionComboBox>
#include <QTabBar>

namespace clyde::ui {
namespace {

/// These hold users' text of any length. They end it with an ellipsis, and show it whole in a tool
/// tip or beside them.
bool mayElide(const QWidget& widget)
{
    return QStringList{"outcome",  "summary",  "bufferNote",     "projectFolder",
                       "device",   "launches", "findings",       "searchHits",
                       "elements", "history",  "traceVariables", "localMemory"}
        .contains(widget.objectName());
}

bool hasCutCell(const QAbstractItemView& view, const QModelIndex& parent)
{
    const QAbstractItemModel& model = *view.model();
    for (int row = 0; row < std::min(model.rowCount(parent), 50); ++row) {
        for (int column = 0; column < model.columnCount(parent); ++column) {
            const QModelIndex index = model.index(row, column, parent);
            const QRect cell = view.visualRect(index);
            const QVariant font = index.data(Qt::FontRole);
            const QFontMetrics metrics(font.isValid() ? font.value<QFont>() : view.font());
            const int room = cell.width() - (index.data(Qt::DecorationRole).isValid() ? 24 : 4);
            const QString text = index.data().toString();
            if (cell.intersects(view.viewport()->rect()) && !text.isEmpty() &&
                (metrics.boundingRect(0, 0, room, 0, Qt::TextWordWrap, text).height() >
                     cell.height() ||
                 metrics.boundingRect(0, 0, room, 0, Qt::TextWordWrap, text).width() > room))
                return true;
        }
        if (model.hasChildren(model.index(row, 0, parent)) &&
            hasCutCell(view, model.index(row, 0, parent)))
            return true;
    }
    return false;
}

bool isCut(const QWidget& widget)
{
    const auto widthOf = [&](const QString& text) {
        return widget.fontMetrics().horizontalAdvance(text);
    };
    if (const auto* area = qobject_cast<const QAbstractScrollArea*>(&widget);
        area != nullptr && !widget.inherits("QHeaderView") && widget.objectName() != "timeline") {
        const auto* view = qobject_cast<const QAbstractItemView*>(area);
        return (area->horizontalScrollBar()->maximum() > 0 &&
                (view != nullptr || area->horizontalScrollBar()->isVisible())) ||
               (view != nullptr && view->model() != nullptr && !mayElide(widget) &&
                hasCutCell(*view, {}));
    }
    if (mayElide(widget))
        return false;
    if (const auto* label = qobject_cast<const QLabel*>(&widget))
        return label->wordWrap()
                   ? label->heightForWidth(label->width()) > label->height()
                   : widthOf(label->text().remove('&')) > label->contentsRect().width();
    if (const auto* field = qobject_cast<const QLineEdit*>(&widget))
        return widthOf(field->text().isEmpty() ? field->placeholderText() : field->text()) >
               field->width() - 4;
    if (const auto* box = qobject_cast<const QComboBox*>(&widget))
        return !box->isEditable() && widthOf(box->currentText()) > box->width() - 24;
    // A toolbar has this button when its controls do not fit.
    return widget.objectName() == "qt_toolbar_ext_button" ||
           ((widget.inherits("QAbstractButton") || widget.inherits("QTabBar")) &&
            !widget.parent()->inherits("QTabWidget") && !widget.parent()->inherits("QTabBar") &&
            !widget.parent()->inherits("QTableView") && widget.sizeHint().width() > widget.width());
}

} // namespace

QStringList clippedParts(const QWidget& window)
{
    QStringList parts;
    for (const QWidget* widget : window.findChildren<QWidget*>()) {
        if (!widget->isVisible() || widget->isWindow())
            continue;
        const bool isControl = widget->inherits("QLabel") || widget->inherits("QAbstractButton") ||
                               widget->inherits("QLineEdit");
        const bool sticksOut = isControl && !widget->parent()->inherits("QTabBar") &&
                               !widget->parentWidget()->rect().contains(widget->geometry());
        if (sticksOut || isCut(*widget))
            parts << QString("%1 %2 %3")
                         .arg(widget->metaObject()->className(), widget->objectName(),
                              widget->property("text").toString());
    }
    return parts;
}

} // namespace clyde::ui
