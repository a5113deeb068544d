#pragma once

#include "model/driver_traits.h"

#include <string_view>

namespace clyde::runtime {

/// `CLYDE_DRIVER_TRAITS=runsGroupsSerially=0,optimiserMayCrash=1` overrides them, so that a test
/// can take one driver down another's path.
DriverTraits driverTraitsOf(std::string_view platform, bool isCpu, std::string_view extensions);

} // namespace clyde::runtime
