#pragma once

#include "model/finding.h"

#include <array>
#include <string>
#include <string_view>

// Where advice tells the user to set something, the terminal has a flag and the window a field.
namespace clyde::hints {

struct Hint {
    std::string_view inTerminal;
    std::string_view inWindow;
};

constexpr Hint includeFolder{"name its folder with -I",
                             "add its folder to Include folders, under Launch > Options"};
constexpr Hint kernel{"with --kernel", "under Kernel, in the toolbar"};
constexpr Hint doctor{"`clyde doctor` looks at each driver",
                      "Devices > Test the drivers looks at each one"};
constexpr Hint capturedLaunches{"with --launches and --kernel", "with Launches and Kernels"};
constexpr Hint captureSize{"Raise --max-size", "Raise the Size limit"};
constexpr Hint python{"add --allow-python", "allow it under Launch > Reference"};
inline constexpr std::array all{includeFolder, capturedLaunches, captureSize,
                                kernel,        doctor,           python};

/// `text` with the window's wording for each hint in it.
std::string forWindow(std::string text);
void rewordForWindow(std::vector<Finding>& findings);

} // namespace clyde::hints
