#pragma once

#include "model/array.h"
#include "model/finding.h"
#include "model/launch.h"

namespace clyde {

/// A `mismatch` finding with the count, the first and the worst element, or nothing if the two
/// agree. A NaN agrees with a NaN. `expectedFrom` completes "but ...": "expected", "0:1 gives".
std::optional<Finding> compareArrays(const std::string& name, const Array& actual,
                                     const Array& expected, const Tolerance& tolerance,
                                     std::string_view expectedFrom = "expected");

/// Between two arrays that agree.
double largestError(const Array& actual, const Array& expected);

} // namespace clyde
