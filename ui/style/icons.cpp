#include "ui/style/icons.h"

#include "ui/style/theme.h"

#include <QIconEngine>
#include <QPainter>

namespace clyde::ui {
namespace {

/// A grid of work-items, one of which has failed.
void drawApplication(QPainter& painter)
{
    painter.setBrush(QColor(0x1F, 0x3A, 0x68));
    painter.drawRoundedRect(2, 2, 60, 60, 12, 12);
    for (int cell = 0; cell < 9; ++cell) {
        painter.setBrush(cell == 5 ? QColor(0xFF, 0x6B, 0x5E) : QColor(0xE8, 0xF0, 0xFF));
        if (cell != 4)
            painter.drawRoundedRect(10 + cell % 3 * 16, 10 + cell / 3 * 16, 12, 12, 2, 2);
    }
}

/// In a square of 64.
void drawSymbol(QPainter& painter, Symbol symbol)
{
    const auto stroke = [&](const QList<QLine>& lines) {
        painter.setPen(QPen(Qt::white, 7, Qt::SolidLine, Qt::RoundCap));
        painter.drawLines(lines);
    };
    const auto outline = [&](const QPolygon& shape) {
        painter.setPen(QPen(colorOf(Tone::Plain), 4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolygon(shape);
    };
    const QColor green(0x2E, 0x9E, 0x4F);
    const QColor red(0xD6, 0x3B, 0x36);
    const QRect disc(6, 6, 52, 52);
    painter.setPen(Qt::NoPen);
    switch (symbol) {
    case Symbol::Run:
        painter.setBrush(green);
        return painter.drawPolygon(QPolygon({{14, 8}, {56, 32}, {14, 56}}));
    case Symbol::Stop:
        painter.setBrush(red);
        return painter.drawRoundedRect(12, 12, 40, 40, 5, 5);
    case Symbol::Error:
        painter.setBrush(red);
        painter.drawEllipse(disc);
        return stroke({{22, 22, 42, 42}, {22, 42, 42, 22}});
    case Symbol::Warning:
        painter.setBrush(QColor(0xD9, 0x8E, 0x04));
        painter.drawPolygon(QPolygon({{32, 4}, {62, 58}, {2, 58}}));
        return stroke({{32, 24, 32, 38}, {32, 49, 32, 50}});
    case Symbol::Passed:
        painter.setBrush(green);
        painter.drawEllipse(disc);
        return stroke({{19, 33, 28, 42}, {28, 42, 45, 23}});
    case Symbol::Note:
        painter.setBrush(QColor(0x5B, 0x7F, 0xA6));
        painter.drawEllipse(disc);
        return stroke({{32, 30, 32, 45}, {32, 18, 32, 19}});
    case Symbol::Open:
        return outline(QPolygon({{6, 10}, {24, 10}, {30, 18}, {58, 18}, {58, 54}, {6, 54}}));
    case Symbol::Save:
        outline(QPolygon({{10, 10}, {46, 10}, {54, 18}, {54, 54}, {10, 54}}));
        return outline(QPolygon({{22, 34}, {42, 34}, {42, 54}, {22, 54}}));
    case Symbol::Application:
        return drawApplication(painter);
    }
}

class SymbolEngine final : public QIconEngine {
public:
    explicit SymbolEngine(Symbol symbol) : symbol_(symbol) {}
    QIconEngine* clone() const override { return new SymbolEngine(symbol_); }

    void paint(QPainter* painter, const QRect& box, QIcon::Mode mode,
               QIcon::State /*state*/) override
    {
        const double side = std::min(box.width(), box.height());
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setOpacity(mode == QIcon::Disabled ? 0.3 : 1);
        painter->setBrush(Qt::NoBrush);
        painter->translate(QRectF(box).center() - QPointF(side, side) / 2);
        painter->scale(side / 64, side / 64);
        drawSymbol(*painter, symbol_);
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }

private:
    Symbol symbol_;
};

} // namespace

QIcon iconFor(Symbol symbol)
{
    return QIcon(new SymbolEngine(symbol));
}

} // namespace clyde::ui
