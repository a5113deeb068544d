#include "checks/deep/oclgrind_log.h"

#include "model/text.h"

#include <charconv>
#include <fmt/core.h>

namespace clyde {
namespace {

/// The first `count` numbers in `text`; 0 for each that is missing.
std::vector<std::uint64_t> numbersIn(std::string_view text, std::size_t count)
{
    std::vector<std::uint64_t> numbers(count);
    for (std::uint64_t& number : numbers) {
        text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
        text = {std::from_chars(text.begin(), text.end(), number).ptr, text.end()};
    }
    return numbers;
}

void readDetail(std::string_view line, OclgrindReport& report)
{
    const std::vector<std::uint64_t> n = numbersIn(line, 9);
    if (line.starts_with("At line "))
        report.places.push_back({"", static_cast<unsigned>(n[0]), static_cast<unsigned>(n[1])});
    else if ((line.starts_with("Entity:") || line.starts_with("Work-item:")) &&
             contains(line, "Global("))
        report.item = {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, {n[6], n[7], n[8]}};
    else if (line.starts_with("Work-group:"))
        report.group = {n[0], n[1], n[2]};
    else if (line.starts_with("Only "))
        report.reached = {n[0], n[1]};
}

Finding divergenceFinding(const OclgrindReport& report, unsigned dimensions)
{
    const std::string group = idText(report.group.value_or(Size3()), dimensions);
    const char* what = contains(report.title, "async") ? "copy" : "barrier";
    return {.kind = FindingKind::BarrierDivergence,
            .message =
                report.reached
                    ? fmt::format("only {} of the {} work-items of group {} reach this {}",
                                  report.reached->first, report.reached->second, group, what)
                    : fmt::format("the work-items of group {} do not all reach this {} alike",
                                  group, what),
            .advice = "All work-items of a group must reach the same barrier, or none: guard the "
                      "work around it instead."};
}

} // namespace

std::vector<OclgrindReport> parseOclgrindLog(std::string_view log)
{
    std::vector<OclgrindReport> reports;
    for (const std::string& line : split(log, '\n')) {
        if (!line.empty() && line[0] != '\t')
            reports.push_back({.title = line, .isAboutStore = contains(line, "value written")});
        // The instruction and the source line are set in further.
        else if (!reports.empty() && line.size() > 1 && line[1] != ' ')
            readDetail(std::string_view(line).substr(1), reports.back());
    }
    return reports;
}

std::optional<Finding> findingFor(const OclgrindReport& report, unsigned dimensions)
{
    const std::string& title = report.title;
    const std::string plain = lowercase(title.substr(0, title.find(" address 0x")));
    if (contains(title, "divergence"))
        return divergenceFinding(report, dimensions);
    if (contains(plain, "without waiting"))
        return Finding{FindingKind::BarrierDivergence,
                       "the kernel ends without waiting for an asynchronous copy"};
    if (contains(plain, "uninitialized")) {
        std::string use = "is used";
        if (contains(plain, "controlflow"))
            use = "decides a branch";
        else if (contains(plain, "address") || contains(plain, "index"))
            use = "is used as an index";
        else if (report.isAboutStore)
            use = "is stored";
        return Finding{.kind = FindingKind::Uninitialized,
                       .message = "a value that was never set " + use,
                       .advice =
                           "Give each variable that it is worked out from a value on every path."};
    }
    if (plain.starts_with("invalid read") || plain.starts_with("invalid write") ||
        contains(plain, "exceeds") || contains(plain, "unaligned"))
        return Finding{FindingKind::OutOfBounds, plain};
    return std::nullopt;
}

} // namespace clyde
