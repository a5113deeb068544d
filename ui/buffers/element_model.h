#pragma once

#include "data/compare/series.h"

#include <QAbstractTableModel>

namespace clyde::ui {

/// A window of a buffer's elements, one to a row, with lanes and fields as columns. Qt's header
/// keeps memory for every row and counts pixels in an int, so it cannot be given them all.
class ElementModel : public QAbstractTableModel {
    Q_OBJECT
public:
    static constexpr int windowRows = 1 << 16;

    using QAbstractTableModel::QAbstractTableModel;

    void setSeries(std::optional<Series> series);
    void setHexadecimal(bool isHexadecimal);
    /// Moves the window, as far as the buffer allows.
    void setFirst(std::uint64_t first);

    std::uint64_t first() const { return first_; }
    std::uint64_t elementCount() const { return series_ ? series_->array().count() : 0; }
    /// Takes "1000", or "12, 40" for a buffer with a shape.
    std::optional<std::uint64_t> parseIndex(const QString& text) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void announceNewValues();

    std::optional<Series> series_;
    std::uint64_t first_ = 0;
    bool isHexadecimal_ = false;
};

} // namespace clyde::ui
