#pragma once

namespace clyde {

/// What each work-group prints as it starts, from which the host tells the progress.
constexpr char groupAnnouncement = 1;

} // namespace clyde
