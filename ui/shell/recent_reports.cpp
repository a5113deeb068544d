#include "ui/shell/recent_reports.h"

namespace clyde::ui {
namespace {

constexpr std::size_t mostReports = 32;
constexpr std::size_t mostBytes = 256U << 20U;

std::size_t bytesOf(const Report& report)
{
    std::size_t bytes = report.printed.size();
    for (const BufferReport& buffer : report.buffers)
        for (const SharedArray& array : {buffer.before, buffer.after, buffer.expected})
            bytes += array ? array->bytes.size() : 0;
    return bytes;
}

} // namespace

void RecentReports::keep(Entry entry)
{
    take(entry.launch);
    entries_.push_front(std::move(entry));
    std::size_t bytes = 0;
    std::erase_if(entries_, [&](const Entry& each) {
        const bool fits = bytes + bytesOf(*each.report) <= mostBytes;
        bytes += fits ? bytesOf(*each.report) : 0;
        return !fits;
    });
    entries_.resize(std::min(entries_.size(), mostReports));
}

std::optional<RecentReports::Entry> RecentReports::take(const std::string& launch)
{
    const auto found = std::ranges::find(entries_, launch, &Entry::launch);
    if (found == entries_.end())
        return std::nullopt;
    Entry entry = std::move(*found);
    entries_.erase(found);
    return entry;
}

} // namespace clyde::ui
