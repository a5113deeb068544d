#include "child_processes.h"
#include "ui/buffers/picture_canvas.h"
#include "ui/editor/source_editor.h"
#include "ui/shell/workbench.h"
#include "ui/style/panel.h"
#include "window_driver.h"

#include <QAbstractButton>
#include <QChartView>
#include <QColorDialog>
#include <QImageReader>
#include <QLineSeries>
#include <QMenu>
#include <QSlider>
#include <QTest>
#include <QToolButton>
#include <csignal>

using namespace clyde;
using namespace clyde::ui;

class LiveTest : public QObject {
    Q_OBJECT

    static constexpr int patience = 120'000;
    std::unique_ptr<WindowDriver> ui_;

    Player& player() const { return ui_->window().workbench().player(); }
    QWidget* viewer() const { return ui_->find<QWidget>("rightViewer"); }
    PictureCanvas* canvas() const { return ui_->find<PictureCanvas>("picture", viewer()); }
    QString summary() const { return ui_->find<QLabel>("summary", viewer())->text(); }
    QSlider* slider(const QString& name) const
    {
        return ui_->find<QSlider>("slider", ui_->find<QWidget>("control_" + name));
    }

    void open(const QByteArray& source, const QByteArray& launch)
    {
        ui_->write("k.cl", source);
        ui_->start(ui_->write("k.toml", "source = \"k.cl\"\n" + launch));
        QTRY_VERIFY_WITH_TIMEOUT(!ui_->window().workbench().document().plan().steps.empty(),
                                 patience);
    }

    void playUpTo(std::uint64_t frame)
    {
        ui_->press(Qt::Key_Return, Qt::ControlModifier);
        QTRY_VERIFY_WITH_TIMEOUT(player().frame() >= frame, patience);
    }

    const Report& pause()
    {
        return ui_->look([this] { ui_->clickButton("playButton"); });
    }

    void pickFrom(const QString& button, const QString& start) const
    {
        QMenu* menu = ui_->find<QToolButton>(button)->menu();
        menu->popup({});
        menu->hide();
        for (QAction* action : menu->actions())
            if (action->text().startsWith(start))
                return action->trigger();
        QFAIL(qPrintable(start + " is not offered"));
    }

    QColor colourAt(double x, double y) const
    {
        const QRect area = canvas()->coveredArea();
        return canvas()->grab().toImage().pixelColor(
            area.topLeft() + QPointF(x * area.width(), y * area.height()).toPoint());
    }

private slots:
    void init() { ui_ = std::make_unique<WindowDriver>(); }
    void cleanup() { ui_.reset(); }

    void theExamplesPlay_data()
    {
        QTest::addColumn<int>("frames");
        for (const auto& [name, frames] :
             {std::pair("heat", 100), {"reaction", 1500}, {"fluid", 500}, {"orbits", 120}})
            QTest::newRow(name) << frames;
    }

    void theExamplesPlay()
    {
        QFETCH(int, frames);
        ui_->startOnExample(QTest::currentDataTag());
        const QImage before = canvas()->grab().toImage();
        playUpTo(static_cast<std::uint64_t>(frames));
        QVERIFY(player().isPlaying());
        QVERIFY(canvas()->grab().toImage() != before);
        QVERIFY(pause().findings.empty());
        ui_->photograph(QString("live_") + QTest::currentDataTag());
        if (QTest::currentDataTag() != QString("fluid"))
            return;
        ui_->choose("buffer", "now", viewer());
        ui_->choose("view", "Arrows", viewer());
        ui_->photograph("live_arrows");
    }

    void aFailurePausesAndItsFrameCanBeTracedAndLeft()
    {
        ui_->startOnExample("find_the_instability");
        ui_->choose("speed", "Fastest");
        const Report failed = ui_->look([this] { ui_->clickButton("playButton"); });
        QVERIFY(!player().isPlaying());
        QCOMPARE(failed.findings.at(0).frame, player().frame());
        ui_->photograph("live_failure");

        const Report traced = ui_->look([this] { ui_->clickButton("stepThrough"); });
        QCOMPARE(traced.answers.traces.size(), 1U);
        QCOMPARE(traced.frames->current, failed.findings[0].frame);
        const Report earlier = ui_->look([this] { ui_->clickButton("previousFrameButton"); });
        QCOMPARE(earlier.status(), Status::Ok);
        QCOMPARE(earlier.frames->current + 1, failed.findings[0].frame);
        ui_->look([this] { ui_->find<QSlider>("frameSlider")->setValue(100); });
        QCOMPARE(ui_->text("frameNumber"), "100");
        QVERIFY2(summary().contains("max 0.7"), qPrintable(summary()));
    }

    void editsJoinInWhileItPlays()
    {
        open("kernel void k(global int* a, int by) { a[get_global_id(0)] += by; }",
             "frames = 5\n[[step]]\nglobal = [4]\nargs = { a = \"zeros[4]\", by = 1 }\n");
        playUpTo(20);
        ui_->editor().setText("kernel void k(global int* a, int by) { a[get_global_id(0)] += ; }");
        QTRY_VERIFY(ui_->text("outcome").startsWith("The last version that worked"));
        const std::uint64_t broken = player().frame();
        QTRY_VERIFY(player().frame() > broken + 5);

        ui_->typeSource("kernel void k(global int* a, int by) { a[get_global_id(0)] += 1000000; }");
        QTRY_VERIFY_WITH_TIMEOUT(summary().section("max ", 1).section(' ', 0, 0).toDouble() > 1e6,
                                 patience);
        const Array& result = *pause().buffer("a")->after;
        const auto value = loadAs<std::uint32_t>(result.at(0));
        QCOMPARE(value / 1'000'000 + value % 1'000'000, player().frame() + 1);
        QVERIFY(value % 1'000'000 > broken);

        ui_->choose("view", "Over frames", viewer());
        const QChart* chart = ui_->find<QChartView>("plot", viewer())->chart();
        QCOMPARE(qobject_cast<QLineSeries*>(chart->series().at(0))->points().last(),
                 QPointF(static_cast<double>(player().frame()), 4.0 * value));
        ui_->photograph("live_curve");
        ui_->look([this] { ui_->clickButton("startOverButton"); });
        QVERIFY2(summary().contains("max 1e+06") || summary().contains("max 1000000"),
                 qPrintable(summary()));
    }

    void controlsMoveThePictureAndAreSaved()
    {
        open(
            "kernel void k(global float4* out, float level, int flip, float3 tint, int2 at) {\n"
            "int2 own = (int2)(get_global_id(0), get_global_id(1));\n"
            "out[own.y * 32 + own.x].xyz = all(own / 16 == at / 16) ? 1 : tint * (flip ? 1 - level "
            ": level); }",
            "[[step]]\nglobal = [32, 32]\nargs = { out = \"zeros[32, 32]\", level = 0.5, flip = 0, "
            "tint = \"(1, 1, 0)\", at = \"(0, 0)\" }\n");
        ui_->chooseForm("level", "Give level a slider");
        for (const char* offer : {"flip\tswitch", "tint\tcolour", "at\tpointer"})
            pickFrom("addControl", offer);
        QTest::qWait(500);
        ui_->look([this] { QTest::keyClick(slider("level"), Qt::Key_PageDown); });
        QCOMPARE(colourAt(0.75, 0.75), QColor(102, 102, 0));

        // With Clang gone, nothing could be built.
        const QList<int> frontends = childProcesses("clyde-frontend");
        for (const int frontend : frontends)
            kill(frontend, SIGSTOP);
        ui_->look([this] { ui_->find<QAbstractButton>("switch")->click(); });
        QCOMPARE(colourAt(0.75, 0.75), QColor(153, 153, 0));
        ui_->clickButton("colour");
        auto* colours = ui_->window().findChild<QColorDialog*>();
        ui_->look([=] { colours->setCurrentColor(Qt::blue); });
        colours->accept();
        ui_->look([this] {
            QTest::mouseClick(canvas(), Qt::LeftButton, {},
                              canvas()->rect().center() + QPoint(20, 20));
        });
        QCOMPARE(colourAt(0.75, 0.75), QColor(Qt::white));
        QCOMPARE(colourAt(0.25, 0.25), QColor(0, 0, 153));
        for (const int frontend : frontends)
            kill(frontend, SIGCONT);

        ui_->typeInto("high", "4", ui_->find<QWidget>("control_level"));
        pickFrom("more_level", "Logarithmic");
        ui_->clickButton("saveLaunchButton");
        const QByteArray saved = ui_->read("k.toml");
        QVERIFY2(saved.contains("level = 0.4, flip = 1, tint = \"(0, 0, 1)\"") &&
                     saved.contains("[controls]\nlevel = { range = [0.004, 4], scale = \"log\" "
                                    "}\nflip = \"switch\"\n"),
                 saved);
    }

    void aFilterShowsAWipeAndASweep()
    {
        ui_->startOnExample("photo_filter");
        ui_->run();
        QTRY_VERIFY(summary().contains("mean"));
        ui_->photograph("live_filter");
        const QColor after = colourAt(0.75, 0.3);
        QTest::mousePress(canvas(), Qt::LeftButton, {}, canvas()->rect().center());
        QTest::mouseMove(canvas(), {canvas()->width() - 1, 10});
        QTest::mouseRelease(canvas(), Qt::LeftButton, {}, {canvas()->width() - 1, 10});
        QVERIFY(colourAt(0.75, 0.3).red() < after.red() - 10);

        pickFrom("more_saturation", "Sweep");
        QTRY_VERIFY_WITH_TIMEOUT(ui_->window().findChild<QDialog*>("sweep") != nullptr, patience);
        auto* sweep = ui_->find<QDialog>("sweep");
        ui_->photograph("live_sweep", sweep);
        const QList<PictureCanvas*> results = sweep->findChildren<PictureCanvas*>();
        QCOMPARE(results.size(), 6);
        const auto saturationOf = [](PictureCanvas* result) {
            return result->grab().toImage().pixelColor(result->rect().center()).hsvSaturation();
        };
        QCOMPARE(saturationOf(results.first()), 0);
        QVERIFY(saturationOf(results.last()) > 50);
        ui_->look([=] { sweep->findChildren<QAbstractButton*>("takeValue").at(1)->click(); });
        QCOMPARE(
            findBinding(ui_->window().workbench().document().step().arguments, "saturation")->text,
            "0.6");
    }

    void aVolumeIsSlicedAndItsValuesShowUpClose()
    {
        open("kernel void k(global int* v) {}", "[[step]]\nglobal = [1]\nargs = { v = \"formula(z "
                                                "* 10000 + y * 100 + x)[21, 17, 19]\" }\n");
        ui_->run();
        const auto middle = [this] {
            QTest::mouseClick(canvas(), Qt::LeftButton, {}, canvas()->rect().center());
            return ui_->text("bufferNote").section(": ", 1);
        };
        QCOMPARE(middle(), "100809");
        ui_->choose("sliceAxis", "x", viewer());
        ui_->find<QSlider>("slice", viewer())->setValue(3);
        QCOMPARE(middle(), "100803");
        QVERIFY(ui_->text("bufferNote").startsWith("v x 3, y 8, z 10"));
        QCOMPARE(ui_->find<QWidget>("legend", viewer())->accessibleDescription(), "0 to 2.016e+05");
        const auto shades = [this] {
            const QImage image =
                canvas()
                    ->grab(QRect(canvas()->rect().center() - QPoint(12, 4), QSize(24, 8)))
                    .toImage();
            QSet<QRgb> all;
            for (int i = 0; i < 24 * 8; ++i)
                all << image.pixel(i % 24, i / 24);
            return all.size();
        };
        canvas()->zoomBy(3);
        QCOMPARE(shades(), 1);
        canvas()->zoomBy(2);
        QVERIFY(shades() > 3);
        ui_->photograph("live_volume");
    }

    void aViewAndARunAreSavedAsPictures()
    {
        open("kernel void k(global float* a, int frame) { a[frame * 16 + get_global_id(0)] = 1; }",
             "frames = 16\n[[step]]\nglobal = [16]\nargs = { a = \"zeros[16, 16]\" }\n");
        ui_->answerNextFileDialog(ui_->path("run.gif"));
        ui_->clickButton("saveAnimationButton");
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(ui_->path("run.gif")), patience);
        QImageReader film(ui_->path("run.gif"));
        QCOMPARE(film.imageCount(), 16);
        for (int frame = 0; frame < 16; ++frame) {
            const QImage picture = film.read();
            QCOMPARE(qGray(picture.pixel(picture.width() / 2,
                                         canvas()->coveredArea().height() * 17 / 32)) > 128,
                     frame >= 8);
        }
        ui_->activate();
        ui_->answerNextFileDialog(ui_->path("view.png"));
        ui_->find<QAction>("saveView", viewer())->trigger();
        QVERIFY(QImage(ui_->path("view.png")).height() > canvas()->coveredArea().height());
    }

    void pythonRunsOnlyOnceItIsAllowed()
    {
        qputenv("CLYDE_PYTHON", "/usr/bin/python3");
        open("kernel void k(global const float* a, global float* b) {\n"
             "b[get_global_id(0)] = a[get_global_id(0)] * (get_global_id(0) == 5 ? 3 : 2); }",
             "[[step]]\nglobal = [8]\nargs = { a = \"iota[8]\", b = \"zeros[8]\" }\n[expect]\n"
             "b = { numpy = \"(open('" +
                 ui_->path("ran").toUtf8() + "', 'w'), 2 * a)[1]\" }\n");
        QVERIFY(QString::fromStdString(ui_->run().findings.at(0).message)
                    .endsWith("under Launch > Reference"));
        QVERIFY(!QFile::exists(ui_->path("ran")));
        bringIntoView(ui_->find<QWidget>("allowPython"));
        ui_->find<QAbstractButton>("allowPython")->click();

        ui_->start(ui_->path("k.toml"));
        QTRY_VERIFY_WITH_TIMEOUT(!ui_->window().workbench().document().plan().steps.empty(),
                                 patience);
        QVERIFY(!QFile::exists(ui_->path("ran")));
        QCOMPARE(ui_->run().findings.at(0).related.at(0).message,
                 "b[5] is written here by work-item 5");
        bringIntoView(ui_->find<QWidget>("allowPython"));
        ui_->photograph("live_numpy");
    }
};

const bool hasLiveTest = addSuite<LiveTest>("live");
#include "live_test.moc"
