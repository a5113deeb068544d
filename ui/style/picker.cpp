#include "ui/style/picker.h"

#include "ui/style/widgets.h"

#include <QApplication>
#include <QBoxLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QRegularExpression>
#include <QTreeWidget>

namespace clyde::ui {
namespace {

/// Lower is better; nothing if `typed` does not fit at all.
std::optional<int> rankOf(const Picker::Entry& entry, const QString& typed,
                          const QRegularExpression& letters)
{
    const QString own = entry.title.section(": ", -1);
    if (own.startsWith(typed, Qt::CaseInsensitive))
        return own.size() == typed.size() ? 0 : 1;
    const QString whole = " " + entry.title + " " + entry.detail;
    // At the starts of words, and then anywhere.
    for (const int rank : {2, 3})
        if (std::ranges::all_of(typed.split(' '), [&](const QString& word) {
                return whole.contains(rank == 2 ? " " + word : word, Qt::CaseInsensitive);
            }))
            return rank;
    return own.contains(letters) ? std::optional(4) : std::nullopt;
}

} // namespace

Picker::Picker(QWidget& window, const QString& prompt, std::vector<Entry> entries)
    : QFrame(&window, Qt::Popup), entries_(std::move(entries)),
      field_(makeSearchField("pickerField", prompt)), list_(makeList("pickerList", prompt))
{
    setObjectName("picker");
    setAttribute(Qt::WA_DeleteOnClose);
    setFrameShape(QFrame::StyledPanel);
    list_->setColumnCount(2);
    list_->setUniformRowHeights(true);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->header()->setStretchLastSection(false);
    list_->header()->setMaximumSectionSize(620);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    QBoxLayout* column = makeColumn(*this);
    column->addWidget(field_);
    column->addWidget(list_);
    field_->installEventFilter(this);
    connect(field_, &QLineEdit::textChanged, this, &Picker::narrow);
    connect(field_, &QLineEdit::returnPressed, this, &Picker::chooseCurrent);
    connect(list_, &QTreeWidget::itemClicked, this, &Picker::chooseCurrent);
    narrow({});
    resize(QSize(620, 420).boundedTo(window.size()));
    move(window.mapToGlobal(QPoint((window.width() - width()) / 2, 56)));
    show();
    field_->setFocus();
}

void Picker::narrow(const QString& typed)
{
    QStringList each;
    for (const QChar letter : typed)
        if (!letter.isSpace())
            each << QRegularExpression::escape(QString(letter));
    const QRegularExpression letters(each.join(".*?"), QRegularExpression::CaseInsensitiveOption);
    std::multimap<int, unsigned> ranked;
    for (unsigned index = 0; index < entries_.size(); ++index)
        if (const std::optional<int> rank = rankOf(entries_[index], typed.simplified(), letters))
            ranked.emplace(*rank, index);
    list_->clear();
    for (const auto& [rank, index] : ranked) {
        const Entry& entry = entries_[index];
        auto* row = new QTreeWidgetItem(list_, {entry.title, entry.detail});
        row->setIcon(0, entry.icon);
        row->setData(0, Qt::UserRole, index);
        row->setForeground(1, colorOf(Tone::Dim));
        row->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        row->setDisabled(!entry.choose);
        if (entry.choose && list_->currentItem() == nullptr)
            list_->setCurrentItem(row);
    }
    if (ranked.empty())
        (new QTreeWidgetItem(list_, {tr("Nothing matches.")}))->setDisabled(true);
}

void Picker::chooseCurrent()
{
    if (list_->currentItem() == nullptr)
        return;
    const std::function<void()> choose =
        entries_.at(list_->currentItem()->data(0, Qt::UserRole).toUInt()).choose;
    // Closed first, so that the command finds the focus where it was.
    close();
    if (choose)
        choose();
}

bool Picker::eventFilter(QObject* /*watched*/, QEvent* event)
{
    constexpr std::array moves{Qt::Key_Up, Qt::Key_Down, Qt::Key_PageUp, Qt::Key_PageDown};
    return event->type() == QEvent::KeyPress &&
           std::ranges::count(moves, static_cast<QKeyEvent*>(event)->key()) > 0 &&
           QApplication::sendEvent(list_, event);
}

} // namespace clyde::ui
