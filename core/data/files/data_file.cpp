#include "data/files/data_file.h"

#include "data/files/conform.h"
#include "data/files/csv.h"
#include "data/files/npy.h"
#include "data/files/picture_file.h"
#include "data/files/png_file.h"
#include "model/finding.h"
#include "model/text.h"
#include "os/files.h"
#include "os/system.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>
#include <map>

namespace clyde {
namespace {

enum class FileFormat { Npy, Npz, Csv, Png, Jpeg, Tiff, Exr, Raw };

FileFormat formatOf(const std::string& path)
{
    using enum FileFormat;
    static const std::map<std::string, FileFormat> formats{
        {".npy", Npy},  {".npz", Npz},   {".csv", Csv},  {".tsv", Csv},
        {".txt", Csv},  {".png", Png},   {".jpg", Jpeg}, {".jpeg", Jpeg},
        {".tif", Tiff}, {".tiff", Tiff}, {".exr", Exr}};
    const std::string ending = lowercase(std::filesystem::path(path).extension().string());
    // Taken as raw bytes these would run, and give nonsense.
    if (ending.size() > 1 && contains(".gif .bmp .webp .xlsx .xls .ods .h5 .mat ", ending + " "))
        throw Refusal(fmt::format("{}: Clyde has no reader or writer for {} files. Use .npy, .csv, "
                                  ".png or .tif, or .bin for raw bytes",
                                  path, ending));
    return formats.contains(ending) ? formats.at(ending) : Raw;
}

/// As picture_file.h names it.
std::string codecOf(FileFormat format)
{
    return format == FileFormat::Jpeg ? "jpeg" : (format == FileFormat::Tiff ? "tiff" : "exr");
}

bool isAboutScale(const std::string& selector)
{
    return selector == "scaled" || selector == "stored";
}

Shape rawShape(const std::string& selector, const std::string& path, std::uint64_t count)
{
    Shape shape;
    for (const std::string& size : split(selector, 'x')) {
        if (size.empty() || size.size() > 18 ||
            size.find_first_not_of("0123456789") != std::string::npos)
            throw Refusal(fmt::format(
                "raw bytes take a shape such as `:480x640`, or `:any_size`, not `:{}`", selector));
        shape.push_back(std::stoull(size));
    }
    if (checkedProduct(shape) != count)
        throw Refusal(
            fmt::format("{} has {}, not {}", path, counted(count, "element"), shapeText(shape)));
    return shape;
}

/// A selector is a shape, or `any_size`: a program's buffer may end in the middle of an element.
Array loadRaw(const std::string& path, const std::vector<std::string>& selectors,
              const Type& element, std::uint64_t sizeLimit)
{
    os::InputFile file(path);
    const std::string selector = join(selectors, ":");
    if (file.size() % element.size != 0 && selector != "any_size")
        throw Refusal(fmt::format("{} has {}, which is not a multiple of the {} of a {}", path,
                                  counted(file.size(), "byte"), element.size, element.name));
    Array array{element, {file.size() / element.size}};
    if (selector == "any_size") {
        checkedSize({file.size()}, 1, sizeLimit);
    } else {
        checkedSize(array.shape, element.size, sizeLimit);
        if (!selector.empty())
            array.shape = rawShape(selector, path, array.shape[0]);
    }
    array.bytes = os::allocateForFilling(file.size());
    file.read(array.bytes.span());
    return array;
}

FileData selectChannel(FileData picture, const std::string& selector)
{
    const std::string name = lowercase(selector);
    if (name == "grey" || name == "gray")
        return withChannels(std::move(picture), "y");
    if (name.empty() || name.size() > 4 || name.find_first_not_of("rgba") != std::string::npos)
        throw Refusal(fmt::format(
            "a picture has no channel `{}`. Use grey, or letters of rgba; and scaled or stored",
            selector));
    return withChannels(std::move(picture), name);
}

FileData selectFrom(FileData picture, const std::vector<std::string>& selectors)
{
    if (picture.unit == 0 && !selectors.empty())
        throw Refusal(fmt::format("{} has several pages or over four channels, and so is taken "
                                  "whole: remove `:{}`",
                                  picture.path, join(selectors, ":")));
    for (const std::string& selector : selectors) {
        if (isAboutScale(selector))
            picture.keepsValues = selector == "stored";
        else
            picture = selectChannel(std::move(picture), selector);
    }
    return picture;
}

FileData readFile(const std::string& path, const std::vector<std::string>& selectors,
                  const BufferTarget& target)
{
    const FileFormat format = formatOf(path);
    if (format == FileFormat::Csv)
        return readCsv(path, selectors, target.element);
    if (format == FileFormat::Npz)
        return readNpz(path, join(selectors, ":"), target.element, target.sizeLimit);
    if (format == FileFormat::Png)
        return selectFrom(readPng(path, target.sizeLimit), selectors);
    if (format != FileFormat::Npy) {
        FileData picture = readPicture(path, codecOf(format), target.sizeLimit);
        // These hold measurements as often as they hold photographs.
        picture.keepsValues = format != FileFormat::Jpeg;
        return selectFrom(std::move(picture), selectors);
    }
    if (!selectors.empty())
        throw Refusal(fmt::format("{} is taken whole: remove `:{}`", path, join(selectors, ":")));
    return readNpy(path, target.element, target.sizeLimit);
}

/// A buffer of vectors takes a pixel in each; a buffer of scalars takes the channels in a row.
std::string_view channelsForLanes(const Type& element)
{
    if (element.kind != Type::Kind::Vector || element.count > 4)
        return {};
    return element.count == 2 ? "ya" : std::string_view("rgba").substr(0, element.count);
}

Array loadImage(FileData data, const BufferTarget& target, bool hasChosenChannels)
{
    const Shape& shape = data.array.shape;
    const Scalar held = data.array.element.scalar;
    const bool isPicture = data.unit != 0;
    const std::uint64_t present = shape.size() > target.imageDimensions ? shape.back() : 1;
    const auto channels = static_cast<unsigned>(isPicture && !hasChosenChannels ? 4 : present);
    const ImageFormat format =
        target.format.value_or(defaultImageFormat(target.element.scalar, held, channels));
    if (isPicture && (!hasChosenChannels || present != format.order->channels.size())) {
        const bool isGrey = format.order->name == "luminance" || format.order->name == "intensity";
        data = withChannels(std::move(data), isGrey ? "y" : format.order->channels);
    } else if (!data.isTable && present != format.order->channels.size()) {
        throw Refusal(fmt::format("{} has {} for each pixel, but the format {} has {}", data.path,
                                  counted(present, "value"), format.name(),
                                  format.order->channels.size()));
    }
    if (data.array.shape.size() > target.imageDimensions && data.array.shape.back() == 1)
        data.array.shape.pop_back();

    const bool isAsStored = isPicture
                                ? held == format.type->stored &&
                                      (format.type->unit == 0 || format.type->unit == data.unit)
                                : !data.isTable && !isFloating(held);
    const Type pixel = isAsStored ? format.pixel() : visiblePixel(format);
    return toImage(conform(std::move(data), pixel, UINT64_MAX), format);
}

} // namespace

Array loadDataFile(const std::string& path, const std::vector<std::string>& selectors,
                   const BufferTarget& target)
{
    const bool isImage = target.imageDimensions > 0;
    if (formatOf(path) == FileFormat::Raw) {
        if (!isImage)
            return loadRaw(path, selectors, target.element, target.sizeLimit);
        const ImageFormat format =
            target.format.value_or(defaultImageFormat(target.element.scalar, std::nullopt, 4));
        return toImage(loadRaw(path, selectors, format.pixel(), target.sizeLimit), format);
    }
    FileData data = readFile(path, selectors, target);
    if (isImage)
        return loadImage(std::move(data), target, !std::ranges::all_of(selectors, isAboutScale));
    const std::string_view channels = channelsForLanes(target.element);
    const Shape shape = data.array.shape;
    if (data.unit != 0 && !channels.empty() && (shape.size() < 3 || shape[2] != channels.size()))
        data = withChannels(std::move(data), channels);
    else if (data.hasAddedAlpha && channels.empty())
        data = withChannels(std::move(data), shape[2] == 2 ? "y" : "rgb");
    return conform(std::move(data), target.element, target.sizeLimit);
}

Array loadLentArray(const std::string& name, const LentArray& lent, const BufferTarget& target)
{
    FileData data = readLent(name, lent);
    return target.imageDimensions > 0 ? loadImage(std::move(data), target, false)
                                      : conform(std::move(data), target.element, target.sizeLimit);
}

bool isScaledUnasked(const std::string& path, const std::vector<std::string>& selectors,
                     const BufferTarget& target)
{
    return formatOf(path) == FileFormat::Jpeg && target.imageDimensions == 0 &&
           std::ranges::any_of(leavesOf(target.element), isFloating, &Leaf::scalar) &&
           std::ranges::none_of(selectors, isAboutScale);
}

void saveDataFile(const std::string& path, const std::string& name, const Array& array)
{
    const FileFormat format = formatOf(path);
    if (format == FileFormat::Npz)
        throw Refusal(path + ": Clyde reads .npz files, but writes none. Save each buffer as .npy");
    os::OutputFile file(path);
    if (format == FileFormat::Npy)
        writeNpy(file, array);
    else if (format == FileFormat::Csv)
        writeCsv(file, name, array, lowercase(path).ends_with(".tsv") ? '\t' : ',');
    else if (format == FileFormat::Png)
        writePng(file, name, array);
    else if (format == FileFormat::Raw)
        file.write(array.bytes.span());
    else
        writePicture(file, codecOf(format), name, array);
    file.commit();
}

} // namespace clyde
