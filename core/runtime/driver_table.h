#pragma once

#include "model/driver_traits.h"

#include <string_view>

#include <vector>

namespace clyde::runtime {

/// `CLYDE_DRIVER_TRAITS=runsGroupsSerially=0,optimiserMayCrash=1` overrides them, so that a test
/// can take one driver down another's path.
DriverTraits driverTraitsOf(std::string_view platform, bool isCpu, std::string_view extensions);

/// Those of all drivers, for a program whose driver is not known before it starts.
std::vector<std::string> unsoundOptimisations();

} // namespace clyde::runtime
