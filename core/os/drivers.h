#pragma once

#include "os/spawn.h"

#include <string>
#include <vector>

namespace clyde::os {

/// The files through which the ICD loader finds drivers, and the libraries that it is given by
/// name.
std::vector<std::string> installedDriverFiles();

/// What makes either of the two ICD loaders load only that driver.
Environment environmentForDriver(const std::string& file);

/// Loads the library that such a file names, as the ICD loader does without a word about a failure.
/// Empty if that works. Only a worker may call this.
std::string whyDriverDoesNotLoad(const std::string& file);

} // namespace clyde::os
