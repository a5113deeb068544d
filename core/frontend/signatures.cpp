#include "frontend/signatures.h"

#include "frontend/access.h"
#include "model/array.h"
#include "model/text.h"

#include <algorithm>
#include <map>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;

class KernelSurvey {
public:
    KernelSurvey(const Function& kernel, Signature& signature)
        : kernel_(kernel), signature_(signature)
    {
    }

    void run()
    {
        const std::vector<const Function*> functions = reachableFrom({&kernel_});
        for (const Function* function : functions)
            forEachNode(*function->body, [this](const Node& node) { noteFlow(node); });
        for (const Function* function : functions)
            forEachNode(*function->body, [this](const Node& node) { noteUse(node); });
        for (const Parameter& parameter : signature_.parameters)
            if (parameter.kind == Parameter::Kind::Local)
                signature_.usesLocalMemory = true;
    }

private:
    /// Which pointers and images each variable may be a copy of, in any order of statements.
    void noteFlow(const Node& node)
    {
        if (node.kind == Kind::Declarator && !node.children.empty())
            sources_.emplace(node.variable, &node.child(0));
        else if (node.is(Kind::Assign, "=") && variableOf(node.child(0)) != nullptr)
            sources_.emplace(variableOf(node.child(0)), &node.child(1));
        for (std::size_t i = 0; node.callee != nullptr && i < node.children.size() &&
                                i < node.callee->parameters.size();
             ++i)
            sources_.emplace(node.callee->parameters[i], &node.child(i));
    }

    void forEachParameterBehind(const Node& expression, std::set<const Variable*>& seen,
                                const std::function<void(Parameter&)>& visit)
    {
        const Node& node = asWritten(expression);
        if (node.kind == Kind::Conditional) {
            forEachParameterBehind(node.child(1), seen, visit);
            forEachParameterBehind(node.child(2), seen, visit);
        }
        const Variable* root = rootVariableOf(node);
        if (root == nullptr || root->type->kind == ExpressionType::Kind::Number ||
            !seen.insert(root).second)
            return;
        if (root->function == &kernel_ && root->isParameter)
            visit(signature_.parameters.at(root->index));
        for (auto [source, end] = sources_.equal_range(root); source != end; ++source)
            forEachParameterBehind(*source->second, seen, visit);
    }

    void noteAccess(const Node& target, std::string_view verb, std::optional<Scalar> pixel = {})
    {
        std::set<const Variable*> seen;
        forEachParameterBehind(target, seen, [&](Parameter& parameter) {
            parameter.seemsRead = parameter.seemsRead || verb != "write";
            parameter.seemsWritten = parameter.seemsWritten || verb != "read";
            if (pixel)
                parameter.type = Type::of(*pixel);
        });
    }

    void noteUse(const Node& node)
    {
        for (const Access& access : accessesOf(node))
            if (access.pointer != nullptr)
                noteAccess(*access.pointer, access.verb);
        if (node.kind == Kind::Declarator && node.variable->type->space == Space::Local)
            noteLocalVariable(*node.variable->type);
        if (!node.isBuiltinCall() || node.children.empty())
            return;
        const std::string& name = node.name;
        if (name.starts_with("read_image") || name.starts_with("write_image"))
            noteAccess(node.child(0), name.substr(0, name.find('_')),
                       name.ends_with("ui") ? Scalar::UInt
                                            : (name.ends_with('i') ? Scalar::Int : Scalar::Float));
        const Integer axis = node.child(0).integer.value_or(0);
        if ((name == "get_global_id" || name == "get_local_id" || name == "get_group_id") &&
            axis < 3)
            signature_.dimensions =
                std::max(signature_.dimensions, static_cast<unsigned>(axis) + 1);
    }

    void noteLocalVariable(const ExpressionType& type)
    {
        signature_.usesLocalMemory = true;
        Shape shape;
        for (const ExpressionType* at = &type; at->length > 0; at = at->element)
            shape.push_back(at->length);
        Shape& smallest = signature_.localArrayShape;
        if (!shape.empty() &&
            (smallest.empty() || checkedProduct(shape) < checkedProduct(smallest)))
            smallest = shape;
    }

    const Function& kernel_;
    Signature& signature_;
    std::multimap<const Variable*, const Node*> sources_;
};

} // namespace

std::vector<Signature> signaturesOf(const Program& program, const SourceMap& map)
{
    std::vector<Signature> signatures;
    for (const Function& function : program.functions) {
        if (!function.kernel)
            continue;
        Signature& signature = signatures.emplace_back(*function.kernel);
        signature.where = map.locate(function.nameOffset);
        KernelSurvey(function, signature).run();
        for (std::size_t i = 0; i < signature.parameters.size(); ++i) {
            Parameter& parameter = signature.parameters[i];
            parameter.where = map.locate(function.parameterOffsets[i]);
            if (parameter.kind == Parameter::Kind::Global && program.dropsConst)
                parameter.mayBeWritten = true;
        }
    }
    return signatures;
}

} // namespace clyde::frontend
