#pragma once

#include <QApplication>
#include <QElapsedTimer>
#include <QTest>
#include <Qsci/qsciscintilla.h>
#include <cstdio>

// The same two measurements, for Clyde's window and for a bare QScintilla.

inline void typeAndPaint(QWidget& window, Qt::Key key)
{
    QTest::keyClick(window.windowHandle(), key);
    QCoreApplication::sendPostedEvents();
}

/// "start" ends the process once a key is on the screen. "keys" prints the median milliseconds
/// of a key, typed at a typist's pace in the middle of the text.
inline int measureTyping(QWidget& window, QsciScintilla& editor, const QString& what)
{
    window.resize(1280, 800);
    window.show();
    window.activateWindow();
    while (!window.isActiveWindow() || !editor.hasFocus())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    const int length = editor.length();
    typeAndPaint(window, Qt::Key_Space);
    if (editor.length() != length + 1)
        return 2;
    if (what == "start")
        std::_Exit(0);

    editor.setCursorPosition(editor.lines() / 2, 0);
    QTest::qWait(4000);
    std::vector<double> times;
    for (int turn = 0; turn < 61; ++turn) {
        QTest::qWait(80);
        QElapsedTimer timer;
        timer.start();
        typeAndPaint(window, turn % 6 == 5 ? Qt::Key_Space : Qt::Key_A);
        times.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
    }
    std::ranges::sort(times);
    return std::printf("%f\n", times[times.size() / 2]) > 0 ? 0 : 2;
}
