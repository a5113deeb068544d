// The part of Trace that puts local memory together from snapshots and the work-item's own stores.

#include "checks/trace/trace.h"

#include <algorithm>

namespace clyde {

Trace::LocalMemory Trace::contentsOf(std::uint32_t point, std::size_t step) const
{
    const std::uint32_t placing = table_.points[point].variable;
    const TracePoint& place = table_.points[placing];
    Type element = place.type.type;
    Shape shape;
    for (; element.kind == Type::Kind::Array; element = Type(element.fields[0].type))
        shape.push_back(element.count);
    const std::uint64_t count =
        std::min<std::uint64_t>(objects_.at(placing).size, 8 * table_.points[point].words) /
        std::max<std::uint64_t>(element.size, 1);
    const std::uint64_t size = count * element.size;
    LocalMemory memory{table_.variables[place.variable].name,
                       {element,
                        !shape.empty() && checkedProduct(shape) == count ? shape : Shape{count},
                        Bytes(size)},
                       std::vector<LocalMemory::Source>(size)};
    const auto put = [&](std::uint64_t first, std::uint32_t at, std::uint64_t length,
                         LocalMemory::Source source) {
        for (std::uint64_t i = 0; i < length && first + i < size; ++i) {
            memory.contents.bytes.data()[first + i] = bytes_[at + i];
            memory.sources[first + i] = source;
        }
    };

    std::uint32_t write = 0;
    if (const auto taken = snapshots_.find(point); taken != snapshots_.end()) {
        const auto later = std::ranges::upper_bound(taken->second, step + 1, {}, &Snapshot::steps);
        if (later != taken->second.begin()) {
            put(0, std::prev(later)->at, size, LocalMemory::Source::Barrier);
            write = std::prev(later)->writes;
        }
    }
    for (const std::uint32_t end = writesAfter(step); write < end; ++write)
        if (const Write& own = writes_[write]; own.target.object == placing)
            put(static_cast<std::uint64_t>(own.target.byte), own.at, own.size,
                LocalMemory::Source::OwnStore);
    return memory;
}

bool Trace::recordsLocalMemory(std::size_t step) const
{
    return std::ranges::any_of(snapshots_, [step](const auto& taken) {
        return std::ranges::binary_search(taken.second, step + 1, {}, &Snapshot::steps);
    });
}

std::vector<Trace::LocalMemory> Trace::localMemoryAt(std::size_t step) const
{
    std::vector<LocalMemory> all;
    for (std::uint32_t index = 0; index < table_.points.size(); ++index)
        if (const TracePoint& point = table_.points[index];
            point.kind == TracePoint::Kind::Snapshot && objects_.contains(point.variable))
            all.push_back(contentsOf(index, step));
    return all;
}

} // namespace clyde
