#pragma once

#include "host/checked_command.h"

// Decides whether a program has recovered from a failed command, by what it does with the memory
// that the command was to write: it either tries again, or uses what is not there.
namespace clyde::layer {

void noteFailedCommand(CheckedCommand& checked, int status, Fault fault);

/// `checked` has succeeded.
void settleFailedCommands(CheckedCommand& checked);

} // namespace clyde::layer
