#include "embedded/assertSource.h"
#include "frontend/instrument/operands.h"
#include "frontend/instrument/pass.h"
#include "frontend/instrument/snippets.h"
#include "model/text.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>

// Replaces the calls that debug_macros.cl makes of assert, assert_near and PRINT.
namespace clyde::frontend {
namespace {

constexpr Snippets code(embedded::assertSource);

/// The text of adjacent string literals that `#` made, which escapes only quotes and backslashes.
std::string unquoted(std::string_view literals)
{
    std::string text;
    bool isInString = false;
    for (std::size_t i = 0; i < literals.size(); ++i) {
        if (literals[i] == '"')
            isInString = !isInString;
        else if (isInString)
            text += literals[literals[i] == '\\' ? ++i : i];
    }
    return text;
}

std::string reportFor(Rewriting& rewriting, const Node& call, const Function& function,
                      const std::vector<Recorded>& values)
{
    return rewriting.report({.text = unquoted(rewriting.program.textOf(call.child(0)))}, call.begin,
                            call, function, values);
}

void rewriteAssert(Rewriting& rewriting, const Node& call, const Function& function)
{
    const Node& fails = asWritten(call.child(1));
    const CapturedOperands operands = captureOperands(rewriting, fails.child(0));
    rewriting.edits.replace(
        call, {code("ASSERT_OPENING", operands.reset, fails.type->lanes > 1 ? "any" : ""), &fails,
               code("ASSERT_CLOSING", reportFor(rewriting, call, function, operands.values))});
}

void rewriteNear(Rewriting& rewriting, const Node& call, const Function& function)
{
    std::vector<std::string> names;
    std::vector<Recorded> values;
    unsigned lanes = 1;
    for (std::size_t i = 2; i < 5; ++i) {
        const Node& operand = asWritten(call.child(i));
        names.push_back(rewriting.edits.hoist(operand, call));
        lanes = std::max(lanes, operand.type->lanes);
        const std::string name = rewriting.spelling(operand);
        if (operand.type->kind == ExpressionType::Kind::Number &&
            (!operand.isConstant || isIdentifier(name.substr(0, 1))))
            values.push_back(Recorded::number(name, *operand.type, names.back()));
    }

    const bool areIntegers = asWritten(call.child(2)).type->isScalarInteger() &&
                             asWritten(call.child(3)).type->isScalarInteger();
    rewriting.edits.replace(
        call, {code("ASSERT_NEAR", names[0], names[1], names[2], areIntegers ? "(ulong)" : "",
                    lanes > 1 ? "any" : "", reportFor(rewriting, call, function, values))});
}

/// One printf for the tag and the text, so that the lines of two work-items do not mix.
void rewritePrint(Rewriting& rewriting, const Node& call)
{
    unsigned dimensions = 1;
    for (const protocol::StepFacts& step : rewriting.request.steps)
        dimensions = std::max(dimensions, step.range.dimensions);
    const Location where = rewriting.map.locate(call.begin);
    std::string file;
    for (const unsigned char c : std::filesystem::path(where.file).filename().string())
        file += c == '%' ? "%%" : fmt::format("\\{:03o}", c);
    const std::string ids =
        dimensions == 1 ? "%lu" : (dimensions == 2 ? "(%lu, %lu)" : "(%lu, %lu, %lu)");
    const std::string tag = fmt::format("printf(\"{}:{}: work-item {}: \" ", file, where.line, ids);
    std::string idArguments;
    for (unsigned axis = 0; axis < dimensions; ++axis)
        idArguments += code("ID_TO_PRINT", axis);

    const Node* format = &asWritten(call.child(0));
    if (format->kind == Node::Kind::Decay)
        format = &asWritten(format->child(0));
    const std::string text(rewriting.program.textOf(*format));
    std::vector<Edits::Piece> pieces;
    if (format->kind == Node::Kind::String)
        pieces = {"((void)" + tag + text + (text.ends_with("\\n\"") ? "" : R"( "\n")") +
                  idArguments};
    else
        pieces = {"(" + tag + idArguments + "), (void)printf(", &call.child(0)};
    for (std::size_t i = 1; i < call.children.size(); ++i)
        pieces.insert(pieces.end(), {", ", &call.child(i)});
    pieces.emplace_back("))");
    rewriting.edits.replace(call, std::move(pieces));
}

} // namespace

/// Drops the assertions, which the check then puts back. `PRINT` works either way.
template <>
void instrument<Pass::DebugMacros>(Rewriting& rewriting)
{
    for (const Node& node : rewriting.program.nodes) {
        if (node.calls(Role::Assertion))
            rewriting.edits.replace(node, {"((void)0)"});
        else if (node.calls(Role::Print, Operation::TaggedPrint))
            rewritePrint(rewriting, node);
    }
}

template <>
void instrument<Pass::Assert>(Rewriting& rewriting)
{
    rewriting.forEachCheckedNode([&](const Node& node, const Function& function) {
        if (node.calls(Role::Assertion))
            (node.builtin.operation == Operation::AssertNear ? rewriteNear : rewriteAssert)(
                rewriting, node, function);
    });
}

} // namespace clyde::frontend
