#pragma once

#include <QWidget>
#include <array>
#include <optional>

namespace clyde::ui {

/// In the order of `colourMapNames`.
enum class ColourMap { Grey, Heat, Signed };

/// From the lowest value's colour to the highest's.
const std::array<QRgb, 256>& coloursOf(ColourMap map);

/// Tells which values the colours stand for, or else what a picture's edges do.
class Legend : public QWidget {
    Q_OBJECT

public:
    Legend();

    void showRange(ColourMap map, double low, double high);
    void showText(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::optional<ColourMap> map_;
    QString left_;
    QString right_;
};

} // namespace clyde::ui
