#pragma once

#include "model/report.h"
#include "plan/array_cache.h"
#include "plan/controls.h"
#include "protocol/worker_messages.h"

#include <deque>
#include <functional>
#include <set>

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
    bool runsOnce = false;
    /// The arguments that are worked out again for each frame.
    std::vector<unsigned> followsFrame;
    /// So are the global size, the offset or the repeats.
    bool sizesFollowFrame = false;
    /// What holds in every frame, where `facts` holds only in the present one.
    std::optional<protocol::StepFacts> factsOfAllFrames;
};

struct PlannedExpectation {
    std::size_t buffer = 0;
    SharedArray values;
    Tolerance tolerance;
    Location where;
    /// Completes "but ...".
    std::string source = "expected";
};

/// Its steps are as they are in one frame.
struct Plan {
    /// As many frames as an `int` can count.
    static constexpr std::uint64_t endless = INT32_MAX;

    std::deque<PlannedBuffer> buffers;
    std::vector<PlannedStep> steps;
    std::vector<PlannedExpectation> expectations;

    /// False for a launch that does not speak of frames, and then there is one.
    bool hasFrames = false;
    std::uint64_t frames = 1;
    std::uint64_t frame = 0;
    /// The buffers that change places after each frame, in this order.
    std::vector<std::array<unsigned, 2>> swaps;

    /// The controls on which a size or a buffer's contents depend. Moving one takes a new plan.
    std::set<std::string> shapingControls;

    std::optional<std::size_t> bufferNamed(std::string_view name) const;
    /// Whether the step has any work-item in this frame.
    bool runs(std::size_t step) const;
    /// The buffer that held, during a frame, what this one holds after it.
    std::size_t beforeSwaps(std::size_t buffer) const;
    std::optional<std::uint64_t> frameOfFindings() const;
};

/// By its own name, or by that of a parameter that it is bound to. Refuses any other.
std::size_t usedBufferNamed(const std::string& name, const Plan& plan, const Report& report);

/// Of a launch that is steered while it runs.
struct Steering {
    /// Its frames go on, whatever number the launch gives.
    bool isEndless = false;
    ControlHistory controls;
};

struct PlanInputs {
    const Launch& launch;
    const std::vector<Signature>& kernels;
    const Bindings& macros;
    const Device& device;
    ArrayCache& arrays;
    /// For each parameter, how many bytes of it the kernel reaches, where that is known.
    std::function<std::vector<std::uint64_t>(protocol::StepFacts)> measureExtents;
    const Steering* steering = nullptr;
};

} // namespace clyde
