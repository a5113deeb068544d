#include "ui/style/theme.h"

#include <QApplication>
#include <QFileInfo>
#include <QFontDatabase>
#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QStyledItemDelegate>
#include <QTimer>
#include <QToolButton>
#include <QTreeView>
#include <cmath>

namespace clyde::ui {

namespace {

/// Tones live in roles of the palette, so that a change of theme reaches every widget by itself.
QPalette::ColorRole roleOf(Tone tone)
{
    constexpr std::array roles{QPalette::WindowText, QPalette::PlaceholderText,
                               QPalette::BrightText, QPalette::LinkVisited};
    return roles.at(static_cast<std::size_t>(tone));
}

class WrappingDelegate final : public QStyledItemDelegate {
public:
    explicit WrappingDelegate(QTreeView& tree) : QStyledItemDelegate(&tree), tree_(tree) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QStyleOptionViewItem narrow = option;
        initStyleOption(&narrow, index);
        const QSize oneLine = QStyledItemDelegate::sizeHint(option, index);
        const int room = tree_.columnWidth(index.column()) -
                         (index.column() == 0 ? 2 * tree_.indentation() : 0) - 8;
        if (oneLine.width() - 8 <= room ||
            tree_.isFirstColumnSpanned(index.row(), index.parent()) ||
            tree_.header()->sectionResizeMode(index.column()) == QHeaderView::ResizeToContents)
            return oneLine;
        return {
            oneLine.width(),
            std::max(oneLine.height(),
                     narrow.fontMetrics.boundingRect(0, 0, room, 0, Qt::TextWordWrap, narrow.text)
                             .height() +
                         2)};
    }

private:
    const QTreeView& tree_;
};

} // namespace

bool isDarkTheme()
{
    return QApplication::palette().window().color().lightness() < 128;
}

QColor themed(unsigned light, unsigned dark)
{
    return QColor::fromRgb(isDarkTheme() ? dark : light);
}

QColor colorOf(Tone tone)
{
    return QApplication::palette().color(roleOf(tone));
}

void setTone(QWidget& widget, Tone tone)
{
    widget.setForegroundRole(roleOf(tone));
}

QPalette paletteFor(bool isDark)
{
    const auto pick = [isDark](unsigned light, unsigned dark) {
        return QColor::fromRgb(isDark ? dark : light);
    };
    QPalette palette(pick(0xF1F2F4, 0x3A3E45), pick(0xF1F2F4, 0x2B2E33));
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, pick(0x1F2328, 0xDFE2E6));
        palette.setColor(QPalette::Disabled, role, pick(0x9A9FA6, 0x7C828A));
    }
    palette.setColor(QPalette::Base, pick(0xFFFFFF, 0x1E2024));
    palette.setColor(QPalette::AlternateBase, pick(0xF6F7F9, 0x25282D));
    palette.setColor(QPalette::ToolTipBase, pick(0xFFFFFF, 0x33373D));
    palette.setColor(QPalette::Highlight, pick(0x2F6FD0, 0x3568B5));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, pick(0x0B5CAD, 0x7CB7FF));
    palette.setColor(roleOf(Tone::Dim), pick(0x666C74, 0x9AA1AA));
    palette.setColor(roleOf(Tone::Error), pick(0xC22B27, 0xFF8A84));
    palette.setColor(roleOf(Tone::Warning), pick(0x8F5B00, 0xE8B84F));
    return palette;
}

QFont codeFont()
{
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

QLabel* makePlainLabel(const QString& text, QWidget* parent)
{
    auto* label = new QLabel(parent);
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QString plainToolTip(const QString& text)
{
    return text.isEmpty() ? text
                          : "<p style='white-space: pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QLabel* makeHint(const QString& text)
{
    QLabel* hint = makePlainLabel(text);
    hint->setAlignment(Qt::AlignCenter);
    hint->setWordWrap(true);
    setTone(*hint, Tone::Dim);
    return hint;
}

void wrapRows(QTreeView& tree)
{
    tree.setWordWrap(true);
    tree.setItemDelegate(new WrappingDelegate(tree));
    tree.setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    tree.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* relayout = new QTimer(&tree);
    relayout->setSingleShot(true);
    QObject::connect(relayout, &QTimer::timeout, &tree, &QTreeView::doItemsLayout);
    QObject::connect(tree.header(), &QHeaderView::sectionResized, relayout,
                     [relayout] { relayout->start(50); });
}

unsigned heatColor(double level)
{
    constexpr std::array<std::array<double, 3>, 5> stops{
        {{40, 10, 90}, {50, 80, 150}, {30, 150, 145}, {110, 205, 90}, {255, 235, 50}}};
    const double position = level * (stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(position), stops.size() - 2);
    const auto part = [&](std::size_t i) {
        return static_cast<int>(std::lerp(stops.at(below).at(i), stops.at(below + 1).at(i),
                                          position - static_cast<double>(below)));
    };
    return qRgb(part(0), part(1), part(2));
}

QPlainTextEdit* makeTextPage(const char* name, const QString& title, const QString& placeholder)
{
    auto* page = new QPlainTextEdit;
    page->setObjectName(name);
    page->setAccessibleName(title);
    page->setReadOnly(true);
    page->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    page->setFont(codeFont());
    page->setFrameShape(QFrame::NoFrame);
    page->setLineWrapMode(QPlainTextEdit::NoWrap);
    page->setPlaceholderText(placeholder);
    return page;
}

QToolButton* makeMenuButton(const QString& text)
{
    auto* button = new QToolButton;
    button->setText(text + " ");
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    return button;
}

void showProblem(QWidget* parent, const QString& title, const std::string& message)
{
    auto* box =
        new QMessageBox(QMessageBox::Warning, title, toQt(message), QMessageBox::Ok, parent);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

bool askToSave(QWidget* parent, const std::string& path, const std::function<bool()>& save)
{
    QMessageBox box(QMessageBox::Question, QObject::tr("Unsaved changes"),
                    QObject::tr("Save the changes to %1?").arg(QFileInfo(toQt(path)).fileName()),
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, parent);
    box.setTextFormat(Qt::PlainText);
    const int answer = box.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

QString toQt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

} // namespace clyde::ui
