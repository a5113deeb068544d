#pragma once

#include "checks/barriers/partings.h"
#include "frontend/analysis/variance.h"
#include "frontend/instrument/rewriting.h"

// A barrier that part of a group skips is undefined, and can hang the device. So where that may
// happen, the whole group takes one path, as the lanes of a GPU do: through both sides of a branch,
// and round a loop until the last has left it. A work-item that the user's program would not have
// there is "off": it skips every statement, but takes part in a vote at each barrier, which so
// finds out who is missing.
//
// Only the spine is rewritten so: the statements around such calls. All other statements keep their
// own control flow, and a jump out of one turns the work-item off.
namespace clyde::frontend {

class Masking {
public:
    Masking(Rewriting& rewriting, const Variance& variance, const std::set<const Node*>& spine)
        : rewriting_(rewriting), edits_(rewriting.edits), variance_(variance), spine_(spine)
    {
    }

    /// What keeps the function from being masked, if anything does.
    const Node* obstacleIn(const Function& function) const;
    void mask(const Function& function);

    const Partings& partings() const { return partings_; }

private:
    using Pieces = std::vector<Edits::Piece>;

    bool isSpine(const Node& node) const { return spine_.contains(&node); }
    bool isEven(const Node& node) const;
    bool isEnteredAtItsLevel(const Node& entrance) const;

    void maskStatement(const Node& node);
    void maskPlain(const Node& statement);
    void maskDeclaration(const Node& node);
    void maskIf(const Node& node);
    void maskLoop(const Node& loop);
    void maskSwitch(const Node& node);
    void maskEntrance(const Node& node);
    void replaceByBlock(const Node& statement, Pieces pieces);
    Pieces stepsOf(const Node& jump);

    void maskExpression(const Node& root, const std::string& otherwise);
    void liftCalls(const Node& node, Pieces& steps);
    void liftOperand(const Node& operand, Pieces& steps, std::string& name);
    void liftChoice(const Node& choice, Pieces& steps);
    void liftHelperCall(const Node& call, Pieces& steps);
    void liftGroupCall(const Node& call, Pieces& steps);

    std::size_t addParting(Parting::Kind kind, const Node& node);

    Rewriting& rewriting_;
    Edits& edits_;
    const Variance& variance_;
    const std::set<const Node*>& spine_;
    const Function* function_ = nullptr;
    std::string result_;
    Partings partings_;
};

} // namespace clyde::frontend
