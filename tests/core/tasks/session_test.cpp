#include "child_processes.h"
#include "model/text.h"
#include "tasks/session.h"

#include <QTemporaryDir>
#include <QTest>
#include <csignal>

using namespace clyde;

namespace {

Launch launchOf(const std::string& text, const Bindings& arguments)
{
    return {.source = "unsaved.cl",
            .steps = {{.global = {"2"}, .arguments = arguments}},
            .device = "cpu",
            .unsavedText = {{"unsaved.cl", text}}};
}

std::string resultOf(const Report& report, const std::string& name)
{
    if (!report.timings)
        return report.findings.at(0).message;
    const Array& array = *report.buffer(name)->after;
    return valueText(array.at(0), array.element) + " " + valueText(array.at(1), array.element);
}

} // namespace

class SessionTest : public QObject {
    Q_OBJECT

    const RunOptions warm_{.downloadsAll = true, .staysWarm = true};
    const std::string doubling_ = "kernel void twice(global int* a) { a[get_global_id(0)] *= 2; }";

private slots:
    void eachWarmRunStartsFromTheInputs()
    {
        Session session;
        const Launch launch = launchOf(doubling_, {{"a", "[3, 4]"}});
        const Report first = session.run(launch, warm_);
        const QList<int> worker = childProcesses("clyde-worker");
        const Report second =
            session.run(launch, {.downloadsAll = true, .repeat = 3, .staysWarm = true});
        QCOMPARE(resultOf(first, "a"), "6 8");
        QCOMPARE(resultOf(second, "a"), "6 8");
        QCOMPARE(childProcesses("clyde-worker"), worker);
        QCOMPARE(worker.size(), 1);
    }

    void aFileIsReadAgainOnlyWhenItChanges()
    {
        const QTemporaryDir folder;
        const auto write = [&](const char* text) {
            QFile file(folder.filePath("a.csv"));
            QVERIFY(file.open(QFile::WriteOnly) && file.write(text) > 0);
        };
        Session session;
        const Launch launch =
            launchOf(doubling_, {{"a", "@" + folder.filePath("a.csv").toStdString()}});
        write("1\n2\n");
        const Report first = session.run(launch, warm_);
        QCOMPARE(session.run(launch, warm_).buffer("a")->before, first.buffer("a")->before);
        write("5\n6\n");
        QCOMPARE(resultOf(session.run(launch, warm_), "a"), "10 12");
    }

    void helpersThatDieWhileIdleAreReplaced()
    {
        Session session;
        const Launch launch = launchOf(doubling_, {{"a", "[3, 4]"}});
        QCOMPARE(resultOf(session.run(launch, warm_), "a"), "6 8");
        for (const char* name : {"clyde-worker", "clyde-frontend"})
            QCOMPARE(kill(childProcesses(name).at(0), SIGKILL), 0);
        QTest::qSleep(500);
        QCOMPARE(resultOf(session.run(launch, warm_), "a"), "6 8");
    }

    void aKeptInputThatWasOverwrittenIsSentAgain()
    {
        Session session;
        const Bindings sevens{{"a", "fill(7)[16777216]"}};
        // Blocks this large are mapped one below the other.
        Launch stray = launchOf("kernel void k(global int* a) { a[get_global_id(0)] = --a[-8000000 "
                                "- (int)get_global_id(0)]; }",
                                sevens);
        stray.debug = false;
        if (resultOf(session.run(stray, warm_), "a") != "6 6")
            QSKIP("The kept input does not lie below its buffer");
        const Report later = session.run(launchOf("kernel void k(global int* a) { for (int i = 0; "
                                                  "i < 16777216; i++) assert(a[i] == 7); }",
                                                  sevens),
                                         warm_);
        QVERIFY(later.timings && later.findings.empty());
    }

    void aDamagedHeapIsNotBlamedOnALaterRun()
    {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("The sanitizer would report the damage");
#endif
        Session session;
        Launch stray =
            launchOf("kernel void k(global int* a) { for (int i = -4; i < 0; i++) a[i] = -1; }",
                     {{"a", "[3, 4]"}});
        stray.debug = false;
        session.run(stray, warm_);
        const Report later = session.run(launchOf(doubling_, {{"a", "[5, 6]"}}), warm_);
        QCOMPARE(resultOf(later, "a"), "10 12");
        QVERIFY(later.findings.empty() && later.checking.checks == defaultChecks());
    }

    void provedAccessesCarryNoCheck()
    {
        Session session;
        const auto checksIn = [&](const char* spec) {
            return QByteArray::fromStdString(
                       session.run(launchOf(doubling_, {{"a", spec}})).program.builtSource)
                       .count("__clyde_claim(") -
                   1;
        };
        QCOMPARE(checksIn("[3, 4]"), 0);
        QCOMPARE(checksIn("[3]"), 1);
    }

    void noHelperOutlivesItsSession()
    {
        QVERIFY(!Session().devices().devices.empty());
        QVERIFY(childProcesses("clyde-worker").isEmpty() &&
                childProcesses("clyde-frontend").isEmpty());
    }
};

QTEST_APPLESS_MAIN(SessionTest)
#include "session_test.moc"
