#pragma once

#include "model/device.h"
#include "model/launch.h"
#include "model/source_index.h"
#include "os/descriptor.h"

#include <memory>

namespace clyde {

class FrontendClient;

/// Reads source for an editor. It has a front end of its own and no driver, so it answers while a
/// kernel runs. One thread makes all calls but `stop`.
class Inspector {
public:
    struct Question {
        Launch launch;
        /// Read by itself if the launch's source does not include it.
        std::string shownFile;
        /// From the launch's last plan.
        DeviceMacros macros;
        /// There is no device to ask, so a macro that is not among `macros` is taken as on a plain
        /// one.
        bool mayGuess = false;
    };

    struct Diagnosis {
        std::vector<Finding> findings;
        /// The text of each file that was read.
        std::map<std::string, std::string> sources;

        /// As `sources` and the index spell the file; empty if it was not read.
        std::string nameOf(const std::string& path) const;
    };

    Inspector();
    ~Inspector();

    /// Nothing if the source cannot be read, or tests a macro that the device must be asked about.
    std::optional<Diagnosis> diagnose(Question question);
    /// Of the source that was diagnosed last.
    SourceIndex index();
    Builtins builtins();
    /// Only this call refuses. `lines` are the first and the last, if not all are meant.
    std::vector<TextEdit> format(const std::string& path, const std::string& text,
                                 std::optional<std::array<unsigned, 2>> lines = {});
    void stop() { stop_.raise(); }

private:
    std::optional<Diagnosis> read(const Question& question);

    os::StopSignal stop_;
    std::unique_ptr<FrontendClient> frontend_;
};

} // namespace clyde
