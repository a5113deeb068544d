#pragma once

#include "model/launch.h"
#include "model/report.h"

// What a launch's controls stand for, and the values that they give.
namespace clyde {

/// What the controls have been in each frame, so that a frame can be run again as it first was.
class ControlHistory {
public:
    /// From `frame` on; whatever was known of later frames is forgotten.
    void set(std::uint64_t frame, const Bindings& values);
    /// Null if the launch's own value holds.
    const std::string* valueIn(std::uint64_t frame, const std::string& name) const;

private:
    std::map<std::string, std::map<std::uint64_t, std::string>> changes_;
};

const Control* findControl(const Launch& launch, std::string_view name);

/// The first parameter of that name, in the launch's steps, that takes a number or a vector.
const Parameter* controlledParameter(const Launch& launch, const std::vector<Signature>& kernels,
                                     std::string_view name);

/// As the launch has it, or else as `plan` has guessed it. Nothing if it names no such value.
std::optional<std::string> controlValue(const Launch& launch, const Report& plan,
                                        const std::string& name);
void setControlValue(Launch& launch, const std::vector<Signature>& kernels, const Binding& value);

/// The kinds that suit this variable or argument, the likeliest first.
std::vector<Control::Kind> controlKindsFor(const Launch& launch, const Report& plan,
                                           const std::string& name);
/// With a range around the present value.
Control newControl(const Launch& launch, const Report& plan, const std::string& name,
                   Control::Kind kind);

/// `position` goes from 0 to 1 along the slider.
std::string sliderValue(const Control& control, double position);
double sliderPosition(const Control& control, double value);
/// At most `count`, from end to end, and no two alike.
std::vector<std::string> sweepValues(const Control& control, unsigned count);

void warnOfIdleControls(const Launch& launch, Report& report);

} // namespace clyde
