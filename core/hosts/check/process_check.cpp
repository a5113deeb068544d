#include "hosts/check/process_check.h"

#include "checks/uninit/unset_table.h"
#include "decode/failure_findings.h"
#include "hosts/check/host_mistakes.h"
#include "hosts/check/overdue_launches.h"
#include "hosts/check/twin_races.h"
#include "hosts/check/unordered_commands.h"
#include "log/wording.h"
#include "os/local_socket.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

class ProcessCheck {
public:
    ProcessCheck(os::Channel& channel, TwinSource& source, TwinBuilds& builds,
                 LaunchContext& context, LaunchFootprints& footprints)
        : channel_(channel), source_(source), builds_(builds), context_(context),
          footprints_(footprints), races_(context), overdue_(context), mistakes_(context),
          unordered_(context, footprints)
    {
    }

    void operator()(const protocol::DescribeKernel& request)
    {
        protocol::sendReply(channel_, source_.answer(request));
    }
    void operator()(const protocol::AskTwin& request)
    {
        protocol::sendReply(channel_, source_.answer(request));
    }
    void operator()(const protocol::PrepareBuild& request)
    {
        protocol::sendReply(channel_, builds_.answer(request));
    }
    void operator()(const protocol::BuildEnded& notice) { builds_.end(notice.twin); }
    void operator()(const protocol::TwinInUse& notice) { context_.add(notice); }
    void operator()(const protocol::LeftOut& notice)
    {
        context_.findings.leaveOut(notice.kernel, notice.reason, notice.part);
    }
    void operator()(const protocol::LaunchEnded& notice) { overdue_.end(notice.stamp); }
    void operator()(const protocol::StillCompiling& notice)
    {
        context_.findings.notify(
            fmt::format("the driver is compiling `{}` with the checks", notice.kernel));
    }

    void operator()(const protocol::StillRunning& notice)
    {
        if (hasKilled || !overdue_.take(notice))
            return;
        hasKilled = true;
        os::killPeer(channel_.descriptor());
    }

    void operator()(const protocol::Failed& notice)
    {
        const protocol::SeenLaunch& launch = notice.launch;
        const SiteTable& table = source_.twin(launch.twin).table;
        std::vector<SiteFailures> all =
            readFailureLog(table, notice.words, launch.range, launch.stamp);
        std::ranges::stable_sort(all, {},
                                 [](const SiteFailures& each) { return each.site->where; });
        std::set<Location> racing =
            notice.results.empty() ? std::set<Location>() : races_.addPairs(notice);
        for (const SiteFailures& failures : all)
            if (failures.site->kind == FindingKind::DataRace)
                racing.insert(failures.site->where);
        for (const SiteFailures& failures : all) {
            const auto site = static_cast<unsigned>(failures.site - table.sites.data());
            // Whether a racing read finds a value is luck, and so no finding of its own.
            if (std::ranges::find(notice.sites, site) == notice.sites.end() ||
                (failures.site->kind == FindingKind::Uninitialized &&
                 racing.contains(failures.site->where)))
                continue;
            if (const auto number = addFailures(launch, table, failures))
                counted_[{notice.log, site}] = {*number, failures.count};
        }
    }

    void operator()(const protocol::FailedAgain& notice)
    {
        for (const auto& [site, count] : notice.counts) {
            const auto known = counted_.find({notice.log, site});
            if (known != counted_.end() && count > known->second.count)
                context_.findings.countAgain(known->second.finding,
                                             count - std::exchange(known->second.count, count),
                                             count < failure_log::countLimit);
        }
    }

    void operator()(const protocol::AskUnproved& request)
    {
        protocol::sendReply(channel_, footprints_.answer(request));
    }
    void operator()(const protocol::AskFootprints& request)
    {
        protocol::sendReply(channel_, footprints_.answer(request));
    }
    void operator()(const protocol::Mistake& notice) { mistakes_.take(notice); }
    void operator()(const protocol::WentOn& notice) { mistakes_.take(notice); }
    void operator()(const protocol::Leak& notice) { mistakes_.take(notice); }
    void operator()(const protocol::Unordered& notice) { unordered_.take(notice); }
    void operator()(const protocol::Touched& notice) { unordered_.take(notice); }
    void operator()(const protocol::Timed& /*notice*/) {}

    void operator()(const protocol::EndPart& /*request*/)
    {
        races_.finish();
        protocol::sendReply(channel_, protocol::PartEnded{context_.findings.takeRecentErrors()});
    }

    void finish()
    {
        races_.finish();
        overdue_.finish();
        unordered_.finish();
        mistakes_.finish();
    }

    bool hasKilled = false;

private:
    struct Counted {
        std::size_t finding = 0;
        std::uint64_t count = 0;
    };

    std::optional<std::size_t> addFailures(const protocol::SeenLaunch& launch,
                                           const SiteTable& table, const SiteFailures& failures)
    {
        const Site& site = *failures.site;
        if (site.isGap)
            return context_.add(launch, {}, {{site.where, site.text}});
        if (isShadowSite(site) && objectOf(failures) >= shadowOf(table).objects.size())
            return std::nullopt;
        if (isShadowSite(site) && site.kind == FindingKind::DataRace) {
            races_.suspect(launch, failures);
            return std::nullopt;
        }
        // A twin that pinpoints races has this check for the sake of local memory alone.
        if (site.pass == Pass::Uninit && !context_.request.checks().contains(Check::Uninit) &&
            (failures.records[0].sample.values.empty() ||
             integerOf<unsigned>(failures.records[0].sample.values[0]) < firstLocalMark))
            return std::nullopt;
        return context_.add(launch, {findingFor(failures, table, context_.stepOf(launch))});
    }

    os::Channel& channel_;
    TwinSource& source_;
    TwinBuilds& builds_;
    LaunchContext& context_;
    LaunchFootprints& footprints_;
    TwinRaces races_;
    OverdueLaunches overdue_;
    HostMistakes mistakes_;
    UnorderedCommands unordered_;
    /// By log and site.
    std::map<std::pair<std::uint64_t, unsigned>, Counted> counted_;
};

} // namespace

bool serveProcess(os::Channel& channel, TwinSource& source, TwinBuilds& builds,
                  LaunchContext& context, LaunchFootprints& footprints)
{
    ProcessCheck check(channel, source, builds, context, footprints);
    try {
        protocol::serve<protocol::LayerMessage>(channel, check);
        check.finish();
    } catch (const os::Stopped&) {
        return false;
    } catch (const std::exception& error) {
        context.findings.leaveOut("",
                                  fmt::format("Clyde lost track of a process ({})", error.what()));
    }
    return check.hasKilled;
}

} // namespace clyde
