#pragma once

#include "model/launch.h"

namespace clyde {

/// One configuration of a launch, and how it did.
struct Candidate {
    enum class Status { Ok, Wrong, Failed };

    Bindings defines;
    /// For each step, the local size that was tried, or else that it had.
    std::vector<std::optional<Size3>> locals;
    Status status = Status::Failed;
    double kernelMs = 0;
    std::string problem;
    bool isStart = false;
};

std::string_view nameOf(Candidate::Status status);

struct Tuning {
    /// The fastest correct one first.
    std::vector<Candidate> candidates;
    /// Those that meet the constraints, tried or not.
    std::size_t spaceSize = 0;
    /// For each step: whether its local size was searched, and its dimensions.
    std::vector<bool> searchesLocal;
    std::vector<unsigned> dimensions;

    const Candidate* winner() const;
    /// The launch with the candidate's defines and local sizes.
    Launch applied(Launch launch, const Candidate& candidate) const;
    /// The defines, the local sizes, and then "ms", "status" and "problem".
    std::vector<std::string> headings() const;
    std::vector<std::string> cellsOf(const Candidate& candidate) const;
    /// "The best of 40 ... takes 0.31 of the starting time".
    std::string outcomeText() const;
};

} // namespace clyde
