#pragma once

#include "frontend/clang/preprocess.h"
#include "frontend/syntax/syntax.h"

namespace clyde::frontend {

/// The program with one more statement, which evaluates a probe's expression just after its line.
struct ProbedProgram {
    std::unique_ptr<Program> program;
    std::unique_ptr<SourceMap> map;
};

/// Refuses a line with no statement, and an expression that is wrong or has a side effect.
ProbedProgram withProbe(const Program& program, const Preprocessed& preprocessed,
                        const protocol::Analyse& request, const Probe& probe);

const Node& probedValueIn(const Program& probed);

} // namespace clyde::frontend
