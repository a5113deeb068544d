#include "hosts/check/twin_source.h"

#include "checks/races/race_findings.h"
#include "hosts/captured_program.h"
#include "model/text.h"
#include "os/files.h"
#include "protocol/open_facts.h"
#include "run/builder.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

struct NeedsMacros : std::exception {};

constexpr std::size_t mostStoredConditions = 64;

/// By the text alone, so that a finding has the same path in every run.
std::string folderFor(const protocol::RecordedProgram& program)
{
    std::string text;
    for (const BundledFile& file : program.files)
        text += file.name + '\0' + file.text + '\0';
    for (const protocol::RecordedUnit& unit : program.units)
        text += program.units.size() > 1 ? unit.options + '\0' : "";
    return programCacheFolder() + "/" + fingerprint(text);
}

/// Clang has judged the user's text; a warning about ours is no reason to stop.
std::string optionsForDriver(std::vector<std::string> options)
{
    std::erase(options, "-Werror");
    return join(options, " ");
}

void judge(const CapturedProgram& program, const std::string& name, protocol::KernelOffer& offer)
{
    const auto kernel = std::ranges::find(program.kernels, name, &Signature::name);
    offer.signature.name = name;
    if (!program.error.empty()) {
        offer.problem = fmt::format("Clang cannot read its source ({})", program.error);
    } else if (kernel == program.kernels.end()) {
        offer.problem = "Clang finds no such kernel in " + program.launch.source;
    } else if (kernel->usesProgramVariables || kernel->usesAssertParameters) {
        offer.signature = *kernel;
        offer.suitsReplay = true;
        offer.problem = kernel->usesProgramVariables
                            ? "a twin would have program-scope variables of its own"
                            : "it keeps its assertions in buffers, which Clyde does not read";
    } else {
        offer.signature = *kernel;
    }
}

protocol::TwinOffer offerOf(const protocol::Rewritten& rewritten, const std::string& kernel)
{
    using Use = protocol::SiteRoom::Use;
    const SiteTable& table = rewritten.table;
    protocol::TwinOffer offer{.hiddenArguments = rewritten.hiddenArguments.at(kernel),
                              .isPacked = rewritten.packedKernels.contains(kernel),
                              .headerWords = table.headerWords,
                              .poolStart = table.poolStart,
                              .writtenUnmarked = rewritten.writtenUnmarked,
                              .touchedUnseen = rewritten.touchedUnseen};
    bool canFail = false;
    for (const Site& site : table.sites) {
        const bool isRace = isShadowSite(site) && site.kind == FindingKind::DataRace;
        offer.sites.push_back(
            {site.pass == Pass::Hang ? Use::Loop : (isRace ? Use::Race : Use::Failure),
             table.headerWords + site.firstWord, site.recordWords});
        canFail = canFail || site.pass != Pass::Hang || !site.isGap;
    }
    if (table.ofPasses.contains(Pass::Races))
        offer.shadow = table.ofPasses.at(Pass::Races);
    const auto keepsMarks = [](const protocol::HiddenArgument& hidden) {
        using Kind = protocol::HiddenArgument::Kind;
        return hidden.kind == Kind::MarksOf || hidden.kind == Kind::TouchesOf;
    };
    if (canFail || !offer.shadow.empty() || std::ranges::any_of(offer.hiddenArguments, keepsMarks))
        offer.source = rewritten.source;
    return offer;
}

} // namespace

const LaunchedKernel& TwinSource::kernel(const std::string& id) const
{
    const std::lock_guard lock(mutex_);
    return kernels_.at(id);
}

const CheckedTwin& TwinSource::twin(const std::string& id) const
{
    const std::lock_guard lock(mutex_);
    return twins_.at(id);
}

std::set<std::string> TwinSource::kernelsToReplay() const
{
    const std::lock_guard lock(mutex_);
    std::set<std::string> names;
    for (const auto& [id, kernel] : kernels_)
        if (kernel.offer.suitsReplay)
            names.insert(kernel.offer.signature.name);
    return names;
}

protocol::Analysis TwinSource::analyse(const protocol::Analyse& request, const std::string& id)
{
    analysed_.clear();
    frontend_.start();
    protocol::Analysis analysis = frontend_.call(request);
    analysed_ = id;
    return analysis;
}

CheckedKernel TwinSource::read(const protocol::DescribeKernel& request,
                               const std::string& deviceKey)
{
    CheckedKernel kernel;
    const auto readWithClang = [&](const Launch& launch) {
        kernel.analysis = analysisRequestFor(launch, request.device.addressBits);
        kernel.offer.options = optionsForDriver(kernel.analysis.options);
        const std::string name = "macros-" + cache_.keyOf(deviceKey + kernel.offer.options);
        DeviceMacros& macros = kernel.analysis.deviceMacros =
            cache_.load<DeviceMacros>(name).value_or(DeviceMacros());
        macros.insert(request.macros.begin(), request.macros.end());
        if (!request.macros.empty())
            cache_.store(name, macros);
        protocol::Analysis analysis = analyse(kernel.analysis, "");
        if (kernel.offer.macrosToAsk = analysis.macrosToAsk; !analysis.macrosToAsk.empty())
            throw NeedsMacros();
        kernel.sources = std::move(analysis.sources);
        return Report{.program = {std::move(analysis.kernels)},
                      .findings = std::move(analysis.findings)};
    };
    try {
        const CapturedProgram program =
            writeProgram(request.program, folderFor(request.program), readWithClang);
        kernel.originals = program.origins;
        judge(program, request.kernel, kernel.offer);
        return kernel;
    } catch (const NeedsMacros&) {
        return kernel;
    }
}

protocol::KernelOffer TwinSource::answer(const protocol::DescribeKernel& request)
{
    const std::lock_guard making(making_);
    const std::string deviceKey = protocol::encode(protocol::LayerMessage(protocol::DescribeKernel{
        .device = request.device, .driverVersion = request.driverVersion}));
    const std::string id =
        cache_.keyOf(deviceKey + protocol::encode(request.program) + request.kernel + " " +
                     join(namesOf(request_.checks()), " "));
    if (const std::lock_guard lock(mutex_); kernels_.contains(id))
        return kernels_.at(id).offer;
    std::optional<CheckedKernel> kernel = cache_.load<CheckedKernel>("kernel-" + id);
    if (!kernel || os::fileStamp(kernel->analysis.source).empty()) {
        kernel = read(request, deviceKey);
        if (!kernel->offer.macrosToAsk.empty())
            return kernel->offer;
        kernel->offer.id = analysed_ = id;
        cache_.store("kernel-" + id, *kernel);
    }
    conditions_[id] =
        cache_.load<std::vector<TwinCondition>>("conditions-" + id).value_or(conditions_[id]);
    const std::lock_guard lock(mutex_);
    return kernels_.emplace(id, LaunchedKernel{std::move(*kernel), request.device})
        .first->second.offer;
}

protocol::Rewrite TwinSource::rewriteFor(const protocol::AskTwin& request,
                                         const LaunchedKernel& kernel)
{
    const Device& device = kernel.device;
    const protocol::TwinKind& kind = request.kind;
    protocol::Rewrite rewrite{
        .checks = request_.checks(),
        .steps = {kind.isLean
                      ? request.facts
                      : openFacts(request.facts, kernel.offer.signature, kind.isShortOfRoom)},
        .target = {device.driver, device.localMemory, device.parameterBytes, kind.isShortOfRoom},
        .isTwin = true,
        .hasForeignPointers = kind.hasForeignPointers,
        .touched = kind.touched};
    if (!kind.pinpoints)
        return rewrite;
    protocol::purpose::Pinpoint suspects{*kind.pinpoints};
    if (suspects.objects.empty()) {
        const ShadowTable shadow = shadowOf(frontend_.call(rewrite).table);
        for (unsigned object = 0; object < shadow.objects.size(); ++object)
            if (shadow.objects[object].words > 0)
                suspects.objects.insert(object);
    }
    if (suspects.objects.empty())
        return rewrite;
    rewrite.purpose = suspects;
    // Only the race check's first run finds reads of unset local memory, and this takes its place.
    // That check has barriers of its own, which the whole group must reach.
    if (kernel.offer.signature.usesLocalMemory)
        rewrite.checks.insert({Check::Uninit, Check::Barriers});
    return rewrite;
}

TwinCondition TwinSource::make(const protocol::AskTwin& request, const LaunchedKernel& kernel)
{
    if (analysed_ != request.kernel)
        analyse(kernel.analysis, request.kernel);
    // A refusal may have ended the front end.
    analysed_.clear();
    const protocol::Rewrite rewrite = rewriteFor(request, kernel);
    protocol::Rewritten rewritten = frontend_.call(rewrite);
    const protocol::StepFacts facts =
        request.kind.isLean ? frontend_.call(protocol::WidenFacts{rewrite}) : rewrite.steps[0];
    TwinCondition condition{request.kind, facts, cache_.keyOf(request.kernel + rewritten.source)};
    CheckedTwin twin{offerOf(rewritten, request.facts.kernel), std::move(rewritten.table),
                     std::move(rewritten.unchecked)};
    twin.offer.id = condition.twin;
    if (!rewrite.checks.contains(Check::Barriers) || rewritten.leavesBarriersOpen)
        twin.warnings = frontend_.call(protocol::FindDivergence{rewrite.steps}).findings;
    twin.mayBuildSlowly =
        twin.table.sites.size() > 48 ||
        (kernel.offer.signature.usesLocalMemory && (twin.table.ofPasses.contains(Pass::Races) ||
                                                    twin.table.ofPasses.contains(Pass::Barriers)));
    analysed_ = request.kernel;
    cache_.store("twin-" + condition.twin, twin);
    const std::lock_guard lock(mutex_);
    twins_.emplace(condition.twin, std::move(twin));
    return condition;
}

bool TwinSource::load(const std::string& twin)
{
    const std::lock_guard lock(mutex_);
    if (!twins_.contains(twin))
        if (auto stored = cache_.load<CheckedTwin>("twin-" + twin))
            twins_.emplace(twin, std::move(*stored));
    return twins_.contains(twin);
}

protocol::TwinOffer TwinSource::answer(const protocol::AskTwin& request)
{
    const std::lock_guard making(making_);
    const LaunchedKernel& launched = kernel(request.kernel);
    std::vector<TwinCondition>& conditions = conditions_[request.kernel];
    auto found = std::ranges::find_if(conditions, [&](const TwinCondition& condition) {
        return condition.kind == request.kind && covers(condition.facts, request.facts) &&
               load(condition.twin);
    });
    if (found == conditions.end()) {
        try {
            if (conditions.size() >= mostStoredConditions)
                conditions.pop_back();
            conditions.push_back(make(request, launched));
            found = conditions.end() - 1;
        } catch (const Refusal& refusal) {
            return {.condition = openFacts(request.facts, launched.offer.signature, false),
                    .problem = fmt::format("the checks cannot be added ({})", refusal.what())};
        }
        cache_.store("conditions-" + request.kernel, conditions);
    }
    protocol::TwinOffer offer = twin(found->twin).offer;
    offer.condition = found->facts;
    return offer;
}

} // namespace clyde
