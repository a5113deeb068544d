#include "decode/fingerprint.h"

#include "model/text.h"

#include <fmt/core.h>

namespace clyde {

std::string fingerprintOf(const Finding& finding, const Report& report)
{
    const auto source = report.program.sources.find(finding.where.file);
    if (source == report.program.sources.end() || finding.where.line == 0)
        return fingerprint(fmt::format("{} {}", nameOf(finding.kind), finding.message));
    std::string line(lineOf(source->second, finding.where.line));
    line.insert(std::min<std::size_t>(std::max(finding.where.column, 1U) - 1, line.size()), "^");
    line.resize(std::min(line.size(), line.find("//", line.find('^'))));
    std::erase_if(line, [](unsigned char c) { return std::isspace(c) != 0; });
    return fingerprint(
        fmt::format("{} {} {} {}", nameOf(finding.kind), finding.function, finding.buffer, line));
}

} // namespace clyde
