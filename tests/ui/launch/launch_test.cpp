#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/shell/file_commands.h"
#include "ui/shell/workbench.h"
#include "window_driver.h"

#include <QCryptographicHash>
#include <QDir>
#include <QTableView>
#include <QTest>

using namespace clyde;
using namespace clyde::ui;

class LaunchTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> ui_;
    const QByteArray launch_ =
        "source = 'k.cl'\n[[step]]\nkernel = 'a'\nglobal = 4\nargs = { v = 3 }\n";

    static QByteArray fiveKernels()
    {
        QByteArray text;
        for (const char* name : {"a", "b", "c", "d", "e"})
            text += QByteArray("kernel void ") + name +
                    "(global int* out, int v) { out[get_global_id(0)] = v; }\n";
        return text;
    }

    void setUp(const QString& kernel, const QString& size, const QString& value) const
    {
        ui_->choose("kernel", kernel);
        ui_->typeInto("global", size);
        ui_->setArgument("v", value);
        ui_->editor().setFocus();
    }

    QString settingsOf(const QString& kernel) const
    {
        ui_->choose("kernel", kernel);
        return ui_->text("global") + " " + ui_->argument("v");
    }

private slots:
    void init()
    {
        ui_ = std::make_unique<WindowDriver>();
        ui_->write("k.cl", fiveKernels());
    }
    void cleanup() { ui_.reset(); }

    void theFileItsTabAndThePanelAreOneDocument()
    {
        ui_->start(ui_->write("k.toml", launch_));
        QVERIFY2(ui_->run().status() == Status::Ok, qPrintable(ui_->text("story")));
        ui_->write("k.toml", launch_ + "[expect]\nout = 'fill(7)[4]'\n");
        QCOMPARE(ui_->run().findings.at(0).kind, FindingKind::Mismatch);

        ui_->pick("launch as text");
        ui_->editor().replaceText(ui_->editor().text().replace("v = 3", "v = 7").toStdString());
        QCOMPARE(ui_->run().matches.size(), 1U);
        QCOMPARE(ui_->argument("v"), "7");
        ui_->typeInto("global", "2");
        QVERIFY(ui_->editor().text().contains("global = [2]") &&
                ui_->editor().text().contains("fill(7)[4]"));
        // The field was emptied, and then typed in.
        ui_->editor().undo();
        ui_->editor().undo();
        QTRY_COMPARE(ui_->text("global"), "4");
        QVERIFY(ui_->window().workbench().language().diagnosis().findings.empty());
        ui_->photograph("launch_text");

        ui_->editor().replaceText(ui_->editor().utf8() + "oops");
        QCOMPARE(ui_->run().findings.at(0).where.line, 8U);
        QVERIFY(!ui_->find<QWidget>("global")->isVisible() &&
                !ui_->editor().annotation(7).isEmpty());
        ui_->photograph("launch_mistake");
        ui_->editor().undo();
        QCOMPARE(ui_->run().status(), Status::Ok);
    }

    void eachKernelKeepsItsLaunch()
    {
        ui_->start(ui_->path("k.cl"));
        setUp("a", "8", "11");
        QTRY_VERIFY(settingsOf("b").endsWith("(guess)") && ui_->text("global").isEmpty());
        setUp("b", "16", "22");
        ui_->window().files().open(ui_->write("other.cl", "kernel void z(int v) {}").toStdString());
        ui_->choose("kernel", "z");
        ui_->press(Qt::Key_Tab, Qt::ControlModifier);
        QCOMPARE(settingsOf("a"), "8 11");
        QCOMPARE(settingsOf("b"), "16 22");
        // The last one is known by its file's time.
        QTest::qWait(50);
        ui_->start();
        QTRY_COMPARE_WITH_TIMEOUT(ui_->text("kernel"), "b", 60'000);
        QCOMPARE(settingsOf("a"), "8 11");
    }

    void aSavedLaunchStaysItsKernels()
    {
        ui_->start(ui_->path("k.cl"));
        setUp("c", "8", "11");
        for (const char* name : {"small.toml", "large.toml"}) {
            ui_->answerNextFileDialog(ui_->path(name));
            ui_->pick("another name");
            ui_->activate();
            setUp("c", "800", "11");
        }
        setUp("c", "900", "12");
        setUp("d", "5", "1");
        ui_->answerNextQuestion("Save");
        ui_->start();
        QVERIFY(ui_->read("small.toml").contains("kernel = \"c\"\nglobal = [8]\n"));
        QVERIFY(ui_->read("large.toml").contains("kernel = \"c\"\nglobal = [900]\n"));
        ui_->choose("launches", "small");
        QCOMPARE(ui_->run().steps.at(0).range->global[0], 8U);
    }

    void aLaunchFollowsItsKernelThroughARenameAndAMove()
    {
        ui_->start(ui_->path("k.cl"));
        setUp("a", "8", "11");
        setUp("c", "16", "22");
        const QString renamed = ui_->editor().text().replace("void c(", "void sea(");
        ui_->editor().replaceText(renamed.toStdString());
        QTRY_COMPARE_WITH_TIMEOUT(ui_->text("kernel"), "sea", 60'000);
        QCOMPARE(ui_->text("global"), "16");
        ui_->editor().replaceText(QString(renamed).replace("kernel void sea", "// ").toStdString());
        QTRY_COMPARE_WITH_TIMEOUT(ui_->text("global"), "8", 60'000);
        ui_->editor().undo();
        QTRY_COMPARE_WITH_TIMEOUT(ui_->text("kernel") + ui_->text("global"), "sea16", 60'000);
    }

    void theLaunchThatVersion1RememberedOpens()
    {
        const QByteArray source = ui_->path("k.cl").toUtf8();
        QDir().mkpath(ui_->path("home/data/clyde/launches"));
        ui_->write("home/data/clyde/launches/" +
                       QCryptographicHash::hash(source, QCryptographicHash::Sha1).toHex() + ".toml",
                   "format = 1\n" +
                       QByteArray(launch_).replace("k.cl", source).replace("'a'", "'d'"));
        ui_->start(source);
        QTRY_COMPARE_WITH_TIMEOUT(ui_->text("kernel"), "d", 60'000);
        QCOMPARE(settingsOf("d"), "4 3");
    }

    void aDefineIsTypedWithTabAndEnter()
    {
        ui_->start(ui_->write("k.toml", launch_));
        ui_->find<QTabBar>({}, ui_->find<QWidget>("LaunchDock"))->setCurrentIndex(4);
        auto* table = ui_->find<QTableView>("defines");
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                          table->visualRect(table->model()->index(0, 0)).center());
        for (const auto& [text, key] : {std::pair("TILE", Qt::Key_Tab), {"32", Qt::Key_Return}}) {
            QTest::keyClicks(QApplication::focusWidget(), text);
            ui_->press(key);
            QTest::qWait(100);
        }
        QCOMPARE(findBinding(ui_->window().workbench().document().launch().defines, "TILE")->text,
                 "32");
        ui_->photograph("options");
    }

    void aMessageDoesNotMoveTheArguments()
    {
        ui_->start(ui_->write("k.toml", launch_));
        QTRY_COMPARE_WITH_TIMEOUT(ui_->text("stepMessage"), "4 work-items", 60'000);
        const auto place = [&] { return ui_->find<QWidget>("arguments")->mapToGlobal(QPoint()); };
        const QPoint before = place();
        ui_->typeInto("local", "3");
        QTRY_VERIFY_WITH_TIMEOUT(ui_->text("stepMessage").contains("divide"), 60'000);
        QTest::qWait(50);
        QCOMPARE(place(), before);
    }

    void adviceNamesTheWindowsFields()
    {
        ui_->start(ui_->write("lost.cl", "#include \"nowhere.h\"\nkernel void k() {}"));
        ui_->run();
        QVERIFY2(ui_->text("story").contains("Include folders") &&
                     !ui_->text("story").contains("-I"),
                 qPrintable(ui_->text("story")));
    }

    void eachLaunchKeepsItsResults()
    {
        ui_->start(ui_->write(
            "loud.cl", "kernel void k() { if (get_global_id(0) == 0) printf(\"hello\\n\"); }"));
        ui_->run();
        QVERIFY(ui_->find<QWidget>("printed")->isVisible());
        ui_->window().files().open(ui_->path("k.cl").toStdString());
        QCOMPARE(ui_->text("printed"), "");
        ui_->run();
        QVERIFY(ui_->find<QWidget>("story")->isVisible() &&
                ui_->find<QWidget>("elements")->isVisible());
        ui_->press(Qt::Key_Tab, Qt::ControlModifier);
        QCOMPARE(ui_->text("printed") + ui_->text("staleness"), "hello\n");
    }
};

const bool hasLaunchTest = addSuite<LaunchTest>("launch");
#include "launch_test.moc"
