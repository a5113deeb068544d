#include "model/profile.h"

#include "model/text.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

namespace clyde {
namespace {

std::string resourcesText(const KernelResources& kernel)
{
    return fmt::format(
        "{}: {} local, {} private{}{}; groups up to {}, best in multiples of {}\n", kernel.kernel,
        sizeInWords(kernel.localMemory), sizeInWords(kernel.privateMemory),
        kernel.registers ? ", " + counted(*kernel.registers, "register") : "",
        kernel.spilledBytes ? fmt::format(", {} spilled", sizeInWords(*kernel.spilledBytes)) : "",
        kernel.largestGroup, kernel.preferredMultiple);
}

std::string limitText(const Peaks& rates, const Peaks& peaks)
{
    const double memory = rates.bytes / peaks.bytes;
    const double arithmetic = rates.flops / peaks.flops;
    const std::string shares = fmt::format(
        "That is {:.0f}% of the device's {}B/s, and {:.0f}% of its {}flop/s.\n", 100 * memory,
        scaledText(peaks.bytes), 100 * arithmetic, scaledText(peaks.flops));
    if (std::max(memory, arithmetic) < 0.6)
        return shares + "Neither is near its peak: look at strides, local memory, barriers and the "
                        "amount of work.\n";
    if (arithmetic > memory || (memory > 1.1 && arithmetic > 0.5))
        return shares + "Arithmetic limits it.\n";
    return shares + (memory > 1.1 ? "A cache serves much of its traffic, which still limits it "
                                    "more than arithmetic does.\n"
                                  : "Memory bandwidth limits it.\n");
}

} // namespace

void Distribution::add(double ms)
{
    samples_.insert(std::ranges::upper_bound(samples_, ms), ms);
}

double Distribution::quantile(double part) const
{
    if (samples_.empty())
        return 0;
    const double at = std::clamp(part, 0.0, 1.0) * static_cast<double>(samples_.size() - 1);
    return std::lerp(samples_[static_cast<std::size_t>(at)],
                     samples_[static_cast<std::size_t>(std::ceil(at))], at - std::floor(at));
}

bool Distribution::isStable() const
{
    // The rank of the true median among n samples is binomial, whatever their distribution.
    const double reach = 0.98 / std::sqrt(static_cast<double>(samples_.size()));
    return samples_.size() >= 10 &&
           quantile(0.5 + reach) - quantile(0.5 - reach) <= 0.02 * median();
}

std::vector<Distribution::Bin> Distribution::histogram(std::size_t bins) const
{
    const double low = quantile(0);
    const double width = std::max((quantile(0.95) - low) / static_cast<double>(bins), 1e-6);
    std::vector<Bin> all;
    for (std::size_t bin = 0; bin < bins; ++bin)
        all.push_back(
            {low + width * static_cast<double>(bin), low + width * static_cast<double>(bin + 1)});
    for (const double sample : samples_)
        ++all[std::min(static_cast<std::size_t>((sample - low) / width), bins - 1)].count;
    return all;
}

Change::Change(const Distribution& baseline, const Distribution& now)
    : ratio(now.median() / std::max(baseline.median(), 1e-9)),
      isClear(std::abs(now.median() - baseline.median()) >
              std::max(0.02 * baseline.median(), baseline.spread() + now.spread()))
{
}

std::string Change::text() const
{
    return isClear ? fmt::format("{:.2f} times the baseline's time", ratio)
                   : fmt::format("no clear change from the baseline ({:.2f})", ratio);
}

Peaks Profile::rates() const
{
    const double seconds = std::max(times.median(), 1e-6) / 1000;
    const Work work = counts ? counts->total : Work();
    return {static_cast<double>(work.globalBytes()) / seconds,
            static_cast<double>(work.flops) / seconds};
}

std::string durationText(double ms)
{
    if (ms < 1)
        return fmt::format("{:.4g} us", ms * 1000);
    return ms < 1000 ? fmt::format("{:.4g} ms", ms) : fmt::format("{:.4g} s", ms / 1000);
}

std::string summaryText(const Profile& profile)
{
    const Distribution& times = profile.times;
    std::string text = fmt::format("Median {}, minimum {}, spread {}, over {} launches{}.\n",
                                   durationText(times.median()), durationText(times.quantile(0)),
                                   durationText(times.spread()), times.samples().size(),
                                   times.isStable() ? "" : " (not yet stable to 1%)");
    if (profile.change)
        text += fmt::format("That is {}.\n", profile.change->text());
    for (const KernelResources& kernel : profile.kernels)
        text += resourcesText(kernel);
    if (!profile.counts)
        return text;
    const std::string work = workText(profile.counts->total);
    text += fmt::format("Counted in the source, before any cache: {}.\nIt moves {}B/s of global "
                        "memory, and does {}flop/s.\n",
                        work.empty() ? "nothing" : work, scaledText(profile.rates().bytes),
                        scaledText(profile.rates().flops));
    return profile.peaks ? text + limitText(profile.rates(), *profile.peaks) : text;
}

} // namespace clyde
