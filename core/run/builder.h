#pragma once

#include "model/report.h"
#include "run/device_pool.h"
#include "run/frontend_client.h"

namespace clyde {

/// A program on the device, and how to call it and read its log.
struct BuiltProgram {
    protocol::Built built;
    /// Nothing if the driver was given the user's own text.
    std::optional<protocol::Rewritten> rewritten;
    /// The bounds check covers every access.
    bool isGuarded = false;
};

/// The launch cannot go on, and the report already says why.
struct Reported : std::exception {};

/// With no device macros yet. Refuses a mistake in the options.
protocol::Analyse analysisRequestFor(const Launch& launch, unsigned addressBits);

/// Takes one launch's source through Clang, the checks and the driver, and puts what they say
/// into the report. Whatever goes wrong with checking, the user's own text is still tried.
class Builder {
public:
    Builder(FrontendClient& frontend, DevicePool& pool, const Device& device, const Launch& launch,
            Report& report);

    /// Gives the kernels, even of a source with errors, as far as Clang could read it.
    const protocol::Analysis& analyse();
    /// Ends the launch unless Clang or the driver accepts the source.
    void requireValidSource();
    std::vector<std::uint64_t> measureExtents(protocol::StepFacts step);

    /// Takes back the warnings about barriers that these steps' groups cannot bring about.
    void fitWarningsTo(std::vector<protocol::StepFacts> steps);

    /// With the checks of `request`, if the launch is a debug one and they can be added.
    BuiltProgram build(const protocol::Rewrite& request);
    /// Only the rewritten program, and with no word in the report.
    std::optional<BuiltProgram> tryRewritten(const protocol::Rewrite& request);
    /// Only the user's own text, and with no word in the report.
    BuiltProgram buildQuietly() { return {callDriver(analysis_.plainSource, false)}; }
    /// `reason` is why a debug launch runs without its checks.
    BuiltProgram buildUnchecked(const std::string& reason, const Location& where = {});

    /// Why `tryRewritten` gave nothing.
    const std::string& rewriteFailure() const { return rewriteFailure_.message; }
    /// For all later builds. False if it is off already.
    bool turnOptimiserOff();

    double elapsedMs() const { return elapsedMs_; }
    /// For what a driver leaves until a kernel's first launch.
    void addElapsed(double ms) { elapsedMs_ += ms; }

private:
    /// Has the front end read this source again, if it has read another since.
    void readAgain();
    protocol::Built callDriver(const std::string& source, bool isRewritten);
    void addDriverFindings(const protocol::Built& built, bool isRewritten);

    FrontendClient& frontend_;
    DevicePool& pool_;
    const Device& device_;
    const Launch& launch_;
    Report& report_;
    protocol::Analyse request_;
    protocol::Analysis analysis_;
    std::uint64_t reading_ = 0;
    /// Why the rewritten source was refused, the last time that it was.
    Note rewriteFailure_;
    double elapsedMs_ = 0;
};

/// A request, and the program that was last built for it. A retreat changes both.
struct Attempt {
    protocol::Rewrite request;
    BuiltProgram program;

    /// Builds the same again, for a worker that may be a new one.
    void rebuild(Builder& builder)
    {
        program =
            program.rewritten ? builder.tryRewritten(request).value() : builder.buildQuietly();
    }
};

} // namespace clyde
