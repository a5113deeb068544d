#include "checks/images/image_rules.h"
#include "embedded/imagesSource.h"
#include "frontend/analysis/points_to.h"
#include "frontend/instrument/image_access.h"
#include "frontend/instrument/pass.h"
#include "frontend/instrument/snippets.h"
#include "model/packing.h"
#include "model/text.h"

#include <fmt/core.h>

// Coordinates outside an image are undefined for a write, for a read with no sampler, and for a
// read whose sampler has CLK_ADDRESS_NONE. So are the formats and samplers of image_rules.h.
namespace clyde::frontend {
namespace {

constexpr Snippets code(embedded::imagesSource);

using TypeKind = ExpressionType::Kind;

void passFlags(Rewriting& rewriting, bool needsSamplers)
{
    const auto hasFlags = [&](const ExpressionType& type) {
        return type.isImageBuffer || (needsSamplers && type.kind == TypeKind::Sampler);
    };
    for (const Function& function : rewriting.program.functions) {
        for (const Variable* parameter : function.parameters)
            if (hasFlags(*parameter->type))
                rewriting.addParameter(function, "uint " + flagsParameterFor(*parameter),
                                       {protocol::HiddenArgument::Kind::FlagsOf, parameter->index});
        for (const Node* call : function.calls) {
            for (const Node* argument : call->children) {
                if (!hasFlags(*argument->type))
                    continue;
                const auto flags = flagsOf(*argument);
                if (!flags)
                    rewriting.leaveUnchecked(*argument, "a sampler whose flags are not known");
                rewriting.edits.addArguments(*call, flags.value_or(std::to_string(sampler::clamp)));
            }
        }
    }
}

std::optional<unsigned> constantIn(const std::string& flags)
{
    return isIdentifier(flags) ? std::nullopt
                               : std::optional(static_cast<unsigned>(std::stoul(flags)));
}

void checkCoordinates(Rewriting& rewriting, const ImageCall& image, const std::string& flags,
                      const Function& function)
{
    if ((constantIn(flags).value_or(0) & sampler::addressMask) != sampler::addressNone)
        return;
    const Node& call = image.call;
    const ExpressionType& type = *image.coordinates.type;
    const std::vector<std::string> at = image.hoistCoordinates(rewriting.edits);
    const std::vector<std::string> sizes = image.sizes();
    std::vector<Recorded> values;
    std::string isInside = "1";
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
        // Every sampler clamps the layer.
        if (!image.isLayer(axis) || !image.hasSampler)
            isInside += " && " + (type.isReal() ? code("FLOAT_IS_INSIDE", at[axis], sizes[axis],
                                                       flags, sampler::normalized)
                                                : code("IS_INSIDE", at[axis], sizes[axis]));
        values.push_back(
            {{image.isLayer(axis) ? "layer" : std::string(1, "xyz"[axis]), type.scalar}, at[axis]});
    }
    for (const std::string& size : sizes)
        values.push_back(Recorded::word(size));

    const Site site{.kind = FindingKind::OutOfBounds,
                    .access = call.builtin.access,
                    .variable = image.image->name};
    guard(rewriting.edits, call, code("IS_DEFINED", flags, sampler::addressMask, isInside),
          rewriting.report(site, call.begin, call, function, values) + ", " +
              zeroFor(rewriting.edits, call));
}

/// The call is dropped, since Intel's runtime ends the process at some.
void checkUse(Rewriting& rewriting, const ImageCall& image, const std::string& flags,
              const PointsTo& pointsTo, const Function& function)
{
    const Node& call = image.call;
    const ImageUse use{call.builtin.pixel, image.coordinates.type->isInteger()};
    std::set<unsigned> given;
    for (const protocol::BufferFacts& buffer :
         rewriting.buffersOf(pointsTo.of(call.child(0)).objects))
        given.insert(buffer.channelType);
    const unsigned firstType = allChannelTypes().front().code;
    std::uint64_t badTypes = 0;
    for (const ChannelType& type : allChannelTypes())
        if (!suits(use, type) && (given.empty() || given.contains(type.code)))
            badTypes |= std::uint64_t{1} << (type.code - firstType);
    std::uint64_t badFlags = 0;
    for (unsigned each = 0; each < 64; ++each)
        if (faultOfSampler(use, each) && constantIn(flags).value_or(each) == each)
            badFlags |= std::uint64_t{1} << each;
    if (badTypes == 0 && badFlags == 0)
        return;
    if (given.size() > 1 && image.image->type->isImageBuffer)
        return rewriting.leaveUnchecked(
            call, "the format of this image, which is not always the same one");

    const std::string type = given.size() == 1 ? std::to_string(*given.begin())
                                               : code("CHANNEL_TYPE_OF", image.image->name);
    const Site site{.kind = FindingKind::Image,
                    .text = call.name,
                    .access = call.builtin.access,
                    .variable = image.image->name,
                    .detail = packed(use)};
    image.hoistCoordinates(rewriting.edits);
    guard(rewriting.edits, call,
          fmt::format("!({} | {})",
                      code("IS_AMONG", type, firstType, fmt::format("{}ul", badTypes)),
                      code("IS_AMONG", flags, 0, fmt::format("{}ul", badFlags))),
          rewriting.report(site, call.begin, call, function,
                           {Recorded::word(type), Recorded::word(flags)}) +
              ", " + zeroFor(rewriting.edits, call));
}

} // namespace

template <>
void instrument<Pass::Images>(Rewriting& rewriting)
{
    const Checks& checks = rewriting.request.checks;
    passFlags(rewriting, checks.contains(Check::Bounds) || checks.contains(Check::Uninit));
    if (!checks.contains(Check::Bounds))
        return;
    const PointsTo pointsTo(rewriting.launched());
    rewriting.forEachCheckedNode([&](const Node& node, const Function& function) {
        if (!node.calls(Role::Image) || node.children.size() < 2)
            return;
        const ImageCall image(node);
        if (!image.flags)
            return rewriting.leaveUnchecked(node, "the coordinates of this image access");
        checkUse(rewriting, image, *image.flags, pointsTo, function);
        checkCoordinates(rewriting, image, *image.flags, function);
    });
}

} // namespace clyde::frontend
