#pragma once

#include "model/finding.h"

namespace clyde {

class Looker;

/// Lists every work-item that has this finding.
void markFailures(Looker& looker, FindingKind kind, const Location& where, unsigned step);

/// The same for each finding that the run has on a line.
void markFailuresOn(Looker& looker, const Location& asked);

} // namespace clyde
