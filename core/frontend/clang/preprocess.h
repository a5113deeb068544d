#pragma once

#include "frontend/clang/plain_source.h"
#include "frontend/syntax/source_map.h"
#include "protocol/frontend_messages.h"
#include "source/embedded_source.h"

#include <memory>

// Expands the user's includes and macros, and none of OpenCL's, whose values belong to the vendor.
//
// No OpenCL header is read here. A name that the source tests and does not define is returned in
// `macrosToAsk`; the session asks the device and calls again. The device's answers are defined for
// `#if`, and where one is expanded in code, its name is put back.
namespace clyde::frontend {

struct Preprocessed {
    std::string text;
    std::shared_ptr<const SourceMap> map;
    PlainSource plain;
    /// If the source is a host program. The lines of `plain` are then those of this.
    std::optional<EmbeddedSource> embedded;
    std::vector<std::string> macrosToAsk;
    std::vector<Finding> findings;
    std::map<std::string, std::string> sources;
    std::vector<Location> lineMacroUses;
    Bindings macros;
    /// The macros, the includes and the skipped lines.
    SourceIndex index;
};

Preprocessed preprocess(const protocol::Analyse& request);

} // namespace clyde::frontend
