#pragma once

#include "frontend/analysis/proofs.h"
#include "frontend/instrument/edits.h"
#include "frontend/rehearsal/launch_proofs.h"
#include "frontend/syntax/access.h"
#include "protocol/frontend_messages.h"

#include <set>

namespace clyde::frontend {

/// A value that a failing site records, and the OpenCL C that gives it.
struct Recorded {
    SiteValue value;
    std::string expression;
    /// Zero when the value was not evaluated. Empty if it always is.
    std::string evaluatedFlag;

    static Recorded number(std::string name, const ExpressionType& type, std::string expression);
    /// For the check's own use: an index, a size.
    static Recorded word(std::string expression, bool isSigned = false);
};

/// A `ulong` expression for each lane of each value.
std::vector<std::string> wordsOf(const std::vector<Recorded>& values);

/// One rewriting of a program: all that a check reads, and all that it adds to.
class Rewriting {
public:
    Rewriting(const Program& program, const SourceMap& map, const protocol::Rewrite& request,
              const LaunchProofs& proved);

    /// Every node that the launch can reach, parents first.
    void forEachCheckedNode(const std::function<void(const Node&, const Function&)>& visit) const;
    const std::vector<const Function*>& launched() const { return launched_; }
    bool isCalled(const Function& function) const { return called_.contains(&function); }
    /// How often the launched kernels hold the function with this index, once all calls are
    /// inlined.
    std::uint64_t copiesOf(unsigned function) const;
    /// What the steps give to those of `objects` that are kernels' parameters.
    std::vector<protocol::BufferFacts> buffersOf(const std::set<const Variable*>& objects) const;
    /// Whether an access that passes the bounds check lies within its argument's size.
    bool guardsArguments() const;
    /// By a proof, or because the bounds check will drop it if not.
    bool keepsInBounds(const Access& access) const;
    /// As the user wrote it, without parentheses around the whole.
    std::string spelling(const Node& node) const;

    /// Adds a site at `focus`, and returns an `int` expression that records one failure of it.
    /// The expression may be used in the statement that holds `user`. Given a `rank`, which is 0 or
    /// 1, a twin keeps only one record of each rank, that of its latest launch.
    std::string report(Site site, Offset focus, const Node& user, const Function& function,
                       const std::vector<Recorded>& values, std::string_view rank = {});
    /// Whether a screen would only note its failures.
    bool isScreened(const Site& site) const;
    void leaveUnchecked(const Node& node, const std::string& reason);

    /// A hidden parameter; a kernel also needs to know what the host passes for it.
    void addParameter(const Function& function, const std::string& declaration,
                      protocol::HiddenArgument fromHost = {});
    /// Device code that goes above the program, in the order of the calls.
    void addDeviceCode(std::string_view code) { deviceCode_ += code; }
    /// As `__CLYDE_NAME`, for the device code that is added after it.
    void defineOnDevice(std::string_view name, std::uint64_t value);
    /// What the session will be sent.
    protocol::Rewritten& result() { return result_; }

    /// Runs one pass, to which all new sites then belong.
    void run(Pass pass, void (*instrument)(Rewriting&));

    /// Call once, after the last check.
    std::pair<protocol::Rewritten, EditedSource> finish();

    const Program& program;
    const SourceMap& map;
    const protocol::Rewrite& request;
    const Proofs& proofs;
    const Rehearsal& rehearsal;
    Edits edits;
    /// If set, it gives an expression to evaluate at each failure of a new site.
    std::function<std::string(const Site&, const Node& user)> onFailure;
    /// If set, it runs after the last pass, for a pass whose table grows with the others' sites.
    std::function<void()> afterLastPass;
    /// An expression that is true in a work-item whose loops go on when another's is found endless.
    std::string ignoresStop = "0";
    /// For a program whose code the driver will copy many times.
    bool recordsOutOfLine = false;

private:
    std::uint64_t numberPaths(const Function& function,
                              std::map<const Function*, std::uint64_t>& counts);
    void passContext();
    std::uint64_t parameterBytesOf(const Function& kernel) const;
    void packParameters(const Function& kernel);

    std::vector<const Function*> launched_;
    std::vector<const Function*> checked_;
    /// For each function that is called, its calls and their callers.
    std::map<const Function*, std::vector<std::pair<const Node*, const Function*>>> called_;
    std::map<const Function*, std::vector<std::string>> parameters_;
    mutable std::map<unsigned, std::uint64_t> copies_;
    Pass pass_ = Pass::Assert;
    std::string deviceCode_;
    std::uint32_t ownWords_ = 0;
    protocol::Rewritten result_;
};

/// Makes `node` evaluate only if `condition` holds, and be `otherwise` if not.
void guard(Edits& edits, const Node& node, const std::string& condition,
           const std::string& otherwise);

/// A zero of the node's type.
std::string zeroFor(Edits& edits, const Node& node);
/// For use in the statement that holds `user`.
std::string zeroOf(Edits& edits, const ExpressionType& type, const Node& user);

/// The operands to hoist so that `node` stays as it is written. A product that is added to
/// something must not be parted from the sum, or the two would no longer round as one.
std::vector<const Node*> operandsKeepingFusion(const Node& node);

/// Hoists the pointer and the indices of `lvalue`, whose text can then be used again.
std::string stabilise(Edits& edits, const Node& lvalue, const Node& owner);

/// Operands then keep their side effects if the access is dropped. As Clang has it, the right side
/// of an assignment comes first.
void hoistOperands(Edits& edits, const Access& access);

/// A `ulong` expression, once the operands are hoisted. A generic pointer may be `seenFrom` global
/// or local memory, where it has another address, or is null.
std::string addressOf(Edits& edits, const Access& access, Space seenFrom = Space::Generic);

} // namespace clyde::frontend
