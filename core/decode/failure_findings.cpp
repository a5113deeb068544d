#include "decode/failure_findings.h"

#include "log/wording.h"

namespace clyde {
namespace {

enum class Wording { Plain, Own };

template <Wording wording, Pass pass>
Finding findingIn(const SiteFailures& failures, const SiteTable& table, const StepReport& step)
{
    if constexpr (wording == Wording::Own)
        return findingOf<pass>(failures, table, step);
    else
        return plainFinding(failures, table, step);
}

} // namespace

Finding findingFor(const SiteFailures& failures, const SiteTable& table, const StepReport& step)
{
    static const std::map<Pass,
                          Finding (*)(const SiteFailures&, const SiteTable&, const StepReport&)>
        wordings{
#define CLYDE_PASS(Name, turn, wording) {Pass::Name, findingIn<Wording::wording, Pass::Name>},
#include "model/checks.def"
        };
    return wordings.at(failures.site->pass)(failures, table, step);
}

} // namespace clyde
