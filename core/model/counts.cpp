#include "model/counts.h"

#include "model/text.h"

#include <fmt/core.h>

namespace clyde {

void Work::add(const Work& other, std::uint64_t times)
{
    for (std::size_t space = 0; space < countedSpaces.size(); ++space) {
        read.at(space) += other.read.at(space) * times;
        written.at(space) += other.written.at(space) * times;
    }
    flops += other.flops * times;
}

std::uint64_t Work::globalBytes() const
{
    return read[0] + written[0] + read[4] + written[4] + read[5] + written[5];
}

std::string scaledText(double amount)
{
    constexpr std::array prefixes{"", "k", "M", "G", "T", "P", "E"};
    std::size_t power = 0;
    for (; amount >= 999.5 && power + 1 < prefixes.size(); ++power)
        amount /= 1000;
    return fmt::format("{:.3g} {}", amount, prefixes.at(power));
}

std::string workText(const Work& work)
{
    std::vector<std::string> parts;
    for (const auto& [verb, bytes] : {std::pair("reads ", work.read), {"writes ", work.written}}) {
        std::vector<std::string> amounts;
        for (std::size_t space = 0; space < bytes.size(); ++space)
            if (bytes.at(space) > 0)
                amounts.push_back(fmt::format("{}B {}",
                                              scaledText(static_cast<double>(bytes.at(space))),
                                              countedSpaces.at(space)));
        if (!amounts.empty())
            parts.push_back(verb + join(amounts, ", "));
    }
    if (work.flops > 0)
        parts.push_back(scaledText(static_cast<double>(work.flops)) + "flop");
    return join(parts, "; ");
}

std::string StridedAccess::message() const
{
    return fmt::format("neighbouring work-items touch `{}` {} {} bytes apart, and use {} of them. "
                       "A GPU is fastest when they touch neighbouring addresses",
                       text, isRegular ? "at addresses" : "at scattered addresses, usually", stride,
                       size);
}

} // namespace clyde
