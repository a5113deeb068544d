#pragma once

#include "model/checks.h"

#include <optional>

namespace clyde {

enum class FindingKind {
#define CLYDE_FINDING_KIND(Name, ...) Name,
#include "model/finding_kinds.def"
};

/// How the device notices a finding, and so how an extra run can come back to it.
enum class Seen { NotOnDevice, AtSite, InVote, InShadow, InEndlessLoop };

struct KindTraits {
    /// As an error, it gives exit status 2.
    bool preventsRun = false;
    /// It is about the files or the source, so the driver has not been asked to launch anything.
    bool comesBeforeLaunch = false;
    /// What stopped a run cannot be: there would be no result to show for it.
    bool canBeSilenced = false;
    Seen seen = Seen::NotOnDevice;
    /// The kernel goes on with a value of the check's own.
    bool makesValueUp = false;
    /// The check that a test must turn on to get it, if the default ones do not.
    std::optional<Check> finder;
    /// It lies in a program's host code.
    bool isOfHost = false;
};

const KindTraits& traitsOf(FindingKind kind);

/// As in the report's `kind`.
const std::string& nameOf(FindingKind kind);
const std::vector<std::string>& findingKindNames();
std::optional<FindingKind> findingKindNamed(std::string_view name);

} // namespace clyde
