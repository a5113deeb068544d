#pragma once

#include "model/array.h"

#include <string>
#include <string_view>

// The Python literal at the start of a .npy file, as numpy.lib.format describes it.
namespace clyde {

struct NpyHeader {
    /// A complex number is a vector of two.
    Type element;
    Shape shape;
    bool isFortranOrder = false;
    /// For each leaf of the element.
    std::vector<bool> isBigEndian;
};

/// Refuses with the cause alone; the caller names the file.
NpyHeader parseNpyHeader(std::string_view text);

/// A vector's lanes become the last axis, without the padding of three.
std::string npyHeaderText(const Array& array);

} // namespace clyde
