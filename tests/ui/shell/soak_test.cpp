#include "child_processes.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/shell/file_commands.h"
#include "ui/shell/workbench.h"
#include "window_driver.h"

#include <QTest>
#include <malloc.h>

using namespace clyde;
using namespace clyde::ui;

namespace {

struct Holdings {
    qsizetype descriptors = 0;
    qsizetype helpers = 0;
    /// In KiB: the window's heap, and all that its helpers have in memory.
    qint64 heap = 0;
    qint64 helperMemory = 0;
};

Holdings holdingsNow()
{
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    const QList<int> helpers = childProcesses("clyde-worker") + childProcesses("clyde-frontend");
    Holdings now{QDir("/proc/self/fd").entryList(QDir::AllEntries | QDir::System).size(),
                 helpers.size(),
                 static_cast<qint64>((mallinfo2().uordblks + mallinfo2().hblkhd) / 1024)};
    for (const int helper : helpers) {
        QFile status(QString("/proc/%1/status").arg(helper));
        const QByteArray text = status.open(QFile::ReadOnly) ? status.readAll() : "";
        now.helperMemory +=
            text.mid(text.indexOf("RssAnon:") + 8).simplified().split(' ')[0].toLongLong();
    }
    return now;
}

} // namespace

/// CLYDE_SOAK_RUNS makes it as long as one likes; it prints what is held as it goes.
class SoakTest : public QObject {
    Q_OBJECT

    WindowDriver ui_;
    int edits_ = 0;

    void edit(const std::string& body)
    {
        ui_.editor().replaceText(
            "kernel void k(global int* a)\n{\n    int i = get_global_id(0);\n    " + body +
            "\n}\n");
    }

    /// Twenty runs.
    void runRound()
    {
        ui_.window().workbench().setDebug(false);
        edit("a[(long)(i + 1) << 40] = 1;");
        QCOMPARE(ui_.run().findings.at(0).kind, FindingKind::Crash);
        ui_.window().workbench().setDebug(true);
        edit("for (;;) atomic_add(a, i);");
        ui_.beginRun();
        QTest::qWait(edits_ * 37 % 400);
        ui_.press(Qt::Key_F5, Qt::ShiftModifier);
        QVERIFY(ui_.awaitReport().wasStopped);
        edit("a[i] = mistake;");
        QCOMPARE(ui_.run().status(), Status::Error);
        for (int turn = 0; turn < 17; ++turn) {
            if (turn % 4 == 0)
                edit("assert(i != " + std::to_string(++edits_ % 1000) + "); a[i] = i;");
            QCOMPARE(ui_.run().findings.at(0).samples.at(0).globalId[0], edits_ % 1000);
        }
    }

private slots:
    void nothingGrowsOverEditsCrashesAndStops()
    {
        const int runs = std::max(qEnvironmentVariableIntValue("CLYDE_SOAK_RUNS"), 80);
        ui_.start(ui_.write("k.cl", ""));
        Holdings warm;
        for (int done = 20; done <= runs && !QTest::currentTestFailed(); done += 20) {
            runRound();
            // The editor's own Clang starts after a pause in typing.
            QTRY_COMPARE_WITH_TIMEOUT(holdingsNow().helpers, 3, 20'000);
            const Holdings now = holdingsNow();
            qInfo("%d runs: %lld descriptors, heap %lld KiB, helpers %lld KiB", done,
                  static_cast<qint64>(now.descriptors), now.heap, now.helperMemory);
            warm = done <= 40 ? now : warm;
            QTRY_VERIFY(holdingsNow().descriptors <= warm.descriptors);
            QVERIFY(now.heap < warm.heap + 4096);
        }
        ui_.press(Qt::Key_S, Qt::ControlModifier);
    }

    void twoWindowsOnOneFileLoseNothing()
    {
        ui_.write("k.cl", "kernel void k(global int* a) {}\n");
        const QString launch = ui_.write("k.toml", "format = 1\nsource = \"k.cl\"\n");
        ui_.start(launch);
        ui_.editor().append("// mine\n");
        ui_.window().workbench().document().edit([](Launch& edited) { edited.options = "-DMINE"; });
        {
            MainWindow other(launch.toStdString());
            auto* theirs = other.findChild<EditorTabs*>()->current();
            QVERIFY(!theirs->text().contains("mine"));
            other.workbench().document().edit([](Launch& edited) { edited.options = "-w"; });
            QVERIFY(other.files().saveLaunch(false));
        }
        ui_.answerNextQuestion("Load its version");
        QVERIFY(ui_.window().files().saveLaunch(false) && ui_.read("k.toml").contains("-w"));
        ui_.editor().undo();
        QVERIFY(ui_.window().files().saveLaunch(false) && ui_.read("k.toml").contains("-DMINE"));
        ui_.activate();
        ui_.press(Qt::Key_W, Qt::ControlModifier);
        QVERIFY(ui_.editor().isModified() && ui_.editor().text().contains("mine"));
    }
};

const bool hasSoakTest = addSuite<SoakTest>("soak");
#include "soak_test.moc"
