#pragma once

#include "os/files.h"

#include <QSize>

class QImage;
struct GifFileType;

namespace clyde::ui {

/// An animation that loops. Nothing is at its path until `finish`. Refuses with the cause.
class GifFile {
public:
    explicit GifFile(const std::string& path) : file_(path) {}
    GifFile(const GifFile&) = delete;
    GifFile& operator=(const GifFile&) = delete;
    ~GifFile();

    /// Each is scaled to the size of the first.
    void add(const QImage& picture);
    void finish();

private:
    void start(const QSize& size);
    void require(int result) const;

    os::OutputFile file_;
    /// What the library has written since the last picture.
    std::string bytes_;
    GifFileType* gif_ = nullptr;
    QSize size_;
};

} // namespace clyde::ui
