#pragma once

#include "frontend/syntax/syntax.h"

#include <map>
#include <set>
#include <unordered_map>
#include <variant>

// Changes to the program's text that several checks can make to one expression without knowing of
// each other. An edited expression is written as
//
//     ((hoisted operands..., outer before ... inner before  TEXT  inner after ... outer after))
//
// An operand that a check must look at twice is hoisted: it is evaluated once, into a temporary,
// and the temporary's name takes its place. Temporaries are declared before the statement, where
// the same types are in scope. Only the comma operator is needed, which every driver has.
namespace clyde::frontend {

/// The rewritten text, and which parts of it are the preprocessed text.
struct EditedSource {
    struct Span {
        std::size_t at = 0;
        Offset origin = 0;
        /// 0 for text that a check added.
        std::size_t copiedSize = 0;
    };

    std::string text;
    std::vector<Span> spans;
};

class Edits {
public:
    /// The text and the edits of a node that has been lifted.
    struct Lifted {
        const Node* node = nullptr;
    };
    /// Literal text, or a node with its own edits.
    using Piece = std::variant<std::string, const Node*, Lifted>;

    explicit Edits(const Program& program) : program_(program) {}

    /// Outside all earlier wraps of this node.
    void wrap(const Node& node, std::string before, std::string after);
    void replace(const Node& node, std::vector<Piece> pieces);
    /// Replaces the node's wraps too.
    void replaceWhole(const Node& node, std::vector<Piece> pieces);
    /// Outside all else, hoisted operands too, and with no parentheses added. Once for a node.
    void enclose(const Node& node, std::vector<Piece> before, std::string after);
    /// Puts `name` in the node's place, and returns the piece that evaluates the node elsewhere.
    Lifted lift(const Node& node, std::string name);
    /// Empty if it has not been lifted.
    std::string liftedNameOf(const Node& node) { return edits_[&node].liftedName; }
    /// Adds arguments, without their leading comma, at the end of a call; but not of a block's.
    void addArguments(const Node& call, const std::string& arguments);
    void insert(Offset offset, const std::string& text);
    /// Before all that is inserted there.
    void insertFirst(Offset offset, const std::string& text)
    {
        insertions_[offset].insert(0, text);
    }
    void erase(Offset begin, Offset end);
    /// Leaves only its declaration.
    void dropBody(const Function& function) { droppedBodies_.insert(function.body); }

    /// Evaluates `operand` at the start of `owner`, and returns the name that then stands for it.
    std::string hoist(const Node& operand, const Node& owner);
    /// Keeps the value of `node` in a temporary, then evaluates `then(name)` after it.
    std::string capture(const Node& node,
                        const std::function<std::string(const std::string&)>& then = {});

    /// `declaration` has "{}" for the name; it goes before the statement that holds `user`.
    std::string declare(const Node& user, std::string_view declaration);
    void declareNamed(const Node& user, std::string_view declaration, const std::string& name);
    std::string temporary(const Node& user, const ExpressionType& type,
                          std::string_view initialiser = "");
    void beforeStatement(const Node& statement, const std::string& text);

    /// The text of `node` with hoisted operands replaced, and with no other edit.
    std::string stableText(const Node& node) const;

    EditedSource render(const std::string& prelude) const;

private:
    struct NodeEdit {
        std::vector<std::pair<std::string, std::string>> wraps;
        std::vector<const Node*> hoisted;
        std::optional<std::vector<Piece>> replacement;
        std::string addedArguments;
        std::string standIn;
        std::string declarations;
        std::vector<Piece> opening;
        std::string closing;
        std::string liftedName;
    };
    class Renderer;

    const Program& program_;
    std::unordered_map<const Node*, NodeEdit> edits_;
    std::map<Offset, std::string> insertions_;
    std::map<Offset, Offset> erasures_;
    std::set<const Node*> droppedBodies_;
    unsigned temporaries_ = 0;
};

} // namespace clyde::frontend
