#include "checks/uninit/marked_memory.h"

#include "checks/uninit/copying.h"
#include "embedded/marksSource.h"
#include "frontend/instrument/image_access.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

using Hidden = protocol::HiddenArgument::Kind;

bool isImage(const Variable& object)
{
    return object.type->kind == ExpressionType::Kind::Image;
}

std::string_view spaceNameOf(const Variable& object)
{
    const Space space = homeOf(object);
    return space == Space::Private ? "private" : (space == Space::Local ? "local" : "global");
}

UnsetTable::Object describe(const Variable& object)
{
    UnsetTable::Object described{
        object.name, {}, homeOf(object) != Space::Private, isImage(object)};
    const ExpressionType* type = object.type;
    if (isArgumentMemory(object) && type->isPointer())
        described.strides.push_back((type = type->element)->size);
    while (type->kind == ExpressionType::Kind::Array)
        described.strides.push_back((type = type->element)->size);
    return described;
}

} // namespace

std::string MarkedMemory::Place::call(std::string_view verb, std::uint64_t offset,
                                      std::uint64_t size, const std::string& last) const
{
    const std::string text = fmt::format("__clyde_{}_{}({}, {} + {}, {}, {})", verb, space, marks,
                                         at, offset, size, last);
    return isInside.empty() ? text + ", " : fmt::format("{} ? {} : (void)0, ", isInside, text);
}

MarkedMemory::MarkedMemory(Rewriting& rewriting, const UnsetFlow& flow)
    : rewriting_(rewriting), edits_(rewriting.edits), flow_(flow), objects_(flow.markedObjects())
{
    for (const Variable* object : objects_) {
        numbers_.emplace(object, table_.objects.size());
        table_.objects.push_back(describe(*object));
    }
    for (const protocol::StepFacts& step : rewriting.request.steps) {
        const Function& kernel = *rewriting.program.kernelNamed(step.kernel);
        for (const auto& [index, buffer] : step.buffers)
            if (const unsigned mark = protocol::markOf(buffer);
                mark != 0 && mark < protocol::lastBufferMark)
                table_.origins.try_emplace(
                    mark, UnsetTable::Origin{buffer.name, rewriting.map.locate(
                                                              kernel.parameterOffsets.at(index))});
    }
    hasRoom_ = localMarksFor(1).fits();
}

unsigned MarkedMemory::markOf(const Variable& variable)
{
    if (const auto known = marks_.find(&variable); known != marks_.end())
        return known->second;
    const bool isLocal = homeOf(variable) == Space::Local;
    const unsigned last = isLocal ? UINT8_MAX : firstLocalMark - 1;
    unsigned mark = isLocal ? firstLocalMark : firstPrivateMark;
    while (table_.origins.contains(mark))
        ++mark;
    const Offset declared = variable.declarator != nullptr
                                ? variable.declarator->begin
                                : variable.function->parameterOffsets.at(variable.index);
    if (mark < last)
        table_.origins[mark] = {variable.name, rewriting_.map.locate(declared)};
    return marks_[&variable] = mark;
}

MarkedMemory::Place MarkedMemory::placeOf(const Variable& variable) const
{
    const unsigned number = numbers_.at(&variable);
    return {number, "private", fmt::format("__CLYDE_OWN_MARKS(__clyde_marks{}, 0)", number), "0"};
}

std::string MarkedMemory::offsetInVariable(const Access& access)
{
    std::string at = std::to_string(access.offset);
    keepApart(access.offset);
    for (const Access::Index& index : access.indices) {
        if (index.stride > 0)
            at += fmt::format(" + (ulong){} * {}", edits_.hoist(*index.value, *access.node),
                              index.stride);
        keepApart(index.stride);
    }
    return at;
}

std::vector<MarkedMemory::Place> MarkedMemory::placesOf(const Access& access)
{
    const std::set<const Variable*> reached = flow_.objectsOf(access);
    std::vector<const Variable*> marked;
    std::ranges::copy_if(objects_, std::back_inserter(marked),
                         [&](const Variable* object) { return reached.contains(object); });
    if (marked.empty() || access.node->calls(Role::Image))
        return marked.empty() ? std::vector<Place>() : placesOfPixel(access);
    for (const Variable* object : reached)
        neighbours_[object].insert(marked.begin(), marked.end());

    hoistOperands(edits_, access);
    keepApart(access.pointer != nullptr ? access.alignment : 0);
    std::uint64_t extent = 0;
    for (const Piece& piece : piecesOf(access)) {
        keepApart(piece.from | piece.to | piece.size);
        extent = std::max(extent, piece.from + piece.size);
    }
    std::string start =
        access.pointer != nullptr ? addressOf(edits_, access) : offsetInVariable(access);
    if (!access.indices.empty() && access.indices.back().stride == 0)
        start += fmt::format(" + (ulong){} * {}",
                             edits_.hoist(*access.indices.back().value, *access.node), extent);
    const bool staysInside = flow_.hasOneObject(access) && rewriting_.keepsInBounds(access);

    std::vector<Place> places;
    for (const Variable* object : marked) {
        const unsigned number = numbers_.at(object);
        const bool isOwn = access.pointer == nullptr && homeOf(*object) == Space::Private;
        const std::string base =
            access.pointer == nullptr
                ? ""
                : fmt::format(" - __clyde_unset->{}{}",
                              spaceOf(access) == Space::Generic ? "generic" : "base", number);
        Place place = isOwn ? placeOf(*object)
                            : Place{number, spaceNameOf(*object),
                                    fmt::format("__clyde_unset->marks{}", number)};
        place.at = fmt::format("({}{})", start, base);
        place.limit = isOwn ? std::to_string(object->type->size)
                            : fmt::format("__clyde_unset->size{}", number);
        if (!staysInside || (homeOf(*object) == Space::Local && !hasRoom_))
            place.isInside =
                fmt::format("__clyde_within({}, {}, {})", place.at, extent, place.limit);
        places.push_back(std::move(place));
    }
    return places;
}

/// A pixel counts as one granule.
std::vector<MarkedMemory::Place> MarkedMemory::placesOfPixel(const Access& access)
{
    const Node& call = *access.node;
    const ImageCall image(call);
    if (!flow_.hasOneObject(access) || !image.flags) {
        rewriting_.leaveUnchecked(
            call, "whether this image's pixels are set, since it is not always the same one");
        return {};
    }
    std::vector<std::string> at = image.hoistCoordinates(edits_);
    const std::vector<std::string> sizes = image.sizes();
    for (std::size_t axis = 0; axis < at.size() && image.hasSampler; ++axis)
        at[axis] =
            image.isLayer(axis)
                ? fmt::format("__clyde_nearest_pixel({} + 0.5f, {}, false, true)", at[axis],
                              sizes[axis])
                : fmt::format("__clyde_nearest_pixel({0}, {1}, {2} & {3}, ({2} & {4}) == {5})",
                              at[axis], sizes[axis], *image.flags, sampler::normalized,
                              sampler::addressMask, sampler::clampToEdge);
    const unsigned number = numbers_.at(*flow_.objectsOf(access).begin());
    const std::string pixel = image.pixelNumber(at);
    return {{number, "global", fmt::format("__clyde_unset->marks{}", number),
             fmt::format("{} * __CLYDE_GRANULE", pixel), "",
             fmt::format("{} < __clyde_unset->size{}", pixel, number)}};
}

/// Each part ends with a comma.
std::string MarkedMemory::registration(const Variable& object, const std::string& address) const
{
    const unsigned number = numbers_.at(&object);
    std::string text = fmt::format("__clyde_unset->base{} = (ulong){}, ", number, address);
    if (rewriting_.program.hasGenericPointers &&
        (!isArgumentMemory(object) || spaceOf(object) != Space::Constant))
        text += fmt::format("__clyde_unset->generic{} = (ulong)__CLYDE_TO_GENERIC({}), ", number,
                            address);
    if (homeOf(object) == Space::Private)
        text += fmt::format("__clyde_unset->size{0} = {1}, __clyde_unset->marks{0} = {2}, ", number,
                            object.type->size, placeOf(object).marks);
    return text;
}

void MarkedMemory::watchAddress(const Node& node)
{
    const Variable* variable = variableAround(pathTo(node.child(0)));
    if (variable == nullptr || isArgumentMemory(*variable))
        return;
    std::string text = isMarked(*variable) ? registration(*variable, "&" + variable->name) : "";
    // A variable that has ended may have lain where this one does.
    for (const Variable* other : neighbours_[variable])
        if (other != variable && homeOf(*other) == Space::Private &&
            homeOf(*variable) == Space::Private)
            text += fmt::format("__clyde_unset->size{0} *= (ulong)&{1} + sizeof({1}) - 1 - "
                                "__clyde_unset->base{0} >= "
                                "__clyde_unset->size{0} + sizeof({1}) - 1, ",
                                numbers_.at(other), variable->name);
    if (!text.empty())
        edits_.wrap(node, "(" + text, ")");
}

/// The most that it has in any step.
std::uint64_t MarkedMemory::sizeOf(const Variable& local) const
{
    std::uint64_t size = local.isParameter ? 0 : local.type->size;
    for (const protocol::StepFacts& step : rewriting_.request.steps)
        if (local.isParameter && step.kernel == local.function->name)
            size = std::max(size, step.arguments.at(local.index).value_or(0));
    return size;
}

std::uint64_t MarkedMemory::localWordsOf(const Variable& local, std::uint64_t granule) const
{
    return (sizeOf(local) + 4 * granule - 1) / (4 * granule);
}

std::vector<const Variable*> MarkedMemory::localsOf(const Function& kernel) const
{
    const std::vector<const Function*> reached = reachableFrom({&kernel});
    std::vector<const Variable*> locals;
    std::ranges::copy_if(objects_, std::back_inserter(locals), [&](const Variable* object) {
        return homeOf(*object) == Space::Local &&
               (object->isParameter
                    ? object->function == &kernel
                    : std::ranges::find(reached, object->function) != reached.end());
    });
    return locals;
}

GroupMemory MarkedMemory::localMarksFor(std::uint64_t granule) const
{
    std::uint64_t words = 1;
    for (const Function* kernel : rewriting_.launched()) {
        std::uint64_t total = 0;
        for (const Variable* local : localsOf(*kernel))
            total += localWordsOf(*local, granule);
        words = std::max(words, total);
    }
    return {rewriting_, Pass::Uninit, "__clyde_local_marks", words};
}

KernelFrame MarkedMemory::frameOf(const Function& kernel, const GroupMemory& localMarks)
{
    KernelFrame frame;
    std::uint64_t word = 0;
    for (const Variable* local : localsOf(kernel)) {
        if (!localMarks.fits()) {
            rewriting_.leaveUnchecked(*kernel.body,
                                      "whether local memory has been set, for lack of room");
            break;
        }
        frame.atStart += fmt::format(
            "__clyde_unset->marks{0} = (__CLYDE_LOCAL_MARKS uchar*)(__clyde_local_marks + {1}); "
            "__clyde_unset->size{0} = {2}; __clyde_unset_local(__clyde_unset->marks{0}, {3}, "
            "{4}); ",
            numbers_.at(local), word, sizeOf(*local), localWordsOf(*local, granule()),
            markOf(*local));
        word += localWordsOf(*local, granule());
    }
    if (!frame.atStart.empty()) {
        frame.atStart += "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); ";
        localMarks.addTo(frame);
    }
    for (const Variable* parameter : kernel.parameters) {
        if (!isMarked(*parameter) || !isArgumentMemory(*parameter))
            continue;
        if (!isImage(*parameter))
            frame.atStart += registration(*parameter, parameter->name) + "0; ";
        if (homeOf(*parameter) == Space::Local)
            continue;
        const unsigned number = numbers_.at(parameter);
        frame.parameters.push_back({fmt::format("__global uchar* __clyde_marks{}", number),
                                    {Hidden::MarksOf, parameter->index,
                                     isImage(*parameter) ? 1 : static_cast<unsigned>(granule())}});
        frame.parameters.push_back(
            {fmt::format("ulong __clyde_marked{}", number), {Hidden::SizeOf, parameter->index}});
        frame.atStart += fmt::format("__clyde_unset->marks{0} = __clyde_marks{0}; "
                                     "__clyde_unset->size{0} = __clyde_marked{0}; ",
                                     number);
    }
    return frame;
}

UnsetTable MarkedMemory::finish()
{
    rewriting_.forEachCheckedNode([this](const Node& node, const Function&) {
        if (letsAddressOut(node))
            watchAddress(node);
    });
    std::string fields = "uchar unused; ";
    for (const Variable* object : objects_) {
        const unsigned number = numbers_.at(object);
        const Space space = homeOf(*object);
        if (space == Space::Private)
            edits_.beforeStatement(*object->function->body,
                                   fmt::format("uchar __clyde_marks{}[__CLYDE_MARKS({})] = {{0}}; ",
                                               number, object->type->size));
        fields += fmt::format("ulong base{0}, generic{0}, size{0}; {1} uchar* marks{0}; ", number,
                              space == Space::Local ? "__CLYDE_LOCAL_MARKS" : qualifierOf(space));
    }
    // The host may write any bytes of a buffer, and other kernels share its marks.
    if (rewriting_.request.isTwin && std::ranges::any_of(objects_, [](const Variable* object) {
            return homeOf(*object) != Space::Local && isArgumentMemory(*object) &&
                   !isImage(*object);
        }))
        keepApart(1);
    const GroupMemory localMarks = localMarksFor(granule());
    rewriting_.defineOnDevice("GRANULE", granule());
    rewriting_.addDeviceCode(
        fmt::format("#define __CLYDE_LOCAL_MARKS {}\n", localMarks.qualifier()));
    rewriting_.addDeviceCode(embedded::marksSource);
    rewriting_.addDeviceCode(fmt::format("typedef struct {{ {}}} __clyde_marked;\n", fields));
    passItemState(rewriting_, "__clyde_marked", "__clyde_unset",
                  [&](const Function& kernel) { return frameOf(kernel, localMarks); });
    for (UnsetTable::Object& object : table_.objects)
        if (object.isImage)
            object.strides = {granule()};
    return table_;
}

} // namespace clyde::frontend
