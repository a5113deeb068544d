#include "child_processes.h"
#include "model/text.h"
#include "plan/controls.h"
#include "run/checkpoints.h"
#include "tasks/simulation.h"

#include <QTest>
#include <csignal>

using namespace clyde;

namespace {

/// Each frame adds `gain`, a control, to what the last has left.
Launch counting(const std::string& value = "now[i] + gain")
{
    return {
        .source = "unsaved.cl",
        .buffers = {{"now", "zeros[4]"}, {"next", "zeros[4]"}},
        .steps = {{.global = {"4"}, .arguments = {{"gain", "1"}}}},
        .frames = {"frames", "10"},
        .swaps = {{"now", "next"}},
        .controls = {{"gain"}},
        .device = "cpu",
        .unsavedText = {
            {"unsaved.cl", "kernel void add(global const int* now, global int* next, int gain) {\n"
                           "int i = get_global_id(0);\n"
                           "next[i] = " +
                               value + ";\n}"}}};
}

std::string firstOf(const Report& report, const std::string& name = "now")
{
    const BufferReport* buffer = report.buffer(name);
    if (buffer == nullptr || !buffer->after)
        return report.findings.empty() ? "nothing" : report.findings[0].message;
    return valueText(buffer->after->at(0), buffer->after->element);
}

std::string valueIn(Simulation& simulation, std::uint64_t frame)
{
    return firstOf(simulation.follow({.first = frame, .count = 1}).report);
}

} // namespace

class SimulationTest : public QObject {
    Q_OBJECT

private slots:
    void everyFrameComesBackAsTheControlsMadeIt()
    {
        Session session;
        Simulation simulation(session, {}, true);
        const Moment first = simulation.follow({counting(), {}, true, 0, 100});
        const Moment second = simulation.follow({{}, {{"gain", "1000"}}, true, 100, 100});
        QCOMPARE(firstOf(second.report), "100100");
        QCOMPARE(second.length, 200U);
        QCOMPARE(second.report.program.builtSource, first.report.program.builtSource);
        QCOMPARE(valueIn(simulation, 49), "50");
        QCOMPARE(valueIn(simulation, 100), "1100");
        QCOMPARE(valueIn(simulation, 0), "1");
        QCOMPARE(valueIn(simulation, 201), "102100");

        for (const int worker : childProcesses("clyde-worker"))
            kill(worker, SIGKILL);
        QTRY_VERIFY(valueIn(simulation, 150) == "51100");

        const Moment branch = simulation.follow({{}, {{"gain", "7"}}, true, 10, 2});
        QCOMPARE(firstOf(branch.report), "24");
        QCOMPARE(branch.length, 12U);
        QCOMPARE(valueIn(simulation, 160), "1067");
        // The frames from before the branch had a checkpoint here.
        QCOMPARE(valueIn(simulation, 150), "997");
    }

    void aControlIsCheckedAtEveryValue()
    {
        Session session;
        Simulation simulation(session, {}, true);
        QVERIFY(simulation.follow({counting("now[gain] + 1"), {}, true, 0, 20})
                    .report.findings.empty());
        const Moment failed = simulation.follow({{}, {{"gain", "4"}}, true, 20, 50});
        QVERIFY(failed.mustPause);
        QCOMPARE(failed.report.findings.at(0).kind, FindingKind::OutOfBounds);
        QCOMPARE(failed.report.findings.at(0).frame, 20U);
    }

    void aLateFailurePausesAndCanBeLookedInto()
    {
        Session session;
        Simulation simulation(session, {}, true);
        simulation.follow(
            {counting("now[i] + gain + 0 * (1 / (now[i] - 80000 + 10))"), {}, true, 0, 10});
        const Moment failed = simulation.follow({{}, {{"gain", "2"}}, true, 10, 100'000});
        QVERIFY(failed.mustPause);
        QCOMPARE(failed.report.findings.at(0).frame, 40'000U);

        // The session may do other work meanwhile.
        QCOMPARE(session.plan(counting("0")).status(), Status::Ok);
        const Report look =
            simulation.look({.probes = {{{"", 3}, "now[i]"}}, .writers = {{"now", 2}}});
        QCOMPARE(look.answers.probes.at(0)->textAt(1), "79990");
        QCOMPARE(look.answers.writers->at(0).samples.at(0).globalId[0], 2U);
        QCOMPARE(firstOf(simulation.present().report), "79992");

        const Moment onwards = simulation.follow({{}, {}, true, 40'001, 5});
        QVERIFY(!onwards.mustPause);
        QCOMPARE(firstOf(onwards.report), "80002");
        QVERIFY(simulation.follow({{}, {}, true, 39'990, 100}).mustPause);
    }

    void anEditCarriesOnAndABrokenOneChangesNothing()
    {
        Session session;
        Simulation simulation(session, {}, true);
        simulation.follow({counting(), {}, true, 0, 30});
        const Moment edited = simulation.follow({counting("now[i] * 2"), {}, true, 30, 2});
        QVERIFY(!edited.hasStartedOver);
        QCOMPARE(firstOf(edited.report), "120");

        const Moment broken = simulation.follow({counting("now[i] *"), {}, true, 32, 1});
        QCOMPARE(broken.refusedEdit->findings.at(0).kind, FindingKind::Build);
        QCOMPARE(firstOf(broken.report), "240");
        QCOMPARE(
            simulation.look({.probes = {{{"", 3}, "next[i]"}}}).answers.probes.at(0)->textAt(0),
            "240");

        Launch larger = counting();
        larger.buffers = {{"now", "zeros[8]"}, {"next", "zeros[8]"}};
        const Moment resized = simulation.follow({larger, {}, true, 33, 3});
        QVERIFY(resized.hasStartedOver);
        QCOMPARE(firstOf(resized.report), "3");
    }

    void unsetValuesAreFollowedThroughCheckpoints()
    {
        Session session;
        Simulation simulation(session, {}, true);
        Launch launch = counting("now[i] + 1; if (gain > 1) late[0] = late[late[1]]");
        launch.unsavedText["unsaved.cl"] =
            replaceAll(launch.unsavedText["unsaved.cl"], "int gain", "int gain, global int* late");
        launch.buffers = {{"now", "zeros[4]"}, {"next", "unset[4]"}, {"late", "unset[4]"}};
        launch.checks = Checks{Check::Bounds, Check::Uninit};
        QVERIFY(simulation.follow({launch, {}, true, 0, 51}).report.findings.empty());
        launch.unsavedText["unsaved.cl"] += "\n// An edit.\n";
        QVERIFY(simulation.follow({launch, {}, true, 51, 5}).report.findings.empty());
        QVERIFY(simulation.follow({.first = 53, .count = 1}).report.findings.empty());
        QCOMPARE(simulation.follow({{}, {{"gain", "2"}}, true, 54, 5}).report.findings.at(0).kind,
                 FindingKind::Uninitialized);
    }

    void aSweepFollowsAControlThatShapesABuffer()
    {
        Session session;
        Launch launch = counting();
        launch.variables = {{"start", "0"}};
        launch.buffers[0].text = "fill(start)[4]";
        launch.controls.push_back({"start"});
        for (const auto& [control, results] : {std::pair("start", "12 15"), {"gain", "20 50"}})
            QCOMPARE(join(mapped(sweep(session, launch, {}, control, {"2", "5"}, "now"),
                                 [](const Report& report) { return firstOf(report); }),
                          " "),
                     results);
    }

    void checkpointsKeepToTheirBudgetAndThinOutBehind()
    {
        Checkpoints checkpoints;
        checkpoints.budget = 1000;
        for (std::uint64_t frame = 10; frame <= 100'000; frame += 10)
            checkpoints.add(frame, 50);
        QCOMPARE(checkpoints.count(), 20U);
        for (std::uint64_t back = 10; back < 30'000; back *= 3)
            QVERIFY(100'000 - checkpoints.latestUpTo(100'000 - back)->frame < 3 * back);
        checkpoints.dropAfter(500);
        QVERIFY(checkpoints.add(600, 50).second != 0);
        QCOMPARE(checkpoints.count(), 20U);
    }

    void totalsStayFewOverALongRun()
    {
        TotalsOverFrames totals;
        for (std::uint64_t frame = 0; frame < 100'000; ++frame)
            totals.add({frame, {{"a", {{.mean = 2, .finite = frame}}}}});
        const std::vector<PlotPoint> sums = totals.curve("a", {}, TotalsOverFrames::Total::Sum);
        QVERIFY(sums.size() > 200 && sums.size() <= 1000);
        QCOMPARE(sums.back().value, 199'998.0);
        QVERIFY(sums.front().index < 1000);
    }

    void slidersGiveShortNumbersOfTheRightKind()
    {
        QCOMPARE(sliderValue({.low = 0, .high = 0.3}, 1.0 / 3), "0.1");
        QCOMPARE(sliderValue({.low = -1, .high = 1}, 1), "1.0");
        QCOMPARE(sliderValue({.low = -1, .high = 1}, 0.49999999), "0.0");
        const Control wide{.low = 1e-6, .high = 100, .isLogarithmic = true};
        QCOMPARE(sliderValue(wide, 0.3), "0.0002512");
        QCOMPARE(sliderPosition(wide, 0.01), 0.5);
        QCOMPARE(join(sweepValues({.low = 1, .high = 3, .step = 1}, 6), " "), "1 2 3");
    }
};

QTEST_GUILESS_MAIN(SimulationTest)
#include "simulation_test.moc"
