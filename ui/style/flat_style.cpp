#include "ui/style/flat_style.h"

#include "ui/style/icons.h"
#include "ui/style/palette.h"

#include <QPainter>
#include <QStyleOption>
#include <qdrawutil.h>

namespace clyde::ui {
namespace {

constexpr int controlHeight = 24;

bool is(const QStyleOption& option, QStyle::State state)
{
    return (option.state & state) == state;
}

bool isHovered(const QStyleOption& option)
{
    return is(option, QStyle::State_MouseOver | QStyle::State_Enabled);
}

void drawBox(QPainter& painter, const QRect& box, const QColor& fill, const QColor& border)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(fill);
    painter.setPen(border);
    painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    painter.restore();
}

QColor outlineOf(const QStyleOption& option)
{
    return is(option, QStyle::State_HasFocus) ? colorOf(Tone::Link) : borderColor();
}

void drawButton(QPainter& painter, const QStyleOption& option)
{
    const bool isDown = is(option, QStyle::State_On) || is(option, QStyle::State_Sunken);
    const QColor fill =
        colorOf(isDown ? Fill::Selection : (isHovered(option) ? Fill::Hover : Fill::Control));
    if (!is(option, QStyle::State_AutoRaise))
        drawBox(painter, option.rect, fill, outlineOf(option));
    else if (isDown || isHovered(option))
        drawBox(painter, option.rect, fill, fill);
}

void drawSymbol(QPainter& painter, Symbol symbol, const QRect& around, int side)
{
    iconFor(symbol).paint(
        &painter, QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, {side, side}, around));
}

void drawBottomLine(QPainter& painter, const QRect& box)
{
    painter.fillRect(box.left(), box.bottom(), box.width(), 1, borderColor());
}

void drawTab(QPainter& painter, const QStyleOption& option)
{
    if (isHovered(option))
        painter.fillRect(option.rect, colorOf(Fill::Hover));
    drawBottomLine(painter, option.rect);
    if (is(option, QStyle::State_Selected))
        painter.fillRect(option.rect.adjusted(4, option.rect.height() - 2, -4, 0),
                         colorOf(Tone::Link));
}

} // namespace

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option,
                              QPainter* painter, const QWidget* widget) const
{
    const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
    switch (element) {
    case PE_PanelButtonCommand:
    case PE_PanelButtonTool:
        return drawButton(*painter, *option);
    case PE_PanelLineEdit:
        if (frame != nullptr && frame->lineWidth > 0)
            return drawBox(*painter, option->rect, colorOf(Fill::Base), outlineOf(*option));
        break;
    case PE_FrameFocusRect:
        if (is(*option, State_KeyboardFocusChange))
            drawBox(*painter, option->rect, Qt::transparent, colorOf(Tone::Link));
        return;
    case PE_IndicatorCheckBox:
        drawBox(*painter, option->rect, colorOf(Fill::Base), colorOf(Tone::Dim));
        if (is(*option, State_On))
            drawSymbol(*painter, Symbol::Tick, option->rect, option->rect.height() - 2);
        return;
    case PE_IndicatorTabClose:
        if (is(*option, State_Raised))
            drawBox(*painter, option->rect, borderColor(), borderColor());
        return drawSymbol(*painter, Symbol::Close, option->rect, 16);
    case PE_IndicatorBranch:
        if (is(*option, State_Children))
            drawSymbol(*painter, is(*option, State_Open) ? Symbol::Down : Symbol::Next,
                       option->rect, 10);
        return;
    case PE_IndicatorDockWidgetResizeHandle:
        return painter->fillRect(option->rect, borderColor());
    case PE_FrameTabBarBase:
        return drawBottomLine(*painter, option->rect);
    case PE_PanelStatusBar:
        return painter->fillRect(QRect(option->rect.topLeft(), QSize(option->rect.width(), 1)),
                                 borderColor());
    case PE_Frame:
        return qDrawPlainRect(painter, option->rect, borderColor());
    case PE_FrameStatusBarItem:
    case PE_FrameTabWidget:
        return;
    default:
        break;
    }
    QProxyStyle::drawPrimitive(element, option, painter, widget);
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const
{
    const QRect& box = option->rect;
    switch (element) {
    case CE_TabBarTabShape:
        return drawTab(*painter, *option);
    case CE_HeaderSection:
    case CE_HeaderEmptyArea:
        painter->fillRect(box, colorOf(Fill::Margin));
        return drawBottomLine(*painter, box);
    case CE_Splitter:
        return painter->fillRect(box, borderColor());
    case CE_ToolBar:
        if (is(*option, State_Horizontal))
            return drawBottomLine(*painter, box);
        return painter->fillRect(box.right(), box.top(), 1, box.height(), borderColor());
    case CE_MenuBarEmptyArea:
        return;
    case CE_MenuBarItem:
        painter->fillRect(box,
                          colorOf(is(*option, State_Selected) ? Fill::Selection : Fill::Window));
        // NOLINTNEXTLINE(bugprone-parent-virtual-call): Fusion would draw a line under it
        return QCommonStyle::drawControl(element, option, painter, widget);
    case CE_ToolButtonLabel: {
        QStyleOptionToolButton label = *qstyleoption_cast<const QStyleOptionToolButton*>(option);
        if (label.toolButtonStyle == Qt::ToolButtonTextBesideIcon && !label.icon.isNull()) {
            label.text.prepend(' ');
            label.rect.adjust(2, 0, 2, 0);
        }
        return QProxyStyle::drawControl(element, &label, painter, widget);
    }
    case CE_ProgressBarContents: {
        QStyleOptionProgressBar bar = *qstyleoption_cast<const QStyleOptionProgressBar*>(option);
        bar.palette.setColor(QPalette::Highlight, colorOf(Tone::Link));
        return QProxyStyle::drawControl(element, &bar, painter, widget);
    }
    case CE_ComboBoxLabel: {
        QStyleOptionComboBox label = *qstyleoption_cast<const QStyleOptionComboBox*>(option);
        const int room = subControlRect(CC_ComboBox, &label, SC_ComboBoxEditField, widget).width();
        label.currentText =
            label.fontMetrics.elidedText(label.currentText, Qt::ElideRight, room - 2);
        return QProxyStyle::drawControl(element, &label, painter, widget);
    }
    default:
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                                   QPainter* painter, const QWidget* widget) const
{
    const auto part = [&](SubControl which) {
        return subControlRect(control, option, which, widget);
    };
    switch (control) {
    case CC_ComboBox:
        drawBox(*painter, option->rect, colorOf(isHovered(*option) ? Fill::Hover : Fill::Control),
                outlineOf(*option));
        return drawSymbol(*painter, Symbol::Down, part(SC_ComboBoxArrow), 11);
    case CC_ScrollBar: {
        const QColor handle = isHovered(*option) ? colorOf(Tone::Dim) : borderColor();
        painter->fillRect(option->rect, colorOf(Fill::Base));
        if (const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option);
            bar->maximum > bar->minimum)
            drawBox(*painter, part(SC_ScrollBarSlider).adjusted(2, 2, -2, -2), handle, handle);
        return;
    }
    case CC_ToolButton: {
        QStyleOptionToolButton button = *qstyleoption_cast<const QStyleOptionToolButton*>(option);
        button.features.setFlag(QStyleOptionToolButton::HasMenu, false);
        return QProxyStyle::drawComplexControl(control, &button, painter, widget);
    }
    default:
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option,
                           const QWidget* widget) const
{
    switch (metric) {
    case PM_SplitterWidth:
    case PM_DockWidgetSeparatorExtent:
        return 1;
    case PM_ScrollBarExtent:
        return 11;
    case PM_TabBarTabHSpace:
        return 20;
    case PM_TabBarTabShiftVertical:
        return 0;
    case PM_TabCloseIndicatorWidth:
    case PM_TabCloseIndicatorHeight:
    case PM_ToolBarIconSize:
        return 16;
    case PM_ToolBarItemSpacing:
    case PM_LayoutHorizontalSpacing:
    case PM_LayoutVerticalSpacing:
        return 4;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option,
                                  const QSize& contents, const QWidget* widget) const
{
    const QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
    switch (type) {
    case CT_ToolButton:
    case CT_LineEdit:
    case CT_SpinBox:
        return size.expandedTo({controlHeight, controlHeight});
    case CT_PushButton:
        return (size + QSize(10, 0)).expandedTo({0, controlHeight});
    case CT_ComboBox:
        return (size + QSize(4, 0)).expandedTo({0, controlHeight});
    case CT_TabBarTab:
        return {size.width(), option->fontMetrics.height() + 14};
    case CT_ItemViewItem:
        return size + QSize(8, 4);
    case CT_HeaderSection:
        return size + QSize(8, 0);
    default:
        return size;
    }
}

QIcon FlatStyle::standardIcon(StandardPixmap icon, const QStyleOption* option,
                              const QWidget* widget) const
{
    switch (icon) {
    case SP_TitleBarCloseButton:
    case SP_DockWidgetCloseButton:
    case SP_LineEditClearButton:
        return iconFor(Symbol::Close);
    case SP_TitleBarNormalButton:
    case SP_ToolBarHorizontalExtensionButton:
    case SP_ToolBarVerticalExtensionButton:
        return iconFor(Symbol::More);
    case SP_MessageBoxWarning:
        return iconFor(Symbol::Warning);
    case SP_MessageBoxQuestion:
        return iconFor(Symbol::Note);
    default:
        return QProxyStyle::standardIcon(icon, option, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* answer) const
{
    if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_ComboBox_Popup ||
        hint == SH_EtchDisabledText)
        return 0;
    if (hint == SH_Table_GridLineColor)
        return static_cast<int>(colorOf(Fill::Hover).rgba());
    return QProxyStyle::styleHint(hint, option, widget, answer);
}

} // namespace clyde::ui
