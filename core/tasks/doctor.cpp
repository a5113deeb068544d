#include "tasks/doctor.h"

#include "checks/deep/deep_check.h"
#include "embedded/doctorSource.h"
#include "model/text.h"
#include "os/drivers.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

Launch trialOf(const std::string& kernel, const std::string& device)
{
    const std::string source = "/doctor.cl";
    return {.source = source,
            .steps = {{.kernel = kernel,
                       .global = {"8"},
                       .local = {"2"},
                       .arguments = {{"numbers", "zeros[8]"}}}},
            .device = device,
            .unsavedText = {{source, std::string(embedded::doctorSource)}}};
}

std::string firstComplaintOf(const Report& report)
{
    return report.findings.empty() ? "" : ": " + report.findings[0].message;
}

void tryChecks(Session& session, DeviceDiagnosis& device, std::vector<Finding>& problems)
{
    static const std::map<Check, FindingKind> faults{
        {Check::Assert, FindingKind::Assertion},
        {Check::Bounds, FindingKind::OutOfBounds},
        {Check::Division, FindingKind::DivisionByZero},
        {Check::Barriers, FindingKind::BarrierDivergence},
        {Check::Nan, FindingKind::Nan},
        {Check::Uninit, FindingKind::Uninitialized},
        {Check::Overflow, FindingKind::Overflow},
        {Check::Races, FindingKind::DataRace}};
    Launch launch = trialOf("faults", device.id);
    launch.checks = checksNamed({"all"});
    setBinding(launch.steps[0].arguments, "zero", "0");
    const Report report = session.run(launch);
    device.checks = report.checking.checks;
    Checks missed;
    for (const auto& [check, kind] : faults) {
        if (std::ranges::find(report.findings, kind, &Finding::kind) == report.findings.end()) {
            missed.insert(check);
            device.checks.erase(check);
        }
    }
    if (!missed.empty())
        problems.push_back(
            {.kind = FindingKind::Launch,
             .message = fmt::format("On {}, a known fault was not found by {}{}", device.id,
                                    listInWords(namesOf(missed), "or"),
                                    device.checks.empty() ? firstComplaintOf(report) : ""),
             .advice = "Update the driver, or check your kernels on another device."});
}

DeviceDiagnosis tryDevice(Session& session, const Device& device, std::vector<Finding>& problems)
{
    Launch launch = trialOf("squares", device.id());
    launch.debug = false;
    launch.expectedBuffers = {{{"numbers", "[0, 1, 4, 9, 16, 25, 36, 49]"}}};
    const Report report = session.run(launch);
    DeviceDiagnosis diagnosis{device.id(), device.name, report.status() == Status::Ok,
                              report.timings && report.timings->areKnown()};
    if (diagnosis.runsKernels)
        tryChecks(session, diagnosis, problems);
    else
        problems.push_back({.kind = FindingKind::Launch,
                            .message = fmt::format("{} does not run a simple kernel{}", device.id(),
                                                   firstComplaintOf(report)),
                            .advice = "Install the driver again, or choose another device."});
    return diagnosis;
}

DriverDiagnosis tryDriver(Session& session, const std::string& file)
{
    const DeviceList own = session.devicesOfDriver(file);
    DriverDiagnosis driver{file, own.unloaded.empty(), {}, own.problems};
    if (own.devices.empty() && own.problems.empty())
        driver.problems.push_back(
            {.message = "It offers no device", .severity = Severity::Warning});
    for (Finding& problem : driver.problems) {
        // Only a driver that is broken comes with a cure; another just lacks its hardware.
        if (problem.advice.empty())
            problem.advice =
                "Check that its hardware and its kernel module are there, and that you may use "
                "them. Mesa's rusticl offers only what RUSTICL_ENABLE names.";
        else
            problem.severity = Severity::Error;
    }
    for (const Device& device : session.devices().devices)
        if (std::ranges::any_of(own.devices, [&](const Device& its) {
                return its.platform == device.platform && its.name == device.name;
            }))
            driver.devices.push_back(tryDevice(session, device, driver.problems));
    return driver;
}

std::string problemsText(const std::vector<Finding>& problems, std::string_view indent)
{
    std::string text;
    for (const Finding& problem : problems)
        text += fmt::format("{0}{1}: {2}\n", indent,
                            problem.severity == Severity::Error ? "error" : "warning",
                            problem.message) +
                (problem.advice.empty() ? "" : fmt::format("{}  {}\n", indent, problem.advice));
    return text;
}

} // namespace

Status Diagnosis::status() const
{
    bool runs = false;
    bool isBroken = false;
    for (const DriverDiagnosis& driver : drivers) {
        runs = runs || std::ranges::any_of(driver.devices, &DeviceDiagnosis::runsKernels);
        isBroken = isBroken ||
                   std::ranges::count(driver.problems, Severity::Error, &Finding::severity) > 0;
    }
    return !runs ? Status::Error : (isBroken ? Status::Findings : Status::Ok);
}

std::string Diagnosis::text() const
{
    std::string text;
    for (const DriverDiagnosis& driver : drivers) {
        text += fmt::format("{}: {}\n", driver.file, driver.loads ? "loads" : "does not load");
        for (const DeviceDiagnosis& device : driver.devices) {
            text += fmt::format("  {} {}\n", device.id, device.name);
            if (device.runsKernels)
                text += fmt::format("    Runs kernels{}. Checks: {}.\n",
                                    device.tellsTimes ? "" : ", but does not tell their times",
                                    device.checks.empty() ? "none"
                                                          : join(namesOf(device.checks), ", "));
        }
        text += problemsText(driver.problems, "  ") + "\n";
    }
    constexpr std::array outcomes{"Every device works.", "Some drivers have a problem.",
                                  "No device runs a kernel."};
    return text + problemsText(problems, "") + outcomes.at(static_cast<std::size_t>(status())) +
           "\n";
}

Diagnosis diagnoseDrivers(Session& session)
{
    Diagnosis diagnosis;
    for (const std::string& file : os::installedDriverFiles())
        diagnosis.drivers.push_back(tryDriver(session, file));
    if (diagnosis.drivers.empty())
        diagnosis.problems = session.devices().problems;
    try {
        oclgrindDriverFile();
        for (DriverDiagnosis& driver : diagnosis.drivers)
            for (DeviceDiagnosis& device : driver.devices)
                if (device.runsKernels)
                    device.checks.insert(Check::Deep);
    } catch (const Refusal& refusal) {
        diagnosis.problems.push_back(refusal.finding);
        diagnosis.problems.back().severity = Severity::Warning;
    }
    return diagnosis;
}

} // namespace clyde
