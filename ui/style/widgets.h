#pragma once

#include "model/finding.h"
#include "ui/style/icons.h"
#include "ui/style/palette.h"

#include <QLabel>
#include <QPushButton>
#include <QToolButton>
#include <functional>
#include <string>

class QBoxLayout;
class QComboBox;
class QLineEdit;
class QPlainTextEdit;
class QTreeView;
class QTreeWidget;
class QTreeWidgetItem;

// The parts that all panels are made of.
namespace clyde::ui {

/// Between a panel's edge and its controls.
constexpr int panelMargin = 6;

QString toQt(std::string_view text);

/// "blur.cl:12".
QString placeText(const Location& where);

/// Users' text is never markup.
QLabel* makePlainLabel(const QString& text, QWidget* parent = nullptr);
QString plainToolTip(const QString& text);
/// Plain text on as many lines as it needs.
QLabel* makeParagraph(const char* name, Tone tone, const QString& text = {});
/// Says how to fill an empty panel.
QLabel* makeHint(const QString& text);

/// One line that takes what room there is. What does not fit is in its tool tip.
class ElidedLabel : public QLabel {
    Q_OBJECT

public:
    explicit ElidedLabel(const char* name);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;
};

/// For code or numbers.
QLineEdit* makeField(const char* name, const QString& title, const QString& placeholder = {});
QLineEdit* makeSearchField(const char* name, const QString& title);
/// It asks for the room of `characters`, whatever its items.
QComboBox* makeChooser(const char* name, const QString& title, int characters);

/// An open list stays open, unless its items change.
void setChoices(QComboBox& chooser, const QStringList& titles, int current);

/// With no frame and no header, and never wider than its panel.
QTreeWidget* makeList(const char* name, const QString& title);
/// Calls `action` for a row that is clicked, or entered with the keyboard.
void onRowChosen(QTreeWidget& list, const std::function<void(QTreeWidgetItem&)>& action);
/// Makes each row as tall as its text needs in its column's width.
void wrapRows(QTreeView& tree);

/// For text that is read and copied, such as a log.
QPlainTextEdit* makeTextPage(const char* name, const QString& title,
                             const QString& placeholder = {});

template <typename Action>
QPushButton* makeButton(const char* name, const QString& text, Action action)
{
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    QObject::connect(button, &QPushButton::clicked, button, action);
    return button;
}

/// `title` is its tool tip and its accessible name.
QToolButton* makeIconButton(const char* name, Symbol symbol, const QString& title,
                            const std::function<void()>& action = {});
/// The same, with `text` beside the icon.
QToolButton* makeToolButton(const char* name, Symbol symbol, const QString& text,
                            const QString& title, const std::function<void()>& action = {});
/// An icon button with an empty menu.
QToolButton* makeMenuButton(const char* name, Symbol symbol, const QString& title);

/// A row of controls, of which the one at `stretching` takes the spare room.
QBoxLayout* makeRow(std::initializer_list<QWidget*> controls, int stretching = -1);
/// A widget's own layout, top to bottom.
QBoxLayout* makeColumn(QWidget& owner, int margin = panelMargin);

void showProblem(QWidget* parent, const QString& title, const std::string& message);
/// True if the changes to `path` may go: the user discards them, or `save` succeeds.
bool askToSave(QWidget* parent, const std::string& path, const std::function<bool()>& save);

} // namespace clyde::ui
