#pragma once

#include "log/failure_log.h"
#include "model/report.h"

namespace clyde {

/// With the site's text for a message, and every value that was recorded.
Finding plainFinding(const SiteFailures& failures, const SiteTable& table, const StepReport& step);

/// Puts the failures of one of a pass's sites into words, with the cause where that is plain. The
/// pass's folder defines it, if its row says that it has its own wording.
template <Pass>
Finding findingOf(const SiteFailures& failures, const SiteTable& table, const StepReport& step);

#define CLYDE_PASS(Name, ...)                                                                      \
    template <>                                                                                    \
    Finding findingOf<Pass::Name>(const SiteFailures& failures, const SiteTable& table,            \
                                  const StepReport& step);
#include "model/checks.def"

template <typename Integer>
Integer integerOf(const NamedValue& value)
{
    return std::visit([](auto number) { return static_cast<Integer>(number); }, value.lanes.at(0));
}

} // namespace clyde
