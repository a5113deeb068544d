#pragma once

#include "data/arguments/expression.h"
#include "model/type.h"

#include <span>
#include <vector>

// The argument language's single values. Each function refuses what it cannot read.
namespace clyde {

/// Splits at the commas that are outside all brackets. A trailing comma adds no item.
std::vector<std::string_view> splitItems(std::string_view text);

/// What stands between `open` and its partner, if they enclose all of `text`.
std::optional<std::string_view> enclosedBy(std::string_view text, char open);

/// Whether `text` is a list in brackets, rather than one expression.
bool isCompound(std::string_view text);

/// Writes a scalar, vector, array or struct. One number fills every lane and field, and fields
/// that are left out stay zero.
void writeValue(std::string_view text, const Type& type, const Scope& scope, std::byte* at);

/// Reads `sampler(normalized, repeat, linear)` into OpenCL C's flags.
unsigned parseSampler(std::string_view text);

/// Its three words: for the coordinates, the addressing and the filter.
std::vector<std::string> samplerSettings(unsigned flags);

/// A SPEC that gives these bits again, padding aside.
std::string exactValueText(std::span<const std::byte> bytes, const Type& type);

} // namespace clyde
