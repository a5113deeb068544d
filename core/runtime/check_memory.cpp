#include "runtime/check_memory.h"

#include "log/layout.h"
#include "protocol/codec.h"

#include <algorithm>

namespace clyde::runtime {

using Kind = protocol::KernelArgument::Kind;

namespace {

bool countsFailure(const std::vector<std::uint32_t>& counters)
{
    return counters[failure_log::Counter::ScreenedSite] != 0 ||
           std::any_of(counters.begin() + failure_log::Counter::Size, counters.end(),
                       [](std::uint32_t count) { return count != 0; });
}

} // namespace

void CheckMemory::resize(Block& block, std::uint64_t size) const
{
    if (size == block.size)
        return;
    block = {};
    if (size > 0)
        block = {buffers_.allocate(size), size};
}

void CheckMemory::prepare(const protocol::RunKernel& request)
{
    const auto sizeOf = [&](Kind kind) {
        const auto found =
            std::ranges::find(request.arguments, kind, &protocol::KernelArgument::kind);
        return found != request.arguments.end() ? found->number : 0;
    };
    resize(scratch_, sizeOf(Kind::Scratch));
    resize(results_, sizeOf(Kind::Results));
    if (results_.size > 0)
        device_.queue.enqueueFillBuffer(results_.buffer, cl_ulong(), 0, results_.size);
    if (!request.arguments.empty() && request.arguments.back().kind == Kind::Numbers) {
        const std::vector<std::uint8_t>& bytes = request.arguments.back().value;
        resize(numbers_, bytes.size());
        if (!bytes.empty())
            device_.queue.enqueueWriteBuffer(numbers_.buffer, CL_TRUE, 0, bytes.size(),
                                             bytes.data());
    }
    for (const protocol::KernelArgument& argument : request.arguments) {
        if (argument.kind == Kind::Kept && kept_[argument.key].size < argument.number) {
            resize(kept_[argument.key], (argument.number + 3) / 4 * 4);
            kept_[argument.key].fill = argument.value.at(0);
        }
    }
    if (request.logHeaderWords == 0)
        return;
    resize(log_,
           std::max(log_.size, (std::uint64_t{request.logPoolStart} + failure_log::poolWords) * 8));
    // Only the counters are cleared: they tell which records are new.
    device_.queue.enqueueFillBuffer(log_.buffer, cl_ulong(), 0,
                                    std::size_t{request.logHeaderWords} * 8);
}

void CheckMemory::clearBeforeLaunch(std::vector<cl::Event>& events)
{
    for (auto& [key, block] : kept_)
        if (const auto fill = std::exchange(block.fill, std::nullopt))
            device_.queue.enqueueFillBuffer(block.buffer, cl_uint{*fill * 0x01010101U}, 0,
                                            block.size, nullptr, &events.emplace_back());
    if (scratch_.size > 0)
        device_.queue.enqueueFillBuffer(scratch_.buffer, cl_ulong(), 0, scratch_.size, nullptr,
                                        &events.emplace_back());
}

const cl::Buffer& CheckMemory::bufferFor(const protocol::KernelArgument& argument) const
{
    const Kind kind = argument.kind;
    if (kind == Kind::Kept)
        return kept_.at(argument.key).buffer;
    if (kind == Kind::Numbers)
        return numbers_.buffer;
    return (kind == Kind::Log ? log_ : (kind == Kind::Scratch ? scratch_ : results_)).buffer;
}

std::vector<std::uint64_t> CheckMemory::read(const Block& block, std::size_t words) const
{
    std::vector<std::uint64_t> contents(words);
    if (words > 0)
        device_.queue.enqueueReadBuffer(block.buffer, CL_TRUE, 0, words * 8, contents.data());
    return contents;
}

void CheckMemory::swapKept(unsigned first, unsigned second)
{
    if (kept_.contains(first) || kept_.contains(second))
        std::swap(kept_[first], kept_[second]);
}

void CheckMemory::copy(const Blocks& from, Blocks& to) const
{
    std::erase_if(to, [&](const auto& entry) { return !from.contains(entry.first); });
    for (const auto& [key, block] : from) {
        resize(to[key], block.size);
        to[key].fill = block.fill;
        if (block.size > 0)
            device_.queue.enqueueCopyBuffer(block.buffer, to[key].buffer, 0, 0, block.size);
    }
}

void CheckMemory::saveCheckpoint(const protocol::SaveCheckpoint& request)
{
    checkpoints_[request.name] = std::move(checkpoints_[request.replaced]);
    checkpoints_.erase(request.replaced);
    copy(kept_, checkpoints_[request.name]);
}

std::vector<std::uint32_t> CheckMemory::countersOf(const protocol::RunKernel& request) const
{
    const std::vector<std::uint64_t> header = read(log_, request.logHeaderWords);
    std::vector<std::uint32_t> counters(
        std::max<std::size_t>(header.size() * 2, failure_log::Counter::Size));
    std::ranges::copy(std::as_bytes(std::span(header)),
                      std::as_writable_bytes(std::span(counters)).begin());
    return counters;
}

bool CheckMemory::hasFailures(const protocol::RunKernel& request) const
{
    return countsFailure(countersOf(request));
}

void CheckMemory::reply(const protocol::RunKernel& request, protocol::Ran ran,
                        os::Channel& channel) const
{
    using namespace failure_log;
    const std::vector<std::uint32_t> counters = countersOf(request);
    if (counters[Counter::LocalSize] != 0)
        ran.localSize = localSizeIn(counters[Counter::LocalSize] |
                                    std::uint64_t{counters[Counter::LocalSizeHigh]} << 32U);
    if (countsFailure(counters))
        ran.logWords = std::size_t{request.logPoolStart} +
                       std::min(counters[Counter::PoolWordsTaken], poolWords);
    ran.resultWords = results_.size / 8;
    if (request.resultsTellLength && ran.resultWords > 0)
        ran.resultWords = std::min(ran.resultWords, read(results_, 1)[0]);

    const std::vector<std::uint64_t> log = read(log_, ran.logWords);
    const std::vector<std::uint64_t> results = read(results_, ran.resultWords);
    protocol::sendReply(channel, ran);
    channel.sendBytes(std::as_bytes(std::span(log)));
    channel.sendBytes(std::as_bytes(std::span(results)));
}

} // namespace clyde::runtime
