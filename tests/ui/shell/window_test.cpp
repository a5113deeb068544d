#include "child_processes.h"
#include "ui/editor/source_editor.h"
#include "ui/shell/workbench.h"
#include "window_driver.h"

#include <QAction>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

#include <QPlainTextEdit>
#include <QPushButton>
#include <QTest>
#include <QTextBrowser>
#include <QTimer>
#include <QTreeWidget>

using namespace clyde;
using namespace clyde::ui;

class WindowTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> ui_;
    const QString endless_ =
        "kernel void spin(global volatile int* a) {\n    while (a[0] == 0) { }\n}";

    /// The link with which the selected finding's story starts.
    void clickPlace() const
    {
        QTest::mouseClick(ui_->find<QTextBrowser>("story")->viewport(), Qt::LeftButton, {},
                          {14, 14});
    }

    /// After a fault the text is as it was, the spent worker is gone, and a good kernel runs.
    void verifyRecovery(const QString& text)
    {
        QCOMPARE(ui_->editor().text().trimmed(), text);
        QVERIFY(childProcesses("clyde-worker").size() <= 1);
        ui_->typeSource("kernel void good(global int* out) { out[0] = 7; }");
        const Report& report = ui_->run();
        QCOMPARE(report.status(), Status::Ok);
        QCOMPARE(loadAs<int>(report.buffer("out")->after->at(0)), 7);
        QCOMPARE(childProcesses("clyde-worker").size(), 1);
    }

private slots:
    void init() { ui_ = std::make_unique<WindowDriver>(); }
    void cleanup()
    {
        ui_.reset();
        QVERIFY(childProcesses("clyde-worker").isEmpty() &&
                childProcesses("clyde-frontend").isEmpty());
    }

    void theFirstExampleFailsItsAssertion()
    {
        ui_->startOnExample();
        QCOMPARE(ui_->run().findings.at(0).count, 2U);
        QVERIFY(ui_->editor().annotation(10).contains("id = 10, limit = 10"));
        QVERIFY((ui_->editor().markersAtLine(10) & (1U << CodeView::ErrorLine)) != 0);
        ui_->photograph("assertion");
        ui_->setArgument("limit", "12");
        QCOMPARE(ui_->run().status(), Status::Ok);
        QCOMPARE(ui_->editor().markersAtLine(10), 0U);
    }

    void aClickOnAFindingReachesItsLine()
    {
        ui_->startOnExample();
        ui_->typeSource("kernel void typed(global int* out, int n) {\nint i = get_global_id(0);\n"
                        "assert(i < n);\nPRINT(\"<b>%d</b>\", i);\nout[i] = i;\n}");
        ui_->clickButton("Devices");
        auto* devices = ui_->find<QTreeWidget>("deviceTree");
        QTRY_VERIFY_WITH_TIMEOUT(devices->topLevelItemCount() > 0, 60'000);
        WindowDriver::click(devices->topLevelItem(0)->child(0));
        QVERIFY(ui_->find<QComboBox>("device")->currentText().startsWith("0:0"));
        ui_->clickButton("describeDevice");
        QCOMPARE(ui_->find<QTreeWidget>("deviceProperties")->topLevelItem(0)->text(0), "Device");
        ui_->press(Qt::Key_W, Qt::ControlModifier);
        ui_->typeInto("global", "24");
        ui_->typeInto("local", "8");
        ui_->setArgument("out", "zeros[24]");
        ui_->setArgument("n", "20");

        QCOMPARE(ui_->run().findings.at(0).count, 4U);
        QCOMPARE(ui_->cursorLine(), 7);
        clickPlace();
        QCOMPARE(ui_->cursorLine(), 3);
        QVERIFY(ui_->find<QPlainTextEdit>("printed")->toPlainText().contains(
            ":4: work-item 23: <b>23</b>\n"));

        // The finding follows its line, and is shown as stale.
        ui_->editor().setCursorPosition(0, 0);
        QTest::keyClick(&ui_->editor(), Qt::Key_Return);
        ui_->press(Qt::Key_F8);
        QCOMPARE(ui_->cursorLine(), 4);
        QVERIFY(ui_->find<QLabel>("staleness")->text().contains("Out of date"));
    }

    void findingsInAHeaderOpenIt()
    {
        const QString header =
            ui_->write("größe.h", "void check(int i)\n{\n    assert(i < 2);\n}\n");
        ui_->start(ui_->write(
            "k.cl", "#include \"größe.h\"\nkernel void k() { check(get_global_id(0)); }\n"));
        QCOMPARE(ui_->run().status(), Status::Findings);
        clickPlace();
        QCOMPARE(ui_->editor().path(), header.toStdString());
        QCOMPARE(ui_->cursorLine(), 3);

        // Run takes the header's unsaved text, and still runs the file that includes it.
        ui_->typeSource("\nvoid check(int i) { i = oops; }");
        QCOMPARE(ui_->run().findings.at(0).kind, FindingKind::Build);
        ui_->press(Qt::Key_F8);
        QCOMPARE(ui_->editor().path(), header.toStdString());
        QCOMPARE(ui_->cursorLine(), 2);
    }

    void aWrongWorkSizeIsMendedInOneClick()
    {
        ui_->startOnExample();
        ui_->typeInto("global", "100");
        ui_->typeInto("local", "32");
        const auto* message = ui_->find<QLabel>("stepMessage");
        QTRY_VERIFY_WITH_TIMEOUT(message->text().startsWith("32 does not divide 100"), 60'000);
        ui_->photograph("work_size");
        ui_->clickButton("Pad global to 128");
        QCOMPARE(ui_->find<QLineEdit>("global")->text(), "128");
        QTRY_COMPARE_WITH_TIMEOUT(message->text(), "128 work-items in 4 groups of 32", 60'000);
    }

    void theChecksMenuChoosesChecks()
    {
        ui_->start(
            ui_->write("k.cl", "kernel void k(global float* a) {\n a[0] = log(a[0] - a[0]);\n}"));
        QCOMPARE(ui_->run().status(), Status::Ok);
        ui_->find<QAction>("check_nan")->trigger();
        QCOMPARE(ui_->run().findings.at(0).kind, FindingKind::Nan);
        QVERIFY(ui_->editor().annotation(1).contains("gives infinity"));
    }

    void aRaceLinksItsTwoLines()
    {
        ui_->start(CLYDE_SOURCE_DIR "/tests/cases/race_missing_barrier.cl");
        ui_->find<QAction>("check_races")->trigger();
        const Finding race = ui_->run().findings.back();
        const auto first = static_cast<int>(race.where.line);
        const auto second = static_cast<int>(race.related.at(0).where.line);
        SourceEditor& editor = ui_->editor();
        WindowDriver::click(ui_->row("findings", QString("%1: data race").arg(first)));
        QVERIFY(editor.annotation(second - 1)
                    .simplified()
                    .endsWith(QString("races with line %1").arg(first)));
        ui_->photograph("race");
        for (const auto& [from, to] : {std::pair(first, second), std::pair(second, first)}) {
            ui_->clickMargin(from);
            QCOMPARE(ui_->cursorLine(), to);
        }
    }

    void theDeepCheckShowsProgressAndStops()
    {
        ui_->start(ui_->write("k.cl", "kernel void k(global int* a) { for (int i = 0; i < 999; "
                                      "i++) a[get_global_id(0)] += i; }"));
        ui_->typeInto("global", "1000000");
        ui_->typeInto("local", "16");
        ui_->choose("deepGroups", "All groups, ");
        QTest::keyClick(ui_->find<QComboBox>("deepGroups"), Qt::Key_Down);
        ui_->find<QAction>("check_deep")->trigger();
        ui_->beginRun();
        QTRY_VERIFY_WITH_TIMEOUT(ui_->find<QLabel>("outcome")->text().startsWith("Deep check: "),
                                 60'000);
        ui_->find<QAction>("stop")->trigger();
        QVERIFY(ui_->awaitReport().wasStopped);
        QCOMPARE(childProcesses("clyde-worker").size(), 1);
    }

    void aCrashIsAFinding()
    {
        ui_->startOnExample();
        const QString text = "kernel void wild(global int* a) { a[1L << 44] = 1; }";
        ui_->typeSource(text);
        ui_->choose("mode", "Release");
        QCOMPARE(ui_->run().findings.at(0).kind, FindingKind::Crash);
        verifyRecovery(text);
    }

    void aTimeoutNamesTheLoop()
    {
        ui_->startOnExample();
        ui_->typeSource(QString(endless_).remove("    "));
        ui_->setArgument("a", "zeros[1]");
        ui_->typeInto("timeout", "0.5");
        const Finding& timeout = ui_->run().findings.at(0);
        QCOMPARE(timeout.kind, FindingKind::Timeout);
        QCOMPARE(timeout.where.line, 2U);
        verifyRecovery(endless_);
    }

    void stopEndsAnEndlessKernel()
    {
        ui_->startOnExample();
        ui_->typeSource(QString(endless_).remove("    "));
        ui_->setArgument("a", "zeros[1]");
        ui_->typeInto("timeout", "1000");
        ui_->beginRun();
        // The event loop turns all the while, or this would never return.
        QTest::qWait(4000);
        QVERIFY(ui_->window().workbench().isRunning());
        ui_->find<QAction>("stop")->trigger();
        QVERIFY(ui_->awaitReport().wasStopped);
        verifyRecovery(endless_);
    }

    void closingAsksBeforeItDiscards()
    {
        const QByteArray latin1 = "// gr\xF6\xDF"
                                  "e\r\nkernel void k() {}\r\n";
        ui_->start(ui_->write("k.cl", latin1));
        ui_->editor().setCursorPosition(0, 0);
        QTest::keyClick(&ui_->editor(), Qt::Key_Return);
        const auto closeAnswering = [this](const QString& button) {
            ui_->answerNextQuestion(button);
            return ui_->window().close();
        };
        QVERIFY(!closeAnswering("Cancel"));
        QCOMPARE(ui_->read("k.cl"), latin1);
        QVERIFY(closeAnswering("Save"));
        QCOMPARE(ui_->read("k.cl"), "\r\n" + latin1);
    }

    void withNoDriverTheWindowNamesThePackage()
    {
        qputenv("OCL_ICD_VENDORS", ui_->path("").toUtf8());
        const auto restore = qScopeGuard([] { qunsetenv("OCL_ICD_VENDORS"); });
        ui_->startOnExample();
        QTRY_VERIFY_WITH_TIMEOUT(
            ui_->find<QLabel>("deviceProblems")->text().contains("pocl-opencl-icd"), 60'000);
        QCOMPARE(ui_->run().status(), Status::Error);
        ui_->photograph("no_driver");
    }

    void aDriverThatDoesNotLoad()
    {
        const QString file = ui_->write("gone.icd", "/no/such/libdriver.so\n");
        qputenv("OCL_ICD_VENDORS", file.toUtf8());
        const auto restore = qScopeGuard([] { qunsetenv("OCL_ICD_VENDORS"); });
        ui_->startOnExample();
        const QString reason = "libdriver.so: cannot open shared object file";
        QTRY_VERIFY_WITH_TIMEOUT(ui_->find<QLabel>("deviceProblems")->text().contains(reason),
                                 60'000);
        ui_->photograph("broken_driver");
        ui_->find<QPushButton>("testDrivers")->click();
        auto* diagnosis = ui_->find<QPlainTextEdit>("diagnosis");
        QTRY_VERIFY_WITH_TIMEOUT(diagnosis->toPlainText().contains(reason), 60'000);
        ui_->photograph("doctor");
    }
};

const bool hasWindowTest = addSuite<WindowTest>("window");
#include "window_test.moc"
