#pragma once

#include "ui/style/icons.h"

#include <QPushButton>
#include <functional>
#include <string>

class QColor;
class QFont;

class QLabel;
class QPalette;
class QPlainTextEdit;
class QString;
class QToolButton;
class QTreeView;
class QWidget;

// What all panels share in how they look and ask.
namespace clyde::ui {

enum class Tone { Plain, Dim, Error, Warning };

bool isDarkTheme();
/// The first colour in the light theme, and the second in the dark one.
QColor themed(unsigned light, unsigned dark);
QColor colorOf(Tone tone);
/// The widget's text takes the tone, in whichever theme.
void setTone(QWidget& widget, Tone tone);
QPalette paletteFor(bool isDark);
QFont codeFont();

/// Users' text is never markup.
QLabel* makePlainLabel(const QString& text, QWidget* parent = nullptr);
/// Makes each row as tall as its text needs in its column's width.
void wrapRows(QTreeView& tree);
/// For text that is read and copied, such as a log.
QPlainTextEdit* makeTextPage(const char* name, const QString& title,
                             const QString& placeholder = {});
/// Dark blue at 0 through teal to yellow at 1: it brightens all the way, so it reads in grey too.
unsigned heatColor(double level);
template <typename Action>
QPushButton* makeButton(const char* name, const QString& text, Action action)
{
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    QObject::connect(button, &QPushButton::clicked, button, action);
    return button;
}

/// It has an empty menu.
QToolButton* makeMenuButton(const QString& text);
QString plainToolTip(const QString& text);
/// Says why a panel is empty.
QLabel* makeHint(const QString& text);
void showProblem(QWidget* parent, const QString& title, const std::string& message);

/// True if the changes to `path` may go: the user discards them, or `save` succeeds.
bool askToSave(QWidget* parent, const std::string& path, const std::function<bool()>& save);

QString toQt(std::string_view text);

} // namespace clyde::ui
