// clyde-codecs read FORMAT PATH SIZE_LIMIT | write FORMAT | unzip NAME PATH SIZE_LIMIT
//
// Answers with the cause of a refusal, or else with an empty frame and an array.

#include "data/codecs/codecs.h"
#include "data/files/codec_helper.h"

#include <fmt/core.h>
#include <map>

namespace {

using namespace clyde;

Array answer(const std::vector<std::string>& words, os::Channel& channel)
{
    if (words.at(0) == "unzip")
        return codecs::unzipArray(words.at(2), words.at(1), std::stoull(words.at(3)));
    const std::map<std::string, codecs::Codec> formats{
        {"jpeg", codecs::jpeg()}, {"tiff", codecs::tiff()}, {"exr", codecs::exr()}};
    const codecs::Codec& codec = formats.at(words.at(1));
    if (words.at(0) == "read")
        return codec.read(words.at(2), std::stoull(words.at(3)));
    const std::string file = codec.write(receiveArray(channel));
    Array bytes{Type::of(Scalar::UChar), {file.size()}, Bytes(file.size())};
    std::memcpy(bytes.bytes.data(), file.data(), file.size());
    return bytes;
}

} // namespace

int main(int argc, char** argv)
{
    try {
        os::Channel channel = os::Channel::toParent();
        std::optional<Array> result;
        std::string cause;
        try {
            result = answer({argv + 1, argv + argc}, channel);
        } catch (const std::bad_alloc&) {
            cause = "there is not enough memory";
        } catch (const std::exception& error) {
            cause = error.what();
        }
        channel.sendFrame(cause);
        if (result)
            sendArray(channel, *result);
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "clyde-codecs: {}\n", error.what());
        return 2;
    }
}
