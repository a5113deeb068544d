#pragma once

#include "ui/jobs/session_thread.h"

#include <deque>

namespace clyde::ui {

/// The last reports of the launches that the user has turned away from, as far as memory allows.
class RecentReports {
public:
    struct Entry {
        std::string launch;
        SharedReport report;
        /// How many edits there had been when it ran. Nothing if it is stale for certain.
        std::optional<unsigned> edits;
    };

    void keep(Entry entry);
    std::optional<Entry> take(const std::string& launch);

private:
    std::deque<Entry> entries_;
};

} // namespace clyde::ui
