#include "run/builder.h"

#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

/// Adds its lifetime to a total.
class Stopwatch {
public:
    explicit Stopwatch(double& totalMs) : totalMs_(totalMs) {}
    Stopwatch(const Stopwatch&) = delete;
    Stopwatch& operator=(const Stopwatch&) = delete;
    ~Stopwatch()
    {
        totalMs_ += std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    double& totalMs_;
    Clock::time_point start_ = Clock::now();
};

bool isBuildError(const Finding& finding)
{
    return finding.kind == FindingKind::Build && finding.severity == Severity::Error;
}

bool isAboutBarrier(const Finding& finding)
{
    return finding.kind == FindingKind::BarrierDivergence;
}

/// -D and -I among the options are ours to apply, since no driver sees an include.
void takeOptions(const std::string& options, protocol::Analyse& request)
{
    const std::vector<std::string> words = splitOptions(options);
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string flag = words[i].substr(0, 2);
        if (flag != "-D" && flag != "-I" && flag != "-U") {
            request.options.push_back(words[i]);
            continue;
        }
        if (words[i].size() == 2 && i + 1 == words.size())
            throw Refusal(fmt::format("The option {} needs a value after it", flag));
        const std::string value = words[i].size() > 2 ? words[i].substr(2) : words[++i];
        if (flag == "-I")
            request.includes.push_back(value);
        else if (flag == "-U")
            removeBinding(request.defines, value);
        else
            setDefine(request.defines, value);
    }
}

} // namespace

protocol::Analyse analysisRequestFor(const Launch& launch, unsigned addressBits)
{
    protocol::Analyse request{.source = launch.source,
                              .unsavedText = launch.unsavedText,
                              .includes = launch.includes,
                              .defines = launch.defines,
                              .debug = launch.debug,
                              .addressBits = addressBits};
    takeOptions(launch.options, request);
    return request;
}

Builder::Builder(FrontendClient& frontend, DevicePool& pool, const Device& device,
                 const Launch& launch, Report& report)
    : frontend_(frontend), pool_(pool), device_(device), launch_(launch), report_(report),
      request_(analysisRequestFor(launch, device.addressBits))
{
}

const protocol::Analysis& Builder::analyse()
{
    const Stopwatch stopwatch(elapsedMs_);
    std::vector<std::string> languageOptions = request_.options;
    std::erase(languageOptions, "-Werror");
    const std::string options = join(languageOptions, " ");
    DeviceMacros& macros = pool_.macrosOf(device_, options);
    for (;;) {
        request_.deviceMacros = macros;
        analysis_ = frontend_.call(request_);
        if (analysis_.macrosToAsk.empty())
            break;
        macros.merge(pool_.workerFor(device_)
                         .call(protocol::ProbeMacros{analysis_.macrosToAsk, options})
                         .macros);
    }
    reading_ = frontend_.reading();
    report_.program.deviceMacros = macros;
    report_.program.sources = analysis_.sources;
    report_.program.kernels = analysis_.kernels;
    report_.findings.insert(report_.findings.end(), analysis_.findings.begin(),
                            analysis_.findings.end());
    return analysis_;
}

void Builder::readAgain()
{
    frontend_.start();
    if (reading_ == frontend_.reading())
        return;
    // The files may have changed meanwhile.
    protocol::Analyse request = request_;
    request.unsavedText.insert(analysis_.sources.begin(), analysis_.sources.end());
    frontend_.call(request);
    reading_ = frontend_.reading();
}

void Builder::requireValidSource()
{
    if (analysis_.isAccepted)
        return;
    if (analysis_.plainSource.empty())
        throw Reported();
    const protocol::Built built = callDriver(analysis_.plainSource, false);
    // With the assertions left out, the driver cannot judge an error inside one.
    if (built.program == 0 || analysis_.hasErrorInAssertion) {
        addDriverFindings(built, false);
        throw Reported();
    }
    for (Finding& finding : report_.findings) {
        if (isBuildError(finding)) {
            finding.severity = Severity::Warning;
            finding.advice = "Clang refuses this, though the driver accepts it.";
        }
    }
}

std::vector<std::uint64_t> Builder::measureExtents(protocol::StepFacts step)
{
    if (!analysis_.isAccepted)
        return std::vector<std::uint64_t>(step.arguments.size());
    return frontend_.call(protocol::MeasureExtents{std::move(step)}).bytes;
}

void Builder::fitWarningsTo(std::vector<protocol::StepFacts> steps)
{
    if (std::erase_if(report_.findings, isAboutBarrier) > 0)
        std::ranges::move(frontend_.call(protocol::FindDivergence{std::move(steps)}).findings,
                          std::back_inserter(report_.findings));
}

protocol::Built Builder::callDriver(const std::string& source, bool isRewritten)
{
    std::vector<std::string> options = request_.options;
    // Clang has judged the user's text; a warning about ours is no reason to stop.
    if (isRewritten)
        std::erase(options, "-Werror");
    WorkerClient& worker = pool_.workerFor(device_);
    const Stopwatch stopwatch(elapsedMs_);
    try {
        return worker.call(protocol::Build{source, join(options, " ")});
    } catch (const WorkerDied& death) {
        return {.error = fmt::format("The driver's compiler crashed ({})", death.what())};
    }
}

void Builder::addDriverFindings(const protocol::Built& built, bool isRewritten)
{
    report_.program.buildLog = built.log;
    const std::vector<Finding> fromClang = report_.findings;
    if (!built.log.empty()) {
        readAgain();
        for (Finding& finding :
             frontend_.call(protocol::LocateLog{built.log, isRewritten}).findings) {
            // Two compilers word one complaint differently, and point at different tokens.
            const auto isKnown = [&](const Finding& other) {
                return (other.severity == Severity::Error ||
                        finding.severity == Severity::Warning) &&
                       (finding.where.line == 0 || (other.where.file == finding.where.file &&
                                                    other.where.line == finding.where.line));
            };
            if (std::ranges::none_of(fromClang, isKnown))
                report_.findings.push_back(std::move(finding));
        }
    }
    if (built.program == 0 && std::ranges::none_of(report_.findings, isBuildError))
        report_.findings.push_back({.kind = FindingKind::Build,
                                    .message = "The driver cannot build this. " + built.error,
                                    .advice = excerpt(built.log, 600)});
}

bool Builder::turnOptimiserOff()
{
    const std::string option = "-cl-opt-disable";
    if (std::ranges::find(request_.options, option) != request_.options.end())
        return false;
    request_.options.push_back(option);
    return true;
}

std::optional<BuiltProgram> Builder::tryRewritten(const protocol::Rewrite& request)
{
    BuiltProgram program;
    try {
        const Stopwatch stopwatch(elapsedMs_);
        readAgain();
        program.rewritten = frontend_.call(request);
    } catch (const Refusal& refusal) {
        // A mistake in a probe is the user's to hear of.
        if (refusal.finding.kind == FindingKind::Input)
            throw;
        rewriteFailure_ = {{}, refusal.what()};
        reading_ = 0;
        readAgain();
        return std::nullopt;
    }
    report_.program.builtSource = program.rewritten->source;
    program.isGuarded =
        request.checks.contains(Check::Bounds) && program.rewritten->unchecked.empty();
    program.built = callDriver(program.rewritten->source, true);
    if (program.built.program != 0)
        return program;

    rewriteFailure_ = {{}, program.built.error};
    const auto findings = frontend_.call(protocol::LocateLog{program.built.log, true}).findings;
    if (const auto error = std::ranges::find_if(findings, isBuildError); error != findings.end())
        rewriteFailure_ = {error->where, error->message};
    return std::nullopt;
}

BuiltProgram Builder::build(const protocol::Rewrite& request)
{
    if (!launch_.debug)
        return buildUnchecked("");
    if (!analysis_.isAccepted) {
        const Finding& error = *std::ranges::find_if(analysis_.findings, isBuildError);
        return buildUnchecked(fmt::format("Clang cannot read the source ({})", error.message),
                              error.where);
    }
    std::optional<BuiltProgram> program = tryRewritten(request);
    if (!program || !program->rewritten)
        return buildUnchecked(fmt::format("the source does not build with them added, which is a "
                                          "fault in Clyde ({})",
                                          rewriteFailure_.message),
                              rewriteFailure_.where);
    addDriverFindings(program->built, true);
    // The run will tell what these warnings can only suspect.
    if (request.checks.contains(Check::Barriers) && !request.steps.empty() &&
        !program->rewritten->leavesBarriersOpen)
        std::erase_if(report_.findings, isAboutBarrier);
    report_.checking.checks = request.checks;
    report_.checking.unchecked = program->rewritten->unchecked;
    report_.checking.accesses = program->rewritten->accesses;
    return std::move(*program);
}

BuiltProgram Builder::buildUnchecked(const std::string& reason, const Location& where)
{
    if (report_.program.builtSource.empty())
        report_.program.builtSource = analysis_.plainSource;
    BuiltProgram program{callDriver(analysis_.plainSource, false)};
    addDriverFindings(program.built, false);
    if (program.built.program == 0)
        throw Reported();

    const Checks wanted = launch_.checks.value_or(defaultChecks());
    report_.checking.checks.clear();
    report_.checking.unchecked.clear();
    if (!launch_.debug || wanted.empty())
        return program;
    const Location place = where.file.empty() ? Location{launch_.source, 1, 1} : where;
    report_.checking.unchecked.push_back({place, "the whole program, because " + reason});
    report_.findings.push_back({.kind = FindingKind::Build,
                                .message = fmt::format("All checks are off ({}), because {}",
                                                       join(namesOf(wanted), ", "), reason),
                                .where = place,
                                .severity = Severity::Warning,
                                .isAboutChecks = true});
    return program;
}

} // namespace clyde
