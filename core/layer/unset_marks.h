#pragma once

#include "command.h"
#include "known_memory.h"
#include "twin_device.h"

// Follows which bytes of a buffer, or pixels of an image, nothing has written. Each has a mark in a
// buffer of ours, which twins read and write. Each command of the host's is preceded by one that
// does the same to the marks, in the same queue, so the two stay in step however events order them.
// Memory that is wholly set or wholly unset needs no marks until that changes.
namespace clyde::layer {

/// Gives what the command must wait for, if anything.
Event markWritesOf(const Command& command);

bool mayBeUnset(KnownMemory& memory);

/// Those of a twin's argument, which has `count` of them. With no `memory`, all say "set".
Memory marksOf(KnownMemory* memory, std::uint64_t count, const TwinDevice& device);

/// Before a command that may write any of it. Gives what that must wait for, if anything.
Event markAllSet(cl_command_queue queue, cl_mem memory, const WaitList& waits);

/// From now on it counts as set.
void stopFollowing(KnownMemory& memory);

} // namespace clyde::layer
