#include "checks/probe/probed_program.h"

#include "frontend/clang/parse.h"
#include "frontend/syntax/access.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;
using Insertions = std::vector<std::pair<Offset, std::string>>;

const std::string probeMark = "(void)__clyde_probed,";

/// The map of a text into which some more has been inserted.
class ShiftedMap final : public SourceMap {
public:
    ShiftedMap(const SourceMap& original, Insertions insertions)
        : original_(original), insertions_(std::move(insertions))
    {
    }

    Location locate(Offset offset) const override { return original_.locate(before(offset)); }
    std::vector<Note> macrosAt(Offset offset) const override
    {
        return original_.macrosAt(before(offset));
    }
    bool isFromMacro(Offset offset) const override { return original_.isFromMacro(before(offset)); }
    std::string spelling(Offset begin, Offset end) const override
    {
        return before(begin) == before(end) ? "the probe"
                                            : original_.spelling(before(begin), before(end));
    }

private:
    Offset before(Offset offset) const
    {
        for (const auto& [at, text] : insertions_)
            offset -= std::min(offset - std::min(offset, at), static_cast<Offset>(text.size()));
        return offset;
    }

    const SourceMap& original_;
    Insertions insertions_;
};

/// With the user's macros as they are on that line.
std::string expanded(const Probe& probe, const Preprocessed& preprocessed,
                     protocol::Analyse request)
{
    const std::string mark = " __clyde_expanded ";
    std::string text = preprocessed.sources.at(probe.line.file);
    std::string expression = replaceAll(probe.expression, "\n", " ");
    text.insert(static_cast<std::size_t>(lineOf(text, probe.line.line).data() - text.data()),
                mark + expression + "\n" + mark);
    request.unsavedText[probe.line.file] = text;
    const std::string all = " " + replaceAll(preprocess(request).text, "\n", " ");
    const std::size_t begin = all.find(trim(mark));
    const std::size_t end = all.find(trim(mark), begin + 1);
    return begin == std::string::npos || end == std::string::npos
               ? expression
               : all.substr(begin + mark.size() - 2, end - begin - mark.size() + 2);
}

/// With its semicolon, which Clang leaves out of some statements.
Offset endOf(const Node& statement, const std::string& text)
{
    const char last = text.at(statement.end - 1);
    return (last == ';' || last == '}') && statement.type == nullptr
               ? statement.end
               : static_cast<Offset>(text.find(';', statement.end) + 1);
}

Insertions around(const Node& statement, const std::string& probe, bool comesAfter,
                  const std::string& text)
{
    if (statement.kind == Kind::Block)
        return {{statement.begin + 1, probe}};
    const bool needsBraces = statement.parent->kind != Kind::Block;
    return {{statement.begin, (needsBraces ? "{" : "") + (comesAfter ? "" : probe)},
            {endOf(statement, text), (comesAfter ? probe : "") + (needsBraces ? "}" : "")}};
}

/// After the last statement that ends on the line; else at the start of the body that it opens;
/// else after the statement that it is a part of. Before a jump, since nothing comes after one.
Insertions placeOf(const Probe& probe, const std::string& statement, const Program& program,
                   const SourceMap& map)
{
    const auto lineAt = [&](Offset offset) {
        const Location where = map.locate(offset);
        return where.file == probe.line.file ? where.line : 0;
    };
    const unsigned line = probe.line.line;
    const Node* ending = nullptr;
    const Node* opened = nullptr;
    const Node* holding = nullptr;
    for (const Function& function : program.functions) {
        opened = lineAt(function.nameOffset) != 0 && lineAt(function.nameOffset) <= line &&
                         line <= lineAt(function.body->begin)
                     ? function.body
                     : opened;
        forEachNode(*function.body, [&](const Node& node) {
            if (!isStatement(node) || lineAt(node.begin) == 0 || lineAt(node.begin) > line ||
                lineAt(node.end - 1) < line)
                return;
            const bool endsHere = lineAt(node.end - 1) == line;
            const Node& own = node.kind == Kind::Attributed ? node.child(0) : node;
            if (endsHere &&
                (ending == nullptr || node.end > ending->end || lineAt(ending->begin) != line))
                ending = &node;
            else if (own.kind == Kind::If || own.kind == Kind::For || own.kind == Kind::While)
                opened = line <= lineAt(own.child(own.kind == Kind::For ? 3 : 1).begin)
                             ? &own.child(own.kind == Kind::For ? 3 : 1)
                             : opened;
            else if (!endsHere && (node.type != nullptr || node.kind == Kind::Declaration ||
                                   node.kind == Kind::Return))
                holding = &node;
        });
    }
    const Node* chosen = ending != nullptr ? ending : (holding != nullptr ? holding : opened);
    if (chosen == nullptr)
        throw Refusal("That line has no statement to probe. Choose one that has", probe.line);
    const bool jumps = chosen->kind == Kind::Return || chosen->kind == Kind::Break ||
                       chosen->kind == Kind::Continue || chosen->kind == Kind::Goto;
    return around(*chosen, statement, !jumps && (ending != nullptr || holding != nullptr),
                  program.text);
}

/// A function may change its own variables.
bool hasSideEffect(const Node& root, bool isInFunction, unsigned depth = 0)
{
    return depth > 100 || anyNode(root, [&](const Node& node) {
               if (node.callee != nullptr)
                   return hasSideEffect(*node.callee->body, true, depth + 1);
               if (node.kind == Kind::Unfollowed || node.builtin.party != Party::Item ||
                   node.calls(Role::Print) || node.calls(Role::Pipe) ||
                   (node.calls(Role::Image) && writes(node.builtin.access)))
                   return true;
               return std::ranges::any_of(accessesWithVariablesOf(node), [&](const Access& access) {
                   const Variable* variable = variableAround(access);
                   return access.writes() && !(isInFunction && variable != nullptr &&
                                               variable->type->space == Space::Private);
               });
           });
}

} // namespace

const Node& probedValueIn(const Program& probed)
{
    const auto mark = std::ranges::find_if(probed.nodes, [&](const Node& node) {
        return node.is(Kind::Binary, ",") && probed.textOf(node).starts_with(probeMark);
    });
    if (mark == probed.nodes.end())
        throw Refusal("The probe is not one expression");
    return mark->child(1);
}

ProbedProgram withProbe(const Program& program, const Preprocessed& preprocessed,
                        const protocol::Analyse& request, const Probe& probe)
{
    const auto refuse = [&](const std::string& cause) {
        return Refusal(fmt::format("Cannot probe `{}`: {}", excerpt(probe.expression), cause),
                       probe.line);
    };
    if (!preprocessed.sources.contains(probe.line.file) ||
        trim(lineOf(preprocessed.sources.at(probe.line.file), probe.line.line)).empty())
        throw refuse("that line has no statement");
    const std::string expression = expanded(probe, preprocessed, request);
    int depth = 0;
    for (const char c : expression)
        if (depth += static_cast<int>(c == '(') - static_cast<int>(c == ')'); depth < 0 || c == ';')
            throw refuse("it is not one expression");
    const Insertions insertions = placeOf(
        probe, fmt::format(" {{ enum {{ __clyde_probed }}; {} ({}); }} ", probeMark, expression),
        program, *preprocessed.map);
    std::string text = program.text;
    for (auto insertion = insertions.rbegin(); insertion != insertions.rend(); ++insertion)
        text.insert(insertion->first, insertion->second);

    protocol::Analyse lenient = request;
    lenient.options = {"-w"};
    std::ranges::copy_if(request.options, std::back_inserter(lenient.options),
                         [](const std::string& option) { return option.starts_with("-cl-"); });
    ProbedProgram probed{parse(text, lenient),
                         std::make_unique<ShiftedMap>(*preprocessed.map, insertions)};
    if (probed.program->hasErrors)
        throw refuse(probed.program->diagnostics.at(0).message);
    const Node& value = probedValueIn(*probed.program);
    if (hasSideEffect(value, false))
        throw refuse("it has a side effect, which would change the run");
    if (value.type->kind != ExpressionType::Kind::Number)
        throw refuse("it is no number or vector. Probe a field, an element, or a pointer's "
                     "distance from its buffer");
    return probed;
}

} // namespace clyde::frontend
