#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

// Every platform and device property of core OpenCL 1.2 to 3.0, and how to read it.

namespace clyde::runtime {

/// One of OpenCL's constants, with its words for people.
struct Constant {
    std::string_view name;
    std::uint64_t code = 0;
    std::string_view title;
};

using Constants = std::vector<Constant>;

enum class Form {
    Text,
    Words,
    Versioned,
    Version,
    Count,
    Hex,
    Bytes,
    Memory,
    Sizes,
    Flag,
    Bits,
    Choice,
    Choices
};

struct PropertyRow {
    Constant query;
    Form form = Form::Text;
    bool isSummary = false;
    /// Of the bits, or of the choices.
    Constants meanings;
};

struct PropertyGroup {
    std::string_view title;
    std::vector<PropertyRow> rows;
};

const std::vector<PropertyGroup>& propertyGroups();

/// The channel orders and types of images.
const Constants& imageConstants();

} // namespace clyde::runtime
