#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clyde {

enum class Scalar { Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double };

struct ScalarInfo {
    Scalar scalar;
    std::string_view name;
    unsigned size;
    /// NumPy's letter: 'i' signed, 'u' unsigned, 'f' floating point.
    char kind;
};

const ScalarInfo& infoOf(Scalar scalar);
const std::vector<ScalarInfo>& allScalars();
bool isFloating(Scalar scalar);

struct Field;

/// What a pointer points to.
struct Pointee {
    std::uint64_t size = 1;
    /// As in `TracedType`.
    unsigned space = 0;
};

/// The layout of a value in the device's memory.
struct Type {
    /// `Opaque` is what the host cannot fill in, such as a pointer inside a struct.
    enum class Kind { Scalar, Vector, Array, Struct, Opaque };

    Kind kind = Kind::Scalar;
    /// Of a scalar, or of a vector's lanes.
    Scalar scalar = Scalar::UChar;
    /// Lanes of a vector, or length of an array.
    std::uint64_t count = 1;
    /// With padding: 16 for a float3.
    std::uint64_t size = 1;
    std::string name = "uchar";
    /// A struct's fields, or an array's element as its only field.
    std::vector<Field> fields;
    /// If what is opaque is a pointer. Its name tells it apart from others.
    std::optional<Pointee> pointee;

    static Type of(Scalar scalar, unsigned lanes = 1);
    bool isNumeric() const { return kind == Kind::Scalar || kind == Kind::Vector; }
    bool operator==(const Type& other) const;
};

struct Field {
    std::string name;
    std::uint64_t offset = 0;
    Type type;

    bool operator==(const Field&) const = default;
};

/// One number inside a value: a lane, a field or an array's entry.
struct Leaf {
    /// "x", "pos.y", "ids[2]"; empty for a scalar.
    std::string name;
    std::uint64_t offset = 0;
    Scalar scalar = Scalar::UChar;
};

std::vector<Leaf> leavesOf(const Type& type);
/// How many there would be.
std::uint64_t leafCount(const Type& type);

} // namespace clyde
