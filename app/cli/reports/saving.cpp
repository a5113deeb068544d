#include "cli/reports/saving.h"

namespace clyde {

void writeOrReport(Report& report, const std::function<void()>& write)
{
    try {
        write();
    } catch (const Refusal& refusal) {
        report.findings.push_back(refusal.finding);
    }
}

} // namespace clyde
