#pragma once

#include "frontend/syntax/source_map.h"
#include "frontend/syntax/syntax.h"
#include "protocol/frontend_messages.h"

#include <memory>

namespace clyde::frontend {

/// The macros that tell which language and extensions the device has. `parse` needs all of them.
std::vector<std::string> languageMacros();

/// Parses preprocessed text as the device's compiler would. After errors, the program holds what
/// Clang could recover.
std::unique_ptr<Program> parse(const std::string& text, const protocol::Analyse& request);

/// Parses the same text again, for the names that it declares and uses.
void addNames(const std::string& text, const protocol::Analyse& request, const SourceMap& map,
              SourceIndex& index);

} // namespace clyde::frontend
