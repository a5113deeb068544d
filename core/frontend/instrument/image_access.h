#pragma once

#include "frontend/instrument/edits.h"

namespace clyde::frontend {

/// The hidden parameter with what the device cannot tell of this one: a sampler's flags, or on
/// PoCL 3.1 an image buffer's width.
std::string flagsParameterFor(const Variable& parameter);
/// An expression for that. Nothing if the argument cannot be followed.
std::optional<std::string> flagsOf(const Node& sampler);

/// The parts of a read or a write of an image. Texts are expressions.
struct ImageCall {
    explicit ImageCall(const Node& call);

    /// One for each axis. The last of an array's is its layer.
    std::vector<std::string> hoistCoordinates(Edits& edits) const;
    std::vector<std::string> sizes() const;
    bool isLayer(std::size_t axis) const { return axis == call.child(0).type->imageDimensions; }
    /// Of the pixel at these integer coordinates; too large if it lies outside.
    std::string pixelNumber(std::vector<std::string> at) const;

    const Node& call;
    /// Null if it is not given by name.
    const Variable* image;
    bool hasSampler;
    const Node& coordinates;
    /// 0 with no sampler. Nothing if the sampler or the image cannot be followed.
    std::optional<std::string> flags;
};

} // namespace clyde::frontend
