#include "data/files/codec_helper.h"

#include "data/files/buffer_target.h"
#include "model/finding.h"
#include "model/text.h"
#include "os/child_process.h"
#include "os/system.h"

#include <fmt/core.h>

namespace clyde {

void sendArray(os::Channel& channel, const Array& array)
{
    const auto asText = [](std::uint64_t size) { return std::to_string(size); };
    channel.sendFrame(std::to_string(static_cast<int>(array.element.scalar)));
    channel.sendFrame(join(mapped(array.shape, asText), " "));
    channel.sendBytes(array.bytes.span());
}

Array receiveArray(os::Channel& channel)
{
    Array array{Type::of(static_cast<Scalar>(std::stoi(channel.receiveFrame())))};
    for (const std::string& size : splitWords(channel.receiveFrame()))
        array.shape.push_back(std::stoull(size));
    array.bytes = os::allocateForFilling(checkedSize(array.shape, array.element.size, UINT64_MAX));
    channel.receiveBytes(array.bytes.span());
    return array;
}

Array askCodecs(const std::vector<std::string>& words, const std::string& subject,
                const Array* input)
{
    constexpr double mostSeconds = 120;
    const os::StopSignal never;
    std::vector<std::string> command{"clyde-codecs"};
    command.insert(command.end(), words.begin(), words.end());
    os::ChildProcess helper(command, never);
    helper.setTimeLimit(mostSeconds);
    std::string cause;
    try {
        if (input != nullptr)
            sendArray(helper.channel(), *input);
        cause = helper.channel().receiveFrame();
        if (cause.empty())
            return receiveArray(helper.channel());
    } catch (const os::ChannelClosed&) {
        const std::string ending = helper.end().text();
        cause = fmt::format("clyde-codecs has ended ({}). {}", ending,
                            excerpt(trim(helper.takeErrors()), 300));
    } catch (const os::TimedOut&) {
        cause = fmt::format("it takes more than {} s", mostSeconds);
    }
    throw Refusal(fmt::format("{}: {}", subject, cause));
}

} // namespace clyde
