#include "ui/trace/local_memory_view.h"

#include "model/text.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QTableView>
#include <bit>

namespace clyde::ui {

/// Each cell is one number: an element, or one of its lanes or fields.
class LocalMemoryModel final : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void show(const Trace::LocalMemory* memory, int columns)
    {
        const std::vector<Leaf> leaves =
            memory != nullptr ? leavesOf(memory->contents.element) : std::vector<Leaf>();
        const int cells =
            memory != nullptr ? static_cast<int>(memory->contents.count() * leaves.size()) : 0;
        // A reset would scroll back to the top at each step.
        const bool isSameShape = cells == cells_ && columns == columns_;
        if (!isSameShape)
            beginResetModel();
        std::tie(memory_, leaves_, cells_, columns_) = std::tie(memory, leaves, cells, columns);
        if (!isSameShape)
            endResetModel();
        else if (cells > 0)
            emit dataChanged(index(0, 0), index(rowCount({}) - 1, columns - 1));
    }

    int rowCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : (cells_ + columns_ - 1) / columns_;
    }
    int columnCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : columns_;
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        using enum Trace::LocalMemory::Source;
        const int cell = index.row() * columns_ + index.column();
        if (cell >= cells_)
            return {};
        const std::size_t element = static_cast<std::size_t>(cell) / leaves_.size();
        const Leaf& leaf = leaves_[static_cast<std::size_t>(cell) % leaves_.size()];
        const auto source =
            memory_->sources.at(element * memory_->contents.element.size + leaf.offset);
        const Number value = memory_->contents.number(element, leaf);
        QFont font = codeFont();
        font.setBold(source == OwnStore);
        switch (role) {
        case Qt::DisplayRole:
            if (source == Unknown)
                return "?";
            return isFloating(leaf.scalar) ? QString::number(toDouble(value), 'g', 3)
                                           : toQt(toText(value));
        case Qt::ToolTipRole:
            return plainToolTip(toQt(memory_->name) + nameOf(cell) +
                                (source == Unknown ? tr(" is not known before the first barrier")
                                                   : " = " + toQt(toText(value))) +
                                (source == OwnStore ? tr(", stored by this work-item") : ""));
        case Qt::FontRole:
            return font;
        case Qt::ForegroundRole:
            return colorOf(source == OwnStore ? Tone::Link
                                              : (source == Unknown ? Tone::Dim : Tone::Plain));
        default:
            return {};
        }
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        return role == Qt::DisplayRole && orientation == Qt::Vertical ? nameOf(section * columns_)
                                                                      : QVariant();
    }

private:
    QString nameOf(int cell) const
    {
        const std::string& leaf = leaves_[static_cast<std::size_t>(cell) % leaves_.size()].name;
        return toQt(
            indexText(memory_->contents.shape, static_cast<std::size_t>(cell) / leaves_.size()) +
            (leaf.empty() ? "" : "." + leaf));
    }

    const Trace::LocalMemory* memory_ = nullptr;
    std::vector<Leaf> leaves_;
    int cells_ = 0;
    int columns_ = 1;
};

LocalMemoryView::LocalMemoryView()
    : array_(makeChooser("localArray", tr("Local array"), 6)), table_(new QTableView),
      model_(new LocalMemoryModel(this))
{
    table_->setObjectName("localMemory");
    table_->setAccessibleName(tr("Local memory"));
    table_->setModel(model_);
    table_->setFont(codeFont());
    table_->setFrameShape(QFrame::NoFrame);
    table_->setTabKeyNavigation(false);
    table_->setMinimumSize(140, 40);
    table_->horizontalHeader()->hide();
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table_->verticalHeader()->setMinimumSectionSize(1);
    table_->verticalHeader()->setDefaultSectionSize(table_->fontMetrics().height() + 3);
    auto* legend = new ElidedLabel("localLegend");
    legend->setText(tr("Local memory at the last barrier; own stores in bold"));
    setTone(*legend, Tone::Dim);
    array_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    QBoxLayout* row = makeRow({array_, legend}, 1);
    row->setSpacing(panelMargin);
    QBoxLayout* column = makeColumn(*this, 0);
    column->addLayout(row);
    column->addWidget(table_);
    connect(array_, &QComboBox::activated, this, &LocalMemoryView::refresh);
}

void LocalMemoryView::showArrays(std::vector<Trace::LocalMemory> arrays)
{
    const std::vector<Trace::LocalMemory> old = std::exchange(arrays_, std::move(arrays));
    QStringList names;
    for (const Trace::LocalMemory& memory : arrays_)
        names << toQt(memory.name);
    setChoices(*array_, names, std::max(static_cast<int>(names.indexOf(array_->currentText())), 0));
    refresh();
    setVisible(!arrays_.empty());
}

void LocalMemoryView::resizeEvent(QResizeEvent* /*event*/)
{
    refresh();
}

void LocalMemoryView::refresh()
{
    const int digit = table_->fontMetrics().horizontalAdvance('0');
    const int fitting = std::max((width() - 11 * digit) / (9 * digit), 1);
    model_->show(arrays_.empty() ? nullptr
                                 : &arrays_.at(static_cast<std::size_t>(array_->currentIndex())),
                 static_cast<int>(std::bit_floor(static_cast<unsigned>(fitting))));
}

} // namespace clyde::ui
