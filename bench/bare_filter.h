#pragma once

#include "first_device.h"

#include <QImage>
#include <QPainter>
#include <QWidget>

/// The least that a program must do to show a filtered 1920 by 1080 picture: launch, read and
/// paint.
class BareFilter : public QWidget {
public:
    BareFilter(const std::string& source, const std::string& kernel)
        : context_(firstDevice("cpu")), queue_(context_),
          kernel_(cl::Program(context_, source, true), kernel.c_str()),
          photo_(context_, CL_MEM_READ_ONLY, bytes()), result_(context_, CL_MEM_READ_WRITE, bytes())
    {
        setAttribute(Qt::WA_OpaquePaintEvent);
        for (std::size_t i = 0; i < bytes(); ++i)
            picture_.bits()[i] = static_cast<uchar>(i * 2654435761U >> 13U);
        queue_.enqueueWriteBuffer(photo_, CL_TRUE, 0, bytes(), picture_.bits());
        kernel_.setArg(0, photo_);
        kernel_.setArg(1, result_);
    }

    void follow(float gain)
    {
        kernel_.setArg(2, gain);
        queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, {1920, 1080});
        queue_.enqueueReadBuffer(result_, CL_TRUE, 0, bytes(), picture_.bits());
        repaint();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override { QPainter(this).drawImage(rect(), picture_); }

private:
    std::size_t bytes() const { return static_cast<std::size_t>(picture_.sizeInBytes()); }

    QImage picture_{1920, 1080, QImage::Format_RGB32};
    cl::Context context_;
    cl::CommandQueue queue_;
    cl::Kernel kernel_;
    cl::Buffer photo_;
    cl::Buffer result_;
};
