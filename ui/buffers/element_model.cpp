#include "ui/buffers/element_model.h"

#include "ui/style/widgets.h"

#include <QColor>
#include <cmath>
#include <fmt/core.h>

namespace clyde::ui {

void ElementModel::setSeries(std::optional<Series> series)
{
    // After a run the same buffer has new values, and the user keeps their place in it.
    if (series && series_ && Series::areComparable(series->array(), series_->array())) {
        series_ = std::move(series);
        return announceNewValues();
    }
    beginResetModel();
    series_ = std::move(series);
    first_ = 0;
    endResetModel();
}

void ElementModel::setHexadecimal(bool isHexadecimal)
{
    isHexadecimal_ = isHexadecimal;
    announceNewValues();
}

void ElementModel::setFirst(std::uint64_t first)
{
    first_ = std::min(first, elementCount() - static_cast<std::uint64_t>(rowCount()));
    announceNewValues();
}

void ElementModel::announceNewValues()
{
    if (rowCount() == 0 || columnCount() == 0)
        return;
    emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    emit headerDataChanged(Qt::Vertical, 0, rowCount() - 1);
}

std::optional<std::uint64_t> ElementModel::parseIndex(const QString& text) const
{
    const QStringList parts = QString(text).remove('[').remove(']').split(',');
    if (!series_ || (parts.size() > 1 &&
                     static_cast<std::size_t>(parts.size()) != series_->array().shape.size()))
        return std::nullopt;
    std::uint64_t index = 0;
    for (qsizetype axis = 0; axis < parts.size(); ++axis) {
        const auto number = parseNumber(parts[axis].trimmed().toStdString());
        if (!number || !std::holds_alternative<std::uint64_t>(*number))
            return std::nullopt;
        index = index * series_->array().shape[static_cast<std::size_t>(axis)] +
                std::get<std::uint64_t>(*number);
    }
    return index;
}

int ElementModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0
                            : static_cast<int>(std::min<std::uint64_t>(elementCount(), windowRows));
}

int ElementModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() || !series_ ? 0 : static_cast<int>(series_->leaves().size());
}

QVariant ElementModel::data(const QModelIndex& index, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    if (!series_ || (role != Qt::DisplayRole && role != Qt::ForegroundRole))
        return {};
    const std::uint64_t element = first_ + static_cast<std::uint64_t>(index.row());
    const auto column = static_cast<std::size_t>(index.column());
    const Number number = series_->number(element, column);
    if (role == Qt::ForegroundRole) {
        const bool standsOut =
            !std::isfinite(toDouble(number)) || (series_->isDifference() && toDouble(number) != 0);
        return standsOut ? colorOf(Tone::Error) : QVariant();
    }
    if (!isHexadecimal_ || series_->isDifference())
        return toQt(toText(number));
    const Leaf& leaf = series_->leaves()[column];
    std::uint64_t bits = 0;
    std::memcpy(&bits, series_->array().at(element) + leaf.offset, infoOf(leaf.scalar).size);
    return toQt(fmt::format("0x{:0{}X}", bits, 2 * infoOf(leaf.scalar).size));
}

QVariant ElementModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    const int count = orientation == Qt::Horizontal ? columnCount() : rowCount();
    if (role != Qt::DisplayRole || !series_ || section < 0 || section >= count)
        return {};
    if (orientation == Qt::Horizontal) {
        const Leaf& leaf = series_->leaves()[static_cast<std::size_t>(section)];
        return toQt(leaf.name.empty() ? infoOf(leaf.scalar).name : leaf.name);
    }
    const std::uint64_t element = first_ + static_cast<std::uint64_t>(section);
    const Shape& shape = series_->array().shape;
    return toQt(shape.size() > 1 ? fmt::format("{} {}", element, indexText(shape, element))
                                 : std::to_string(element));
}

} // namespace clyde::ui
