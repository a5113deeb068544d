#include "hosts/captured_program.h"

#include "data/bundles/bundling.h"
#include "model/text.h"
#include "run/builder.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>
#include <set>
#include <utility>

namespace clyde {
namespace {

/// The names of the macros that the text itself defines.
std::vector<std::string> macrosDefinedIn(const std::string& text)
{
    std::vector<std::string> names;
    for (const std::string& line : split(text, '\n')) {
        if (!trim(line).starts_with('#') || !trim(trim(line).substr(1)).starts_with("define"))
            continue;
        const std::string_view rest = trim(trim(trim(line).substr(1)).substr(6));
        names.emplace_back(rest.begin(), std::ranges::find_if_not(rest, isIdentifierCharacter));
    }
    return names;
}

class ProgramWriter {
public:
    ProgramWriter(protocol::RecordedProgram recorded, std::string folder)
        : recorded_(std::move(recorded)), folder_(std::move(folder))
    {
    }

    Launch write()
    {
        Launch launch{.source = folder_ + "/" + recorded_.units.at(0).name};
        SourceBundle files = recorded_.files;
        std::vector<std::string> options;
        std::string whole =
            "// These were compiled apart, each with its own defines, and linked.\n";
        for (const protocol::RecordedUnit& unit : recorded_.units) {
            const protocol::Analyse own = analysisRequestFor({.options = unit.options}, 0);
            for (const std::string& option : own.options)
                if (std::ranges::find(options, option) == options.end())
                    options.push_back(option);
            if (recorded_.units.size() == 1)
                launch.defines = own.defines;
            whole += inclusionOf(unit, own.defines);
        }
        // A linker's other options are not a compiler's.
        for (const std::string& option : splitWords(recorded_.linkOptions))
            if (option.starts_with("-cl-") && option != "-cl-no-signed-zeroes")
                options.push_back(option);
        launch.options = join(options, " ");
        if (recorded_.units.size() > 1)
            launch.source = folder_ + "/" + addToBundle(files, {"linked.cl", "", whole}, {});
        writeBundle(files, folder_);
        return launch;
    }

    /// Tries to do away with a clash between units, which a linker would not see.
    bool mend(const Finding& error)
    {
        const std::string name = std::filesystem::path(error.where.file).filename();
        const auto file = std::ranges::find(recorded_.files, name, &BundledFile::name);
        if (recorded_.units.size() == 1 || !error.isRedefinition || file == recorded_.files.end())
            return false;
        if (std::ranges::find(recorded_.units, name, &protocol::RecordedUnit::name) !=
            recorded_.units.end()) {
            const std::string_view rest =
                lineOf(file->text, error.where.line).substr(error.where.column - 1);
            const std::string clashing(rest.begin(),
                                       std::ranges::find_if_not(rest, isIdentifierCharacter));
            return !clashing.empty() && renamed_[name].insert(clashing).second;
        }
        const std::string once = "\n#pragma once\n";
        const bool isNew = !file->text.ends_with(once);
        file->text += isNew ? once : "";
        return isNew;
    }

private:
    std::string inclusionOf(const protocol::RecordedUnit& unit, Bindings defines)
    {
        for (const std::string& name : renamed_[unit.name])
            defines.push_back({name, name + "_" + unit.name.substr(0, unit.name.find('.'))});
        std::string text = "\n";
        std::set<std::string> names;
        for (const Binding& define : defines) {
            text += fmt::format("#define {} {}\n", define.name, define.text);
            names.insert(define.name.substr(0, define.name.find('(')));
        }
        text += fmt::format("#include \"{}\"\n", unit.name);
        for (const std::string& name : macrosDefinedIn(
                 std::ranges::find(recorded_.files, unit.name, &BundledFile::name)->text))
            names.insert(name);
        for (const std::string& name : names)
            text += name.empty() ? "" : fmt::format("#undef {}\n", name);
        return text;
    }

    protocol::RecordedProgram recorded_;
    std::string folder_;

    /// For each unit, its own names that an earlier unit has too.
    std::map<std::string, std::set<std::string>> renamed_;
};

} // namespace

CapturedProgram writeProgram(protocol::RecordedProgram recorded, const std::string& folder,
                             const std::function<Report(const Launch&)>& analyse)
{
    CapturedProgram program;
    for (const BundledFile& file : recorded.files)
        if (!file.origin.empty())
            program.origins[std::filesystem::path(folder + "/" + file.name).lexically_normal()] =
                file.origin;
    for (ProgramWriter writer(std::move(recorded), folder);;) {
        program.launch = writer.write();
        const Report report = analyse(program.launch);
        program.kernels = report.program.kernels;
        const auto error = std::ranges::find(report.findings, Severity::Error, &Finding::severity);
        if (error == report.findings.end())
            return program;
        if (!writer.mend(*error)) {
            program.error = error->where.file.empty()
                                ? error->message
                                : fmt::format("{}:{}: {}", error->where.file, error->where.line,
                                              error->message);
            return program;
        }
    }
}

} // namespace clyde
