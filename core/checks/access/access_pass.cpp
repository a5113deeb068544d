#include "frontend/analysis/points_to.h"
#include "frontend/instrument/item_state.h"
#include "frontend/instrument/pass.h"

#include <algorithm>
#include <fmt/core.h>

// Finds a write to a read-only buffer or image, and a read of a write-only one. Only an access that
// may reach such a buffer gets a test, of whether its address lies in it. The access is still made,
// as on most devices it would be.
namespace clyde::frontend {
namespace {

BufferAccess forbidding(bool isWrite)
{
    return isWrite ? BufferAccess::ReadOnly : BufferAccess::WriteOnly;
}

class AccessCheck {
public:
    explicit AccessCheck(Rewriting& rewriting)
        : rewriting_(rewriting), pointsTo_(rewriting.launched())
    {
    }

    void run()
    {
        rewriting_.forEachCheckedNode([this](const Node& node, const Function& function) {
            if (node.calls(Role::Image) && !node.children.empty())
                checkImage(node, function);
            for (const Access& access : accessesOf(node))
                if (access.pointer != nullptr)
                    checkBuffer(access, function);
        });
        if (watched_.empty())
            return;
        rewriting_.addDeviceCode(fmt::format(
            "typedef struct {{ ulong base[{0}], size[{0}]; uint access[{0}]; }} __clyde_flagged;\n",
            watched_.size()));
        passItemState(rewriting_, "__clyde_flagged", "__clyde_flags",
                      [this](const Function& kernel) { return frameOf(kernel); });
    }

private:
    bool mayHave(const Variable& parameter, BufferAccess access) const
    {
        const std::vector<protocol::BufferFacts> buffers = rewriting_.buffersOf({&parameter});
        return std::ranges::find(buffers, access, &protocol::BufferFacts::access) != buffers.end();
    }

    std::size_t numberOf(const Variable& parameter)
    {
        if (std::ranges::find(watched_, &parameter) == watched_.end())
            watched_.push_back(&parameter);
        return static_cast<std::size_t>(std::ranges::find(watched_, &parameter) - watched_.begin());
    }

    std::string has(const Variable& parameter, BufferAccess access)
    {
        return fmt::format("__clyde_flags->access[{}] == {}", numberOf(parameter),
                           static_cast<int>(access));
    }

    void reportIf(const std::string& test, const Node& node, Offset focus,
                  const Variable& parameter, bool isWrite, const Function& function,
                  const std::vector<Recorded>& values)
    {
        const Site site{.kind = FindingKind::Access,
                        .access = isWrite ? AccessKind::Write : AccessKind::Read,
                        .variable = parameter.name};
        rewriting_.edits.wrap(node,
                              fmt::format("(__CLYDE_UNLIKELY({}) ? {} : 0, ", test,
                                          rewriting_.report(site, focus, node, function, values)),
                              ")");
    }

    void checkImage(const Node& call, const Function& function)
    {
        const bool isWrite = writes(call.builtin.access);
        const std::set<const Variable*> images = pointsTo_.of(call.child(0)).objects;
        const auto isForbidden = [&](const Variable* image) {
            return mayHave(*image, forbidding(isWrite));
        };
        if (images.size() == 1 && isForbidden(*images.begin()))
            reportIf(has(**images.begin(), forbidding(isWrite)), call, call.begin, **images.begin(),
                     isWrite, function, {});
        else if (std::ranges::any_of(images, isForbidden))
            rewriting_.leaveUnchecked(
                call, "the access flags of this image, which is not always the same one");
    }

    void checkBuffer(const Access& access, const Function& function)
    {
        const PointsTo::Targets targets = pointsTo_.of(access);
        const Space space = spaceOf(access) == Space::Generic ? Space::Global : spaceOf(access);
        for (const Function* kernel : rewriting_.launched())
            for (const Variable* parameter : kernel->parameters)
                if (parameter->type->isPointer() && spaceOf(*parameter) == space &&
                    (targets.isOpen || targets.objects.contains(parameter)))
                    checkAgainst(*parameter, access, function);
    }

    void checkAgainst(const Variable& parameter, const Access& access, const Function& function)
    {
        for (const bool isWrite : {false, true}) {
            if (!(isWrite ? access.writes() : access.reads()) ||
                !mayHave(parameter, forbidding(isWrite)))
                continue;
            hoistOperands(rewriting_.edits, access);
            const std::size_t number = numberOf(parameter);
            const std::string at =
                fmt::format("({} - __clyde_flags->base[{}])",
                            addressOf(rewriting_.edits, access, Space::Global), number);
            const std::uint64_t element = std::max<std::uint64_t>(parameter.type->element->size, 1);
            reportIf(fmt::format("{} && {} < __clyde_flags->size[{}]",
                                 has(parameter, forbidding(isWrite)), at, number),
                     *access.node, focusOf(access), parameter, isWrite, function,
                     {{{"index"}, fmt::format("{} / {}", at, element)}});
        }
    }

    KernelFrame frameOf(const Function& kernel) const
    {
        using Hidden = protocol::HiddenArgument::Kind;
        KernelFrame frame;
        for (std::size_t number = 0; number < watched_.size(); ++number) {
            const Variable& parameter = *watched_[number];
            if (parameter.function != &kernel)
                continue;
            frame.parameters.push_back({fmt::format("uint __clyde_access{}", number),
                                        {Hidden::AccessOf, parameter.index}});
            frame.parameters.push_back({fmt::format("ulong __clyde_flagged{}", number),
                                        {Hidden::SizeOf, parameter.index}});
            frame.atStart +=
                fmt::format("__clyde_flags->access[{0}] = __clyde_access{0}; "
                            "__clyde_flags->size[{0}] = __clyde_flagged{0}; "
                            "__clyde_flags->base[{0}] = (ulong){1}; ",
                            number, parameter.type->isPointer() ? parameter.name : "0");
        }
        return frame;
    }

    Rewriting& rewriting_;
    PointsTo pointsTo_;
    std::vector<const Variable*> watched_;
};

} // namespace

template <>
void instrument<Pass::Access>(Rewriting& rewriting)
{
    const auto hasFlags = [](const protocol::StepFacts& step) {
        return std::ranges::any_of(step.buffers, [](const auto& entry) {
            return entry.second.access != BufferAccess::ReadWrite;
        });
    };
    if (rewriting.request.checks.contains(Check::Bounds) &&
        std::ranges::any_of(rewriting.request.steps, hasFlags))
        AccessCheck(rewriting).run();
}

} // namespace clyde::frontend
