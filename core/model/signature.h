#pragma once

#include "model/finding.h"
#include "model/image_format.h"

#include <optional>
#include <string>
#include <vector>

namespace clyde {

struct Parameter {
    enum class Kind { Value, Global, Constant, Local, Image, Sampler, Unsupported };

    std::string name;
    /// As the user wrote it: "__global const real *".
    std::string typeName;
    Kind kind = Kind::Value;
    /// The value's type, or the type pointed to. For an image, what the kernel reads or writes.
    Type type;
    Location where;
    /// With an array's layers.
    unsigned imageDimensions = 0;
    ImageKind imageKind = ImageKind::Plain;
    /// False only when the language rules out a write.
    bool mayBeWritten = false;
    /// False only for a `write_only` image.
    bool mayBeRead = true;
    /// What the source appears to do with the memory. Good for a guess, and no more.
    bool seemsRead = false;
    bool seemsWritten = false;

    bool takesBuffer() const
    {
        return kind == Kind::Global || kind == Kind::Constant || kind == Kind::Image;
    }
};

struct Signature {
    std::string name;
    Location where;
    /// Without the two that `usesAssertParameters` stands for.
    std::vector<Parameter> parameters;
    /// The assertOpenCL convention: two trailing parameters that exist only without NDEBUG.
    bool usesAssertParameters = false;
    std::optional<Size3> requiredLocal;
    /// How many dimensions the kernel asks about.
    unsigned dimensions = 1;
    bool usesLocalMemory = false;
    /// It names a variable that can change, and that keeps its value from one launch to the next.
    bool usesProgramVariables = false;
    /// It may add floats up with atomics, in an order that differs from run to run.
    bool mayAddFloatsAtomically = false;
    /// The lengths of the kernel's smallest `__local` array, slowest first.
    std::vector<std::uint64_t> localArrayShape;

    /// A call through which a function that it reaches calls itself.
    std::optional<Location> recursion;

    const Parameter* parameter(std::string_view parameterName) const;
    std::vector<std::string> parameterNames() const;
};

} // namespace clyde
