#pragma once

#include "model/array.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace clyde {

struct Tuning;

struct Progress {
    std::string activity;
    /// From 0 to 1.
    double done = 0;
    /// What a search has measured so far; null in most of its reports, and in all other work.
    std::shared_ptr<const Tuning> tuning;
};

using Allocate = std::function<Bytes(std::size_t size)>;

/// How to run a launch, as opposed to what it is.
struct RunOptions {
    /// Buffers whose results are wanted, besides those that the launch has expectations for.
    std::vector<std::string> download;
    bool downloadsAll = false;
    /// If not 0: one warm-up, then this many timed runs from the same inputs.
    unsigned repeat = 0;
    /// Another run will follow, so the worker keeps a copy of the inputs.
    bool staysWarm = false;
    /// Off, every access is checked on the device, even one that cannot fail.
    bool usesProofs = true;
    /// Called now and then during long work, on the thread that does it.
    std::function<void(const Progress&)> onProgress;
    /// For a caller who wants the results in memory of its own.
    Allocate allocateResult;
};

} // namespace clyde
