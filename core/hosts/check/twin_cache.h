#pragma once

#include "protocol/twin_messages.h"

namespace clyde {

/// One kernel of one program, as Clang reads it for one device.
struct CheckedKernel {
    protocol::KernelOffer offer;
    protocol::Analyse analysis;
    std::map<std::string, std::string> sources;
    /// As in `Capture::origins`.
    std::map<std::string, std::string> originals;
};

struct CheckedTwin {
    protocol::TwinOffer offer;
    SiteTable table;
    std::vector<Note> unchecked;
    /// What Clang suspects of barriers that the twin does not check.
    std::vector<Finding> warnings;
    /// Drivers may take minutes over it.
    bool mayBuildSlowly = false;
};

struct TwinCondition {
    protocol::TwinKind kind;
    protocol::StepFacts facts;
    std::string twin;
};

/// Keeps what the front end has made, so that a program's next run needs none. It can all be made
/// again, so a file that is missing or damaged is no error, and another build of Clyde has other
/// keys.
class TwinCache {
public:
    TwinCache();
    TwinCache(const TwinCache&) = delete;
    TwinCache& operator=(const TwinCache&) = delete;
    /// Trims the cache if this run has added to it.
    ~TwinCache();

    std::string keyOf(const std::string& text) const;

    /// For `CheckedKernel`, `CheckedTwin`, `DeviceMacros`, a set of parameters and a vector of
    /// `TwinCondition`.
    template <typename Value>
    std::optional<Value> load(const std::string& name) const;
    template <typename Value>
    void store(const std::string& name, const Value& value);

private:
    std::string folder_;
    std::string build_;
    bool hasGrown_ = false;
};

} // namespace clyde
