#pragma once

#include "checks/trace/trace_table.h"
#include "model/number.h"

#include <variant>

// Takes the values of a trace apart, and puts them into words.

namespace clyde {

struct TracedValue {
    /// A number, or a pointer such as "out + 4".
    using Part = std::variant<Number, std::string>;

    std::string name;
    /// "3", "(1, 2)", "{mass = 1.5, next = out + 4}". A part that is not known is "?".
    std::string text;
    /// Flat. Empty if one of them is not known.
    std::vector<Part> parts;
};

/// Where one number or pointer lies in a value.
struct TracedPart {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    Scalar scalar = Scalar::UChar;
    std::optional<Pointee> pointee;
};

/// Those that a trace records, in their order.
std::vector<TracedPart> partsOf(const TracedType& type);

/// `parts` are the values of `partsOf(type)`.
TracedValue composeValue(std::string name, const TracedType& type,
                         const std::vector<std::optional<TracedValue::Part>>& parts);

/// "[2].pos.x" for what lies at this byte of a `whole`, and has the type `part`.
std::string partName(const Type& whole, std::uint64_t byte, const TracedType& part);

} // namespace clyde
