#include "frontend/syntax/builtins.h"

#include "model/text.h"

#include <algorithm>

namespace clyde::frontend {
namespace {

struct Row {
    /// Parted by spaces; `*` stands for any text.
    std::string_view patterns;
    BuiltinTraits traits;
};

constexpr BuiltinTraits workItem(Operation operation, bool isAlikeInAllGroups)
{
    return {
        .role = Role::WorkItem, .operation = operation, .isAlikeInAllGroups = isAlikeInAllGroups};
}

constexpr BuiltinTraits atomic(Operation operation, unsigned orderOperand = 0,
                               AccessKind access = AccessKind::Update)
{
    const unsigned orders = operation == Operation::TryExchange ? 2 : 1;
    return {Role::Atomic, operation,    access,
            Party::Item,  orderOperand, orderOperand > 0 ? orderOperand + orders : 0};
}

constexpr BuiltinTraits exact(Operation operation, bool choosesOperand, int flopsPerLane = 1)
{
    return {.role = Role::Plain,
            .operation = operation,
            .choosesOperand = choosesOperand,
            .isAlikeInAllGroups = true,
            .flopsPerLane = flopsPerLane};
}

/// The first row that matches counts.
const std::initializer_list<Row> rows{
    {"get_global_id", workItem(Operation::GlobalId, false)},
    {"get_group_id", workItem(Operation::GroupId, false)},
    {"get_global_linear_id", workItem(Operation::GlobalLinearId, false)},
    {"get_local_id", workItem(Operation::LocalId, true)},
    {"get_local_linear_id", workItem(Operation::LocalLinearId, true)},
    {"get_global_size", workItem(Operation::GlobalSize, true)},
    {"get_local_size", workItem(Operation::LocalSize, true)},
    {"get_enqueued_local_size", workItem(Operation::FullLocalSize, true)},
    {"get_num_groups", workItem(Operation::GroupCount, true)},
    {"get_global_offset", workItem(Operation::GlobalOffset, true)},
    {"get_work_dim", workItem(Operation::Other, true)},
    {"get_sub_group_id get_sub_group_size", workItem(Operation::SubGroupId, false)},
    {"get_sub_group_local_id get_sub_group_*_mask", workItem(Operation::SubGroupLocalId, false)},
    {"get_*sub_group*", workItem(Operation::Other, false)},

    {"vload*", {.role = Role::VectorAccess}},
    {"vstore*", {.role = Role::VectorAccess, .access = AccessKind::Write}},
    {"fract sincos modf frexp lgamma_r remquo",
     {.role = Role::SecondResult, .access = AccessKind::Write}},
    {"read_image*", {.role = Role::Image, .flopsPerLane = 0}},
    {"write_image*", {.role = Role::Image, .access = AccessKind::Write}},
    {"*_pipe __*_pipe*", {.role = Role::Pipe}},
    {"prefetch get_fence to_global to_local to_private __to_global __to_local __to_private",
     {.role = Role::Address}},
    {"__builtin_prefetch", {.role = Role::Address, .maySkipOperands = true}},

    {"*mem_fence atomic_work_item_fence", {.role = Role::Fence}},
    {"barrier work_group_barrier", {.role = Role::Barrier, .party = Party::Group}},
    {"sub_group_barrier", {.role = Role::Barrier, .party = Party::SubGroup}},
    {"async_work_group_copy", {.role = Role::Copy, .party = Party::Group}},
    {"async_work_group_strided_copy",
     {.role = Role::Copy, .party = Party::Group, .isStrided = true}},
    {"wait_group_events", {.role = Role::Wait, .party = Party::Group}},
    {"sub_group_non_uniform_* sub_group_elect sub_group_*ballot* sub_group_broadcast_first "
     "sub_group_clustered_* sub_group_rotate *sub_group_shuffle*",
     {.role = Role::Collective, .party = Party::SubGroup, .allowsPartOfParty = true}},
    {"sub_group_reduce_* sub_group_any sub_group_all sub_group_broadcast",
     {.role = Role::Collective, .party = Party::SubGroup, .givesAllOneResult = true}},
    {"work_group_reduce_* work_group_any work_group_all work_group_broadcast",
     {.role = Role::Collective, .party = Party::Group, .givesAllOneResult = true}},
    {"*sub_group_*", {.role = Role::Collective, .party = Party::SubGroup}},
    {"*work_group_*", {.role = Role::Collective, .party = Party::Group}},

    {"atomic_init", atomic(Operation::Initialise, 0, AccessKind::Write)},
    {"atomic_store*", atomic(Operation::Other, 2, AccessKind::Write)},
    {"atomic_load*", atomic(Operation::Other, 1, AccessKind::Read)},
    {"atomic_flag_clear*", atomic(Operation::Other, 1, AccessKind::Write)},
    {"atomic_flag_*", atomic(Operation::Other, 1)},
    {"atomic_exchange*", atomic(Operation::Exchange, 2)},
    {"atomic_compare_exchange_*", atomic(Operation::TryExchange, 3)},
    {"atomic_fetch_add*", atomic(Operation::Add, 2)},
    {"atomic_fetch_sub*", atomic(Operation::Subtract, 2)},
    {"atomic_fetch_and*", atomic(Operation::And, 2)},
    {"atomic_fetch_or*", atomic(Operation::Or, 2)},
    {"atomic_fetch_xor*", atomic(Operation::Xor, 2)},
    {"atomic_fetch_min*", atomic(Operation::Min, 2)},
    {"atomic_fetch_max*", atomic(Operation::Max, 2)},
    {"atom_add atomic_add", atomic(Operation::Add)},
    {"atom_sub atomic_sub", atomic(Operation::Subtract)},
    {"atom_inc atomic_inc", atomic(Operation::Increment)},
    {"atom_dec atomic_dec", atomic(Operation::Decrement)},
    {"atom_and atomic_and", atomic(Operation::And)},
    {"atom_or atomic_or", atomic(Operation::Or)},
    {"atom_xor atomic_xor", atomic(Operation::Xor)},
    {"atom_min atomic_min", atomic(Operation::Min)},
    {"atom_max atomic_max", atomic(Operation::Max)},
    {"atom_xchg atomic_xchg", atomic(Operation::Exchange)},
    {"atom_cmpxchg atomic_cmpxchg", atomic(Operation::CompareExchange)},
    {"atom_* atomic_*", atomic(Operation::Other)},

    {"printf", {.role = Role::Print}},
    {"__clyde_print",
     {.role = Role::Print, .operation = Operation::TaggedPrint, .maySkipOperands = true}},
    {"__clyde_assert",
     {.role = Role::Assertion, .operation = Operation::Assert, .maySkipOperands = true}},
    {"__clyde_near",
     {.role = Role::Assertion, .operation = Operation::AssertNear, .maySkipOperands = true}},
    {"__*", {.role = Role::Compilers, .maySkipOperands = true, .flopsPerLane = 0}},

    {"min", exact(Operation::Min, true)},
    {"max", exact(Operation::Max, true)},
    {"clamp", exact(Operation::Clamp, true, 2)},
    {"select", exact(Operation::Other, true, 0)},
    {"mul24", exact(Operation::Mul24, false)},
    {"mad24", exact(Operation::Mad24, false)},
    {"convert_*_sat* abs popcount clz ctz rotate", exact(Operation::Other, false, 0)},
    {"convert_*", exact(Operation::Convert, false, 0)},
    {"any all", {.role = Role::Plain, .operation = Operation::AnyOrAll}},
    {"fmin fmax", {.role = Role::Plain, .choosesOperand = true}},
    {"bitselect shuffle shuffle2 fabs",
     {.role = Role::Plain, .choosesOperand = true, .flopsPerLane = 0}},
    {"copysign", {.role = Role::Plain, .flopsPerLane = 0}},
    {"fma mad length fast_length", {.role = Role::Plain, .flopsPerLane = 2}},
    {"mix distance fast_distance", {.role = Role::Plain, .flopsPerLane = 3}},
    {"dot", {.role = Role::Plain, .flopsPerLane = 2, .otherFlops = -1}},
    {"cross", {.role = Role::Plain, .mixesLanes = true, .flopsPerLane = 0, .otherFlops = 9}},
    {"normalize fast_normalize", {.role = Role::Plain, .mixesLanes = true, .flopsPerLane = 3}},
    {"*", {.role = Role::Plain}},
};

void readSuffixes(std::string_view name, BuiltinTraits& traits)
{
    traits.knowsSubGroups = contains(name, "sub_group");
    if (traits.role == Role::Image && name.ends_with('i'))
        traits.pixel = name.ends_with("ui") ? Scalar::UInt : Scalar::Int;
    if (traits.role == Role::Image && name.ends_with('h'))
        traits.pixel = Scalar::Half;
    if (traits.operation == Operation::Convert && !name.ends_with("_rte"))
        traits.rounding = Rounding::ToZero;
    for (const auto& [suffix, rounding] :
         {std::pair("_rtz", Rounding::ToZero), {"_rtp", Rounding::Up}, {"_rtn", Rounding::Down}})
        if (name.ends_with(suffix))
            traits.rounding = rounding;
    if (traits.role != Role::VectorAccess)
        return;
    traits.isHalf = contains(name, "_half");
    traits.isAligned = contains(name, "a_half");
    if (const std::size_t digits = name.find_first_of("12348"); digits != std::string_view::npos)
        traits.lanes = static_cast<unsigned>(std::stoul(std::string(name.substr(digits))));
}

} // namespace

BuiltinTraits builtinNamed(std::string_view name)
{
    const auto matches = [&](const Row& row) {
        return std::ranges::any_of(split(row.patterns, ' '), [&](const std::string& pattern) {
            return matchesPattern(name, pattern);
        });
    };
    BuiltinTraits traits = std::ranges::find_if(rows, matches)->traits;
    readSuffixes(name, traits);
    return traits;
}

} // namespace clyde::frontend
