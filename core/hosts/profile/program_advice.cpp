#include "hosts/profile/program_advice.h"

#include "model/profile.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

using Advice = ProgramTimes::Advice;
using Call = ProgramCalls::Call;
using Kind = Call::Kind;

constexpr std::uint64_t leastUploads = 3;
constexpr std::uint64_t leastWaits = 10;
constexpr std::uint64_t leastTinyLaunches = 200;
/// A launch costs about as much as this on either side.
constexpr std::int64_t tinyNanoseconds = 30'000;
/// Where no times are known.
constexpr std::uint64_t tinyItems = 1024;

/// The calls of one line that share a habit.
struct Habit {
    const Call* first = nullptr;
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
    std::int64_t atStake = 0;
    std::int64_t onDevice = 0;
};

class Habits {
public:
    Habit& add(const Call& call, std::int64_t atStake)
    {
        Habit& habit =
            byLine_
                .try_emplace({call.stack, call.kind == Kind::Build ? 0 : call.name}, Habit{&call})
                .first->second;
        ++habit.count;
        habit.bytes += call.size;
        habit.atStake += atStake;
        habit.onDevice += call.ended - call.started;
        return habit;
    }

    void keepTiny()
    {
        std::erase_if(byLine_, [](const auto& entry) {
            const Habit& habit = entry.second;
            return habit.onDevice > 0
                       ? habit.onDevice / static_cast<std::int64_t>(habit.count) > tinyNanoseconds
                       : habit.bytes / habit.count > tinyItems;
        });
    }

    /// `word` gives each one's message.
    void advise(std::uint64_t least, const Advice& model,
                const std::function<std::string(const Habit&)>& word,
                std::vector<std::pair<Advice, std::uint32_t>>& all) const
    {
        for (const auto& [line, habit] : byLine_)
            if (habit.count >= least)
                all.push_back({{model.kind, word(habit), model.cure, habit.count,
                                millisecondsIn(habit.atStake)},
                               line.first});
    }

private:
    std::map<std::pair<std::uint32_t, std::uint32_t>, Habit> byLine_;
};

struct Survey {
    explicit Survey(const ProgramCalls& program);

    Habits uploads;
    Habits waits;
    Habits builds;
    Habits tinyLaunches;
};

Survey::Survey(const ProgramCalls& program)
{
    const std::vector<std::int64_t> idle = idleTimesBefore(program);
    struct Thread {
        unsigned launches = 0;
        /// That of its last call, whose cost shows before its next command.
        Habit* wait = nullptr;
    };
    std::map<std::uint32_t, Thread> threads;
    for (const Call& call : program.calls) {
        Thread& thread = threads[call.thread];
        const bool isTimed = ProgramCalls::isTimed(call);
        const std::int64_t onHost = call.returned - call.called;
        const std::int64_t own = isTimed ? call.ended - call.started : onHost;
        // The driver may compile at a kernel's first launch.
        const std::int64_t before = call.launch == 1 ? 0 : idle[call.id];
        const bool followsWait = thread.wait != nullptr && ProgramCalls::isCommand(call);
        if (followsWait)
            std::exchange(thread.wait, nullptr)->atStake += before;
        if (call.isRepeat)
            (call.kind == Kind::Build ? builds : uploads).add(call, own);
        if (call.kind == Kind::Launch)
            tinyLaunches.add(call,
                             std::max(onHost, followsWait ? 0 : std::min(before, tinyNanoseconds)));
        thread.launches += call.kind == Kind::Launch ? 1 : 0;
        if (!call.blocks || call.kind == Kind::Write)
            continue;
        // A wait before the read is no second habit.
        if (const unsigned launches = std::exchange(thread.launches, 0);
            launches == 1 || launches == 2)
            thread.wait = &waits.add(call, call.kind == Kind::Wait ? 0 : own + before);
    }
    tinyLaunches.keepTiny();
}

} // namespace

std::vector<Advice> adviceFor(const ProgramCalls& program, StackNames& stacks)
{
    const Survey survey(program);
    const auto nameOf = [&](const Habit& habit) { return program.names[habit.first->name]; };
    std::vector<std::pair<Advice, std::uint32_t>> found;
    survey.uploads.advise(
        leastUploads,
        {.kind = "repeated-upload",
         .cure = "Upload them once, before the loop. If a kernel changes them, keep a copy on the "
                 "device and copy from that."},
        [&](const Habit& habit) {
            return fmt::format("`{}` uploads the same bytes again, {} times ({} in all)",
                               nameOf(habit), groupedDigits(habit.count), sizeInWords(habit.bytes));
        },
        found);
    survey.waits.advise(
        leastWaits,
        {.kind = "wait-per-launch",
         .cure = "The device is idle until the host enqueues more. Enqueue several launches before "
                 "you wait, read less often, or read without blocking."},
        [&](const Habit& habit) {
            return fmt::format("{}`{}` waits after every launch or two, {} times",
                               habit.first->kind == Kind::Wait ? "" : "A blocking read by ",
                               nameOf(habit), groupedDigits(habit.count));
        },
        found);
    survey.builds.advise(
        1,
        {.kind = "repeated-build", .cure = "Build it once, and keep the program or its kernels."},
        [](const Habit& habit) {
            return fmt::format("The same source is built again with the same options, {}",
                               habit.count == 1 ? "once" : groupedDigits(habit.count) + " times");
        },
        found);
    survey.tinyLaunches.advise(
        leastTinyLaunches,
        {.kind = "tiny-launches",
         .cure = "Making a launch costs about as much as running one of these. Give each more "
                 "work-items, or move the loop into the kernel."},
        [&](const Habit& habit) {
            const double each = millisecondsIn(habit.onDevice) / static_cast<double>(habit.count);
            return fmt::format("`{}` makes {} tiny launches, of {} each", nameOf(habit),
                               groupedDigits(habit.count),
                               each > 0 ? durationText(each)
                                        : counted(habit.bytes / habit.count, "work-item"));
        },
        found);

    constexpr std::size_t most = 20;
    std::ranges::stable_sort(found, std::greater(),
                             [](const auto& entry) { return entry.first.ms; });
    std::vector<Advice> advice;
    for (std::size_t i = 0; i < std::min(found.size(), most); ++i)
        advice.emplace_back(found[i].first).stack =
            stacks.framesOf(program.stacks[found[i].second]);
    return advice;
}

} // namespace clyde
