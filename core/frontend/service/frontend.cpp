#include "frontend/service/frontend.h"

#include "checks/probe/probed_program.h"
#include "frontend/analysis/divergence.h"
#include "frontend/analysis/footprints.h"
#include "frontend/analysis/proofs.h"
#include "frontend/analysis/signatures.h"
#include "frontend/clang/disassembly.h"
#include "frontend/clang/formatting.h"
#include "frontend/clang/frame_names.h"
#include "frontend/clang/name_index.h"
#include "frontend/clang/parse.h"
#include "frontend/clang/preprocess.h"
#include "frontend/service/driver_log.h"
#include "frontend/service/rewrite.h"
#include "frontend/service/widening.h"
#include "model/text.h"
#include "protocol/codec.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

bool hasError(const std::vector<Finding>& findings)
{
    return std::ranges::any_of(findings,
                               [](const Finding& f) { return f.severity == Severity::Error; });
}

void addRecursion(protocol::Analysis& analysis)
{
    std::set<Location> calls;
    for (const Signature& kernel : analysis.kernels)
        if (kernel.recursion && calls.insert(*kernel.recursion).second)
            analysis.findings.push_back({FindingKind::Build,
                                         "this call recurses, which OpenCL C forbids",
                                         *kernel.recursion, Severity::Warning,
                                         "Some drivers run it, and others crash or refuse it."});
}

bool endsWithAssertParameters(const Signature& kernel)
{
    const auto isBufferOf = [&](std::size_t fromEnd, Scalar scalar) {
        const Parameter& parameter = kernel.parameters[kernel.parameters.size() - fromEnd];
        return parameter.kind == Parameter::Kind::Global && parameter.type == Type::of(scalar);
    };
    return kernel.parameters.size() >= 2 && isBufferOf(2, Scalar::ULong) &&
           isBufferOf(1, Scalar::Float);
}

/// Keeps the last parse and its last proofs: preprocessing is quick, and often gives the same text
/// again.
class ParseCache {
public:
    const Program& programFor(const std::string& text, const protocol::Analyse& request)
    {
        if (!program_ || program_->text != text || options_ != request.options ||
            macros_ != request.deviceMacros) {
            proofs_.reset();
            program_ = parse(text, request);
            options_ = request.options;
            macros_ = request.deviceMacros;
        }
        return *program_;
    }

    /// Of the last program.
    const LaunchProofs& proofsFor(const protocol::Rewrite& request)
    {
        std::string key = LaunchProofs::keyOf(request);
        if (!proofs_ || key != proofsKey_)
            proofs_.emplace(*program_, request);
        proofsKey_ = std::move(key);
        return *proofs_;
    }

private:
    std::unique_ptr<Program> program_;
    std::optional<LaunchProofs> proofs_;
    std::string proofsKey_;
    std::vector<std::string> options_;
    DeviceMacros macros_;
};

class Frontend {
public:
    protocol::Analysis answer(const protocol::Analyse& request)
    {
        program_ = nullptr;
        request_ = request;
        preprocessed_ = preprocess(request);
        protocol::Analysis analysis{.macrosToAsk = preprocessed_.macrosToAsk,
                                    .findings = preprocessed_.findings,
                                    .sources = preprocessed_.sources,
                                    .lineMacroUses = preprocessed_.lineMacroUses,
                                    .macros = preprocessed_.macros};
        for (const std::string& name : languageMacros())
            if (!request.deviceMacros.contains(name))
                analysis.macrosToAsk.push_back(name);
        if (!analysis.macrosToAsk.empty() || hasError(analysis.findings))
            return analysis;

        program_ = &cache_.programFor(preprocessed_.text, request);
        addDiagnostics(analysis.findings);
        for (Finding& warning : findDivergentBarriers(*program_, *preprocessed_.map))
            analysis.findings.push_back(std::move(warning));
        analysis.kernels = signaturesOf(*program_, *preprocessed_.map);
        addRecursion(analysis);
        if (request.onlyDiagnoses)
            return analysis;
        analysis.plainSource = preprocessed_.plain.text();
        analysis.isAccepted = !program_->hasErrors;
        analysis.hasErrorInAssertion =
            program_->hasErrors && request.debug && !releaseOf(request).hasErrors;
        if (request.debug)
            recogniseAssertParameters(request, analysis.kernels);
        return analysis;
    }

    SourceIndex answer(const protocol::IndexSource& /*request*/) const
    {
        SourceIndex index = preprocessed_.index;
        if (preprocessed_.map)
            addNames(preprocessed_.text, request_, *preprocessed_.map, index);
        return index;
    }

    static Builtins answer(const protocol::ListBuiltins& /*request*/) { return readBuiltins(); }

    static std::vector<TextEdit> answer(const protocol::Format& request) { return format(request); }

    static protocol::Disassembly answer(const protocol::Disassemble& request)
    {
        return {disassemble(request.binary)};
    }

    protocol::Rewritten answer(const protocol::Rewrite& request)
    {
        const auto* probe = request.isFor<Probe>();
        const ProbedProgram probed = probe != nullptr
                                         ? withProbe(program(), preprocessed_, request_, *probe)
                                         : ProbedProgram();
        const Program& own = program();
        auto [rewritten, edited] =
            probed.program
                ? rewrite(*probed.program, *probed.map, request, {*probed.program, request})
                : rewrite(own, *preprocessed_.map, request, cache_.proofsFor(request));
        edited_ = std::move(edited);
        return std::move(rewritten);
    }

    protocol::StepFacts answer(const protocol::WidenFacts& request) const
    {
        return widenFacts(program(), *preprocessed_.map, request.rewrite);
    }

    static std::vector<HostFrame> answer(const protocol::NameFrame& request)
    {
        return framesAt(request.module, request.address);
    }

    protocol::Extents answer(const protocol::MeasureExtents& request) const
    {
        protocol::Extents extents{std::vector<std::uint64_t>(request.step.arguments.size())};
        const Proofs proofs(program(), {request.step});
        for (const auto& [parameter, bytes] : proofs.extents())
            extents.bytes.at(parameter) = bytes;
        return extents;
    }

    protocol::Footprints answer(const protocol::FindFootprints& request) const
    {
        return footprintsOf(program(), request.step);
    }

    protocol::LogFindings answer(const protocol::FindDivergence& request) const
    {
        return {findDivergentBarriers(program(), *preprocessed_.map, request.steps)};
    }

    protocol::LogFindings answer(const protocol::LocateLog& request) const
    {
        protocol::LogFindings located;
        for (const LogMessage& message : parseDriverLog(request.log)) {
            Finding finding{FindingKind::Build, message.text, {}, message.severity};
            const bool isUsers = request.isOfRewritten ? placeInRewritten(message, finding)
                                                       : placeInPlain(message, finding);
            if (message.severity == Severity::Error || isUsers)
                located.findings.push_back(std::move(finding));
        }
        if (!hasError(located.findings))
            addMissingFunctions(request.log, located.findings);
        return located;
    }

    protocol::Places answer(const protocol::LocatePlaces& request) const
    {
        const SourceMap& map = *preprocessed_.map;
        std::set<std::pair<std::string, unsigned>> paddedLines;
        for (const Node& node : program().nodes) {
            const bool copies = node.kind == Node::Kind::Load || node.isWrite();
            if (copies && node.type->hasPadding)
                for (const Offset offset : {node.begin, node.focus})
                    paddedLines.emplace(map.locate(offset).file, map.locate(offset).line);
        }
        protocol::Places located;
        for (const Location& place : request.places) {
            protocol::Place& found = located.places.emplace_back();
            if (const auto origin = originOf(place)) {
                found = {map.locate(origin->offset), map.macrosAt(origin->offset)};
                found.copiesPadding = paddedLines.contains({found.where.file, found.where.line});
            }
        }
        return located;
    }

private:
    const Program& program() const
    {
        if (program_ == nullptr)
            throw std::logic_error("no program has been analysed");
        return *program_;
    }

    void addDiagnostics(std::vector<Finding>& findings) const
    {
        const SourceMap& map = *preprocessed_.map;
        for (const Diagnostic& diagnostic : program().diagnostics) {
            Finding finding{FindingKind::Build, diagnostic.message, {}, diagnostic.severity};
            finding.isRedefinition = diagnostic.isRedefinition;
            if (diagnostic.offset) {
                if (diagnostic.isFineInMacro && map.isFromMacro(*diagnostic.offset))
                    continue;
                finding.where = map.locate(*diagnostic.offset);
                finding.related = map.macrosAt(*diagnostic.offset);
            }
            for (const auto& [offset, message] : diagnostic.notes)
                finding.related.push_back({map.locate(offset), message});
            // `assert_near` holds its operands twice.
            const auto isSame = [&](const Finding& other) {
                return other.where == finding.where && other.message == finding.message;
            };
            if (std::ranges::none_of(findings, isSame))
                findings.push_back(std::move(finding));
        }
    }

    const Program& releaseOf(protocol::Analyse request)
    {
        request.debug = false;
        return releaseCache_.programFor(preprocess(request).text, request);
    }

    /// The two parameters are the convention's only if NDEBUG takes them away.
    void recogniseAssertParameters(const protocol::Analyse& request,
                                   std::vector<Signature>& kernels)
    {
        if (std::ranges::none_of(kernels, endsWithAssertParameters))
            return;
        const Program& release = releaseOf(request);
        for (Signature& kernel : kernels) {
            const Function* without = release.kernelNamed(kernel.name);
            kernel.usesAssertParameters =
                endsWithAssertParameters(kernel) && without != nullptr &&
                without->parameters.size() + 2 == kernel.parameters.size();
            if (kernel.usesAssertParameters)
                kernel.parameters.resize(kernel.parameters.size() - 2);
        }
    }

    /// False if the message is about text that is not the user's.
    bool placeInPlain(const LogMessage& message, Finding& finding) const
    {
        finding.where = preprocessed_.sources.contains(message.where.file)
                            ? message.where
                            : preprocessed_.plain.locate(message.where.line, message.where.column);
        if (preprocessed_.embedded)
            finding.where = preprocessed_.embedded->inHost(finding.where);
        return finding.where.line != 0;
    }

    struct Origin {
        Offset offset = 0;
        bool isUsersText = false;
    };

    /// Of a place in the rewritten text.
    std::optional<Origin> originOf(const Location& place) const
    {
        const std::string_view line = lineOf(edited_.text, place.line);
        if (place.line == 0 || line.empty())
            return std::nullopt;
        const std::size_t at = static_cast<std::size_t>(line.data() - edited_.text.data()) +
                               std::max(place.column, 1U) - 1;
        const auto span =
            std::prev(std::ranges::upper_bound(edited_.spans, at, {}, &EditedSource::Span::at));
        return Origin{
            static_cast<Offset>(span->origin + (span->copiedSize > 0 ? at - span->at : 0)),
            span->copiedSize > 0};
    }

    bool placeInRewritten(const LogMessage& message, Finding& finding) const
    {
        const std::optional<Origin> origin = originOf(message.where);
        if (!origin)
            return false;
        finding.where = preprocessed_.map->locate(origin->offset);
        // The driver sees no macros, and so warns about what is usual in one; and what its
        // optimiser fails to do may well be down to the checks.
        return origin->isUsersText && !preprocessed_.map->isFromMacro(origin->offset) &&
               !contains(message.text, "the optimizer");
    }

    /// A linker names the function that it misses, and no line.
    void addMissingFunctions(const std::string& log, std::vector<Finding>& findings) const
    {
        std::set<std::string> reported;
        for (const Node& node : program().nodes) {
            const bool isMissing =
                node.isBuiltinCall() && !node.name.empty() &&
                (contains(log, fmt::format("symbol {} ", node.name)) ||
                 contains(log, fmt::format("extern function '{}'", node.name)) ||
                 contains(log, fmt::format("reference to \"{}\"", node.name)) ||
                 (contains(log, "Symbols not found") &&
                  (contains(log, fmt::format(" {} ]", node.name)) ||
                   contains(log, fmt::format(" {},", node.name)))) ||
                 contains(log, fmt::format("symbol _Z{}{}", node.name.size(), node.name)) ||
                 contains(log,
                          fmt::format("extern function '_Z{}{}", node.name.size(), node.name)));
            if (isMissing && reported.insert(node.name).second)
                findings.push_back(
                    {.kind = FindingKind::Build,
                     .message = fmt::format("`{}` is declared, but the driver finds no definition",
                                            node.name),
                     .where = preprocessed_.map->locate(node.begin),
                     .advice =
                         "Define it. A function that is only `inline` may need `static inline`."});
        }
    }

    protocol::Analyse request_;
    Preprocessed preprocessed_;
    ParseCache cache_;
    ParseCache releaseCache_;
    const Program* program_ = nullptr;
    EditedSource edited_;
};

} // namespace

void serveFrontend(os::Channel& channel)
{
    Frontend frontend;
    protocol::serve<protocol::FrontendRequest>(channel, [&](const auto& request) {
        protocol::sendReply(channel, frontend.answer(request));
    });
}

} // namespace clyde::frontend
