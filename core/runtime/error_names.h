#pragma once

#include <string>

namespace clyde::runtime {

/// "CL_INVALID_WORK_GROUP_SIZE: the local size does not ...". Never a bare number.
std::string describeError(int code);

/// "CL_INVALID_WORK_GROUP_SIZE".
std::string errorName(int code);

} // namespace clyde::runtime
