#include "host/mistakes.h"

#include "connection.h"
#include "layer.h"
#include "model/text.h"
#include "runtime/error_names.h"

#include <fmt/core.h>
#include <mutex>

namespace clyde::layer {
namespace {

using Standing = protocol::Mistake::Standing;

/// As for a site in a kernel.
constexpr std::uint64_t countLimit = 10'000;

/// The mistakes of one kind that one call makes.
struct Site {
    std::uint64_t number = 0;
    std::uint64_t open = 0;
    std::uint64_t certain = 0;
};

/// Guards the sites, and the state of each failure.
std::mutex sitesMutex;
std::atomic<bool> hasJustFailed;

Site& siteOf(const HostStack& stack, std::string message)
{
    static auto* const sites = new std::map<std::pair<HostStack, std::string>, Site>;
    // The same mistake with other sizes is no new one, but the same in `arg2` is.
    bool isName = false;
    std::erase_if(message, [&](char c) {
        isName = isName != (c == '`');
        return !isName && (std::isdigit(static_cast<unsigned char>(c)) != 0 || c == ',');
    });
    return sites->try_emplace({stack, message}, Site{sites->size() + 1}).first->second;
}

protocol::Mistake noticeOf(const Site& site, const std::string& message, const Fault& fault,
                           const HostStack& stack, std::string_view kernel, std::uint64_t launch)
{
    protocol::Mistake notice{.site = site.number};
    notice.finding.count = std::max<std::uint64_t>(site.certain, 1);
    notice.finding.countIsExact = site.certain < countLimit;
    if (site.certain > 1)
        return notice;
    notice.finding.kind = FindingKind::Api;
    notice.finding.message = message;
    notice.finding.severity = fault.severity;
    notice.finding.advice = fault.cure;
    notice.finding.buffer = fault.parameter;
    notice.finding.fixes = fault.fixes;
    notice.finding.launch = {std::string(kernel), launch};
    notice.stack = describe(stack);
    for (const CallNote& note : fault.notes)
        notice.notes.push_back({note.message, describe(note.stack)});
    return notice;
}

std::string messageOf(const HostCall& call, int status, const Fault& fault)
{
    return status == CL_SUCCESS ? fmt::format("`{}`: {}", call.name, fault.cause)
                                : fmt::format("`{}` failed with {}: {}", call.name,
                                              runtime::errorName(status), fault.cause);
}

/// PyOpenCL turns each failure into an exception, which a program cannot overlook.
bool raisesException(const HostStack& stack)
{
    if (stack.script == nullptr)
        return false;
    const protocol::CallStack described = describe(stack);
    return !described.native.empty() && contains(described.native[0].module, "/pyopencl/");
}

} // namespace

void report(HostCall& call, const Fault& fault)
{
    const std::string message = messageOf(call, CL_SUCCESS, fault);
    const HostStack stack = call.stack();
    const std::lock_guard lock(sitesMutex);
    if (Site& site = siteOf(stack, message); ++site.certain <= countLimit)
        tell(noticeOf(site, message, fault, stack, call.kernel, call.launch));
}

Failure::Failure(HostCall& call, int status, Fault fault, bool countsUnlessMended)
    : message_(messageOf(call, status, fault)), fault_(std::move(fault)), stack_(call.stack()),
      kernel_(call.kernel), launch_(call.launch),
      isOpen_(countsUnlessMended && !raisesException(stack_))
{
    const std::lock_guard lock(sitesMutex);
    Site& site = siteOf(stack_, message_);
    site.open += isOpen_ ? 1 : 0;
    if (site.certain > 0)
        return;
    protocol::Mistake notice = noticeOf(site, message_, fault_, stack_, kernel_, launch_);
    notice.standing = site.open > 0 ? Standing::Open : Standing::Harmless;
    notice.isLastCall = hasJustFailed = true;
    tell(notice);
}

void Failure::ignore(HostCall& call, const std::string& note)
{
    const HostStack where = call.stack();
    const std::lock_guard lock(sitesMutex);
    if (std::exchange(isIgnored_, true))
        return;
    fault_.notes.push_back({note, where});
    const bool isOfLaunch = launch_ != 0 || call.launch == 0;
    if (Site& site = siteOf(stack_, message_); ++site.certain <= countLimit)
        tell(noticeOf(site, message_, fault_, stack_, isOfLaunch ? kernel_ : call.kernel,
                      isOfLaunch ? launch_ : call.launch));
}

void Failure::mend()
{
    const std::lock_guard lock(sitesMutex);
    Site& site = siteOf(stack_, message_);
    if (std::exchange(isOpen_, false) && --site.open == 0 && site.certain == 0)
        tell(protocol::Mistake{site.number, Standing::Harmless});
}

void noteSuccess()
{
    if (hasJustFailed.load(std::memory_order_relaxed) && hasJustFailed.exchange(false))
        tell(protocol::WentOn());
}

Fault plainFault(int status)
{
    const std::string text = runtime::describeError(status);
    return {.cause = text.substr(text.find(": ") + 2),
            .cure = "Look at the code that the call gives, and stop or try something else.",
            .isOverLimit = status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                           status == CL_OUT_OF_RESOURCES || status == CL_OUT_OF_HOST_MEMORY};
}

} // namespace clyde::layer
