#include "ui/buffers/element_model.h"
#include "ui/editor/source_editor.h"
#include "ui/shell/workbench.h"
#include "window_driver.h"

#include <QAbstractItemModelTester>
#include <QAction>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QScrollBar>
#include <QTableView>
#include <QTest>
#include <QToolButton>
#include <QTreeWidget>

using namespace clyde;
using namespace clyde::ui;

class WindowDataTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> ui_;
    const QByteArray ramp_ = "kernel void ramp(global int* out, int k) {\nout[get_global_id(0)] = "
                             "k * get_global_id(0);\n}";

    QWidget* right() const { return ui_->find<QWidget>("rightViewer"); }
    QString summary() const { return ui_->find<QLabel>("summary", right())->text(); }

    /// The value shown for the middle of a viewer's picture, and the colour drawn there.
    std::pair<QString, QColor> middleOf(const QString& viewer) const
    {
        auto* picture = ui_->find<QWidget>("picture", ui_->find<QWidget>(viewer));
        const QPoint middle = picture->rect().center();
        QMouseEvent move(QEvent::MouseMove, middle, picture->mapToGlobal(middle), Qt::NoButton, {},
                         {});
        QApplication::sendEvent(picture, &move);
        if (!picture->isVisible())
            return {};
        return {ui_->find<QLabel>("summary", ui_->find<QWidget>(viewer))->text(),
                picture->grab().toImage().pixelColor(middle)};
    }

private slots:
    void init() { ui_ = std::make_unique<WindowDriver>(); }
    void cleanup() { ui_.reset(); }

    void aDroppedPhotoGoesThroughTwoSteps()
    {
        // A red square of 3 pixels, which a 9 by 9 blur spreads to a ninth of its brightness.
        QImage photo(41, 31, QImage::Format_RGB888);
        photo.fill(Qt::black);
        QPainter(&photo).fillRect(19, 14, 3, 3, Qt::red);
        QVERIFY(photo.save(ui_->path("my photo.png")));
        QVERIFY(QFile::copy(CLYDE_SOURCE_DIR "/kernels/blur.cl", ui_->path("blur.cl")));

        ui_->start(ui_->path("blur.cl"));
        const QAbstractItemModelTester tester(ui_->find<QTableView>("arguments")->model());
        const QAbstractItemModelTester sharedTester(
            ui_->find<QTableView>("sharedBuffers")->model());
        ui_->dropOnArgument("src", ui_->path("my photo.png"));
        QTRY_COMPARE_WITH_TIMEOUT(ui_->find<QLineEdit>("global")->placeholderText(), "41, 31",
                                  60'000);
        ui_->pick("add a step");
        const Report& report = ui_->run();
        QVERIFY2(report.findings.empty(),
                 report.findings.empty() ? "" : report.findings[0].message.c_str());
        QCOMPARE(report.steps.at(1).kernel, "blur_columns");

        QCOMPARE(middleOf("leftViewer"),
                 std::pair(QString("x 20, y 15: 1, 0, 0, 1"), QColor(Qt::red)));
        QVERIFY2(middleOf("rightViewer").first.startsWith("x 20, y 15: 0.11111"),
                 qPrintable(summary()));
        QCOMPARE(middleOf("rightViewer").second, QColor(28, 0, 0));
    }

    void theBlurExampleShowsInEveryView()
    {
        ui_->start(CLYDE_SOURCE_DIR "/kernels/blur.toml");
        QCOMPARE(ui_->run().status(), Status::Ok);
        ui_->photograph("blur");
        ui_->choose("view", "Plot", ui_->find<QWidget>("leftViewer"));
        ui_->choose("view", "Histogram", right());
        ui_->choose("leaf", "w", right());
        QTRY_VERIFY(summary().endsWith("min 1  max 1  mean 1"));
        ui_->choose("leaf", "x", right());
        QVERIFY(ui_->find<QWidget>("plot", right())->isVisible());
        ui_->photograph("plots");
    }

    void aBufferWithNoWholeElementShowsInEveryView()
    {
        ui_->write("short.bin", "ab");
        ui_->start(ui_->write("k.cl", ramp_));
        ui_->typeInto("global", "1");
        ui_->setArgument("out", "@short.bin:any_size");
        QCOMPARE(ui_->run().findings.at(0).kind, FindingKind::OutOfBounds);
        for (const char* view : {"Picture", "Plot", "Histogram", "Table"}) {
            ui_->choose("view", view, right());
            QTest::qWait(100);
            QVERIFY(!right()->grab().isNull());
        }
        QCOMPARE(ui_->find<QTableView>("elements", right())->model()->rowCount(), 0);
    }

    void theTableReachesEveryOneOfAHundredMillionElements()
    {
        ui_->start(ui_->write("k.cl", ramp_));
        ui_->typeInto("global", "100000000");
        QCOMPARE(ui_->run().status(), Status::Ok);
        auto* table = ui_->find<QTableView>("elements", right());
        ui_->clickButton("viewSettings");
        ui_->typeInto("goToIndex", "87654321", right());
        QCOMPARE(table->currentIndex().data().toString(), "87654321");
        QVERIFY(table->viewport()->rect().contains(table->visualRect(table->currentIndex())));
        QTest::keyClick(table, Qt::Key_Down, Qt::ShiftModifier);
        ui_->press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text(), "87654321\n87654322\n");
        QTest::mouseClick(ui_->find<QWidget>("hexadecimal", right()), Qt::LeftButton, {}, {5, 8});
        QCOMPARE(table->currentIndex().data().toString(), "0x05397FB2");
        QTRY_VERIFY_WITH_TIMEOUT(summary().contains("min 0  max 99999999"), 60'000);
        ui_->photograph("table");

        auto* bar = ui_->find<QScrollBar>("elementScrollBar", right());
        bar->setValue(bar->maximum());
        const int last = table->model()->rowCount() - 1;
        QCOMPARE(table->model()->headerData(last, Qt::Vertical).toString(), "99999999");
        QVERIFY(
            table->viewport()->rect().contains(table->visualRect(table->model()->index(last, 0))));
    }

    void aFindingLeadsToItsElement()
    {
        ui_->start(ui_->write("k.cl", ramp_));
        ui_->typeInto("global", "1024");
        ui_->setArgument("out", "zeros[1000]");
        QCOMPARE(ui_->run().findings.at(0).kind, FindingKind::OutOfBounds);
        ui_->photograph("bounds");
        ui_->clickButton("showElement");
        const auto* table = ui_->find<QTableView>("elements", right());
        QVERIFY(table->isVisible());
        QCOMPARE(table->currentIndex().data().toString(), "999");
    }

    void aKernelOpensWithItsLastLaunch()
    {
        ui_->start(ui_->write("k.cl", ramp_));
        ui_->typeInto("global", "6");
        ui_->setArgument("k", "3");
        QCOMPARE(ui_->run().status(), Status::Ok);
        ui_->start(ui_->path("k.cl"));
        QCOMPARE(loadAs<int>(ui_->run().buffer("out")->after->at(5)), 15);
        QCOMPARE(QDir(ui_->path("")).entryList(QDir::Files | QDir::Hidden), {"k.cl"});
    }

    void keptResultsBecomeTheExpectation()
    {
        ui_->write("k.cl", ramp_);
        const QByteArray text =
            "source = \"k.cl\"\nowner = 7 # kept\n[[step]]\nglobal = 4\nargs = { k = 2 }\n";
        ui_->start(ui_->write("k.toml", text));
        QTRY_COMPARE_WITH_TIMEOUT(ui_->find<QLabel>("stepMessage")->text(), "4 work-items", 60'000);
        QVERIFY(!QDir(ui_->path("home/data")).exists() && ui_->read("k.toml") == text);
        QVERIFY(!ui_->window().workbench().document().plan().timings);

        QCOMPARE(ui_->run().status(), Status::Ok);
        ui_->find<QAction>("keepAsExpected", right())->trigger();
        QVERIFY(ui_->read("k.toml").contains("out = { values = \"@k.out.expected.npy\" }"));
        QVERIFY(ui_->read("k.toml").contains("owner = 7  # kept"));
        QCOMPARE(ui_->run().status(), Status::Ok);

        ui_->setArgument("k", "5");
        QCOMPARE(ui_->run().findings.at(0).count, 3U);
        for (const char* version : {"Error", "Change"}) {
            ui_->choose("version", version, right());
            QVERIFY2(summary().contains("3 differ  min 0  max 9"), qPrintable(summary()));
        }
    }

    void theElementModelKeepsQtsRules()
    {
        ElementModel model;
        const QAbstractItemModelTester tester(&model);
        model.setSeries(
            Series(std::make_shared<Array>(Array{Type::of(Scalar::Float, 3), {2, 3}, Bytes(96)})));
        QCOMPARE(model.columnCount(), 3);
        QCOMPARE(model.parseIndex("[1, 2]").value(), 5U);
    }
};

const bool hasWindowDataTest = addSuite<WindowDataTest>("window_data");
#include "window_data_test.moc"
