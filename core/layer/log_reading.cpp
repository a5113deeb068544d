#include "log_reading.h"

#include "connection.h"

#include <bit>

namespace clyde::layer {
namespace {

using Words = std::vector<std::uint64_t>;
using Use = protocol::SiteRoom::Use;

/// Those with a failure that has been told.
std::vector<std::weak_ptr<Twin>>& failedTwins()
{
    static auto* const twins = new std::vector<std::weak_ptr<Twin>>;
    return *twins;
}

std::uint32_t counterIn(const Words& words, std::size_t index)
{
    return loadAs<std::uint32_t>(reinterpret_cast<const std::byte*>(words.data()) + 4 * index);
}

std::uint32_t countOf(const Words& words, std::size_t site)
{
    return std::min(counterIn(words, failure_log::Counter::Size + site), failure_log::countLimit);
}

/// The first of a site's own records that this launch wrote; null if there is none.
const std::uint64_t* recordOf(const PendingLaunch& launch, const Words& words, unsigned site)
{
    const protocol::SiteRoom& room = launch.twin->offer.sites[site];
    for (std::uint32_t turn = 0; turn < std::min(countOf(words, site), failure_log::ownRecords);
         ++turn) {
        const std::uint64_t* record = &words.at(room.firstWord + turn * room.recordWords);
        if (record[failure_log::Record::Path] >> failure_log::stampShift ==
            static_cast<std::uint32_t>(launch.stamp))
            return record;
    }
    return nullptr;
}

/// Moves the sites that have failed in this launch from `untold` into the notice.
protocol::Failed takeSites(const PendingLaunch& launch, const Words& words,
                           std::vector<unsigned>& untold)
{
    protocol::Failed notice{.log = launch.twin->number};
    std::erase_if(untold, [&](unsigned site) {
        const std::uint64_t* record = recordOf(launch, words, site);
        if (record == nullptr)
            return false;
        if (launch.twin->offer.sites[site].use == Use::Race)
            launch.twins->suspect(static_cast<unsigned>(record[failure_log::Record::Size]));
        notice.sites.push_back(site);
        return true;
    });
    return notice;
}

bool tellOfTwin(Twin& twin, const std::vector<const PendingLaunch*>& launches,
                std::chrono::milliseconds patience)
{
    std::optional<Words> words = twin.log->read(twin.offer.headerWords, patience);
    if (!words)
        return false;
    std::vector<unsigned> untold;
    protocol::FailedAgain again{twin.number};
    for (unsigned site = 0; site < twin.offer.sites.size(); ++site) {
        const std::uint32_t count = countOf(*words, site);
        if (count == 0 || twin.offer.sites[site].use == Use::Loop)
            continue;
        if (const auto told = twin.told.find(site); told == twin.told.end())
            untold.push_back(site);
        else if (std::exchange(told->second, count) != count)
            again.counts[site] = count;
    }
    if (!again.counts.empty())
        tell(again);
    if (untold.empty() && !twin.pinpoints())
        return true;

    if (words = twin.log->read(twin.log->size(), patience); !words)
        return false;
    words->resize(twin.offer.poolStart +
                  std::min(counterIn(*words, failure_log::Counter::PoolWordsTaken),
                           failure_log::twinPoolWords));
    for (const PendingLaunch* launch : launches) {
        protocol::Failed notice = takeSites(*launch, *words, untold);
        if (launch->pinpointed) {
            const DeviceWords& results = launch->pinpointed->results;
            std::optional<Words> pairs = results.read(results.size(), patience);
            if (!pairs)
                return false;
            if (counterIn(*pairs, 0) != 0)
                notice.results = std::move(*pairs);
        }
        if (notice.sites.empty() && notice.results.empty())
            continue;
        if (twin.told.empty() && !notice.sites.empty()) {
            std::erase_if(failedTwins(), [](const auto& other) { return other.expired(); });
            failedTwins().push_back(launch->twin);
        }
        for (const unsigned site : notice.sites)
            twin.told[site] = countOf(*words, site);
        notice.launch = launch->seen();
        notice.words = *words;
        tell(notice);
    }
    return true;
}

/// False if they are too many to be worth sending.
bool addRuns(const Words& bits, std::vector<Footprint>& runs)
{
    for (const bool isWrite : {false, true}) {
        for (std::size_t word = 0; word < bits.size(); ++word) {
            std::uint64_t left = bits[word] >> (isWrite ? 1U : 0U) & 0x5555'5555'5555'5555U;
            for (; left != 0; left &= left - 1) {
                const auto at = static_cast<std::int64_t>(word * 32) + std::countr_zero(left) / 2;
                if (runs.empty() || runs.back().isWrite != isWrite || runs.back().box.end() != at)
                    runs.push_back({{at}, isWrite});
                ++runs.back().box.run;
            }
            if (runs.size() > 1U << 20U)
                return false;
        }
    }
    return true;
}

void tellTouches(const PendingLaunch& launch, std::chrono::milliseconds patience)
{
    protocol::Touched notice{.touches = launch.touches->id,
                             .unseen = launch.twin->offer.touchedUnseen};
    for (const auto& [parameter, words] : launch.touches->bits)
        if (const std::optional<Words> bits = words.read(words.size(), patience);
            !bits || !addRuns(*bits, notice.runs[parameter]))
            notice.runs.erase(parameter);
    tell(notice);
    launch.touches->bits.clear();
}

} // namespace

bool tellFailures(std::span<const PendingLaunch> launches, std::chrono::milliseconds patience)
{
    std::vector<std::pair<Twin*, std::vector<const PendingLaunch*>>> ofTwins;
    const TwinDevice* listenedTo = nullptr;
    for (const PendingLaunch& launch : launches) {
        if (launch.touches && !launch.touches->bits.empty())
            tellTouches(launch, patience);
        if (!launch.twin->log)
            continue;
        TwinDevice& device = *launch.twins->device;
        // A launch that still runs may have rung before it wrote, so its log is read when it ends.
        if (std::exchange(listenedTo, &device) != &device && device.hasRung())
            device.rungUntil = lastStamp();
        if (launch.stamp > device.rungUntil && !launch.pinpointed)
            continue;
        const auto known = std::ranges::find(ofTwins, launch.twin.get(),
                                             [](const auto& entry) { return entry.first; });
        (known != ofTwins.end() ? *known : ofTwins.emplace_back(launch.twin.get(), 0))
            .second.push_back(&launch);
    }
    return std::ranges::all_of(ofTwins, [&](const auto& entry) {
        return tellOfTwin(*entry.first, entry.second, patience);
    });
}

void forgetToldFailures()
{
    for (const std::weak_ptr<Twin>& failed : std::exchange(failedTwins(), {})) {
        if (const std::shared_ptr<Twin> twin = failed.lock(); twin && twin->log) {
            twin->log->clear(twin->offer.headerWords);
            twin->told.clear();
        }
    }
}

} // namespace clyde::layer
