#pragma once

#include "model/report.h"
#include "plan/array_cache.h"
#include "protocol/worker_messages.h"

#include <deque>
#include <functional>

// Works out all that a launch leaves to be worked out: guesses, expressions and buffers' contents.
namespace clyde {

struct PlannedBuffer {
    std::string name;
    ArrayCache::Entry contents;
    BufferAccess access = BufferAccess::ReadWrite;
    ImageKind imageKind = ImageKind::Plain;
    bool isGuess = false;
    bool mayBeRead = false;
    bool mayBeWritten = false;
    bool isOutput = false;
    /// One of the two of the assertOpenCL convention, which the user never sees.
    bool isHidden = false;

    /// As given; but an image gets what its kernels need. Some formats allow no more, and a driver
    /// may refuse less before the access check has said where.
    BufferAccess neededAccess() const;
};

struct PlannedStep {
    const Signature* kernel = nullptr;
    Location where;
    /// The user's parameters, and then those of the assertOpenCL convention.
    std::vector<protocol::KernelArgument> arguments;
    protocol::StepFacts facts;
    std::uint64_t repeat = 1;
};

struct PlannedExpectation {
    std::size_t buffer = 0;
    SharedArray values;
    Tolerance tolerance;
    Location where;
};

struct Plan {
    std::deque<PlannedBuffer> buffers;
    std::vector<PlannedStep> steps;
    std::vector<PlannedExpectation> expectations;

    std::optional<std::size_t> bufferNamed(std::string_view name) const;
};

struct PlanInputs {
    const Launch& launch;
    const std::vector<Signature>& kernels;
    const Bindings& macros;
    const Device& device;
    ArrayCache& arrays;
    /// For each parameter, how many bytes of it the kernel reaches, where that is known.
    std::function<std::vector<std::uint64_t>(protocol::StepFacts)> measureExtents;
};

/// Puts the steps, the buffers and every mistake into `report`, not only the first. The plan can be
/// run only if there was none.
Plan makePlan(const PlanInputs& inputs, Report& report);

} // namespace clyde
