#pragma once

#include "model/report.h"

namespace clyde::ui {

class SourceEditor;

/// Puts on the editor's lines what the report says of them: findings, strides and counts.
void markReport(SourceEditor& editor, const Report& report);

} // namespace clyde::ui
