#include "data/codecs/codecs.h"
#include "data/codecs/picture.h"
#include "model/finding.h"

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <algorithm>
#include <fmt/core.h>

namespace clyde::codecs {
namespace {

/// In the order of `Imf::PixelType`.
constexpr std::array exrScalars{Scalar::UInt, Scalar::Half, Scalar::Float};

/// Colours or grey, with alpha if it is there. A file that has neither gives all its channels.
std::vector<std::string> channelsToRead(const Imf::ChannelList& channels)
{
    const auto has = [&](const std::string& name) { return channels.findChannel(name) != nullptr; };
    if (has("RY") || has("BY"))
        throw Refusal("it holds luminance and chroma. Save it as RGB");
    for (std::vector<std::string> names : {std::vector<std::string>{"R", "G", "B"}, {"Y"}}) {
        if (!std::ranges::all_of(names, has))
            continue;
        if (has("A"))
            names.emplace_back("A");
        return names;
    }
    std::vector<std::string> names;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel)
        names.emplace_back(channel.name());
    // The file sorts them, which puts a layer's blue before its red.
    if (names.size() <= 4 && !names.empty() && names.back().ends_with('R'))
        std::ranges::reverse(names);
    return names;
}

Imf::FrameBuffer slicesOf(const Array& picture, Imf::PixelType type,
                          const std::vector<std::string>& names, const Imath::Box2i& window)
{
    Imf::FrameBuffer slices;
    const std::uint64_t pixel = names.size() * picture.element.size;
    for (std::size_t channel = 0; channel < names.size(); ++channel)
        slices.insert(names[channel], Imf::Slice::Make(type, picture.at(channel), window, pixel,
                                                       pixel * picture.shape[2]));
    return slices;
}

Array readExr(const std::string& path, std::uint64_t sizeLimit)
try {
    constexpr int longestSide = 1 << 20;
    Imf::Header::setMaxImageSize(longestSide, longestSide);
    Imf::Header::setMaxTileSize(longestSide, longestSide);
    Imf::InputFile file(path.c_str());
    const Imf::ChannelList& channels = file.header().channels();
    const std::vector<std::string> names = channelsToRead(channels);
    if (names.empty())
        refuseDamaged("OpenEXR", "it has no channel");
    Imf::PixelType type = channels[names[0]].type;
    for (const std::string& name : names)
        type = channels[name].type == type ? type : Imf::FLOAT;
    const Imath::Box2i& window = file.header().dataWindow();
    Array picture = blankPicture(exrScalars.at(type),
                                 {1, static_cast<unsigned>(window.size().y + 1),
                                  static_cast<unsigned>(window.size().x + 1), names.size()},
                                 sizeLimit);
    file.setFrameBuffer(slicesOf(picture, type, names, window));
    file.readPixels(window.min.y, window.max.y);
    return picture;
} catch (const Iex::BaseExc& error) {
    refuseDamaged("OpenEXR", error.what());
}

std::string writeExr(const Array& picture)
{
    const auto* scalar = std::ranges::find(exrScalars, picture.element.scalar);
    if (scalar == exrScalars.end())
        throw Refusal(fmt::format("OpenEXR holds float, half and uint, but no {}. Save it as .tif",
                                  picture.element.name));
    const auto type = static_cast<Imf::PixelType>(scalar - exrScalars.begin());
    std::vector<std::string> names{"Y", "A"};
    if (picture.shape[3] > 2)
        names = {"R", "G", "B", "A"};
    names.resize(picture.shape[3]);
    const auto height = static_cast<int>(picture.shape[1]);
    Imf::Header header(static_cast<int>(picture.shape[2]), height);
    for (const std::string& name : names)
        header.channels().insert(name, Imf::Channel(type));
    Imf::StdOSStream bytes;
    {
        Imf::OutputFile file(bytes, header);
        file.setFrameBuffer(slicesOf(picture, type, names, header.dataWindow()));
        file.writePixels(height);
    }
    return bytes.str();
}

} // namespace

Codec exr()
{
    return {readExr, writeExr};
}

} // namespace clyde::codecs
