// llvmpipe gives each work-item a number of loop turns, and then cuts all its loops short without a
// word. A loop of our own at the kernel's end tells whether that has happened. The compiler drops
// it after a loop that it knows to be endless, so the first work-item also fails at its start, and
// takes that back at its end.

#include "embedded/loopLimitSource.h"
#include "frontend/instrument/item_state.h"
#include "frontend/instrument/pass.h"
#include "log/layout.h"
#include "model/text.h"

#include <fmt/core.h>

namespace clyde::frontend {

template <>
void instrument<Pass::LoopLimit>(Rewriting& rewriting)
{
    const std::uint64_t limit = rewriting.request.target.driver.loopLimit;
    if (limit == 0)
        return;
    // These are no failures of a work-item, at which a trace would end.
    rewriting.onFailure = nullptr;
    rewriting.addDeviceCode(
        withLayouts<failure_log::Counter, failure_log::Record>(embedded::loopLimitSource));
    for (const Function* kernel : rewriting.launched()) {
        const Site site{
            .kind = FindingKind::Timeout,
            .text = fmt::format("the driver cut a loop of `{}` short, so its results are wrong",
                                kernel->name),
            .advice = fmt::format(
                "It allows a work-item {} turns of all loops together, and the checks add some. "
                "If no loop is endless, use fewer checks or another device.",
                groupedDigits(limit))};
        const auto report = [&] {
            return rewriting.report(site, kernel->nameOffset, *kernel->body, *kernel, {});
        };
        const std::size_t atStart = rewriting.result().table.sites.size();
        if (kernel->body->children.empty())
            continue;
        const std::string failAtStart = report();
        const std::uint32_t firstWord = rewriting.result().table.sites.back().firstWord;
        rewriting.edits.beforeStatement(
            kernel->body->child(0), fmt::format("__clyde_is_first_item() ? {} : 0; ", failAtStart));
        atEnd(rewriting.edits, *kernel,
              fmt::format("(__clyde_take_back(__clyde_log, {}, {}), "
                          "__clyde_were_loops_cut(__clyde_log) ? {} : 0)",
                          atStart, firstWord, report()));
    }
}

} // namespace clyde::frontend
