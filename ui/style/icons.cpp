#include "ui/style/icons.h"

#include "ui/style/palette.h"

#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace clyde::ui {
namespace {

class SvgEngine final : public QIconEngine {
public:
    SvgEngine(const char* file, Tone tone) : file_(file), tone_(tone) {}

    QIconEngine* clone() const override { return new SvgEngine(file_, tone_); }

    void paint(QPainter* painter, const QRect& box, QIcon::Mode mode, QIcon::State state) override
    {
        const int side = std::min(box.width(), box.height());
        QRect square(0, 0, side, side);
        square.moveCenter(box.center());
        painter->drawPixmap(
            square, pixmap(square.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override
    {
        const QString color = colorOf(tone_).name();
        const bool isDisabled = mode == QIcon::Disabled;
        const QString key =
            file_ + color + QString::number(isDisabled ? -size.width() : size.width());
        QPixmap pixmap;
        if (QPixmapCache::find(key, &pixmap))
            return pixmap;
        pixmap = QPixmap(size);
        pixmap.fill(Qt::transparent);
        if (QFile svg(QString(":/icons/%1.svg").arg(file_)); svg.open(QFile::ReadOnly)) {
            QPainter painter(&pixmap);
            painter.setOpacity(isDisabled ? 0.35 : 1);
            QSvgRenderer(svg.readAll().replace("currentColor", color.toLatin1())).render(&painter);
        }
        QPixmapCache::insert(key, pixmap);
        return pixmap;
    }

private:
    const char* file_;
    Tone tone_;
};

} // namespace

QIcon iconFor(Symbol symbol)
{
    static constexpr std::array symbols{
#define CLYDE_SYMBOL(name, file, tone) std::pair<const char*, Tone>(file, Tone::tone),
#include "ui/style/symbols.def"
    };
    const auto& [file, tone] = symbols.at(static_cast<std::size_t>(symbol));
    return QIcon(new SvgEngine(file, tone));
}

QIcon applicationIcon()
{
    return QIcon(new SvgEngine("clyde", Tone::Plain));
}

} // namespace clyde::ui
