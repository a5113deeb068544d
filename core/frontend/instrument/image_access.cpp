#include "frontend/instrument/image_access.h"

#include <fmt/core.h>

namespace clyde::frontend {

std::string flagsParameterFor(const Variable& parameter)
{
    return fmt::format("__clyde_flags{}", parameter.index);
}

std::optional<std::string> flagsOf(const Node& sampler)
{
    std::optional<Integer> constant = asWritten(sampler).integer;
    if (const Variable* variable = variableOf(sampler)) {
        if (variable->isParameter && variable->function->enclosing == nullptr)
            return flagsParameterFor(*variable);
        constant = variable->constant;
    }
    if (!constant)
        return std::nullopt;
    return std::to_string(static_cast<unsigned>(*constant));
}

ImageCall::ImageCall(const Node& call)
    : call(call), image(variableOf(call.child(0))),
      hasSampler(call.child(1).type->kind == ExpressionType::Kind::Sampler),
      coordinates(call.child(hasSampler ? 2 : 1)),
      flags(image == nullptr ? std::nullopt : (hasSampler ? flagsOf(call.child(1)) : "0"))
{
}

std::vector<std::string> ImageCall::hoistCoordinates(Edits& edits) const
{
    for (std::size_t i = hasSampler ? 2 : 1; i < call.children.size(); ++i)
        edits.hoist(call.child(i), call);
    const std::string whole = edits.hoist(coordinates, call);
    std::vector<std::string> at(sizes().size());
    for (std::size_t axis = 0; axis < at.size(); ++axis)
        at[axis] = coordinates.type->lanes > 1 ? fmt::format("{}.s{}", whole, axis) : whole;
    return at;
}

std::vector<std::string> ImageCall::sizes() const
{
    const ExpressionType& type = *call.child(0).type;
    if (const auto width = type.isImageBuffer ? flagsOf(call.child(0)) : std::nullopt)
        return {"(int)" + *width};
    const std::string name = image != nullptr ? image->name : "";
    std::vector<std::string> sizes;
    for (const char* size : {"width", "height", "depth"})
        if (sizes.size() < type.imageDimensions)
            sizes.push_back(fmt::format("get_image_{}({})", size, name));
    if (type.isImageArray)
        sizes.push_back(fmt::format("(int)get_image_array_size({})", name));
    return sizes;
}

std::string ImageCall::pixelNumber(std::vector<std::string> at) const
{
    std::vector<std::string> lengths = sizes();
    at.resize(3, "0");
    lengths.resize(3, "1");
    return fmt::format("__clyde_pixel({}, {}, {}, {}, {})", at[0], at[1], at[2], lengths[0],
                       lengths[1]);
}

} // namespace clyde::frontend
