#pragma once

#include "log/layout.h"
#include "model/finding.h"
#include "model/type.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace clyde {

/// A value in a site's records: one word for each lane.
struct SiteValue {
    std::string name;
    Scalar scalar = Scalar::ULong;
    unsigned lanes = 1;
    /// Preceded by a word that is zero when `&&`, `||` or `?:` skipped the value.
    bool mayBeSkipped = false;
};

/// A place in the source that can fail.
struct Site {
    FindingKind kind = FindingKind::Assertion;
    /// The expression, as the user wrote it.
    std::string text;
    AccessKind access = AccessKind::Read;
    /// The buffer, array or image concerned, if the text alone tells.
    std::string variable;
    /// What else the pass needs for its wording, `packed`.
    std::string detail;
    std::string advice;
    /// A record of it is no failure, but says that what `text` names could not be checked.
    bool isGap = false;
    /// Its records belong to the finding of the site before it, and tell the other side.
    bool isOtherSide = false;

    // `Rewriting::report` fills in the rest.
    Pass pass = Pass::Assert;
    Location where;
    /// The macros that it came through.
    std::vector<Note> related;
    std::vector<SiteValue> values;
    /// Index into `SiteTable::functions`.
    unsigned function = 0;
    /// Where its own records start, and the size of one.
    std::uint32_t firstWord = 0;
    std::uint32_t recordWords = 0;
};

/// The calls that reach a function are numbered, so that one number tells a whole call stack: a
/// call adds `firstPath` to its caller's number.
struct CallSite {
    Location where;
    unsigned caller = 0;
    std::uint64_t firstPath = 0;
};

struct FunctionEntry {
    std::string name;
    /// In the order of `firstPath`. In a kernel, path 0 is the launch itself.
    std::vector<CallSite> calls;
};

/// What is needed to read the log of one rewritten program.
struct SiteTable {
    std::vector<Site> sites;

    std::vector<FunctionEntry> functions;
    std::uint32_t headerWords = 0;
    std::uint32_t poolStart = 0;
    /// What a pass keeps about the whole program, `packed`.
    std::map<Pass, std::string> ofPasses;
};

/// The calls that led to `function` on this path, innermost first.
std::vector<CallSite> callsTo(const SiteTable& table, unsigned function, std::uint64_t path);

} // namespace clyde
