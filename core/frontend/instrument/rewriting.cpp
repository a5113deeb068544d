#include "frontend/instrument/rewriting.h"

#include "embedded/recordSource.h"
#include "embedded/twinSource.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

std::string bitsOf(const std::string& expression, Scalar scalar)
{
    if (!isFloating(scalar))
        return fmt::format("(ulong)({})", expression);
    const unsigned size = infoOf(scalar).size;
    return fmt::format("as_{}({})", size == 2 ? "ushort" : (size == 4 ? "uint" : "ulong"),
                       expression);
}

std::string logLayout(const SiteTable& table, bool isTwin)
{
    using namespace failure_log;
    const std::initializer_list<std::pair<const char*, std::uint32_t>> constants{
        {"FIRST_SITE_COUNTER", Counter::Size}, {"OWN_RECORDS", ownRecords},
        {"COUNT_LIMIT", countLimit},           {"POOL_WORDS", isTwin ? twinPoolWords : poolWords},
        {"STAMP_SHIFT", stampShift},           {"LOCAL_SIZE_BITS", localSizeBits},
        {"OWN_START", table.headerWords},      {"POOL_START", table.poolStart}};
    std::string text;
    for (const auto& [name, value] : constants)
        text += fmt::format("#define __CLYDE_{} {}u\n", name, value);
    return text;
}

const Node* productIn(const Node& operand)
{
    const Node& node = withoutParens(operand);
    if (node.is(Node::Kind::Unary, "-") || node.is(Node::Kind::Unary, "+"))
        return productIn(node.child(0));
    return node.is(Node::Kind::Binary, "*") && node.type->isReal() ? &node : nullptr;
}

} // namespace

std::vector<std::string> wordsOf(const std::vector<Recorded>& values)
{
    std::vector<std::string> words;
    for (const Recorded& recorded : values) {
        if (!recorded.evaluatedFlag.empty())
            words.push_back(recorded.evaluatedFlag);
        for (unsigned lane = 0; lane < recorded.value.lanes; ++lane)
            words.push_back(bitsOf(recorded.value.lanes == 1
                                       ? recorded.expression
                                       : fmt::format("{}.s{:x}", recorded.expression, lane),
                                   recorded.value.scalar));
    }
    return words;
}

Recorded Recorded::number(std::string name, const ExpressionType& type, std::string expression)
{
    return {{std::move(name), type.scalar, type.lanes}, std::move(expression)};
}

Recorded Recorded::word(std::string expression, bool isSigned)
{
    return {{.scalar = isSigned ? Scalar::Long : Scalar::ULong}, std::move(expression)};
}

Rewriting::Rewriting(const Program& program, const SourceMap& map, const protocol::Rewrite& request,
                     const LaunchProofs& proved)
    : program(program), map(map), request(request), proofs(proved.proofs),
      rehearsal(proved.rehearsal), edits(program)
{
    for (const Function& function : program.functions) {
        const auto runsIt = [&](const protocol::StepFacts& step) {
            return step.kernel == function.name;
        };
        if (function.kernel &&
            (request.steps.empty() || std::ranges::any_of(request.steps, runsIt)))
            launched_.push_back(&function);
        result_.table.functions.push_back({function.name});
        for (const Node* call : function.calls)
            called_[call->callee].emplace_back(call, &outermostOf(function));
    }
    checked_ = reachableFrom(launched_);

    passContext();
}

std::uint64_t Rewriting::numberPaths(const Function& function,
                                     std::map<const Function*, std::uint64_t>& counts)
{
    // OpenCL forbids recursion. Where a driver allows it, the entry made here ends ours.
    const auto [entry, isNew] = counts.try_emplace(&function, 1);
    if (!isNew || !isCalled(function))
        return entry->second;
    std::uint64_t count = function.kernel ? 1 : 0;
    for (const auto& [call, caller] : called_.at(&function)) {
        result_.table.functions[function.index].calls.push_back(
            {map.locate(call->begin), caller->index, count});
        edits.addArguments(*call, fmt::format("__clyde_log, {}__clyde_path + {}ul",
                                              request.isTwin ? "__clyde_bell, " : "", count));
        count += numberPaths(*caller, counts);
    }
    return entry->second = count;
}

void Rewriting::passContext()
{
    using Hidden = protocol::HiddenArgument::Kind;
    std::map<const Function*, std::uint64_t> counts;
    for (const Function& function : program.functions) {
        numberPaths(function, counts);
        addParameter(function, "__global ulong* __clyde_log", {Hidden::Log});
        if (request.isTwin)
            addParameter(function, "__global uint* __clyde_bell", {Hidden::Bell});
        if (request.isTwin || isCalled(function) || !function.kernel)
            addParameter(function, "ulong __clyde_path",
                         {request.isTwin ? Hidden::Stamp : Hidden::Zero});
        else
            edits.beforeStatement(*function.body, "const ulong __clyde_path = 0; ");
    }
}

std::uint64_t Rewriting::copiesOf(unsigned function) const
{
    constexpr std::uint64_t most = 1U << 20U;
    // As in `numberPaths`, the entry made here ends a recursion.
    const auto [entry, isNew] = copies_.try_emplace(function, 1);
    if (!isNew)
        return entry->second;
    const Function* callee = &program.functions.at(function);
    auto count = static_cast<std::uint64_t>(std::ranges::count(launched_, callee));
    if (const auto calls = called_.find(callee); calls != called_.end())
        for (const auto& [call, caller] : calls->second)
            count += copiesOf(caller->index);
    return entry->second = std::min(count, most);
}

void Rewriting::forEachCheckedNode(
    const std::function<void(const Node&, const Function&)>& visit) const
{
    for (const Function* function : checked_)
        forEachNode(*function->body, [&](const Node& node) { visit(node, *function); });
}

std::vector<protocol::BufferFacts>
Rewriting::buffersOf(const std::set<const Variable*>& objects) const
{
    std::vector<protocol::BufferFacts> buffers;
    for (const protocol::StepFacts& step : request.steps)
        for (const auto& [index, buffer] : step.buffers)
            if (objects.contains(program.kernelNamed(step.kernel)->parameters.at(index)))
                buffers.push_back(buffer);
    return buffers;
}

bool Rewriting::guardsArguments() const
{
    for (const protocol::StepFacts& step : request.steps)
        for (const auto& [index, buffer] : step.buffers)
            if (buffer.isInterior)
                return false;
    return request.checks.contains(Check::Bounds);
}

bool Rewriting::keepsInBounds(const Access& access) const
{
    const bool isGuarded = guardsArguments();
    if (access.pointer != nullptr)
        return isGuarded || proofs.isProved(Proofs::Claim::PointerInBounds, *access.pointer);
    return std::ranges::all_of(access.indices, [&](const Access::Index& index) {
        return index.length > 0 &&
               (isGuarded || proofs.isProved(Proofs::Claim::IndexInBounds, *index.value));
    });
}

std::string Rewriting::spelling(const Node& node) const
{
    const Node& written = asWritten(node);
    if (written.kind == Node::Kind::Load)
        return spelling(written.child(0));
    // The parentheses may be those of a macro, whose name says more than its body.
    const std::string whole = map.spelling(node.begin, node.end);
    return whole.starts_with('(') ? map.spelling(written.begin, written.end) : whole;
}

std::string Rewriting::report(Site site, Offset focus, const Node& user, const Function& function,
                              const std::vector<Recorded>& values, std::string_view rank)
{
    const std::vector<std::string> words = wordsOf(values);
    site.pass = pass_;
    site.where = map.locate(focus);
    site.related = map.macrosAt(focus);
    site.function = outermostOf(function).index;
    site.firstWord = ownWords_;
    site.recordWords = failure_log::Record::Size + static_cast<std::uint32_t>(words.size());
    ownWords_ += site.recordWords * failure_log::ownRecords;
    for (const Recorded& recorded : values) {
        site.values.push_back(recorded.value);
        site.values.back().mayBeSkipped = !recorded.evaluatedFlag.empty();
    }

    const std::string record = edits.declare(user, "__global ulong* {}");
    const std::string claim = !request.isTwin ? "__clyde_claim("
                              : rank.empty()  ? "__clyde_claim_and_ring(__clyde_bell, "
                                              : fmt::format("__clyde_claim_latest({}, ", rank);
    std::string text =
        fmt::format("(({} = {}__clyde_log, __clyde_path, {}, {}, {}, __CLYDE_IDS)) ? (", record,
                    claim, result_.table.sites.size(), site.firstWord, site.recordWords);
    for (std::size_t i = 0; i < words.size(); ++i)
        text += fmt::format("{}[{}] = {}, ", record, i, words[i]);
    const std::string hook = onFailure ? onFailure(site, user) : "0";
    result_.table.sites.push_back(std::move(site));
    text = fmt::format("({}, {}0) : 0))", hook, text);
    return isScreened(result_.table.sites.back())
               ? fmt::format("__CLYDE_EITHER((int)(__clyde_screen->site = {}), {})",
                             result_.table.sites.size(), text)
               : text;
}

bool Rewriting::isScreened(const Site& site) const
{
    // A race has a second run of its own, and the loop limit takes a failure back.
    return request.mayScreen && site.pass != Pass::Races && site.pass != Pass::LoopLimit;
}

void Rewriting::leaveUnchecked(const Node& node, const std::string& reason)
{
    const Note note{map.locate(node.begin), reason};
    if (std::ranges::find(result_.unchecked, note) == result_.unchecked.end())
        result_.unchecked.push_back(note);
}

void Rewriting::addParameter(const Function& function, const std::string& declaration,
                             protocol::HiddenArgument fromHost)
{
    parameters_[&function].push_back(declaration);
    if (function.kernel)
        result_.hiddenArguments[function.name].push_back(fromHost);
}

/// At most, with padding.
std::uint64_t Rewriting::parameterBytesOf(const Function& kernel) const
{
    std::uint64_t bytes = 8 * parameters_.at(&kernel).size();
    for (const Variable* parameter : kernel.parameters)
        bytes += (parameter->type->size + 7) / 8 * 8;
    return bytes;
}

void Rewriting::packParameters(const Function& kernel)
{
    std::string unpacking;
    unsigned word = 0;
    std::erase_if(parameters_[&kernel], [&](const std::string& declaration) {
        const bool isNumber = !contains(declaration, "*");
        unpacking += isNumber ? fmt::format("{} = __clyde_numbers[{}]; ", declaration, word++) : "";
        return isNumber;
    });
    parameters_[&kernel].emplace_back("__global const ulong* __clyde_numbers");
    edits.beforeStatement(*kernel.body, unpacking);
    result_.packedKernels.insert(kernel.name);
}

void Rewriting::defineOnDevice(std::string_view name, std::uint64_t value)
{
    deviceCode_ += fmt::format("#define __CLYDE_{} {}u\n", name, value);
}

void Rewriting::run(Pass pass, void (*instrument)(Rewriting&))
{
    pass_ = pass;
    instrument(*this);
}

std::pair<protocol::Rewritten, EditedSource> Rewriting::finish()
{
    if (afterLastPass)
        afterLastPass();
    for (const Function& function : program.functions) {
        if (function.kernel && !isCalled(function) &&
            parameterBytesOf(function) > request.target.parameterBytes)
            packParameters(function);
        // A program may have a hundred kernels, of which a launch needs one.
        if (!request.steps.empty() && std::ranges::find(checked_, &function) == checked_.end())
            edits.dropBody(function);
        for (const ParameterList& list : function.declarations) {
            const std::string_view written =
                trim(std::string_view(program.text).substr(list.begin, list.end - list.begin));
            const bool isEmpty = written.empty() || written == "void";
            if (isEmpty)
                edits.erase(list.begin, list.end);
            edits.insert(list.end, (isEmpty ? "" : ", ") + join(parameters_[&function], ", "));
        }
    }
    for (const auto& [offset, tag] : program.addedTags)
        edits.insert(offset, tag);

    SiteTable& table = result_.table;
    table.headerWords =
        (failure_log::Counter::Size + static_cast<std::uint32_t>(table.sites.size()) + 1) / 2;
    table.poolStart = table.headerWords + ownWords_;

    const std::string lateConstants = fmt::format(
        "#define __CLYDE_SCREENS {:d}\n#define __CLYDE_UNEVEN_GROUPS {:d}\n#define "
        "__CLYDE_RECORDS_OUT_OF_LINE {:d}\n",
        result_.isScreen, std::ranges::any_of(request.steps, &protocol::StepFacts::mayBeUneven),
        recordsOutOfLine);
    EditedSource source = edits.render(
        logLayout(table, request.isTwin) + lateConstants +
        withLayouts<failure_log::Counter, failure_log::Record>(fmt::format(
            "{}{}", embedded::recordSource, request.isTwin ? embedded::twinSource : "")) +
        deviceCode_);
    result_.source = source.text;
    std::ranges::sort(result_.unchecked);
    return {std::move(result_), std::move(source)};
}

void guard(Edits& edits, const Node& node, const std::string& condition,
           const std::string& otherwise)
{
    // `?:` would turn a char into an int, and so choose another overload of a built-in.
    const bool needsCast =
        node.type->isScalarInteger() || node.type->kind == ExpressionType::Kind::Void;
    const std::string cast = needsCast ? "(" + node.type->spelling() + ")" : "";
    edits.wrap(
        node,
        fmt::format("{}(__CLYDE_UNLIKELY(!({})) ? {}(({})) : (", cast, condition, cast, otherwise),
        "))");
}

std::string zeroFor(Edits& edits, const Node& node)
{
    return zeroOf(edits, *node.type, node);
}

std::string zeroOf(Edits& edits, const ExpressionType& type, const Node& user)
{
    if (type.kind == ExpressionType::Kind::Void)
        return "0";
    if (type.kind == ExpressionType::Kind::Number || type.isPointer())
        return fmt::format("(({})(0))", type.spelling());
    return edits.temporary(user, type, type.kind == ExpressionType::Kind::Struct ? "{0}" : "");
}

std::vector<const Node*> operandsKeepingFusion(const Node& node)
{
    const bool isSum = node.op == "+" || node.op == "-" || node.op == "+=" || node.op == "-=";
    std::vector<const Node*> operands;
    for (std::size_t i = node.isWrite() ? 1 : 0; i < node.children.size(); ++i) {
        const Node* product = isSum ? productIn(node.child(i)) : nullptr;
        if (product != nullptr)
            operands.insert(operands.end(), product->children.begin(), product->children.end());
        else
            operands.push_back(&node.child(i));
    }
    return operands;
}

std::string stabilise(Edits& edits, const Node& lvalue, const Node& owner)
{
    const Access path = pathTo(lvalue);
    if (path.pointer != nullptr)
        edits.hoist(*path.pointer, owner);
    for (const Access::Index& index : path.indices)
        edits.hoist(*index.value, owner);
    return "(" + edits.stableText(lvalue) + ")";
}

void hoistOperands(Edits& edits, const Access& access)
{
    const Node& node = *access.node;
    if (node.kind != Node::Kind::Load)
        for (const Node* operand : operandsKeepingFusion(node))
            if (operand->type->kind != ExpressionType::Kind::Other)
                edits.hoist(*operand, node);
    if (node.kind != Node::Kind::Call)
        stabilise(edits, *access.target, node);
}

std::string addressOf(Edits& edits, const Access& access, Space seenFrom)
{
    const Node& node = *access.node;
    const bool converts = seenFrom != Space::Generic && spaceOf(access) == Space::Generic;
    const std::string opening =
        !converts ? "(" : (seenFrom == Space::Local ? "__CLYDE_TO(local, " : "__CLYDE_TO(global, ");
    if (access.addressed != nullptr)
        return fmt::format("(ulong){}&({}))", opening, edits.stableText(*access.addressed));
    std::string start = fmt::format("(ulong){}{})", opening, edits.hoist(*access.pointer, node));
    if (node.kind != Node::Kind::Call || access.indices.empty())
        return start;
    return fmt::format("({} + (ulong){} * {})", start, edits.hoist(*access.indices[0].value, node),
                       access.indices[0].stride);
}

} // namespace clyde::frontend
