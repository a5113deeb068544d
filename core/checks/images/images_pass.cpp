#include "embedded/imagesSource.h"
#include "frontend/instrument/pass.h"
#include "frontend/instrument/snippets.h"
#include "model/image_format.h"

#include <fmt/core.h>

// Coordinates outside an image are undefined for a write, for a read with no sampler, and for a
// read whose sampler has CLK_ADDRESS_NONE. A sampler's flags cannot be read in OpenCL C, so they
// travel beside it as a hidden parameter.
namespace clyde::frontend {
namespace {

constexpr Snippets code(embedded::imagesSource);

using TypeKind = ExpressionType::Kind;

std::string flagsName(const Variable& parameter)
{
    return fmt::format("__clyde_flags{}", parameter.index);
}

/// Nothing if the sampler cannot be followed.
std::optional<std::string> flagsOf(const Node& sampler)
{
    std::optional<Integer> constant = asWritten(sampler).integer;
    if (const Variable* variable = variableOf(sampler)) {
        if (variable->isParameter && variable->function->enclosing == nullptr)
            return flagsName(*variable);
        constant = variable->constant;
    }
    if (!constant)
        return std::nullopt;
    return fmt::format("{}u", static_cast<unsigned>(*constant));
}

void passSamplerFlags(Rewriting& rewriting)
{
    for (const Function& function : rewriting.program.functions) {
        for (const Variable* parameter : function.parameters)
            if (parameter->type->kind == TypeKind::Sampler)
                rewriting.addParameter(function, "uint " + flagsName(*parameter),
                                       {protocol::HiddenArgument::Kind::FlagsOf, parameter->index});
        for (const Node* call : function.calls) {
            for (const Node* argument : call->children) {
                if (argument->type->kind != TypeKind::Sampler)
                    continue;
                const auto flags = flagsOf(*argument);
                if (!flags)
                    rewriting.leaveUnchecked(*argument, "a sampler whose flags are not known");
                rewriting.edits.addArguments(*call, flags.value_or(std::to_string(sampler::clamp)));
            }
        }
    }
}

std::vector<std::string> sizesOf(const std::string& image, const ExpressionType& type)
{
    std::vector<std::string> sizes;
    for (const char* size : {"width", "height", "depth"})
        if (sizes.size() < type.imageDimensions)
            sizes.push_back(code("SIZE_OF", image, size));
    return sizes;
}

void checkImageCall(Rewriting& rewriting, const Node& call, const Function& function)
{
    const Variable* image = variableOf(call.child(0));
    const bool hasSampler = call.child(1).type->kind == TypeKind::Sampler;
    const std::optional<std::string> flags = hasSampler ? flagsOf(call.child(1)) : "0u";
    if (!flags || image == nullptr || image->type->isImageArray)
        return rewriting.leaveUnchecked(call, "the coordinates of this image access");
    const auto known = parseNumber(flags->substr(0, flags->size() - 1));
    if (known && (std::get<std::uint64_t>(*known) & sampler::addressMask) != sampler::addressNone)
        return;

    const std::size_t first = hasSampler ? 2 : 1;
    const ExpressionType& type = *call.child(first).type;
    const std::string coordinates = rewriting.edits.hoist(call.child(first), call);
    for (std::size_t i = first + 1; i < call.children.size(); ++i)
        rewriting.edits.hoist(call.child(i), call);

    std::vector<Recorded> values;
    std::string isInside = "1";
    const std::vector<std::string> sizes = sizesOf(image->name, *image->type);
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
        const std::string at =
            type.lanes > 1 ? fmt::format("{}.s{}", coordinates, axis) : coordinates;
        isInside += " && " + (type.isReal() ? code("FLOAT_IS_INSIDE", at, sizes[axis], *flags,
                                                   sampler::normalized)
                                            : code("IS_INSIDE", at, sizes[axis]));
        values.push_back({{std::string(1, "xyz"[axis]), type.scalar}, at});
    }
    for (const std::string& size : sizes)
        values.push_back(Recorded::word(size));

    const Site site{
        .kind = FindingKind::OutOfBounds, .access = call.builtin.access, .variable = image->name};
    guard(rewriting.edits, call, code("IS_DEFINED", *flags, sampler::addressMask, isInside),
          rewriting.report(site, call.begin, call, function, values) + ", " +
              zeroFor(rewriting.edits, call));
}

} // namespace

template <>
void instrument<Pass::Images>(Rewriting& rewriting)
{
    if (!rewriting.request.checks.contains(Check::Bounds))
        return;
    passSamplerFlags(rewriting);
    rewriting.forEachCheckedNode([&](const Node& node, const Function& function) {
        if (node.calls(Role::Image) && node.children.size() > 1)
            checkImageCall(rewriting, node, function);
    });
}

} // namespace clyde::frontend
