#pragma once

#include <functional>
#include <string>

class QColor;
class QFont;
class QIcon;
class QLabel;
class QString;
class QWidget;

// What all panels share in how they look and ask.
namespace clyde::ui {

enum class Symbol { Run, Stop, Error, Warning, Passed, Note };

/// Drawn, so that it is sharp at any scale and needs no icon theme.
QIcon iconFor(Symbol symbol);

QColor errorColor();
QColor dimColor();
QFont codeFont();

/// Users' text is never markup.
QLabel* makePlainLabel(const QString& text, QWidget* parent = nullptr);
QString plainToolTip(const QString& text);
void setTextColor(QWidget& widget, const QColor& color);
void showProblem(QWidget* parent, const QString& title, const std::string& message);

/// True if the changes to `path` may go: the user discards them, or `save` succeeds.
bool askToSave(QWidget* parent, const std::string& path, const std::function<bool()>& save);

QString toQt(std::string_view text);

} // namespace clyde::ui
