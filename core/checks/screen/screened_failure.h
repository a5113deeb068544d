#pragma once

#include "log/site.h"
#include "model/ndrange.h"

#include <span>

namespace clyde {

/// Whether a screen has seen anything, so that the run must start again with records.
bool screenHasFailed(std::span<const std::uint64_t> log);

/// What there is to say if that run then finds nothing. Nothing if the screen had only a doubt.
std::optional<Finding> screenedFinding(const SiteTable& table, std::span<const std::uint64_t> log,
                                       const NDRange& range);

} // namespace clyde
