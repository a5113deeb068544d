#pragma once

#include "model/report.h"

namespace clyde {

/// A buffer that is too short may have been sized for another element than the kernel's. Where its
/// `bytes` suggest that, it replaces the advice of an access past its end. `counts` are the
/// launch's integers, any of which may be the number of elements.
void adviseOnLayout(Finding& finding, const Parameter& parameter, std::uint64_t bytes,
                    const NDRange& range, std::vector<std::uint64_t> counts);

} // namespace clyde
