#include "ui/live/gif_file.h"

#include "model/finding.h"

#include <QImage>
#include <array>
#include <gif_lib.h>
#include <utility>

namespace clyde::ui {

GifFile::~GifFile()
{
    if (gif_ != nullptr)
        EGifCloseFile(gif_, nullptr);
}

void GifFile::require(int result) const
{
    if (result != GIF_OK)
        throw Refusal(std::string("The animation cannot be made: ") + GifErrorString(gif_->Error));
}

void GifFile::start(const QSize& size)
{
    size_ = size;
    const auto append = [](GifFileType* gif, const GifByteType* bytes, int count) {
        static_cast<std::string*>(gif->UserData)->append(bytes, bytes + count);
        return count;
    };
    gif_ = EGifOpen(&bytes_, append, nullptr);
    if (gif_ == nullptr)
        throw std::bad_alloc();
    EGifSetGifVersion(gif_, true);
    require(EGifPutScreenDesc(gif_, size.width(), size.height(), 8, 0, nullptr));
    constexpr std::array<GifByteType, 3> forEver{1, 0, 0};
    require(EGifPutExtensionLeader(gif_, APPLICATION_EXT_FUNC_CODE));
    require(EGifPutExtensionBlock(gif_, 11, "NETSCAPE2.0"));
    require(EGifPutExtensionBlock(gif_, forEver.size(), forEver.data()));
    require(EGifPutExtensionTrailer(gif_));
}

void GifFile::add(const QImage& picture)
{
    if (gif_ == nullptr)
        start(picture.size());
    const QImage whole = picture.scaled(size_).convertToFormat(QImage::Format_RGB32);
    std::array<std::vector<GifByteType>, 3> planes;
    for (int y = 0; y < whole.height(); ++y)
        for (const QRgb pixel : std::span(reinterpret_cast<const QRgb*>(whole.constScanLine(y)),
                                          static_cast<std::size_t>(whole.width())))
            for (std::size_t i = 0; i < 3; ++i)
                planes.at(i).push_back(static_cast<GifByteType>(pixel >> (16 - 8 * i)));
    std::vector<GifByteType> indices(planes[0].size());
    std::array<GifColorType, 256> colours{};
    int count = colours.size();
    require(GifQuantizeBuffer(static_cast<unsigned>(size_.width()),
                              static_cast<unsigned>(size_.height()), &count, planes[0].data(),
                              planes[1].data(), planes[2].data(), indices.data(), colours.data()));
    constexpr int hundredthsOfASecond = 4;
    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, hundredthsOfASecond,
                                       NO_TRANSPARENT_COLOR};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    require(EGifPutExtension(gif_, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
    const ColorMapObject palette{colours.size(), 8, false, colours.data()};
    require(EGifPutImageDesc(gif_, 0, 0, size_.width(), size_.height(), false, &palette));
    require(EGifPutLine(gif_, indices.data(), static_cast<int>(indices.size())));
    file_.write(std::exchange(bytes_, {}));
}

void GifFile::finish()
{
    EGifCloseFile(std::exchange(gif_, nullptr), nullptr);
    file_.write(bytes_);
    file_.commit();
}

} // namespace clyde::ui
