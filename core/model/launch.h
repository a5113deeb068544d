#pragma once

#include "model/array.h"
#include "model/checks.h"
#include "model/finding.h"

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clyde {

/// A name and the text that the user gave for it: an argument, a buffer, a variable or a define.
struct Binding {
    std::string name;
    std::string text;
    /// In the launch file, if it came from one.
    Location where;
};

/// In the user's order.
using Bindings = std::vector<Binding>;

const Binding* findBinding(const Bindings& bindings, std::string_view name);
void setBinding(Bindings& bindings, std::string_view name, std::string text);
void removeBinding(Bindings& bindings, std::string_view name);
/// Takes "NAME" or "NAME=VALUE", as -D does.
void setDefine(Bindings& defines, std::string_view text);

/// Keys of one table of a launch file that this version does not know, each with its value as TOML.
using UnknownKeys = std::vector<std::pair<std::string, std::string>>;

/// One kernel. Whatever is left empty is guessed.
struct Step {
    std::string kernel;
    /// One integer expression for each dimension.
    std::vector<std::string> global;
    std::vector<std::string> local;
    std::vector<std::string> offset;
    Bindings arguments;
    /// How many times it runs in a row, each time on the results of the last.
    std::string repeat;
    /// In the launch file, if it came from one: the step's header, and each of its keys.
    Location where;
    std::map<std::string, Location> keyPlaces;
    UnknownKeys unknownKeys;
    /// It sets things up, and so belongs to the first frame only.
    bool runsOnce = false;
};

/// Two buffers that change places after each frame.
struct Swap {
    std::string first;
    std::string second;
    Location where;
};

/// Reads "a, b", or several such pairs parted by semicolons. The planner refuses what is no pair.
std::vector<Swap> swapsIn(std::string_view text);
std::string swapsText(const std::vector<Swap>& swaps);

struct Tolerance {
    double absolute = 0;
    double relative = 0;
    std::uint64_t ulps = 0;
};

struct Array;

struct ExpectedBuffer {
    /// In the order of `referenceKeys`.
    enum class Source { Values, Kernel, Device, NumPy };

    /// Its text is a SPEC, a kernel's name, a device or an expression, as `source` says.
    Binding values;
    Tolerance tolerance;
    UnknownKeys unknownKeys;
    Source source = Source::Values;
    /// For another kernel that takes other work sizes than the step.
    std::vector<std::string> global;
    std::vector<std::string> local;
    /// What a kernel, a device or NumPy has given. Never stored in a launch file.
    std::shared_ptr<const Array> computed;
};

constexpr std::array<const char*, 4> referenceKeys{"values", "kernel", "device", "numpy"};

/// A handle for the variable of this name, or else for each step's argument of this name.
struct Control {
    /// In the order of `controlKindNames`.
    enum class Kind { Slider, Switch, Colour, Pointer };

    std::string name;
    Kind kind = Kind::Slider;
    double low = 0;
    double high = 1;
    bool isLogarithmic = false;
    /// A slider's values are multiples of this, unless it is 0.
    double step = 0;
    Location where;
    UnknownKeys unknownKeys;
};

const std::vector<std::string>& controlKindNames();

/// How the window first shows a launch's result. What is empty is left to the window.
struct ViewSettings {
    std::string buffer;
    /// One of `viewNames`.
    std::string form;
    /// One of `colourMapNames`.
    std::string colours;
    std::optional<std::array<double, 2>> range;
    /// Frames from one picture to the next, while it plays.
    std::uint64_t speed = 0;
    UnknownKeys unknownKeys;

    bool operator==(const ViewSettings&) const = default;
};

const std::vector<std::string>& viewNames();
const std::vector<std::string>& colourMapNames();

/// Findings of one kind, at one place or anywhere.
struct ExpectedFinding {
    FindingKind kind = FindingKind::Assertion;
    /// The file is the launch's source if empty; line 0 stands for any.
    std::string file;
    unsigned line = 0;
    Location where;
    UnknownKeys unknownKeys;
};

/// The comments of a launch file that belong to one key or table.
struct Comment {
    std::string above;
    std::string beside;
};

/// The work-groups that the deep check runs. `Auto` takes only the ends of a large launch.
enum class DeepGroups { Auto, All, Ends };

const std::vector<std::string>& deepGroupsNames();
/// Refuses any other name.
DeepGroups deepGroupsNamed(std::string_view name);

/// What `tune` searches, besides the local sizes.
struct TuneSettings {
    /// Each define with its values, parted by commas.
    Bindings vary;
    /// Expressions that must not be 0.
    std::vector<std::string> constraints;
    std::optional<double> budgetSeconds;
    /// For the comparison with the starting configuration's output.
    std::optional<Tolerance> tolerance;
    UnknownKeys unknownKeys;
};

/// All that is needed to run, as the user gave it. Paths are relative to the working directory.
struct Launch {
    std::string source;
    std::vector<std::string> includes;
    Bindings defines;
    std::string options;
    Bindings variables;
    Bindings buffers;
    std::vector<Step> steps;
    /// How often the steps run, each time on the buffers that the last has left. Empty for once.
    Binding frames;
    std::vector<Swap> swaps;
    std::vector<ExpectedBuffer> expectedBuffers;
    std::vector<ExpectedFinding> expectedFindings;
    std::vector<ExpectedFinding> ignoredFindings;
    TuneSettings tune;
    std::vector<Control> controls;
    ViewSettings view;

    /// As `--device` takes it. Never stored in a launch file.
    std::string device;
    bool debug = true;
    /// The user lets its references run Python. Never stored in a launch file.
    bool allowsPython = false;
    std::optional<Checks> checks;
    /// Those of them that only `all` turned on, and that then find only warnings.
    Checks warningChecks;
    std::optional<double> timeoutSeconds;
    DeepGroups deepGroups = DeepGroups::Auto;

    /// Text that stands in for files on disk: the editor's unsaved changes.
    std::map<std::string, std::string> unsavedText;
    /// Arrays that stand in for data files.
    std::map<std::string, LentArray> lentArrays;

    /// The source is being edited, so steps that no longer fit it give way. See `fittedToSource`.
    bool followsSource = false;

    UnknownKeys unknownKeys;
    /// By the dotted path of their key.
    std::map<std::string, Comment> comments;
};

/// Takes what `checksNamed` does.
void chooseChecks(Launch& launch, const std::vector<std::string>& names);
/// What `chooseChecks` takes to choose the same again.
std::vector<std::string> chosenCheckNames(const Launch& launch);

/// Splits "64x64" or "n, min(a, b)" into one expression for each dimension.
std::vector<std::string> splitSizes(std::string_view text);

} // namespace clyde
