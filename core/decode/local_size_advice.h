#pragma once

#include "model/report.h"

namespace clyde {

/// A kernel with `__local` memory is mostly written for one local size. Where the driver chose
/// another, the findings that this can cause say so.
void pointToDriversLocalSize(Report& report);

} // namespace clyde
