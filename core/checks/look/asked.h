#pragma once

#include "log/layout.h"

#include <array>

namespace clyde {

/// The numbers that a look takes at run time, so that another question needs no new build. The
/// first two are each look's own:
///
///     trace     the work-item's number, or none for another step; the statements to skip
///     probe     the visit, or 0 for the last; whether this step is the one
///     failing   0; whether this step is the one
///
/// Then comes the watched element: the hash of its object's name; its first byte, or pixel; the
/// number of its bytes; and its barrier interval from 1, or 0 for any. Last is the traced work-item
/// again, by its place along each axis.
CLYDE_LAYOUT(Ask, Which, When, Name, Start, Bytes, Interval, X, Y, Z);

using Asked = std::array<std::uint64_t, Ask::Size>;

} // namespace clyde
