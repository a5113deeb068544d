#include "frontend/analysis/signatures.h"

#include "frontend/analysis/points_to.h"
#include "frontend/syntax/access.h"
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
        : kernel_(kernel), signature_(signature), pointsTo_({&kernel})
    {
    }

    void run()
    {
        for (const Function* function : reachableFrom({&kernel_}))
            forEachNode(*function->body, [this](const Node& node) { noteUse(node); });
        for (const Parameter& parameter : signature_.parameters)
            if (parameter.kind == Parameter::Kind::Local)
                signature_.usesLocalMemory = true;
    }

private:
    void noteAccess(const Node& target, AccessKind kind, std::optional<Scalar> pixel = {})
    {
        for (const Variable* object : pointsTo_.of(target).objects) {
            if (object->function != &kernel_ || !object->isParameter)
                continue;
            Parameter& parameter = signature_.parameters.at(object->index);
            parameter.seemsRead = parameter.seemsRead || reads(kind);
            parameter.seemsWritten = parameter.seemsWritten || writes(kind);
            if (pixel)
                parameter.type = Type::of(*pixel);
        }
    }

    void noteUse(const Node& node)
    {
        for (const Access& access : accessesOf(node))
            if (access.pointer != nullptr)
                noteAccess(*access.pointer, access.kind);
        if (node.kind == Kind::Variable && node.variable->type->space == Space::Global &&
            node.variable->isModified)
            signature_.usesProgramVariables = true;
        if (node.kind == Kind::Declarator && node.variable->type->space == Space::Local)
            noteLocalVariable(*node.variable->type);
        if (!node.isBuiltinCall() || node.children.empty())
            return;
        if (node.calls(Role::Image))
            noteAccess(node.child(0), node.builtin.access, node.builtin.pixel);
        const Operation operation = node.builtin.operation;
        // OpenCL C 1.2 has no such atomic, so it is written as a loop of exchanges.
        if (node.calls(Role::Atomic) &&
            (operation == Operation::CompareExchange || node.type->isReal()))
            signature_.mayAddFloatsAtomically = true;
        const Integer axis = node.child(0).integer.value_or(0);
        if ((operation == Operation::GlobalId || operation == Operation::LocalId ||
             operation == Operation::GroupId) &&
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
    PointsTo pointsTo_;
};

const Node* recursiveCall(const Function& function, std::map<const Function*, bool>& isOnPath)
{
    isOnPath[&function] = true;
    for (const Node* call : function.calls) {
        const auto seen = isOnPath.find(call->callee);
        if (const Node* found = seen == isOnPath.end() ? recursiveCall(*call->callee, isOnPath)
                                                       : (seen->second ? call : nullptr))
            return found;
    }
    isOnPath[&function] = false;
    return nullptr;
}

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
        std::map<const Function*, bool> isOnPath;
        if (const Node* call = recursiveCall(function, isOnPath))
            signature.recursion = map.locate(call->begin);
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
