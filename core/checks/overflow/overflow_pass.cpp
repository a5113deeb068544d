#include "checks/overflow/overflow_detail.h"
#include "embedded/overflowSource.h"
#include "frontend/instrument/pass.h"
#include "frontend/instrument/snippets.h"
#include "model/packing.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

// Tests the operands before each operation that may overflow. The operation itself stays as it is,
// so a hash that overflows on purpose keeps its result.
namespace clyde::frontend {
namespace {

constexpr Snippets code(embedded::overflowSource);

using Kind = Node::Kind;
using Form = OverflowDetail::Form;

unsigned bitsOf(Scalar scalar)
{
    return infoOf(scalar).size * 8;
}

/// Of `a + b`, `a += b`, `a++` and `-a` alike.
std::string operatorOf(const Node& node)
{
    if (node.kind == Kind::Increment)
        return node.op.substr(1, 1);
    if (node.kind == Kind::Assign)
        return node.op.substr(0, node.op.size() - 1);
    return node.kind == Kind::Binary || node.is(Kind::Unary, "-") ? node.op : "";
}

/// What `node` works out its result in, before an assignment converts that.
const ExpressionType& workingTypeOf(const Node& node)
{
    return node.kind == Kind::Assign && node.op != "<<=" ? *node.child(1).type : *node.type;
}

bool isConversion(const Node& node)
{
    return node.kind == Kind::Cast || node.calls(Role::Plain, Operation::Convert);
}

/// Whether `value` goes into 64 bits, by a conversion or as an offset from a pointer.
bool isWidened(const Node& value)
{
    const Node& user = *parentBeyondParens(value);
    if (user.type == nullptr)
        return false;
    if (isConversion(user))
        return user.type->isInteger() && bitsOf(user.type->scalar) == 64;
    return user.kind == Kind::Subscript ||
           (user.type->isPointer() && !operatorOf(user).empty() && user.op != ",");
}

/// The outermost sum that `term` is a part of.
const Node& sumAround(const Node& term)
{
    const Node& user = *parentBeyondParens(term);
    const bool isSum = user.is(Kind::Binary, "+") || user.is(Kind::Binary, "-");
    return isSum && user.type->isInteger() ? sumAround(user) : term;
}

/// `isBare` turns false if something is added to the id, or it is multiplied.
bool isMadeOfId(const Node& value, bool& isBare)
{
    const Node& node = withoutParens(value);
    if (node.calls(Role::WorkItem))
        return true;
    if (node.kind == Kind::Binary && (node.op == "+" || node.op == "-" || node.op == "*")) {
        isBare = false;
        return isMadeOfId(node.child(0), isBare) || isMadeOfId(node.child(1), isBare);
    }
    const Variable* variable = node.kind == Kind::Load ? variableOf(node) : nullptr;
    return variable != nullptr && !variable->isModified && variable->declarator != nullptr &&
           !variable->declarator->children.empty() && !isInside(node, *variable->declarator) &&
           isMadeOfId(variable->declarator->child(0), isBare);
}

/// The check of one node.
class OverflowCheck {
public:
    OverflowCheck(Rewriting& rewriting, const Node& node, const Function& function)
        : rewriting_(rewriting), edits_(rewriting.edits), node_(node), function_(function)
    {
    }

    void run()
    {
        const Operation operation = node_.builtin.operation;
        const bool convertsFloat = isConversion(node_) && node_.child(0).type->isReal();
        if (operation == Operation::Mul24 || operation == Operation::Mad24)
            checkNarrowProduct();
        else if (convertsFloat)
            checkFromFloat(take(node_.child(0)), *node_.child(0).type);
        else if (isConversion(node_))
            checkFromId();
        else if (const std::string op = operatorOf(node_); !op.empty())
            checkOperator(op);
    }

private:
    /// Makes it one of the site's values, and returns what stands for it.
    std::string take(const Node& operand)
    {
        std::string name = node_.isWrite() && &operand == &node_.child(0)
                               ? stabilise(edits_, operand, node_)
                               : edits_.hoist(operand, node_);
        values_.push_back(Recorded::number(rewriting_.spelling(operand), *operand.type, name));
        return name;
    }

    void reportIf(const std::string& test, OverflowDetail detail)
    {
        detail.isWidened = bitsOf(detail.scalar) < 64 && isWidened(sumAround(node_));
        const Site site{.kind = FindingKind::Overflow,
                        .text = rewriting_.spelling(node_),
                        .detail = packed(detail)};
        edits_.wrap(node_,
                    fmt::format("(__CLYDE_UNLIKELY({}({})) ? {} : 0, ",
                                node_.type->lanes > 1 ? "any" : "", test,
                                rewriting_.report(site, node_.focus, node_, function_, values_)),
                    ")");
    }

    static std::string nameOf(const ExpressionType& type)
    {
        return Type::of(type.scalar, type.lanes).name;
    }

    static std::string wrapped(const std::string& a, const std::string& op, const std::string& b,
                               const ExpressionType& type)
    {
        return code("WRAPPED", a, op, b, nameOf(type), "u" + nameOf(type));
    }

    static std::string overflows(const std::string& a, const std::string& op, const std::string& b,
                                 const ExpressionType& type)
    {
        if (op == "<<")
            return code("SHIFT_OVERFLOWS", a, b, nameOf(type), "u" + nameOf(type));
        if (op == "*")
            return code("PRODUCT_OVERFLOWS", a, b, wrapped(a, op, b, type),
                        bitsOf(type.scalar) - 1);
        return code(op == "+" ? "SUM_OVERFLOWS" : "DIFFERENCE_OVERFLOWS", a, b,
                    wrapped(a, op, b, type), nameOf(type));
    }

    void checkOperator(const std::string& op)
    {
        const ExpressionType& type = workingTypeOf(node_);
        if (type.isReal())
            return checkAssignedFloat(op, type);
        const bool isPromoted = type.size < 4 && type.lanes == 1;
        if ((op != "+" && op != "-" && op != "*" && op != "<<") || isPromoted ||
            node_.child(0).type->isPointer() ||
            rewriting_.proofs.isProved(Proofs::Claim::ResultFits, node_))
            return;
        if (!type.isSigned()) {
            if (node_.is(Kind::Binary, "*") && type.scalar == Scalar::UInt &&
                isWidened(sumAround(node_)))
                checkWidenedProduct();
            return;
        }
        const auto typed = [&](const std::string& value) {
            return fmt::format("(({})({}))", nameOf(type), value);
        };
        // As Clang has it, the right side of an assignment comes first.
        if (node_.kind == Kind::Assign)
            edits_.hoist(node_.child(1), node_);
        std::string a = typed(take(node_.child(0)));
        std::string b = node_.children.size() > 1 ? take(node_.child(1)) : typed("1");
        if (node_.kind == Kind::Increment)
            values_.push_back(Recorded::number("1", type, b));
        if (node_.kind == Kind::Unary)
            b = std::exchange(a, typed("0"));
        reportIf(overflows(a, op, b, type), {Form::Arithmetic, op, type.scalar});
    }

    void checkWidenedProduct()
    {
        const std::string a = take(node_.child(0));
        const std::string b = take(node_.child(1));
        std::string test = "(" + code("PRODUCT_WRAPS", a, b, nameOf(*node_.type)) + ")";
        // In a sum, a negative factor wraps so that the sum comes out right.
        for (std::size_t i = 0; i < 2 && &sumAround(node_) != &node_; ++i)
            if (const ExpressionType& written = *asWritten(node_.child(i)).type;
                written.isScalarInteger() && written.isSigned() && node_.type->lanes == 1)
                test += fmt::format(" && (int){} >= 0", i == 0 ? a : b);
        reportIf(test, {Form::WidenedProduct, "*", Scalar::UInt});
    }

    void checkNarrowProduct()
    {
        if (rewriting_.proofs.isProved(Proofs::Claim::ResultFits, node_))
            return;
        const std::vector<std::string> operands =
            mapped(node_.children, [this](const Node* operand) { return take(*operand); });
        // The result may wrap: it is defined as the low 32 bits.
        reportIf(fmt::format("({}) | ({})", code("IS_BEYOND_24_BITS", operands.at(0)),
                             code("IS_BEYOND_24_BITS", operands.at(1))),
                 {Form::NarrowProduct, "*", node_.type->scalar});
    }

    /// `i += 0.5f` converts the sum.
    void checkAssignedFloat(const std::string& op, const ExpressionType& type)
    {
        for (const Node* operand : operandsKeepingFusion(node_))
            edits_.hoist(*operand, node_);
        const std::string result =
            fmt::format("({} {} ({}))", stabilise(edits_, node_.child(0), node_), op,
                        edits_.stableText(node_.child(1)));
        values_.push_back(
            Recorded::number(fmt::format("{} {} {}", rewriting_.spelling(node_.child(0)), op,
                                         rewriting_.spelling(node_.child(1))),
                             type, result));
        checkFromFloat(result, type);
    }

    void checkFromFloat(std::string value, const ExpressionType& from)
    {
        static const std::map<Rounding, std::string> functions{{Rounding::ToNearest, "rint"},
                                                               {Rounding::ToZero, "trunc"},
                                                               {Rounding::Up, "ceil"},
                                                               {Rounding::Down, "floor"}};
        const std::string& round =
            functions.at(node_.isBuiltinCall() ? node_.builtin.rounding : Rounding::ToZero);
        if (from.scalar == Scalar::Half)
            value = fmt::format("convert_{}({})", Type::of(Scalar::Float, from.lanes).name, value);
        const bool isSigned = node_.type->isSigned();
        const std::string end =
            fmt::format("0x1p{}f", bitsOf(node_.type->scalar) - (isSigned ? 1 : 0));
        reportIf(code("DOES_NOT_FIT", fmt::format("{}({})", round, value),
                      isSigned ? "-" + end : "0.0f", end),
                 {Form::FromFloat, round, node_.type->scalar});
    }

    void checkFromId()
    {
        const Node& id = node_.child(0);
        const ExpressionType& type = *node_.type;
        bool isBare = true;
        if (id.type->size != 8 || !id.type->isScalarInteger() || type.size != 4 ||
            !type.isScalarInteger() || !isMadeOfId(id, isBare) || !(isBare || type.isSigned()) ||
            rewriting_.proofs.rangeOf(id).isWithin(Interval::of(type)))
            return;
        // `get_global_id(0) - 1` wraps, and is then -1 as it was meant to be.
        reportIf(fmt::format("(long)({0}){1} != (long){1}", nameOf(type), take(id)),
                 {Form::FromId, "", type.scalar});
    }

    Rewriting& rewriting_;
    Edits& edits_;
    const Node& node_;
    const Function& function_;
    std::vector<Recorded> values_;
};

} // namespace

template <>
void instrument<Pass::Overflow>(Rewriting& rewriting)
{
    rewriting.forEachCheckedNode([&](const Node& node, const Function& function) {
        // A constant that does not fit is the compiler's to warn of.
        if (node.type != nullptr && node.type->isInteger() && !node.type->isBool &&
            !node.isConstant)
            OverflowCheck(rewriting, node, function).run();
    });
}

} // namespace clyde::frontend
