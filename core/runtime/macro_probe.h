#pragma once

#include "model/device.h"

namespace clyde::runtime {

/// A kernel that tells how a device's compiler defines some macros. One work-item runs it, with a
/// buffer that holds `answers` and then that buffer's size as a `uint`.
struct MacroProbe {
    explicit MacroProbe(std::vector<std::string> names);

    /// Once `answers` has been read back.
    DeviceMacros macros() const;

    static constexpr const char* kernel = "clyde_probe";
    std::vector<std::string> names;
    std::string source;
    std::string answers;
};

} // namespace clyde::runtime
