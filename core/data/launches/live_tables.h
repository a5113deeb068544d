#pragma once

#include "data/launches/toml_reader.h"

namespace clyde {

/// Reads `[controls]` and `[view]`. They change no result, so a mistake in one is only a warning,
/// and the table is then kept among the launch's unknown keys.
void readLiveTables(TomlReader& reader, const toml::table& root, Launch& launch);

} // namespace clyde
