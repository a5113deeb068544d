#include "hosts/export.h"

#include "data/bundles/bundling.h"
#include "embedded/exportedHeader.h"
#include "hosts/host_program.h"
#include "model/text.h"
#include "os/files.h"
#include "run/prepared_launch.h"
#include "source/embedded_source.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>

namespace clyde {
namespace {

/// The bytes of each file of `HostProgram::valuesFile`.
std::map<std::string, std::string> valuesOfFrames(const PreparedLaunch& prepared,
                                                  const HostProgram& program)
{
    std::map<std::string, std::string> files;
    const Plan& plan = prepared.plan;
    for (const PlannedStep& step : plan.steps)
        if (step.sizesFollowFrame && plan.frames > 1)
            throw Refusal("An exported program has the same work sizes and repeats in every frame, "
                          "but this step's use `frame`: give it the largest, and let the kernel "
                          "return early",
                          step.where);
    for (std::uint64_t frame = 0; frame < plan.frames && (frame == 0 || !files.empty()); ++frame) {
        prepared.frames.moveTo(frame);
        for (const PlannedStep& step : plan.steps)
            for (const unsigned index : step.followsFrame)
                if (const std::string file = program.valuesFile(step, index); !file.empty())
                    files[file].append(step.arguments[index].value.begin(),
                                       step.arguments[index].value.end());
    }
    prepared.frames.moveTo(0);
    return files;
}

BundledFile kernelFileOf(const std::filesystem::path& source)
{
    const std::string text = os::readTextFile(source).utf8;
    if (const std::optional<EmbeddedSource> strings = EmbeddedSource::of(source, text))
        return {source.stem().string() + ".cl", source, strings->text()};
    return {source.filename(), source, text};
}

void writeExport(const PreparedLaunch& prepared, const ExportRequest& request)
{
    const Launch& launch = prepared.launch;
    const protocol::Analyse build = analysisRequestFor(launch, 0);
    const std::filesystem::path source = std::filesystem::absolute(launch.source);
    IncludeSearch search{{{"clyde.h", std::string(embedded::exportedHeader)}},
                         build.includes,
                         join(mapped(build.defines, &Binding::text), " ")};
    search.folders.push_back(source.parent_path());
    SourceBundle bundle{{"clyde.h", "", search.given["clyde.h"]}};
    const HostProgram program{prepared.plan, addToBundle(bundle, kernelFileOf(source), search),
                              build.defines, join(build.options, " "), launch.debug};

    const std::map<std::string, std::string> values = valuesOfFrames(prepared, program);

    for (BundledFile& file : bundle)
        file.name = "kernel/" + file.name;
    for (auto& [name, text] :
         request.target == ExportRequest::Target::Cpp ? cppProject(program) : pythonScript(program))
        bundle.push_back({name, "", std::move(text)});
    for (const BundledFile& file : bundle)
        if (const std::string path = request.folder + "/" + file.name;
            !request.overwrites && std::filesystem::exists(path) &&
            os::readBytes(path) != file.text)
            throw Refusal(fmt::format(
                "{} exists and would change. Choose another folder, or add --force", path));
    writeBundle(bundle, request.folder);

    os::makeFolder(request.folder + "/data");
    for (const auto& [file, bytes] : values)
        os::writeFile(request.folder + "/data/" + file, bytes);
    for (std::size_t i = 0; i < prepared.plan.buffers.size(); ++i) {
        if (program.dataFile(i).empty())
            continue;
        os::OutputFile file(request.folder + "/data/" + program.dataFile(i));
        file.write(prepared.plan.buffers[i].contents.array->bytes.span());
        file.commit();
    }
}

} // namespace

std::string HostProgram::dataFile(std::size_t buffer) const
{
    const PlannedBuffer& planned = plan.buffers[buffer];
    if (planned.contents.array->isZero)
        return {};
    return isIdentifier(planned.name) && planned.name.size() < 100
               ? planned.name + ".bin"
               : fmt::format("buffer-{}.bin", buffer + 1);
}

std::string HostProgram::valuesFile(const PlannedStep& step, std::size_t argument) const
{
    if (plan.frames == 1 || std::ranges::count(step.followsFrame, argument) == 0 ||
        step.arguments[argument].kind != protocol::KernelArgument::Kind::Value)
        return {};
    return fmt::format("step-{}-argument-{}.bin", &step - plan.steps.data() + 1, argument + 1);
}

std::string indented(const std::string& code)
{
    return replaceAll(code, "\n    ", "\n        ");
}

std::string stringLiteral(std::string_view text)
{
    std::string literal = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\')
            literal += '\\';
        // Two question marks could start a trigraph.
        const bool isPlain = static_cast<unsigned char>(c) >= ' ' && c != 0x7F &&
                             !(c == '?' && literal.ends_with('?'));
        literal += isPlain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<int>(c));
    }
    return literal + "\"";
}

std::string sizeList(const Size3& size, unsigned dimensions)
{
    return replaceAll(sizeText(size, dimensions), ",", ", ");
}

std::string uppercase(std::string_view text)
{
    std::string upper(text);
    std::ranges::transform(upper, upper.begin(),
                           [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
    return upper;
}

Report exportLaunch(Session& session, Launch launch, const ExportRequest& request)
{
    // An exported program compares nothing, so no reference need be worked out.
    launch.expectedBuffers.clear();
    return session.perform(launch, {},
                           [&](PreparedLaunch& prepared) { writeExport(prepared, request); });
}

} // namespace clyde
