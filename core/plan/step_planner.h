#pragma once

#include "plan/guess.h"
#include "plan/plan.h"

#include <set>

namespace clyde {

/// The key's place in the launch file, or else the step's.
Location placeOfKey(const Step& step, const std::string& key);

/// Plans one step. Sizes, scalars and buffers may each be written in terms of the others, so each
/// is worked out when it is first asked for.
class StepPlanner {
public:
    StepPlanner(const PlanInputs& inputs, const Step& step, unsigned index, const Signature& kernel,
                Plan& plan, Report& report);

    void run();
    /// Works out again what depends on the plan's frame.
    void followFrame(PlannedStep& planned);
    std::uint64_t sizeOf(const std::string& expression) { return evaluateSize(expression, scope_); }
    Number lookUp(const std::string& name);
    bool uses(std::size_t buffer) const { return used_.contains(buffer); }
    /// The values of `spec` in this step's scope, with the type of `model`.
    SharedArray arrayLike(const Array& model, const std::string& name, const std::string& spec);

private:
    class InProgress;
    /// Something that is worked out when it is first asked for.
    struct Unknown {
        enum class Kind { Variable, Define, Parameter, GlobalSize, LocalSize, Offset, WorkSize };
        Kind kind = Kind::Variable;
        std::string name;

        std::string title() const;
        auto operator<=>(const Unknown&) const = default;
    };

    /// The text that stands for `name` in the plan's frame, if a control has moved it.
    const std::string* steered(const std::string& name);
    Number sizeNamed(const std::string& name);
    Number bufferProperty(const std::string& name);

    const NDRange& range();
    std::vector<std::uint64_t> sizesOf(Unknown::Kind which);
    SizeHints sizeHints();
    std::vector<std::string> dataSizes();
    std::optional<Size3> paddedDataSize(const PlannedStep& planned);

    std::string specOf(const Parameter& parameter);
    std::string guessBufferSpec(const Parameter& parameter);
    std::string guessLocalSpec(const Parameter& parameter);
    std::uint64_t reachedElements(const Parameter& parameter);

    std::vector<std::uint8_t> valueOf(const Parameter& parameter);
    std::optional<std::size_t> bufferOf(const Parameter& parameter);
    std::size_t addBuffer(const std::string& name, const std::string& spec,
                          const Parameter& parameter);
    ArrayCache::Entry load(const std::string& spec, BufferTarget target);
    protocol::KernelArgument argumentFor(const Parameter& parameter,
                                         std::optional<std::uint64_t>& fact);

    void checkArgumentNames();
    /// Returns what the device has against them.
    std::optional<Finding> planSizes(PlannedStep& planned);
    void planArgument(const Parameter& parameter, PlannedStep& planned);
    void addAssertBuffers(PlannedStep& planned);
    void addFinding(Finding finding);

    const PlanInputs& inputs_;
    const Launch& launch_;
    Step step_;
    unsigned index_;
    const Signature& kernel_;
    Plan& plan_;
    Report& report_;
    Scope scope_;

    std::set<Unknown> inProgress_;
    /// Counts each use of `frame`, so that whatever makes it rise is known to follow the frame.
    std::uint64_t frameUses_ = 0;
    bool rangeFollowsFrame_ = false;
    /// An argument's value is being worked out: for the first time, or again for some frame.
    enum class Passing { Nothing, First, Again };
    Passing passing_ = Passing::Nothing;
    std::optional<NDRange> range_;
    /// A guessed global size before it was padded to whole work-groups.
    std::optional<Size3> unpadded_;
    std::optional<std::vector<std::uint64_t>> extents_;
    std::map<std::string, std::size_t> bound_;
    std::set<std::size_t> used_;
};

} // namespace clyde
