#include "ui/help/commands.h"

#include "ui/style/picker.h"
#include "ui/style/widgets.h"

#include <QHeaderView>
#include <QMenuBar>
#include <QMessageBox>
#include <QPointer>
#include <QRegularExpression>
#include <QTreeWidget>

namespace clyde::ui {
namespace {

QString titleOf(const QAction& action)
{
    static const QRegularExpression mnemonic("&(.)");
    return action.text().section('\t', 0, 0).replace(mnemonic, "\\1");
}

/// A key that belongs to whichever field has the focus is only written in the title.
QString keysOf(const QAction& action)
{
    return action.shortcuts().isEmpty()
               ? action.text().section('\t', 1)
               : QKeySequence::listToString(action.shortcuts(), QKeySequence::NativeText)
                     .replace("; ", " or ");
}

void collect(const QWidget& menu, const QString& path, std::vector<Picker::Entry>& entries)
{
    for (QAction* action : menu.actions()) {
        if (const QMenu* below = action->menu()) {
            // Files have a list of their own.
            if (below->objectName() != "recent")
                collect(*below, path + titleOf(*action) + ": ", entries);
        } else if (!action->isSeparator()) {
            Picker::Entry& entry =
                entries.emplace_back(Picker::Entry{path + titleOf(*action), keysOf(*action)});
            if (action->isChecked())
                entry.title += QObject::tr(" (on)");
            if (action->isEnabled() && menu.isEnabled())
                entry.choose = [alive = QPointer(action)] {
                    if (!alive.isNull())
                        alive->trigger();
                };
        }
    }
}

} // namespace

void showCommandPalette(QMenuBar& menus)
{
    std::vector<Picker::Entry> entries;
    collect(menus, {}, entries);
    new Picker(*menus.window(), QObject::tr("Type a command"), std::move(entries));
}

QWidget* makeKeysPage(QMenuBar& menus)
{
    std::vector<Picker::Entry> entries;
    collect(menus, {}, entries);
    QTreeWidget* list = makeList("keys", QObject::tr("Keys"));
    list->setColumnCount(2);
    list->setAlternatingRowColors(true);
    list->header()->setSectionResizeMode(QHeaderView::Stretch);
    QFont bold = list->font();
    bold.setBold(true);
    QTreeWidgetItem* group = nullptr;
    for (const Picker::Entry& entry : entries) {
        if (entry.detail.isEmpty())
            continue;
        if (const QString menu = entry.title.section(": ", 0, 0);
            group == nullptr || group->text(0) != menu) {
            group = new QTreeWidgetItem(list, {menu});
            group->setFont(0, bold);
        }
        (new QTreeWidgetItem(
             group, {entry.title.section(": ", 1).remove(QObject::tr(" (on)")), entry.detail}))
            ->setFont(1, codeFont());
    }
    list->expandAll();
    return list;
}

void showAbout(QWidget& window)
{
    auto* box = new QMessageBox(QMessageBox::NoIcon, QObject::tr("About Clyde"),
                                "Clyde " CLYDE_VERSION, QMessageBox::Ok, &window);
    box->setInformativeText(
        QObject::tr(
            "Open any OpenCL kernel, press Run, write no host code.\n\n"
            "Free software under the GNU GPL, version 3, with no warranty. Built with Qt %1, "
            "QScintilla and Clang. The icons are Bootstrap Icons, under the MIT licence.")
            .arg(qVersion()));
    box->setIconPixmap(applicationIcon().pixmap(QSize(64, 64), window.devicePixelRatioF()));
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace clyde::ui
