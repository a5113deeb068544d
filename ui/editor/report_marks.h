#pragma once

#include "model/report.h"

namespace clyde::ui {

class SourceEditor;

/// Puts on the editor's lines what the report says of them: findings, strides and counts.
void markReport(SourceEditor& editor, const Report& report);

/// The number of work-items in the margin, with `≠` where a group parts ways.
void markCoverage(SourceEditor& editor, const Counts& coverage);

} // namespace clyde::ui
