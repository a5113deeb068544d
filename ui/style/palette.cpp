#include "ui/style/palette.h"

#include <QApplication>
#include <QColorSpace>
#include <QFontDatabase>
#include <QWidget>
#include <cmath>

namespace clyde::ui {
namespace {

/// In the light theme, and in the dark one.
using Shades = std::array<unsigned, 2>;

constexpr std::array<Shades, static_cast<std::size_t>(Tone::Count)> toneShades{{
    {0x1F2328, 0xE2E5E9}, // Plain
    {0x59616B, 0xA9B1BB}, // Dim
    {0xB3261E, 0xFF9A94}, // Error
    {0x7F5200, 0xE8B84F}, // Warning
    {0x0B57B8, 0x8ABFFF}, // Link
    {0x14702F, 0x74D48A}, // Good
    {0x8E1F9E, 0xDDA0EE}, // Keyword
    {0x0B57B8, 0x8ABFFF}, // Type
    {0x006B6B, 0x62D3C8}, // Builtin
    {0x9A4700, 0xF0AE70}, // Number
    {0x1F6B2C, 0x9FD28F}, // String
    {0x6F5210, 0xD9BE7C}, // Directive
}};

constexpr std::array<Shades, static_cast<std::size_t>(Fill::Count)> fillShades{{
    {0xF3F4F6, 0x25282D}, // Window
    {0xFFFFFF, 0x1B1D21}, // Base
    {0xF9FAFB, 0x1F2226}, // Margin
    {0xFFFFFF, 0x31353B}, // Control
    {0xE4E7EC, 0x383D45}, // Hover
    {0xD6E6FF, 0x273F63}, // Selection
    {0xFFE9E7, 0x452526}, // ErrorLine
    {0xFFF8E1, 0x332E1B}, // WarningLine
    {0xFFF1B8, 0x423B1A}, // CurrentLine
}};

QColor shadeOf(Tone tone, bool isDark)
{
    return QColor::fromRgb(toneShades.at(static_cast<std::size_t>(tone)).at(isDark ? 1 : 0));
}

QColor shadeOf(Fill fill, bool isDark)
{
    return QColor::fromRgb(fillShades.at(static_cast<std::size_t>(fill)).at(isDark ? 1 : 0));
}

/// Tones live in roles of the palette, so that a change of theme reaches every widget by itself.
constexpr std::array toneRoles{QPalette::WindowText, QPalette::PlaceholderText,
                               QPalette::BrightText, QPalette::LinkVisited, QPalette::Link};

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
    return shadeOf(tone, isDarkTheme());
}

QColor colorOf(Fill fill)
{
    return shadeOf(fill, isDarkTheme());
}

QColor borderColor()
{
    return themed(0xD0D5DC, 0x41464F);
}

void setTone(QWidget& widget, Tone tone)
{
    widget.setForegroundRole(toneRoles.at(static_cast<std::size_t>(tone)));
}

QPalette paletteFor(bool isDark)
{
    QPalette palette(shadeOf(Fill::Control, isDark), shadeOf(Fill::Window, isDark));
    for (std::size_t tone = 0; tone < toneRoles.size(); ++tone)
        palette.setColor(toneRoles.at(tone), shadeOf(static_cast<Tone>(tone), isDark));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                            QPalette::ToolTipText, QPalette::HighlightedText}) {
        palette.setColor(role, shadeOf(Tone::Plain, isDark));
        palette.setColor(QPalette::Disabled, role, QColor::fromRgb(isDark ? 0x7C828A : 0x9298A0));
    }
    for (const auto& [role, fill] : {std::pair(QPalette::Base, Fill::Base),
                                     {QPalette::AlternateBase, Fill::Margin},
                                     {QPalette::ToolTipBase, Fill::Control},
                                     {QPalette::Highlight, Fill::Selection}})
        palette.setColor(role, shadeOf(fill, isDark));
    return palette;
}

QFont codeFont()
{
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

double contrastOf(const QColor& a, const QColor& b)
{
    const auto luminance = [](const QColor& color) {
        const QColor linear = QColorSpace(QColorSpace::SRgb)
                                  .transformationToColorSpace(QColorSpace::SRgbLinear)
                                  .map(color);
        return 0.2126 * linear.redF() + 0.7152 * linear.greenF() + 0.0722 * linear.blueF() + 0.05;
    };
    return std::max(luminance(a), luminance(b)) / std::min(luminance(a), luminance(b));
}

QColor inkOn(const QColor& fill)
{
    return contrastOf(fill, Qt::black) > contrastOf(fill, Qt::white) ? Qt::black : Qt::white;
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

} // namespace clyde::ui
