#pragma once

class QColor;
class QFont;
class QPalette;
class QWidget;

// The window's colours. Every tone has a contrast of 4.5 to 1 on every fill, in both themes.
namespace clyde::ui {

/// Of text and icons.
enum class Tone {
    Plain,
    Dim,
    Error,
    Warning,
    Link,
    Good,
    Keyword,
    Type,
    Builtin,
    Number,
    String,
    Directive,
    Count
};

/// Of what lies behind them.
enum class Fill {
    Window,
    Base,
    Margin,
    Control,
    Hover,
    Selection,
    ErrorLine,
    WarningLine,
    CurrentLine,
    Count
};

bool isDarkTheme();
/// For pictures of data: the first colour in the light theme, and the second in the dark one.
QColor themed(unsigned light, unsigned dark);
QColor colorOf(Tone tone);
QColor colorOf(Fill fill);
QColor borderColor();
/// The widget's text takes the tone, in whichever theme. Up to `Link`.
void setTone(QWidget& widget, Tone tone);
QPalette paletteFor(bool isDark);
QFont codeFont();

/// From 1 to 21, as WCAG defines it.
double contrastOf(const QColor& a, const QColor& b);
/// Black or white, whichever reads better on it.
QColor inkOn(const QColor& fill);

/// Dark blue at 0 through teal to yellow at 1: it brightens all the way, so it reads in grey too.
unsigned heatColor(double level);

} // namespace clyde::ui
