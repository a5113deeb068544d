#include "frontend/instrument/edits.h"

#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

/// Designated initialisers and `i[p]` are the only nodes whose children can be out of order.
std::vector<const Node*> inTextOrder(const Node& node)
{
    std::vector<const Node*> children = node.children;
    std::erase_if(children, [](const Node* child) { return child->begin == child->end; });
    std::ranges::stable_sort(children, {}, &Node::begin);
    return children;
}

/// NVIDIA takes `int*` for a generic pointer even in OpenCL C 1.2, where Clang sees a private one.
std::string castForTemporary(const ExpressionType& type)
{
    return type.isPointer() && type.element->space == Space::Private ? "(" + type.spelling() + ")"
                                                                     : "";
}

} // namespace

class Edits::Renderer {
public:
    explicit Renderer(const Edits& edits) : edits_(edits) {}

    EditedSource render(const std::string& prelude)
    {
        add(prelude, 0);
        Offset position = 0;
        for (const Function& function : edits_.program_.functions) {
            if (function.enclosing != nullptr)
                break;
            copy(position, function.body->begin);
            if (edits_.droppedBodies_.contains(function.body))
                add(";", function.body->begin);
            else
                renderInPlace(*function.body);
            position = function.body->end;
        }
        copy(position, static_cast<Offset>(edits_.program_.text.size()));
        source_.text += '\n';
        return std::move(source_);
    }

private:
    void add(std::string_view text, Offset near)
    {
        if (!text.empty())
            source_.spans.push_back({source_.text.size(), near, 0});
        source_.text += text;
    }

    void copyExactly(Offset begin, Offset end)
    {
        if (begin >= end)
            return;
        source_.spans.push_back({source_.text.size(), begin, end - begin});
        source_.text.append(edits_.program_.text, begin, end - begin);
    }

    void copy(Offset begin, Offset end)
    {
        for (auto insertion = edits_.insertions_.lower_bound(begin);
             insertion != edits_.insertions_.end() && insertion->first < end; ++insertion) {
            copyExactly(begin, insertion->first);
            add(insertion->second, insertion->first);
            const auto erasure = edits_.erasures_.find(insertion->first);
            begin = erasure == edits_.erasures_.end() ? insertion->first : erasure->second;
        }
        copyExactly(begin, end);
    }

    void renderInPlace(const Node& node)
    {
        const auto found = edits_.edits_.find(&node);
        if (found == edits_.edits_.end())
            renderText(node, "");
        else if (!found->second.standIn.empty())
            add(" " + found->second.standIn, node.begin);
        else
            renderEdited(node, found->second);
    }

    void renderEdited(const Node& node, const NodeEdit& edit)
    {
        add(edit.declarations, node.begin);
        renderPieces(edit.opening, node);
        if (edit.liftedName.empty())
            renderWrapped(node, edit);
        add(edit.liftedName + edit.closing, node.begin);
    }

    void renderPieces(const std::vector<Piece>& pieces, const Node& near)
    {
        for (const Piece& piece : pieces) {
            if (const auto* text = std::get_if<std::string>(&piece))
                add(*text, near.begin);
            else if (const auto* lifted = std::get_if<Lifted>(&piece))
                renderWrapped(*lifted->node, edits_.edits_.at(lifted->node));
            else
                renderInPlace(*std::get<const Node*>(piece));
        }
    }

    void renderWrapped(const Node& node, const NodeEdit& edit)
    {
        // Two parentheses, or after `(float4)` the commas would separate lanes.
        const bool isEnclosed =
            node.type != nullptr && (!edit.hoisted.empty() || !edit.wraps.empty());
        add(isEnclosed ? "((" : "", node.begin);
        for (const Node* operand : edit.hoisted) {
            const NodeEdit& operandEdit = edits_.edits_.at(operand);
            add(operandEdit.standIn + " = " + castForTemporary(*operand->type) + "(",
                operand->begin);
            renderEdited(*operand, operandEdit);
            add("), ", operand->begin);
        }
        for (auto wrap = edit.wraps.rbegin(); wrap != edit.wraps.rend(); ++wrap)
            add(wrap->first, node.begin);
        if (edit.replacement)
            renderPieces(*edit.replacement, node);
        else
            renderText(node, edit.addedArguments);
        for (const auto& wrap : edit.wraps)
            add(wrap.second, node.begin);
        add(isEnclosed ? "))" : "", node.begin);
    }

    void renderText(const Node& node, const std::string& addedArguments)
    {
        Offset position = node.begin;
        for (const Node* child :
             node.block != nullptr ? std::vector{node.block->body} : inTextOrder(node)) {
            if (child->begin < position)
                continue;
            copy(position, child->begin);
            renderInPlace(*child);
            position = child->end;
        }
        const Offset last = addedArguments.empty() ? node.end : node.end - 1;
        copy(position, last);
        add(addedArguments, node.begin);
        copy(std::max(position, last), node.end);
    }

    const Edits& edits_;
    EditedSource source_;
};

void Edits::wrap(const Node& node, std::string before, std::string after)
{
    edits_[&node].wraps.emplace_back(std::move(before), std::move(after));
}

void Edits::replace(const Node& node, std::vector<Piece> pieces)
{
    edits_[&node].replacement = std::move(pieces);
}

void Edits::replaceWhole(const Node& node, std::vector<Piece> pieces)
{
    edits_[&node].wraps.clear();
    replace(node, std::move(pieces));
}

void Edits::enclose(const Node& node, std::vector<Piece> before, std::string after)
{
    edits_[&node].opening = std::move(before);
    edits_[&node].closing = std::move(after);
}

Edits::Lifted Edits::lift(const Node& node, std::string name)
{
    edits_[&node].liftedName = " " + std::move(name);
    return {&node};
}

void Edits::addArguments(const Node& call, const std::string& arguments)
{
    if (call.callee != nullptr && call.callee->enclosing != nullptr)
        return;
    std::string& added = edits_[&call].addedArguments;
    added += (added.empty() && call.children.empty() ? "" : ", ") + arguments;
}

void Edits::insert(Offset offset, const std::string& text)
{
    insertions_[offset] += text;
}

void Edits::erase(Offset begin, Offset end)
{
    insertions_[begin];
    erasures_[begin] = end;
}

std::string Edits::hoist(const Node& operand, const Node& owner)
{
    if (edits_[&operand].standIn.empty()) {
        const std::string name = temporary(owner, *operand.type);
        edits_[&operand].standIn = name;
        edits_[&owner].hoisted.push_back(&operand);
    }
    return edits_[&operand].standIn;
}

std::string Edits::capture(const Node& node,
                           const std::function<std::string(const std::string&)>& then)
{
    std::string name = temporary(node, *node.type);
    const std::string after = then ? fmt::format(", {}, {}", then(name), name) : "";
    wrap(node, fmt::format("({} = {}(", name, castForTemporary(*node.type)),
         fmt::format("){})", after));
    return name;
}

std::string Edits::declare(const Node& user, std::string_view declaration)
{
    std::string name = fmt::format("__clyde_{}", ++temporaries_);
    declareNamed(user, declaration, name);
    return name;
}

void Edits::declareNamed(const Node& user, std::string_view declaration, const std::string& name)
{
    const Node* statement = &user;
    while (statement->parent != nullptr && statement->parent->kind != Node::Kind::Block)
        statement = statement->parent;
    beforeStatement(*statement, replaceAll(std::string(declaration), "{}", name) + "; ");
}

std::string Edits::temporary(const Node& user, const ExpressionType& type,
                             std::string_view initialiser)
{
    return declare(user, fmt::format("{}{{}}{}{}{}", type.prefix, type.suffix,
                                     initialiser.empty() ? "" : " = ", initialiser));
}

void Edits::beforeStatement(const Node& statement, const std::string& text)
{
    // Before the first statement of a body rather than after its brace, where a pragma may stand.
    if (statement.parent == nullptr && !statement.children.empty())
        edits_[&statement.child(0)].declarations.insert(0, text);
    else if (statement.parent == nullptr)
        insertions_[statement.end - 1].insert(0, text);
    else
        edits_[&statement].declarations += text;
}

std::string Edits::stableText(const Node& node) const
{
    const auto found = edits_.find(&node);
    if (found != edits_.end() && !found->second.standIn.empty())
        return found->second.standIn;
    std::string text;
    Offset position = node.begin;
    for (const Node* child : inTextOrder(node)) {
        text += program_.text.substr(position, child->begin - position) + stableText(*child);
        position = child->end;
    }
    return text + program_.text.substr(position, node.end - position);
}

EditedSource Edits::render(const std::string& prelude) const
{
    return Renderer(*this).render(prelude);
}

} // namespace clyde::frontend
