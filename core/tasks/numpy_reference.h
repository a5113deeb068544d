#pragma once

#include "model/report.h"

namespace clyde {

class Preparation;

/// The value of a NumPy expression over a planned launch's inputs, with the type of `buffer`.
/// Refuses unless the launch allows Python.
SharedArray numpyReference(const std::string& expression, const BufferReport& buffer,
                           Preparation& preparation);

} // namespace clyde
