#pragma once

#include "run/run_options.h"

#include <chrono>

namespace clyde {

/// Shows long work on stderr: on one line of a terminal, and else on a new one every few seconds.
class ProgressLine {
public:
    ProgressLine() = default;
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() { clear(); }

    std::function<void(const Progress&)> sink()
    {
        return [this](const Progress& progress) { show(progress); };
    }
    void clear();

private:
    void show(const Progress& progress);

    std::chrono::steady_clock::time_point lastShown_ = std::chrono::steady_clock::now();
    bool isOnScreen_ = false;
};

} // namespace clyde
