#include "protocol/codec.h"

#include "model/packing.h"
#include "protocol/frontend_messages.h"
#include "protocol/twin_messages.h"
#include "protocol/worker_messages.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define CLYDE_MESSAGE(Message)                                                                     \
    template std::string encode(const Message&);                                                   \
    template Message decode<Message>(std::string_view);
// NOLINTEND(bugprone-macro-parentheses)

namespace clyde::protocol {

template <typename Message>
std::string encode(const Message& message)
{
    return packed(message);
}

template <typename Message>
Message decode(std::string_view bytes)
{
    return unpacked<Message>(bytes);
}

void sendRefusal(os::Channel& channel, const Finding& finding)
{
    sendMessage(channel, Answer<Done>(finding));
}

void abandonRequest(const Finding& finding)
{
    const std::string bytes = encode(Answer<Done>(finding));
    static_cast<void>(std::fwrite(bytes.data(), 1, bytes.size(), stdout));
    static_cast<void>(std::fflush(stdout));
    std::_Exit(abandonedStatus);
}

CLYDE_MESSAGE(LayerSettings)
CLYDE_MESSAGE(RecordedProgram)
CLYDE_MESSAGE(RecordedLaunch)

CLYDE_MESSAGE(LayerMessage)
CLYDE_MESSAGE(Answer<KernelOffer>)
CLYDE_MESSAGE(Answer<TwinOffer>)
CLYDE_MESSAGE(Answer<BuildPrepared>)
CLYDE_MESSAGE(Answer<PartEnded>)
CLYDE_MESSAGE(Answer<std::set<unsigned>>)
CLYDE_MESSAGE(Answer<Footprints>)

CLYDE_MESSAGE(FrontendRequest)
CLYDE_MESSAGE(Answer<Analysis>)
CLYDE_MESSAGE(Answer<Rewritten>)
CLYDE_MESSAGE(Answer<StepFacts>)
CLYDE_MESSAGE(Answer<std::vector<HostFrame>>)
CLYDE_MESSAGE(Answer<Extents>)
CLYDE_MESSAGE(Answer<LogFindings>)
CLYDE_MESSAGE(Answer<Places>)
CLYDE_MESSAGE(Answer<SourceIndex>)
CLYDE_MESSAGE(Answer<Builtins>)
CLYDE_MESSAGE(Answer<std::vector<TextEdit>>)
CLYDE_MESSAGE(Answer<Disassembly>)
CLYDE_MESSAGE(Answer<DescribedProgram>)
CLYDE_MESSAGE(Answer<std::vector<Property>>)

CLYDE_MESSAGE(WorkerRequest)
CLYDE_MESSAGE(Answer<Done>)
CLYDE_MESSAGE(Answer<DeviceList>)
CLYDE_MESSAGE(Answer<ProbedMacros>)
CLYDE_MESSAGE(Answer<Built>)
CLYDE_MESSAGE(Answer<MissingContents>)
CLYDE_MESSAGE(Answer<Transferred>)
CLYDE_MESSAGE(Answer<Ran>)
CLYDE_MESSAGE(Answer<RanFrames>)
CLYDE_MESSAGE(Answer<Restored>)

} // namespace clyde::protocol
