#include "frontend/service/widening.h"

#include "frontend/analysis/proofs.h"
#include "frontend/service/rewrite.h"
#include "protocol/open_facts.h"

#include <chrono>

namespace clyde::frontend {
namespace {

using protocol::StepFacts;

class Widening {
public:
    Widening(const Program& program, const SourceMap& map, protocol::Rewrite request)
        : program_(program), map_(map), request_(std::move(request)),
          kernel_(*program.kernelNamed(facts().kernel)->kernel),
          open_(protocol::openFacts(facts(), kernel_, request_.target.isShortOfRoom)),
          extents_(Proofs(program, request_.steps).extents()), text_(rewrittenText())
    {
        facts().least = {facts().range.global, facts().range.offset, facts().arguments};
    }

    StepFacts run()
    {
        if (keep([this](StepFacts& wider) { wider = open_; }))
            return facts();
        for (unsigned i = 0; i < kernel_.parameters.size(); ++i)
            if (facts().arguments[i] && kernel_.parameters[i].kind != Parameter::Kind::Value)
                widenSize(i);
        for (unsigned i = 0; i < kernel_.parameters.size(); ++i)
            if (facts().arguments[i] && kernel_.parameters[i].kind == Parameter::Kind::Value)
                widenScalar(i);
        keep([this](StepFacts& wider) { wider.least->global = open_.least->global; });
        for (std::size_t axis = 0; axis < facts().range.dimensions; ++axis)
            keep([&](StepFacts& wider) {
                wider.range.global.at(axis) = open_.range.global.at(axis);
            });
        if (facts().range.offset != Size3{})
            keep([](StepFacts& wider) { wider.least->offset = {}; });
        if (facts().range.local != open_.range.local)
            keep([this](StepFacts& wider) { wider.range.local = open_.range.local; });
        return facts();
    }

private:
    using Clock = std::chrono::steady_clock;

    StepFacts& facts() { return request_.steps.at(0); }

    std::string rewrittenText() const
    {
        return rewrite(program_, map_, request_, {program_, request_}).first.source;
    }

    /// Makes the change if the text stays the same. A large program gets a narrower condition
    /// rather than a long wait.
    bool keep(const std::function<void(StepFacts&)>& change)
    {
        if (Clock::now() > deadline_)
            return false;
        const StepFacts before = facts();
        change(facts());
        if (rewrittenText() == text_)
            return true;
        facts() = before;
        return false;
    }

    bool keepLeast(unsigned parameter, std::optional<std::uint64_t> least)
    {
        return least == facts().least->arguments[parameter] ||
               keep([&](StepFacts& wider) { wider.least->arguments[parameter] = least; });
    }

    void widenSize(unsigned parameter)
    {
        // No proof needs a buffer to be small. Local memory must leave room for the checks' own.
        if (kernel_.parameters[parameter].kind != Parameter::Kind::Local)
            facts().arguments[parameter] = open_.arguments[parameter];
        if (!keepLeast(parameter, open_.least->arguments[parameter]) &&
            extents_.contains(parameter) &&
            extents_.at(parameter) < facts().least->arguments[parameter])
            keepLeast(parameter, extents_.at(parameter));
    }

    void widenScalar(unsigned parameter)
    {
        const bool isPositive = static_cast<std::int64_t>(*facts().arguments[parameter]) > 0;
        if (!keepLeast(parameter, open_.least->arguments[parameter]) && isPositive &&
            !keepLeast(parameter, 0))
            keepLeast(parameter, 1);
        keep([&](StepFacts& wider) { wider.arguments[parameter] = open_.arguments[parameter]; });
    }

    const Program& program_;
    const SourceMap& map_;
    protocol::Rewrite request_;
    const Signature& kernel_;
    const StepFacts open_;
    const std::map<unsigned, std::uint64_t> extents_;
    const std::string text_;
    const Clock::time_point deadline_ = Clock::now() + std::chrono::milliseconds(500);
};

} // namespace

StepFacts widenFacts(const Program& program, const SourceMap& map, const protocol::Rewrite& request)
{
    return Widening(program, map, request).run();
}

} // namespace clyde::frontend
