// bench-bare-slider FILE.cl KERNEL WIDTH HEIGHT
//
// The least that a program must do to show a filtered 1920 by 1080 picture in a widget of that
// size: launch, read and paint. Prints the median milliseconds.

#include "first_device.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QFile>
#include <QPainter>
#include <QTest>
#include <QWidget>
#include <algorithm>
#include <iostream>

namespace {

class Screen : public QWidget {
public:
    QImage picture{1920, 1080, QImage::Format_RGB32};

protected:
    void paintEvent(QPaintEvent* /*event*/) override { QPainter(this).drawImage(rect(), picture); }
};

} // namespace

int main(int argc, char** argv)
try {
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    QFile source(arguments.value(1));
    Screen screen;
    screen.setAttribute(Qt::WA_OpaquePaintEvent);
    screen.resize(arguments.value(3).toInt(), arguments.value(4).toInt());
    screen.show();
    if (!source.open(QFile::ReadOnly) || !QTest::qWaitForWindowExposed(&screen))
        return 2;

    const cl::Context context(firstDevice("cpu"));
    const cl::CommandQueue queue(context);
    cl::Kernel kernel(cl::Program(context, source.readAll().toStdString(), true),
                      qPrintable(arguments.value(2)));
    const auto size = static_cast<std::size_t>(screen.picture.sizeInBytes());
    for (std::size_t i = 0; i < size; ++i)
        screen.picture.bits()[i] = static_cast<uchar>(i * 2654435761U >> 13U);
    const cl::Buffer photo(context, CL_MEM_COPY_HOST_PTR, size, screen.picture.bits());
    const cl::Buffer result(context, CL_MEM_READ_WRITE, size);
    kernel.setArg(0, photo);
    kernel.setArg(1, result);
    std::vector<double> times;
    for (int turn = 0; turn < 100; ++turn) {
        QTest::qWait(20);
        QElapsedTimer timer;
        timer.start();
        kernel.setArg(2, static_cast<float>(turn) / 50);
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, {1920, 1080});
        queue.enqueueReadBuffer(result, CL_TRUE, 0, size, screen.picture.bits());
        screen.repaint();
        times.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
    }
    std::ranges::sort(times);
    std::cout << times[times.size() / 2] << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
