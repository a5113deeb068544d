#pragma once

#include "model/report.h"
#include "tasks/doctor.h"

#include <nlohmann/json_fwd.hpp>

namespace clyde {

struct ProgramCheck;
struct ProgramProfile;

/// One launch file on one device.
struct TestResult {
    std::string file;
    Report report;
    double seconds = 0;
    /// Why it did not run, if that is no error.
    std::string skipped;
};

/// One number by itself, and several as a list.
nlohmann::ordered_json lanesJson(const std::vector<Number>& lanes);
nlohmann::ordered_json stackJson(const std::vector<HostFrame>& stack);
nlohmann::ordered_json findingsJson(const std::vector<Finding>& findings);

/// On one line, with the step that it was found in as `"in"`.
std::string findingLineJson(const Report& report, const Finding& finding);

/// `buffers` are the names of those to include.
std::string reportJson(const Report& report, const std::vector<std::string>& buffers);
std::string buildJson(const Report& report);
std::string devicesJson(const DeviceList& list, const Report& outcome);
std::string doctorJson(const Diagnosis& diagnosis);
std::string checkJson(const ProgramCheck& check);
std::string programProfileJson(const ProgramProfile& profile);
std::string testsJson(const std::vector<TestResult>& results, const Report& outcome);

} // namespace clyde
