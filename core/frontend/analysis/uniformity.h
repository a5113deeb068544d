#pragma once

#include "frontend/analysis/proofs.h"
#include "frontend/analysis/variance.h"

namespace clyde::frontend {

/// What may differ among the work-items of one group or sub-group, in these steps. An id may,
/// unless the proofs show that it makes no difference; so may memory that a kernel can write.
Variance varianceWithin(Party party, const Program& program,
                        const std::vector<const Function*>& kernels, const Proofs& proofs,
                        const std::vector<protocol::StepFacts>& steps);

} // namespace clyde::frontend
