#include "embedded/touchSource.h"
#include "frontend/analysis/footprints.h"
#include "frontend/analysis/points_to.h"
#include "frontend/instrument/image_access.h"
#include "frontend/instrument/item_state.h"
#include "frontend/instrument/pass.h"

#include <algorithm>
#include <fmt/core.h>

// Makes a twin note what it touches of the arguments whose footprints depend on the data. That
// tells whether two commands with no order between them really meet.
namespace clyde::frontend {
namespace {

class TouchPass {
public:
    explicit TouchPass(Rewriting& rewriting)
        : rewriting_(rewriting), kernel_(*rewriting.launched().at(0)),
          pointsTo_(rewriting.launched()),
          watched_(rewriting.request.touched.begin(), rewriting.request.touched.end())
    {
    }

    void run()
    {
        rewriting_.forEachCheckedNode([this](const Node& node, const Function&) {
            for (std::size_t number = 0; number < watched_.size(); ++number) {
                if (node.calls(Role::Image) && node.children.size() > 1)
                    notePixel(node, number);
                for (const Access& access : accessesOf(node))
                    if (access.pointer != nullptr)
                        noteBytes(access, number);
            }
        });
        rewriting_.addDeviceCode(embedded::touchSource);
        rewriting_.addDeviceCode(fmt::format(
            "typedef struct {{ __clyde_touched of[{}]; }} __clyde_touching;\n", watched_.size()));
        passItemState(rewriting_, "__clyde_touching", "__clyde_touches",
                      [this](const Function& kernel) { return frameOf(kernel); });
    }

private:
    const Variable& parameter(std::size_t number) const
    {
        return *kernel_.parameters.at(watched_[number]);
    }

    void touch(const Node& node, std::size_t number, const std::string& address, std::uint64_t size,
               AccessKind kind)
    {
        rewriting_.edits.wrap(node,
                              fmt::format("(__clyde_touch(__clyde_touches->of[{}], {}, {}, {}), ",
                                          number, address, size, writes(kind) ? 2 : 1),
                              ")");
    }

    void noteBytes(const Access& access, std::size_t number)
    {
        const PointsTo::Targets targets = pointsTo_.of(access);
        const Space space = spaceOf(access) == Space::Generic ? Space::Global : spaceOf(access);
        if (!parameter(number).type->isPointer() || spaceOf(parameter(number)) != space ||
            (!targets.isOpen && !targets.objects.contains(&parameter(number))))
            return;
        if (access.count != nullptr ||
            std::ranges::count(access.indices, 0, &Access::Index::stride) > 0) {
            rewriting_.result().touchedUnseen.insert(watched_[number]);
            return;
        }
        hoistOperands(rewriting_.edits, access);
        const std::string address = addressOf(rewriting_.edits, access, Space::Global);
        for (const auto& [offset, size] : partsOf(access))
            touch(*access.node, number, fmt::format("{} + {}", address, offset), size, access.kind);
    }

    void notePixel(const Node& call, std::size_t number)
    {
        const std::set<const Variable*> images = pointsTo_.of(call.child(0)).objects;
        if (!images.contains(&parameter(number)))
            return;
        const ImageCall image(call);
        const bool isPlain =
            images.size() == 1 && image.image != nullptr && image.coordinates.type->isInteger();
        // A sampler turns coordinates outside the image into others.
        if (!isPlain || image.hasSampler)
            rewriting_.result().touchedUnseen.insert(watched_[number]);
        if (isPlain)
            touch(call, number, image.pixelNumber(image.hoistCoordinates(rewriting_.edits)), 1,
                  call.builtin.access);
    }

    KernelFrame frameOf(const Function& kernel) const
    {
        using Hidden = protocol::HiddenArgument::Kind;
        KernelFrame frame;
        for (std::size_t number = 0; &kernel == &kernel_ && number < watched_.size(); ++number) {
            frame.parameters.push_back({fmt::format("__global uint* __clyde_bits{}", number),
                                        {Hidden::TouchesOf, watched_[number]}});
            frame.parameters.push_back(
                {fmt::format("ulong __clyde_units{}", number), {Hidden::SizeOf, watched_[number]}});
            frame.atStart += fmt::format(
                "__clyde_touches->of[{0}].bits = __clyde_bits{0}; "
                "__clyde_touches->of[{0}].size = __clyde_units{0}; "
                "__clyde_touches->of[{0}].base = (ulong){1}; ",
                number, parameter(number).type->isPointer() ? parameter(number).name : "0");
        }
        return frame;
    }

    Rewriting& rewriting_;
    const Function& kernel_;
    PointsTo pointsTo_;
    std::vector<unsigned> watched_;
};

} // namespace

template <>
void instrument<Pass::Touch>(Rewriting& rewriting)
{
    if (!rewriting.request.touched.empty())
        TouchPass(rewriting).run();
}

} // namespace clyde::frontend
