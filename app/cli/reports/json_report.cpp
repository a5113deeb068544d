#include "cli/reports/json_report.h"
#include "cli/reports/look_report.h"
#include "cli/reports/measure_report.h"
#include "cli/reports/times_report.h"
#include "data/stores/device_json.h"
#include "hosts/check/program_check.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace clyde {
namespace {

using Json = nlohmann::ordered_json;

constexpr int reportFormat = 1;

Json textOrNull(const std::string& text)
{
    return text.empty() ? Json() : Json(text);
}

Json numberJson(const Number& number)
{
    if (!std::isfinite(toDouble(number)))
        return toText(number);
    // By way of its text, so that 0.1f is 0.1 and not 0.10000000149011612.
    if (std::holds_alternative<float>(number))
        return toDouble(parseNumber(toText(number)).value_or(number));
    return std::visit([](auto value) { return Json(value); }, number);
}

void addPlace(Json& json, const Location& where)
{
    json["file"] = textOrNull(where.file);
    json["line"] = where.line == 0 ? Json() : Json(where.line);
    json["column"] = where.column == 0 ? Json() : Json(where.column);
}

Json notesJson(const std::vector<Note>& notes, const char* textKey)
{
    Json list = Json::array();
    for (const Note& note : notes) {
        addPlace(list.emplace_back(), note.where);
        list.back()[textKey] = note.message;
    }
    return list;
}

Json sampleJson(const Sample& sample)
{
    const auto id = [&](const Size3& value) { return sample.hasIds ? Json(value) : Json(); };
    Json values = Json::object();
    for (const NamedValue& value : sample.values)
        values[value.name] = lanesJson(value.lanes);
    return {{"global_id", id(sample.globalId)},
            {"local_id", id(sample.localId)},
            {"group_id", id(sample.groupId)},
            {"values", values}};
}

Json rangeJson(const NDRange& range)
{
    const auto sizes = [&](const Size3& size) {
        return Json(std::vector(size.begin(), size.begin() + range.dimensions));
    };
    return {{"global", sizes(range.global)},
            {"local", range.local ? sizes(*range.local) : Json()},
            {"offset", sizes(range.offset)}};
}

Json stepJson(const StepReport& step, bool isTimeUnknown)
{
    Json json{{"kernel", step.kernel}};
    if (step.range)
        json.update(rangeJson(*step.range));
    json["global_is_guess"] = step.globalIsGuess;
    json["local_is_guess"] = step.localIsGuess;
    if (step.chosenLocal && step.range)
        json["chosen_local"] = std::vector(step.chosenLocal->begin(),
                                           step.chosenLocal->begin() + step.range->dimensions);
    json["arguments"] = Json::array();
    for (const ArgumentReport& argument : step.arguments)
        json["arguments"].push_back(
            {{"name", argument.name}, {"spec", argument.spec}, {"is_guess", argument.isGuess}});
    json["kernel_ms"] = isTimeUnknown || step.isInProgram ? Json() : Json(step.kernelMs);
    return json;
}

Json commonJson(const Report& report)
{
    Json json{{"format", reportFormat}, {"status", nameOf(report.status())}, {"device", nullptr}};
    if (report.device)
        json["device"] = {{"id", report.device->id()}, {"name", report.device->name}};
    json["checks"] = namesOf(report.checking.checks);
    json["unchecked"] = notesJson(report.checking.unchecked, "reason");
    json["findings"] = findingsJson(report.findings);
    json["silenced"] = report.excused.silenced.size();
    json["silenced_findings"] = findingsJson(report.excused.silenced);
    json["matches"] = Json::array();
    for (const Match& match : report.matches)
        json["matches"].push_back(
            {{"buffer", match.buffer}, {"largest_error", match.largestError}});
    json["printed"] = report.printed;
    const bool isTimeUnknown = report.timings && !report.timings->areKnown();
    const auto time = [&](double Timings::*part) {
        return report.timings && (!isTimeUnknown || part == &Timings::buildMs)
                   ? Json(*report.timings.*part)
                   : Json();
    };
    json["kernel_ms"] = time(&Timings::kernelMs);
    json["build_ms"] = time(&Timings::buildMs);
    json["upload_ms"] = time(&Timings::uploadMs);
    json["download_ms"] = time(&Timings::downloadMs);
    if (const auto& frames = report.frames)
        json["frames"] = {
            {"asked", frames->asked}, {"run", frames->run}, {"current", frames->current}};
    json["steps"] = Json::array();
    for (const StepReport& step : report.steps)
        json["steps"].push_back(stepJson(step, isTimeUnknown));
    json["buffers"] = Json::object();
    addLooksJson(report, json);
    if (report.answers.profile)
        json["profile"] = profileJson(*report.answers.profile);
    if (report.answers.tuning)
        json["results"] = resultsJson(*report.answers.tuning);
    return json;
}

/// Under `check`, every finding has these fields.
Json programFindingsJson(const std::vector<Finding>& findings)
{
    Json list = findingsJson(findings);
    for (std::size_t i = 0; i < findings.size(); ++i) {
        const HostLaunch launch = findings[i].launch.value_or(HostLaunch());
        list[i]["kernel"] = textOrNull(launch.kernel);
        list[i]["launch"] = launch.number == 0 ? Json() : Json(launch.number);
        list[i]["host"] = stackJson(launch.stack);
        for (std::size_t note = 0; note < launch.relatedStacks.size(); ++note)
            list[i]["related"][note]["host"] = stackJson(launch.relatedStacks[note]);
        list[i]["command"] = textOrNull(launch.command);
    }
    return list;
}

std::string textOf(const Json& json)
{
    // A kernel may print any bytes.
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace

Json lanesJson(const std::vector<Number>& lanes)
{
    Json list = Json::array();
    for (const Number& lane : lanes)
        list.push_back(numberJson(lane));
    return list.size() == 1 ? list[0] : list;
}

Json stackJson(const std::vector<HostFrame>& stack)
{
    Json list = Json::array();
    for (const HostFrame& frame : stack)
        list.push_back({{"function", textOrNull(frame.function)},
                        {"file", textOrNull(frame.file)},
                        {"line", frame.line == 0 ? Json() : Json(frame.line)},
                        {"module", textOrNull(frame.module)}});
    return list;
}

Json findingsJson(const std::vector<Finding>& findings)
{
    Json list = Json::array();
    for (const Finding& finding : findings) {
        Json json{{"kind", nameOf(finding.kind)},
                  {"severity", finding.severity == Severity::Error ? "error" : "warning"},
                  {"message", finding.message}};
        addPlace(json, finding.where);
        json["buffer"] = textOrNull(finding.buffer);
        json["count"] = finding.count;
        json["count_is_exact"] = finding.countIsExact;
        json["related"] = notesJson(finding.related, "message");
        json["samples"] = Json::array();
        for (const Sample& sample : finding.samples)
            json["samples"].push_back(sampleJson(sample));
        json["advice"] = textOrNull(finding.advice);
        json["step"] = finding.step ? Json(*finding.step + 1) : Json();
        json["frame"] = finding.frame ? Json(*finding.frame) : Json();
        if (const std::optional<Mismatch>& mismatch = finding.mismatch)
            json["mismatch"] = {{"worst_element", mismatch->worstElement},
                                {"largest_error", numberJson(mismatch->largestError)},
                                {"largest_ulps", numberJson(mismatch->largestUlps)},
                                {"from", mismatch->from},
                                {"to", mismatch->to}};
        for (const NDRange& fix : finding.fixes)
            json["fixes"].push_back(rangeJson(fix));
        list.push_back(std::move(json));
    }
    return list;
}

std::string reportJson(const Report& report, const std::vector<std::string>& buffers)
{
    Json json = commonJson(report);
    for (const std::string& name : report.timings ? buffers : std::vector<std::string>()) {
        const Array& array = *report.buffer(name)->after;
        const std::vector<Leaf> leaves = leavesOf(array.element);
        Json& values = json["buffers"][name] = Json::array();
        for (std::uint64_t i = 0; i < array.count(); ++i)
            for (const Leaf& leaf : leaves)
                values.push_back(numberJson(array.number(i, leaf)));
    }
    return textOf(json);
}

std::string buildJson(const Report& report)
{
    Json json = commonJson(report);
    json["accesses"] = report.checking.accesses;
    json["kernels"] = Json::array();
    for (const Signature& kernel : report.program.kernels) {
        Json parameters = Json::array();
        for (const Parameter& parameter : kernel.parameters)
            parameters.push_back({{"name", parameter.name}, {"type", parameter.typeName}});
        json["kernels"].push_back({{"name", kernel.name}, {"parameters", parameters}});
    }
    return textOf(json);
}

std::string devicesJson(const DeviceList& list, const Report& outcome)
{
    Json json = commonJson(outcome);
    json["devices"] = Json::parse(devicesAsJson(list.devices));
    return textOf(json);
}

std::string doctorJson(const Diagnosis& diagnosis)
{
    Report outcome;
    Json drivers = Json::array();
    for (const DriverDiagnosis& driver : diagnosis.drivers) {
        Json devices = Json::array();
        for (const DeviceDiagnosis& device : driver.devices)
            devices.push_back({{"id", device.id},
                               {"name", device.name},
                               {"runs_kernels", device.runsKernels},
                               {"checks", namesOf(device.checks)},
                               {"tells_times", device.tellsTimes}});
        drivers.push_back({{"file", driver.file},
                           {"loads", driver.loads},
                           {"devices", devices},
                           {"problems", findingsJson(driver.problems)}});
        outcome.findings.insert(outcome.findings.end(), driver.problems.begin(),
                                driver.problems.end());
    }
    outcome.findings.insert(outcome.findings.end(), diagnosis.problems.begin(),
                            diagnosis.problems.end());
    Json json = commonJson(outcome);
    json["status"] = nameOf(diagnosis.status());
    json["drivers"] = drivers;
    return textOf(json);
}

std::string findingLineJson(const Report& report, const Finding& finding)
{
    Json json = programFindingsJson({finding})[0];
    json["in"] = finding.step ? stepJson(report.steps.at(*finding.step), true) : Json();
    return textOf(json);
}

std::string checkJson(const ProgramCheck& check)
{
    const Report& report = check.report;
    Json json = commonJson(report);
    json["findings"] = programFindingsJson(report.findings);
    json["silenced_findings"] = programFindingsJson(report.excused.silenced);
    json["baseline_findings"] = programFindingsJson(report.excused.known);
    const std::uint64_t made = check.capture.madeCount();
    const std::uint64_t checked = check.checkedCount();
    json["launches"] = {{"made", made}, {"checked", checked}, {"left_out", made - checked}};
    json["twins"] = check.twins;
    json["summary"] = summaryOf(check);
    json["program_status"] = check.capture.exitStatus;
    json["capture"] = textOrNull(check.folder);
    return textOf(json);
}

std::string programProfileJson(const ProgramProfile& profile)
{
    Json json = commonJson(profile.report);
    json["program"] = timesJson(profile.times);
    json["program_status"] = profile.exitStatus;
    return textOf(json);
}

std::string testsJson(const std::vector<TestResult>& results, const Report& outcome)
{
    Json json = commonJson(outcome);
    json["tests"] = Json::array();
    for (const TestResult& result : results) {
        Json test{{"file", result.file}, {"seconds", result.seconds}};
        test.update(commonJson(result.report));
        test["expected_findings"] = findingsJson(result.report.excused.expectedFindings);
        json["tests"].push_back(std::move(test));
    }
    return textOf(json);
}

} // namespace clyde
