#include "ui/editor/source_editor.h"
#include "ui/shell/workbench.h"
#include "ui/timeline/timeline_view.h"
#include "window_driver.h"

#include <QAction>
#include <QComboBox>
#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QPushButton>
#include <QTest>
#include <QTimer>
#include <QTreeWidget>
#include <QWheelEvent>

using namespace clyde;
using namespace clyde::ui;

/// Kernels that live in another program, and devices of another machine.
class ReachTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> ui_;

    void addRemote(const QString& host)
    {
        QTimer::singleShot(0, this, [this, host] {
            auto* question = ui_->window().findChild<QInputDialog*>();
            question->findChild<QComboBox*>()->setEditText(host);
            question->accept();
        });
        ui_->find<QPushButton>("addRemote")->click();
    }

    QString markedLine(const char* name) const
    {
        const auto* code = ui_->find<CodeView>(name);
        return code
            ->text(code->markerFindNext(0, 1 << CodeView::ErrorLine | 1 << CodeView::CurrentLine))
            .trimmed();
    }

    static QString tell(QProcess& server, const QByteArray& line)
    {
        server.write(line);
        return server.waitForReadyRead(60'000) ? server.readLine() : QString();
    }

    void startCheckOfHost() const
    {
        ui_->startOnExample();
        ui_->find<QAction>("checkProgram")->trigger();
        ui_->find<QLineEdit>("command")->setText("/usr/bin/python3 host.py");
        ui_->find<QLineEdit>("workingFolder")->setText(ui_->path(""));
        ui_->find<QPushButton>("startCheck")->click();
    }

private slots:
    void init() { ui_ = std::make_unique<WindowDriver>(); }
    void cleanup() { ui_.reset(); }

    void aProgramIsCapturedAndItsLaunchOpened()
    {
        ui_->write("my host.py", R"(import numpy as np, pyopencl as cl, threading
queue = cl.CommandQueue(cl.create_some_context(False))
scale = cl.Program(queue.context, "kernel void scale(global int* a, int by)\n{\n    a[get_global_id(0)] *= by;\n}").build().scale
a = cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.arange(8, dtype="i4"))
for by in range(2, 7): scale(queue, (8,), None, a, np.int32(by)).wait()
print("<b>waiting</b>", flush=True)
threading.Event().wait())");
        ui_->startOnExample();
        ui_->find<QAction>("captureProgram")->trigger();
        ui_->find<QLineEdit>("command")->setText("/usr/bin/python3 'my host.py'");
        ui_->find<QLineEdit>("workingFolder")->setText(ui_->path(""));
        ui_->find<QPushButton>("startCapture")->click();
        auto* dialog = ui_->find<QDialog>("capture");
        QTRY_VERIFY_WITH_TIMEOUT(
            dialog->findChild<QPlainTextEdit*>()->toPlainText().contains("<b>waiting"), 60'000);
        ui_->find<QPushButton>("startCapture")->click();
        auto* list = ui_->find<QTreeWidget>("capturedLaunches");
        QTRY_COMPARE_WITH_TIMEOUT(list->topLevelItemCount(), 3, 60'000);
        QVERIFY(ui_->find<QLabel>("captureStatus")->text().contains("3 of 5"));
        WindowDriver::click(list->topLevelItem(1));
        ui_->photograph("capture", dialog);
        ui_->find<QPushButton>("openCaptured")->click();
        dialog->close();
        ui_->activate();
        QVERIFY(ui_->editor().text().startsWith("kernel void scale"));
        const Report& report = ui_->run();
        QCOMPARE(report.status(), Status::Ok);
        QCOMPARE(loadAs<int>(report.buffer("a")->after->at(7)), 42);
    }

    void aProgramsFindingsArriveWhileItRuns()
    {
        ui_->write("shift.cl", "// Moves each value one place on.\n"
                               "kernel void shift(global int* a, int by)\n{\n"
                               "    a[get_global_id(0) + by] = by;\n}\n");
        ui_->write("host.py", R"(import numpy as np, pyopencl as cl, threading

queue = cl.CommandQueue(cl.create_some_context(False))
shift = cl.Program(queue.context, open("shift.cl").read()).build().shift
a = cl.Buffer(queue.context, 0, 400)
for by in range(95):
    shift(queue, (8,), None, a, np.int32(by)).wait()
while not __import__("os").path.exists("go"):
    threading.Event().wait(0.05)
)");
        startCheckOfHost();
        auto* list = ui_->find<QTreeWidget>("programFindings");
        const auto* status = ui_->find<QLabel>("checkStatus");
        QTRY_COMPARE_WITH_TIMEOUT(list->topLevelItemCount(), 1, 60'000);
        QCOMPARE(status->text(), "Running… 1 finding so far.");
        QVERIFY(list->topLevelItem(0)->text(0).startsWith("shift, launch 94: write of a[100]"));

        ui_->write("go", "");
        QTRY_VERIFY_WITH_TIMEOUT(status->text().startsWith("Checked 95 of 95"), 60'000);
        QVERIFY(list->topLevelItem(0)->text(0).endsWith("(work-item 7; 3 times)"));
        WindowDriver::click(list->topLevelItem(0));
        QCOMPARE(markedLine("checkedKernel"), "a[get_global_id(0) + by] = by;");
        QCOMPARE(markedLine("checkedHost"), "shift(queue, (8,), None, a, np.int32(by)).wait()");
        list->expandAll();
        auto* dialog = ui_->find<QDialog>("check");
        // The manual has this picture.
        ui_->find<QLineEdit>("workingFolder")->clear();
        ui_->find<QLineEdit>("workingFolder")->setPlaceholderText({});
        ui_->photograph("check", dialog);
        ui_->find<QLineEdit>("workingFolder")->setText(ui_->path(""));

        ui_->find<QPushButton>("captureChecked")->click();
        QTRY_VERIFY_WITH_TIMEOUT(ui_->editor().text().contains("kernel void shift"), 60'000);
        dialog->close();
        ui_->activate();
        QVERIFY(ui_->run().findings.at(0).message.starts_with("write of a[100]"));
    }

    void aMistakeOfTheHostShowsBothCalls()
    {
        ui_->write("host.py", R"(import numpy as np, pyopencl as cl

context = cl.create_some_context(False)
work, fetch = cl.CommandQueue(context), cl.CommandQueue(context)
fill = cl.Program(context, "kernel void fill(global int* a) { a[get_global_id(0)] = 1; }").build().fill
a = cl.Buffer(context, 0, 400)
fill(work, (100,), None, a)
cl.enqueue_copy(fetch, np.empty(100, "i4"), a)
work.finish()
)");
        startCheckOfHost();
        QTRY_VERIFY_WITH_TIMEOUT(ui_->find<QLabel>("checkStatus")->text().contains("1 error"),
                                 60'000);
        WindowDriver::click(ui_->row("programFindings", "Nothing orders two commands"));
        QCOMPARE(markedLine("checkedKernel"), R"(cl.enqueue_copy(fetch, np.empty(100, "i4"), a))");
        QCOMPARE(markedLine("checkedHost"), "fill(work, (100,), None, a)");
        ui_->photograph("unordered", ui_->find<QDialog>("check"));
    }

    void aLaunchIsPickedFromTheTimelineAndProfiled()
    {
        ui_->write("host.py", R"(import numpy as np, pyopencl as cl

queue = cl.CommandQueue(cl.create_some_context(False))
source = """kernel void relax(global float* a, int turn)
{ a[get_global_id(0)] = sqrt(a[get_global_id(0)] + turn); }"""
relax = cl.Program(queue.context, source).build().relax
start, result = np.ones((2, 1 << 18), "f4")
a = cl.Buffer(queue.context, 0, start.nbytes)
for turn in range(40):
    cl.enqueue_copy(queue, a, start)
    relax(queue, start.shape, None, a, np.int32(turn))
    cl.enqueue_copy(queue, result, a)
)");
        ui_->startOnExample();
        ui_->find<QAction>("profileProgram")->trigger();
        auto* dialog = ui_->find<QDialog>("programTimeline");
        ui_->find<QLineEdit>("command")->setText("/usr/bin/python3 host.py");
        ui_->find<QLineEdit>("workingFolder")->setText(ui_->path(""));
        ui_->find<QPushButton>("startTimeline")->click();
        auto* view = ui_->find<TimelineView>("timeline");
        QTRY_COMPARE_WITH_TIMEOUT(view->timeline().rows.size(), std::size_t{2}, 60'000);
        WindowDriver::click(
            ui_->find<QTreeWidget>("programTimes")
                ->findItems("uploads the same", Qt::MatchContains | Qt::MatchRecursive)
                .at(0));
        QCOMPARE(markedLine("timedHost"), "cl.enqueue_copy(queue, a, start)");

        // Each turn has three commands.
        const Timeline::Place launch{1, 3 * 19 + 1};
        for (int turn = 0; turn < 40 && view->rectOf(launch).width() < 40; ++turn) {
            const QPointF point = view->rectOf(launch).topLeft();
            QWheelEvent wheel(point, point, {}, {0, 120}, {}, {}, Qt::NoScrollPhase, false);
            QCoreApplication::sendEvent(view->viewport(), &wheel);
        }
        QVERIFY(view->rectOf(launch).width() >= 40);
        QVERIFY(!ui_->find<QPushButton>("profileLaunch")->isEnabled());
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {},
                          view->rectOf(launch).center().toPoint());
        QVERIFY(ui_->text("chosenSpan").startsWith("relax, launch 20: "));
        QTest::keyClick(view, Qt::Key_Right);
        QVERIFY(ui_->text("chosenSpan").startsWith("clEnqueueReadBuffer, 1 MiB: "));
        QTest::keyClick(view, Qt::Key_Left);
        QCOMPARE(markedLine("timedHost"), "relax(queue, start.shape, None, a, np.int32(turn))");
        // The manual has this picture.
        ui_->find<QLineEdit>("workingFolder")->clear();
        ui_->find<QLineEdit>("workingFolder")->setPlaceholderText({});
        ui_->photograph("timeline", dialog);
        ui_->find<QLineEdit>("workingFolder")->setText(ui_->path(""));

        const Report& report = ui_->look([&] { ui_->find<QPushButton>("profileLaunch")->click(); });
        QVERIFY(report.answers.profile.has_value());
        QCOMPARE(report.steps.at(0).arguments.at(1).spec, "19");
        QVERIFY(!dialog->isVisible());
    }

    void theStoredCaptureIsListed()
    {
        ui_->start(CLYDE_SOURCE_DIR "/tests/formats/capture_format_1");
        QCOMPARE(ui_->find<QTreeWidget>("capturedLaunches")->topLevelItem(0)->text(2),
                 "001-k.toml");
    }

    void aRemoteDeviceIsAddedLostAndUsedAgain()
    {
        QDir().mkpath(ui_->path("ssh"));
        QProcess server;
        server.start("/usr/bin/python3",
                     {CLYDE_SOURCE_DIR "/tests/cli/ssh_server.py", ui_->path("ssh"),
                      QCoreApplication::applicationDirPath()});
        QVERIFY(!tell(server, "").isEmpty());
        qputenv("PATH", ui_->path("ssh/bin:").toUtf8() + qgetenv("PATH"));
        ui_->start(ui_->write("k.cl", "kernel void k(global int* a) { a[0] = 7; }"));
        QCOMPARE(ui_->run().device->id(), "0:0");

        const auto* problems = ui_->find<QLabel>("deviceProblems");
        addRemote("-oops");
        QVERIFY(problems->text().contains("no valid host name"));
        addRemote("far");
        QTRY_VERIFY_WITH_TIMEOUT(
            ui_->find<QComboBox>("device")->currentText().startsWith("ssh://far/0:0"), 60'000);
        QCOMPARE(ui_->find<QComboBox>("device")->count(), 2);
        ui_->activate();
        QCOMPARE(ui_->run().device->id(), "ssh://far/0:0");
        ui_->photograph("remote");

        tell(server, "cut\n");
        // The first may be the one that learns of it.
        ui_->run();
        QCOMPARE(loadAs<int>(ui_->run().buffer("a")->after->at(0)), 7);
        server.closeWriteChannel();
        QVERIFY(server.waitForFinished());
    }
};

const bool hasReachTest = addSuite<ReachTest>("reach");
#include "reach_test.moc"
