#pragma once

#include "frontend/syntax/builtins.h"
#include "frontend/syntax/source_map.h"
#include "model/signature.h"
#include "model/type.h"

#include <deque>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

// The program as plain facts. Clang's tree is turned into this one once, and every check reads
// only this, so that a check compiles in seconds and cannot depend on a version of Clang.
namespace clyde::frontend {

using Integer = __int128_t;

/// From 1, because the device's table of escaped pointers uses 0 for none.
enum class Space { Private = 1, Global, Local, Constant, Generic };

/// "__global ", with its space; empty for the generic space.
std::string_view qualifierOf(Space space);

/// For the host, which has 0 for anywhere.
inline unsigned codeOf(Space space)
{
    return space == Space::Generic ? 0 : static_cast<unsigned>(space);
}

struct ExpressionType {
    enum class Kind { Void, Number, Pointer, Array, Struct, Image, Sampler, Other };

    Kind kind = Kind::Other;
    Scalar scalar = Scalar::Int;
    unsigned lanes = 1;
    bool isBool = false;
    bool isVolatile = false;
    /// Some of its bytes belong to no number.
    bool hasPadding = false;
    /// Not so a struct with a `const` member.
    bool isAssignable = true;
    /// The `event_t` of an asynchronous copy.
    bool isEvent = false;
    /// Where an object of this type lives.
    Space space = Space::Private;
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;
    /// What a pointer points to, or an array holds.
    const ExpressionType* element = nullptr;
    /// Of an array; 0 if it has none, or ends a struct as a flexible array might.
    std::uint64_t length = 0;
    unsigned imageDimensions = 0;
    bool isImageArray = false;
    bool isImageBuffer = false;
    /// Of a struct or an array.
    Type layout;
    /// The text around the name in a declaration of this type, without its own qualifiers.
    std::string prefix;
    std::string suffix;

    bool isInteger() const { return kind == Kind::Number && !isFloating(scalar); }
    bool isReal() const { return kind == Kind::Number && isFloating(scalar); }
    bool isScalarInteger() const { return isInteger() && lanes == 1; }
    bool isSigned() const { return infoOf(scalar).kind == 'i'; }
    bool isPointer() const { return kind == Kind::Pointer; }
    std::string spelling() const { return prefix + suffix; }
};

struct Node;
struct Function;

struct Variable {
    std::string name;
    const ExpressionType* type = nullptr;
    /// Null outside all functions.
    const Function* function = nullptr;
    /// Its position among its function's variables; the parameters come first.
    unsigned index = 0;
    bool isParameter = false;
    /// Only ever read and assigned by name, and by one work-item: no pointer can reach it.
    bool isRegister = false;
    /// The same for a variable of any type: an array that is only subscripted, a struct.
    bool isNamedOnly = false;
    bool isModified = false;
    /// The value of a constant sampler.
    std::optional<Integer> constant;
    const Node* declarator = nullptr;
    /// If this is a block's copy of a variable around it.
    const Variable* original = nullptr;
};

struct Node {
    enum class Kind {
        // Expressions. `children` are the operands, in the order of the text.
        Variable, ///< names `variable`
        Load,     ///< reads its operand, an lvalue
        Decay,    ///< an array as a pointer to its first element
        Cast,     ///< `op` is "(cast)" if it is written out
        Paren,
        Unary, ///< `op` is one of + - ! ~
        Binary,
        Assign,    ///< `op` is "=", "+=", ...
        Increment, ///< `op` is "++x", "x++", "--x" or "x--"
        Conditional,
        AddressOf,
        Dereference,
        Subscript,
        Member, ///< `op` is "." or "->", and `name` the field
        Lanes,  ///< `v.xy`; `op` as for a member
        Call,   ///< of `name`; `callee` is null for a built-in
        InitList,
        String,
        OtherExpression,
        // Statements.
        Block,
        Declaration,
        Declarator, ///< of `variable`, with its initialiser if it has one
        If,         ///< condition, then, and perhaps else
        For,        ///< start, condition, step, body; a missing one is `Empty`
        While,      ///< condition, body
        Do,         ///< body, condition
        Switch,
        Case,  ///< `default` too
        Label, ///< called `name`
        Goto,  ///< to `name`
        Break,
        Continue,
        Return,
        Attributed, ///< a loop with its `#pragma unroll`
        Unfollowed, ///< what no check can see into; `name` says what it is
        Empty,
    };

    Kind kind = Kind::Empty;
    /// Its position in `Program::nodes`.
    unsigned id = 0;
    Offset begin = 0;
    Offset end = 0;
    /// Where a finding about it points: the operator of a binary expression, else its start.
    Offset focus = 0;
    std::string op;
    std::string name;
    /// Null for a statement.
    const ExpressionType* type = nullptr;
    std::vector<const Node*> children;
    const Node* parent = nullptr;
    const Variable* variable = nullptr;
    const Function* callee = nullptr;
    /// The function that a block literal defines.
    const Function* block = nullptr;
    BuiltinTraits builtin;
    /// Of a member: its offset in its struct.
    std::uint64_t fieldOffset = 0;
    /// Of an item of an `InitList`: where its value goes.
    std::uint64_t offsetInList = 0;
    /// Those that `v.zx` chooses.
    std::vector<unsigned> lanes;
    /// A constant is made of literals alone. `integer` is also known for a `const` variable.
    bool isConstant = false;
    std::optional<Integer> integer;

    const Node& child(std::size_t i) const { return *children.at(i); }
    bool is(Kind wanted, std::string_view wantedOp) const
    {
        return kind == wanted && op == wantedOp;
    }
    bool isBuiltinCall() const { return kind == Kind::Call && callee == nullptr; }
    bool calls(Role role) const { return builtin.role == role; }
    bool calls(Role role, Operation operation) const
    {
        return calls(role) && builtin.operation == operation;
    }
    bool isLoop() const { return kind == Kind::For || kind == Kind::While || kind == Kind::Do; }
    bool isComparison() const;
    bool isLogical() const { return kind == Kind::Binary && (op == "&&" || op == "||"); }
    /// An assignment, `++` or `--`.
    bool isWrite() const { return kind == Kind::Assign || kind == Kind::Increment; }
};

/// The text between the parentheses of one declaration of a function.
struct ParameterList {
    Offset begin = 0;
    Offset end = 0;
};

struct Function {
    std::string name;
    unsigned index = 0;
    Offset nameOffset = 0;
    const ExpressionType* returnType = nullptr;
    std::vector<const Variable*> parameters;
    unsigned variableCount = 0;
    std::vector<ParameterList> declarations;
    const Node* body = nullptr;
    /// Set for a kernel, with what the declaration alone tells. Locations are left empty.
    std::optional<Signature> kernel;
    /// By an attribute, with which a hint of ours would conflict.
    bool choosesVectorWidth = false;
    bool isAlwaysInlined = false;
    std::vector<Offset> parameterOffsets;
    std::vector<const Node*> calls;
    /// Set for a block. It gets no hidden parameters, since it captures those of this function.
    const Function* enclosing = nullptr;
    std::vector<const Variable*> captures;
};

struct Diagnostic {
    Severity severity = Severity::Error;
    std::optional<Offset> offset;
    std::string message;
    std::vector<std::pair<Offset, std::string>> notes;
    /// Clang keeps quiet about it inside a macro, but sees no macros in preprocessed text.
    bool isFineInMacro = false;
    bool isRedefinition = false;
};

/// Deques, because the parts point at each other.
struct Program {
    std::string text;
    std::deque<ExpressionType> types;
    std::deque<Variable> variables;
    std::deque<Node> nodes;
    /// Those with a body, in the order of the text; and then the blocks.
    std::deque<Function> functions;
    std::vector<Diagnostic> diagnostics;
    /// Tags for the structs that have none, so that a temporary can be declared; by offset.
    std::vector<std::pair<Offset, std::string>> addedTags;
    bool hasErrors = false;
    bool hasGenericPointers = false;
    /// Whether any cast makes a pointer that may be misaligned, or may write to const memory.
    bool mayMisalign = false;
    bool dropsConst = false;
    /// Where the pointers in static initialisers point.
    std::set<Space> staticPointerSpaces;

    const Function* kernelNamed(std::string_view name) const;
    std::string_view textOf(const Node& node) const;
};

const Node& withoutParens(const Node& node);
/// Without parentheses, and the conversions that the compiler added.
const Node& asWritten(const Node& node);
/// The nearest ancestor that is no parenthesis.
const Node* parentBeyondParens(const Node& node);
/// The variable that `node` names or reads, if it does no more than that.
const Variable* variableOf(const Node& node);
bool isInside(const Node& node, const Node& ancestor);
/// The function itself, or the one that a block is written in.
const Function& outermostOf(const Function& function);

/// Whether control arrives at `node` as at a statement of its own. Not so for a block, a label, or
/// a loop under a pragma, where the pragma's node is the statement.
bool isStatement(const Node& node);

/// Whether it declares what may stand in no inner block, such as `__local` memory.
bool needsKernelScope(const Node& node);

/// What decides an `if`, a `switch` or a loop; null for all else, and for `for (;;)`.
const Node* conditionOf(const Node& statement);

/// The statement that a `break` leaves, or that a `continue` goes on with; null for other jumps.
const Node* targetOf(const Node& jump);

/// Parents before their children.
void forEachNode(const Node& root, const std::function<void(const Node&)>& visit);
bool anyNode(const Node& root, const std::function<bool(const Node&)>& test);

/// `roots`, and all that they call, each once.
std::vector<const Function*> reachableFrom(std::vector<const Function*> roots);

} // namespace clyde::frontend
