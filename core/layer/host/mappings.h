#pragma once

#include "host/checked_command.h"

// Follows what is mapped. All of a buffer counts as mapped for a kernel, as the specification has
// it.
namespace clyde::layer {

/// A command that may use memory which is mapped.
struct MappedUse {
    Touching touching;
    Mapping mapping;
};

// These three need `hostMutex`.
void beforeUnmap(const CheckedCommand& checked);
/// After a map or an unmap.
void noteMapping(const CheckedCommand& checked, const std::shared_ptr<const Issued>& issued);
void findMappedUse(const Touching& touching, const Issued& issued, std::vector<MappedUse>& found);

/// Unless the kernel turns out not to touch it.
void reportMappedUse(CheckedCommand& checked, const Issued& issued, const MappedUse& use);

/// Those that Clang finds for one parameter of a launch; nothing if it cannot be asked.
std::optional<std::vector<Footprint>> footprintsOf(const Issued& launch, unsigned parameter);

} // namespace clyde::layer
