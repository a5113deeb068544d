// Whole tasks, done as a new user would. scripts/pictures takes the manual's pictures from them.

#include "ui/buffers/picture_canvas.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/shell/workbench.h"
#include "window_driver.h"

#include <QDir>
#include <QLineEdit>
#include <QPainter>
#include <QPainterPath>
#include <QProcess>
#include <QTabBar>
#include <QTableView>
#include <QTest>
#include <QTreeWidget>

using namespace clyde;
using namespace clyde::ui;

class JourneyTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> ui_;
    const QString tiledProduct_ = R"(#define TILE 16
kernel void product(global const float* A, global const float* B,
global float* C, int M, int N, int K)
{
local float a[TILE][TILE], b[TILE][TILE];
int x = get_local_id(0), y = get_local_id(1);
int col = get_global_id(0), row = get_global_id(1);
float sum = 0;
for (int t = 0; t < K; t += TILE) {
a[y][x] = row < M && t + x < K ? A[row * K + t + x] : 0;
b[y][x] = col < N && t + y < K ? B[(t + y) * N + col] : 0;
barrier(CLK_LOCAL_MEM_FENCE);
for (int k = 0; k < TILE; k++)
sum += a[y][k] * b[k][x];
barrier(CLK_LOCAL_MEM_FENCE);
}
if (row < M && col < N)
C[row * N + col] = sum;
})";
    const QByteArray edges_ = R"(// Draws a photograph's edges in ink.
kernel void ink(global const float4* photo, global float4* out,
                int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    float4 here = photo[y * width + x];
    float4 right = photo[y * width + min(x + 2, width - 1)];
    float4 below = photo[min(y + 2, height - 1) * width + x];
    float edge = distance(here, right) + distance(here, below);
    out[y * width + x] = edge > 0.1f ? 0.0f : sqrt(here);
}
)";

    int exitOf(const QString& program, const QStringList& arguments) const
    {
        QProcess process;
        process.setWorkingDirectory(ui_->path(""));
        process.start(program, arguments);
        return process.waitForFinished(120'000) ? process.exitCode() : -1;
    }

    void paintLandscape(const QString& file) const
    {
        QImage photo(400, 440, QImage::Format_RGB888);
        QPainter painter(&photo);
        painter.setRenderHint(QPainter::Antialiasing);
        QLinearGradient sky(0, 0, 0, 300);
        sky.setStops({{0, QColor(0x2B4C8C)}, {1, QColor(0xF2A45C)}});
        painter.fillRect(photo.rect(), sky);
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(0xFFF0B0));
        painter.drawEllipse(QPoint(270, 180), 50, 50);
        for (int ridge = 0; ridge < 4; ++ridge) {
            QPainterPath hills({0, 440});
            for (int x = 0; x <= 400; x += 4)
                hills.lineTo(x, 235 + 48 * ridge + 26 * std::sin(x / 47.0 + 2.2 * ridge) +
                                    7 * std::sin(x / 13.0 + ridge));
            hills.lineTo(400, 440);
            painter.fillPath(hills,
                             QColor::fromHsv(260 - 35 * ridge, 90 + 20 * ridge, 150 - 30 * ridge));
        }
        QVERIFY(photo.save(ui_->path(file)));
    }

    void writeTenFiles() const
    {
        QDir(ui_->path("")).mkpath("signal/tests");
        QDir(ui_->path("")).mkpath("signal/include");
        ui_->write("signal/include/gain.h",
                   "#define GAIN 2\nfloat amplify(float x)\n{\n    return GAIN * x;\n}\n");
        ui_->write("signal/include/limits.h", "#define CEILING 5.0f\n");
        ui_->write("signal/level.cl",
                   "#include \"include/gain.h\"\n#include \"include/limits.h\"\n\n"
                   "kernel void louder(global float* x)\n{\n    int i = get_global_id(0);\n    "
                   "x[i] = amplify(x[i]);\n}\n\n"
                   "kernel void clip(global float* x)\n{\n    int i = get_global_id(0);\n    x[i] "
                   "= min(x[i], CEILING);\n}\n");
        ui_->write("signal/delta.cl",
                   "kernel void delta(global const float* x, global float* d)\n{\n"
                   "    int i = get_global_id(0);\n    d[i] = x[i + 1] - x[i];\n}\n");
        ui_->write("signal/square.cl", "kernel void square(global float* x)\n{\n    "
                                       "x[get_global_id(0)] *= x[get_global_id(0)];\n}\n");
        ui_->write("signal/pyproject.toml", "[project]\nname = 'signal'\n");
        for (const auto& [name, source, kernel, rest] :
             {std::tuple("louder", "level", "louder", "[expect]\nx = '[0, 2, 4, 6]'"),
              {"clip", "level", "clip", ""},
              {"clip_again", "level", "clip", ""},
              {"delta", "delta", "delta", ""},
              {"square", "square", "square", "[expect]\nx = '[0, 1, 4, 9]'"}})
            ui_->write(QString("signal/tests/%1.toml").arg(name),
                       QString("source = '../%1.cl'\n[[step]]\nkernel = '%2'\nglobal = 4\nargs = { "
                               "x = 'iota[4]' }\n%3\n")
                           .arg(source, kernel, rest)
                           .toUtf8());
    }

private slots:
    void init() { ui_ = std::make_unique<WindowDriver>(); }
    void cleanup() { ui_.reset(); }

    void aTiledProductIsHeldAgainstNumPy()
    {
        QCOMPARE(exitOf("/usr/bin/python3",
                        {"-c", "import numpy as np; r = np.random.default_rng(1)\n"
                               "a, b = r.random((100, 70), 'f'), r.random((70, 90), 'f')\n"
                               "np.save('a', a); np.save('b', b); np.save('c', a @ b)"}),
                 0);
        ui_->start();
        QCOMPARE(ui_->awaitReport().status(), Status::Ok);
        QTRY_VERIFY(ui_->find<QWidget>("picture")->isVisible());
        ui_->photograph("first_start");

        ui_->press(Qt::Key_N, Qt::ControlModifier);
        ui_->photograph("product_1_empty");
        ui_->typeSource(tiledProduct_);
        QCOMPARE(ui_->editor().text(14), "        barrier(CLK_LOCAL_MEM_FENCE);\n");
        ui_->answerNextFileDialog(ui_->path("product.cl"));
        ui_->press(Qt::Key_S, Qt::ControlModifier);
        ui_->activate();
        ui_->answerNextFileDialog(ui_->path("a.npy"));
        ui_->chooseForm("A", "From a file");
        ui_->activate();
        for (const auto& [name, spec] : {std::pair("B", "@b.npy"),
                                         {"C", "zeros[M, N]"},
                                         {"M", "A.height"},
                                         {"N", "B.width"},
                                         {"K", "A.width"}})
            ui_->setArgument(name, spec);
        ui_->typeInto("global", "N, M");
        QCOMPARE(ui_->text("local"), "16, 16");
        ui_->typeInto("local", "TILE, TILE");
        QTRY_VERIFY_WITH_TIMEOUT(ui_->text("stepMessage").contains("does not divide"), 60'000);
        ui_->photograph("product_2_sizes");
        ui_->clickButton("Pad global");
        QCOMPARE(ui_->text("global"), "round_up(N, TILE), round_up(M, TILE)");
        QCOMPARE(ui_->run().status(), Status::Ok);
        ui_->photograph("product_3_run");

        ui_->answerNextFileDialog(ui_->path("c.npy"));
        ui_->pick("reference");
        QCOMPARE(ui_->run().matches.size(), 1U);
        for (const char* place : {"verdict", "bufferNote", "story", "outcome"})
            QVERIFY2(ui_->text(place).contains("C matches, largest error "), place);
        ui_->photograph("product_4_reference");
        ui_->answerNextFileDialog(ui_->path("product.toml"));
        ui_->clickButton("saveLaunchButton");
        QVERIFY(ui_->read("product.toml").contains("@c.npy"));
        QCOMPARE(
            exitOf(QCoreApplication::applicationDirPath() + "/clyde", {"test", "product.toml"}), 0);
    }

    void aPhotographIsFiltered()
    {
        paintLandscape("evening.png");
        ui_->start(ui_->write("ink.cl", edges_));
        ui_->dropOnArgument("photo", ui_->path("evening.png"));
        QCOMPARE(ui_->run().status(), Status::Ok);
        auto* before = ui_->find<PictureCanvas>("picture", ui_->find<QWidget>("leftViewer"));
        auto* after = ui_->find<PictureCanvas>("picture", ui_->find<QWidget>("rightViewer"));
        QTRY_VERIFY(ui_->text("summary").startsWith("400 × 440 float4"));
        QVERIFY(before->isVisible());
        ui_->photograph("photo_1_filtered");

        QTest::mouseClick(after, Qt::LeftButton);
        for (int turn = 0; turn < 3; ++turn)
            QTest::keyClick(after, Qt::Key_Plus);
        QCOMPARE(before->zoom().factor, 8);
        const QString pixel = QRegularExpression(R"(x (\d+), y (\d+))")
                                  .match(ui_->text("bufferNote"))
                                  .capturedTexts()
                                  .mid(1)
                                  .join(",");
        ui_->photograph("photo_2_zoomed");
        ui_->clickButton("stepThroughWriter");
        QTRY_VERIFY_WITH_TIMEOUT(ui_->editor().valuesOn(10).startsWith("out["), 60'000);
        QCOMPARE(ui_->text("traceItem"), pixel);
        QVERIFY(ui_->hover(9, 12).startsWith("edge = 0"));
        ui_->photograph("photo_3_writer");
        // While debugging, one click is enough.
        QTest::mouseClick(after, Qt::LeftButton, {}, {10, 10});
        QTRY_VERIFY_WITH_TIMEOUT(ui_->text("traceItem") != pixel, 60'000);
    }

    void bothWorkItemsOfARaceAreSteppedThrough()
    {
        ui_->start(ui_->write("sum.cl", R"(kernel void sum(global const int* in,
                global int* out)
{
    local int part[8];
    int l = get_local_id(0);
    part[l] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int gap = 4; gap > 0; gap /= 2) {
        if (l < gap)
            part[l] += part[l + gap];
    }
    if (l == 0)
        out[get_group_id(0)] = part[0];
}
)"));
        ui_->chooseForm("in", "iota");
        ui_->pick("races");
        QCOMPARE(ui_->run().findings.at(0).kind, FindingKind::DataRace);
        QVERIFY(ui_->text("story").contains("Put barrier(CLK_LOCAL_MEM_FENCE)"));
        ui_->photograph("race_1_found");
        ui_->look([&] { ui_->clickButton("stepThrough"); });
        const auto* other = ui_->find<SourceEditor>("secondView");
        const auto lineOfOther = [&] { return other->placeOf(other->cursor()).first; };
        QCOMPARE(std::pair(ui_->cursorLine(), lineOfOther()), std::pair(10, 10U));
        QVERIFY(ui_->text("firstCaption") != ui_->text("secondCaption"));
        QVERIFY(ui_->row("traceVariables", "gap")->text(2).startsWith("≠"));
        const QAbstractItemModel* memory = ui_->find<QTableView>("localMemory")->model();
        QCOMPARE(
            memory->index(7 / memory->columnCount(), 7 % memory->columnCount()).data().toString(),
            "7");
        ui_->photograph("race_2_both");

        ui_->press(Qt::Key_F10, Qt::ControlModifier);
        QCOMPARE(std::pair(ui_->cursorLine(), lineOfOther()), std::pair(9, 10U));
        ui_->choose("traceSide", "Right");
        ui_->press(Qt::Key_F10);
        QCOMPARE(std::pair(ui_->cursorLine(), lineOfOther()), std::pair(9, 8U));
        ui_->press(Qt::Key_F6, Qt::ShiftModifier);
        QVERIFY(ui_->window().findChild<SourceEditor*>("secondView") == nullptr &&
                ui_->find<QWidget>("arguments")->isVisible());
        ui_->editor().setCursorPosition(9, 37);
        QTest::keyClick(&ui_->editor(), Qt::Key_Return);
        QTest::keyClicks(&ui_->editor(), "barrier(CLK_LOCAL_MEM_FENCE);");
        QCOMPARE(ui_->run().status(), Status::Ok);
        ui_->photograph("race_3_mended");
    }

    void aKernelIsProfiledAndTuned()
    {
        ui_->startOnExample("tuned_multiply");
        ui_->clickButton("Profile");
        ui_->photograph("profile_1_empty");
        ui_->look([&] { ui_->clickButton("profile"); });
        QVERIFY(ui_->text("profileText").contains("median", Qt::CaseInsensitive));
        ui_->photograph("profile_2_summary");
        ui_->find<QTabBar>("profilePage")->setCurrentIndex(3);
        ui_->photograph("profile_3_roofline");

        ui_->pick("go to tune");
        ui_->typeInto("vary", "GROUP_X = 8, 16; GROUP_Y = 4, 16");
        ui_->typeInto("constraints", "");
        const Report& report = ui_->look([&] { ui_->clickButton("tune"); });
        QVERIFY2(report.answers.tuning, qPrintable(ui_->text("story")));
        const Tuning tuning = report.answers.tuning.value();
        QCOMPARE(tuning.candidates.size(), 4U);
        ui_->photograph("profile_4_tuned");
        ui_->clickButton("applyWinner");
        QCOMPARE(
            findBinding(ui_->window().workbench().document().launch().defines, "GROUP_X")->text,
            findBinding(tuning.winner()->defines, "GROUP_X")->text);
        QCOMPARE(ui_->run().status(), Status::Ok);
    }

    void aFolderOfTenFilesIsWorkedIn()
    {
        writeTenFiles();
        ui_->start(ui_->path("signal"));
        WindowDriver::click(ui_->row("files", "level.cl"));
        QCOMPARE(ui_->find<QTreeWidget>("files")
                     ->findItems(".", Qt::MatchContains | Qt::MatchRecursive)
                     .size(),
                 10);
        QTRY_COMPARE_WITH_TIMEOUT(ui_->find<QWidget>("launches")->property("count").toInt(), 3,
                                  60'000);
        QTRY_VERIFY_WITH_TIMEOUT((ui_->editor().markersAtLine(9) & (1U << CodeView::RunSign)) != 0,
                                 60'000);
        QCOMPARE(ui_->look([&] { ui_->clickMargin(10); }).steps.at(0).kernel, "clip");
        QCOMPARE(ui_->look([&] { ui_->clickMargin(4); }).matches.size(), 1U);
        ui_->photograph("folder_1_files");

        ui_->clickButton("Outline");
        WindowDriver::click(ui_->row("outline", "clip"));
        QCOMPARE(ui_->cursorLine(), 10);
        ui_->press(Qt::Key_Backslash, Qt::ControlModifier);
        ui_->press(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier);
        ui_->typeInto("searchAll", "amplify");
        QTRY_COMPARE(ui_->text("searchCount"), "2 lines in 2 files");
        WindowDriver::click(ui_->row("searchHits", "2: "));
        QCOMPARE(std::pair(ui_->editor().fileName(), ui_->cursorLine()),
                 std::pair(QString("gain.h"), 2));
        QVERIFY(ui_->find<SourceEditor>("secondView")->text().contains("louder"));
        ui_->photograph("folder_2_search");
        ui_->pick("unsplit");

        ui_->pick("all tests");
        QTRY_COMPARE_WITH_TIMEOUT(ui_->text("testCount"), "4 passed, 1 failed", 120'000);
        WindowDriver::click(ui_->row("tests", "tests/delta.toml"));
        QVERIFY(ui_->text("story").startsWith("delta.cl:4"));
        ui_->photograph("folder_3_tests");
        ui_->pick("dltto", Qt::Key_E);
        QCOMPARE(ui_->editor().fileName(), "delta.toml");
        ui_->editor().replaceText(
            ui_->editor().text().replace("global = 4", "global = 3").toStdString());
        ui_->clickButton("runTests");
        QTRY_COMPARE_WITH_TIMEOUT(ui_->text("testCount"), "5 passed, 0 failed", 120'000);
        ui_->photograph("folder_4_mended");
    }
};

const bool hasJourneyTest = addSuite<JourneyTest>("journey");
#include "journey_test.moc"
