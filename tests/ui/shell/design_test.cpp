#include "clipping.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/shell/workbench.h"
#include "ui/style/widgets.h"
#include "window_driver.h"

#include <QAccessible>
#include <QDir>
#include <QDockWidget>
#include <QMenu>
#include <QMenuBar>
#include <QSpinBox>
#include <QTest>
#include <QTextBlock>
#include <QTextBrowser>
#include <QToolTip>
#include <QTreeWidget>

using namespace clyde;
using namespace clyde::ui;

/// What holds for the whole window: its look, its layouts, and that all of it can be found.
class DesignTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> ui_;

    QWidget* dock(const QString& name) const { return ui_->find<QDockWidget>(name + "Dock"); }

    QStringList namelessControls() const
    {
        QStringList nameless;
        for (QWidget* widget : ui_->window().findChildren<QWidget*>()) {
            const bool isPart = widget->parent()->inherits("QAbstractSpinBox") ||
                                widget->parent()->inherits("QComboBox") ||
                                widget->window() != &ui_->window() || widget->inherits("QTabBar");
            if ((widget->focusPolicy() & Qt::TabFocus) != 0 && !isPart &&
                widget->focusProxy() == nullptr && widget->accessibleName().isEmpty() &&
                QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty())
                nameless << widget->metaObject()->className() + (" " + widget->objectName());
        }
        return nameless;
    }

private slots:
    void init()
    {
        ui_ = std::make_unique<WindowDriver>();
        ui_->startOnExample("reduction");
    }
    void cleanup() { ui_.reset(); }

    void everyToneReadsOnEveryFill()
    {
        QCOMPARE(qRound(contrastOf(Qt::white, QColor(0x767676)) * 100), 454);
        for (const char* theme : {"theme_dark", "theme_light"}) {
            ui_->find<QAction>(theme)->trigger();
            for (int tone = 0; tone < static_cast<int>(Tone::Count); ++tone)
                for (int fill = 0; fill < static_cast<int>(Fill::Count); ++fill)
                    QVERIFY2(contrastOf(colorOf(static_cast<Tone>(tone)),
                                        colorOf(static_cast<Fill>(fill))) >= 4.5,
                             qPrintable(
                                 QString("%1: tone %2 on fill %3").arg(theme).arg(tone).arg(fill)));
        }
    }

    void clippedTextIsFound()
    {
        QCOMPARE(clippedParts(ui_->window()), QStringList());
        ui_->find<QWidget>("global")->setMaximumWidth(20);
        ui_->find<QWidget>("checks")->setMaximumWidth(40);
        QTRY_COMPARE(clippedParts(ui_->window()).size(), 2);
    }

    void everyPanelHasAKeyFitsAndNamesItsControls()
    {
        ui_->run();
        QSet<QWidget*> reached;
        for (const char* keys : {"Ctrl+Shift+E", "Ctrl+Shift+F", "Alt+O", "Ctrl+Shift+T", "Alt+X",
                                 "Alt+1", "Alt+2", "Alt+3", "Alt+4", "Alt+5", "Alt+6", "Alt+7",
                                 "Alt+8", "Alt+9", "Alt+T", "Alt+P", "Alt+0"}) {
            QTest::keySequence(ui_->window().windowHandle(), QKeySequence(keys));
            reached << QApplication::focusWidget();
            ui_->photograph(QString("panel_") + keys);
        }
        QCOMPARE(reached.size(), 17);
        QVERIFY(ui_->editor().hasFocus());
        for (const char* page : {"Properties of", "Welcome", "Keys", "Manual"}) {
            ui_->pick(page);
            QVERIFY(ui_->window().findChild<EditorTabs*>()->current() == nullptr);
            ui_->photograph(QString("page_") + page);
        }
        QCOMPARE(namelessControls().join(", "), "");
    }

    void tabLeavesEveryControl()
    {
        ui_->run();
        ui_->press(Qt::Key_6, Qt::AltModifier);
        QStringList visited;
        for (int turn = 0; turn < 60 && !ui_->editor().hasFocus(); ++turn) {
            visited << QApplication::focusWidget()->objectName();
            ui_->press(Qt::Key_Tab);
        }
        QVERIFY2(ui_->editor().hasFocus() && visited.contains("global"),
                 qPrintable(visited.join(' ')));
    }

    void noTwoCommandsShareAKey()
    {
        QMap<QKeySequence, QSet<QAction*>> owners;
        for (const QMenu* menu : ui_->window().findChildren<QMenu*>())
            for (QAction* action : menu->actions() + ui_->window().menuBar()->actions())
                for (const QKeySequence& keys :
                     action->shortcuts() + (ui_->window().menuBar()->actions().contains(action)
                                                ? QList{QKeySequence::mnemonic(action->text())}
                                                : QList<QKeySequence>()))
                    owners[keys] << action;
        for (const auto& [keys, actions] : owners.asKeyValueRange())
            QVERIFY2(actions.size() == 1, qPrintable(keys.toString()));
        QVERIFY(owners.size() > 70);
    }

    void thePaletteListsCommandsWithTheirKeys()
    {
        ui_->find<QWidget>("global")->setFocus();
        ui_->press(Qt::Key_K, Qt::ControlModifier);
        QCOMPARE(ui_->row("pickerList", "Debug: Step over")->text(1), "F10");
        QCOMPARE(ui_->row("pickerList", "Edit: Undo")->text(1), "Ctrl+Z");
        ui_->photograph("palette", ui_->find<QWidget>("picker"));
        ui_->find<QWidget>("picker")->close();
        ui_->pick("theme dark");
        QVERIFY(isDarkTheme());
    }

    void theManualIsSearched()
    {
        ui_->pick("manual");
        ui_->typeInto("manualSearch", "decimal comma");
        const auto* page = ui_->find<QTextBrowser>("manualText");
        QCOMPARE(page->source().toString(), "qrc:/docs/arguments.md#csv");
        QVERIFY(page->viewport()->rect().contains(page->cursorRect()) &&
                page->textCursor().block().text().contains("decimal"));
        ui_->photograph("manual_search");
    }

    void everyBuiltinFunctionIsExplained()
    {
        const LanguageService& language = ui_->window().workbench().language();
        QTRY_VERIFY_WITH_TIMEOUT(!language.builtins().empty(), 60'000);
        QStringList unexplained;
        for (const auto& [name, builtin] : language.builtins())
            if (!builtin.signatures.empty() && builtin.description.empty())
                unexplained << toQt(name);
        QCOMPARE(unexplained.join(' '), "");
        ui_->editor().replaceText("kernel void k(global int* a) { atomic_inc(a); }");
        ui_->editor().setCursorPosition(0, 33);
        ui_->press(Qt::Key_F1);
        QVERIFY(QToolTip::text().contains("Adds 1 in one indivisible step"));
    }

    void layoutsAreKeptAndReset()
    {
        const int usualWidth = dock("ResultView")->width();
        ui_->window().resize(1920, 1080);
        QTRY_VERIFY(std::abs(dock("ResultView")->width() - usualWidth * 3 / 2) < 5);
        dock("Results")->hide();
        ui_->press(Qt::Key_2, Qt::ControlModifier);
        QVERIFY(ui_->find<QWidget>("traceItem")->isVisible() && dock("Launch")->isHidden());
        ui_->pick("preferences");
        ui_->find<QSpinBox>("indent")->setValue(2);
        ui_->find<QWidget>("preferences")->close();
        ui_->start();
        QCOMPARE(ui_->editor().tabWidth(), 2);
        QVERIFY(dock("Results")->isHidden() && dock("Launch")->isVisible());
        ui_->pick("reset");
        QTRY_VERIFY(dock("Results")->isVisible() && dock("ResultView")->width() == usualWidth);
    }
};

const bool hasDesignTest = addSuite<DesignTest>("design");
#include "design_test.moc"
