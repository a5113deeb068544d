#pragma once

#include "frontend/rehearsal/spread.h"
#include "frontend/syntax/syntax.h"
#include "model/ndrange.h"

namespace clyde::frontend {

/// The groups into which a rehearsal divides a launch.
struct Grouping {
    NDRange range;
    /// Else the driver chooses the groups, and these are only a way to go through the global ids.
    bool isTheLaunchs = false;

    explicit Grouping(const NDRange& launched);
};

/// OpenCL C's integers, in one class of groups. A `ulong` that has wrapped below 0 is kept as that
/// negative number, since `(int)(get_global_id(0) - 1)` is common.
class GroupNumbers {
public:
    /// `groups` are counted with x fastest.
    GroupNumbers(const Grouping& grouping, const std::vector<std::uint32_t>& groups,
                 Effort& effort);

    /// Those whose global id lies in the launch.
    Crowd everyone();
    Spread converted(const Spread& value, const ExpressionType& type, const Crowd& crowd);
    /// `op` is arithmetic, and worked out in `type`.
    Spread computed(std::string_view op, const Spread& a, const Spread& b,
                    const ExpressionType& type, const Crowd& crowd);
    /// By their values as numbers.
    Spread compared(std::string_view op, const Spread& a, const Spread& b, const Crowd& crowd);
    Spread compared(std::string_view op, const Spread& a, const Spread& b,
                    const ExpressionType& type, const Crowd& crowd);
    Spread moved(const Spread& offset, const Spread& index, Term stride, const Crowd& crowd);
    /// Whether `resultOf` may know it.
    static bool isFollowed(const Node& call);
    Spread resultOf(const Node& call, const std::vector<Spread>& operands, const Crowd& crowd);

    SpreadArithmetic arithmetic;

private:
    Spread workItemValue(Operation operation, std::size_t axis);
    Spread lesserOrGreater(bool wantsLesser, const Spread& a, const Spread& b,
                           const ExpressionType& type, const Crowd& crowd);

    const Grouping& grouping_;
    std::array<Spread, 3> localIds_;
    std::array<Spread, 3> groupIds_;
};

} // namespace clyde::frontend
