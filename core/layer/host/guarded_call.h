#pragma once

#include "host/objects.h"

#include <tuple>

// For the calls whose handles need only be valid.
namespace clyde::layer {

template <typename Handle>
constexpr std::optional<ObjectKind> kindOfHandle()
{
    constexpr std::array isIt{
        std::is_same_v<Handle, cl_context>, std::is_same_v<Handle, cl_command_queue>,
        std::is_same_v<Handle, cl_mem>,     std::is_same_v<Handle, cl_sampler>,
        std::is_same_v<Handle, cl_program>, std::is_same_v<Handle, cl_kernel>,
        std::is_same_v<Handle, cl_event>};
    const auto* const found = std::ranges::find(isIt, true);
    return found == isIt.end() ? std::nullopt
                               : std::optional(static_cast<ObjectKind>(found - isIt.begin()));
}

/// The object behind a call's first argument, if that is a handle.
template <typename First, typename... Rest>
std::shared_ptr<HostObject> useFirst(HostCall& call, First first, Rest... /*rest*/)
{
    if constexpr (constexpr auto kind = kindOfHandle<First>(); kind.has_value())
        return useObject(first, *kind, call);
    return nullptr;
}

/// Puts `Around` in the place of a call that gives a status, unless its handle makes it unsafe.
/// That gets the call, its first object, what it stands in for, and the arguments.
template <auto Entry, typename Around>
void guard(cl_icd_dispatch& table, const char* name, Around /*around*/)
{
    static const auto next = table.*Entry;
    static const char* const calledAs = name;
    table.*Entry = [](auto... all) {
        HostCall call{calledAs};
        const std::shared_ptr<HostObject> object = useFirst(call, all...);
        return call.refusal != 0 ? call.refusal : Around()(call, object, next, all...);
    };
}

#define GUARD(entry, ...) guard<&cl_icd_dispatch::entry>(table, #entry, __VA_ARGS__)

} // namespace clyde::layer
