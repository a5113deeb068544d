#include "ui/editor/source_editor.h"
#include "ui/explorer/range_canvas.h"
#include "ui/shell/workbench.h"
#include "window_driver.h"

#include <QAction>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>
#include <QTableView>
#include <QTest>
#include <QTreeWidget>

using namespace clyde;
using namespace clyde::ui;

class TraceTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> ui_;

    void follow(const QString& button)
    {
        ui_->press(Qt::Key_3, Qt::AltModifier);
        ui_->look([&] { ui_->clickButton(button); });
    }

    QString variable(const QString& name, int column = 1) const
    {
        return ui_->find<QTreeWidget>("traceVariables")
            ->findItems(name, Qt::MatchExactly)
            .at(0)
            ->text(column);
    }

    void askForWriterOf(const QString& index) const
    {
        ui_->press(Qt::Key_6, Qt::AltModifier);
        const auto* viewer = ui_->find<QWidget>("rightViewer");
        ui_->typeInto("goToIndex", index, viewer);
        ui_->look([&] { ui_->find<QAction>("whoWrote", viewer)->trigger(); });
        QTRY_VERIFY_WITH_TIMEOUT(!ui_->window().workbench().isRunning(), 60'000);
    }

    void verifyMarkedFrom(std::uint64_t first) const
    {
        auto* canvas = ui_->find<RangeCanvas>("rangeCanvas");
        const QImage picture = canvas->grab().toImage();
        for (std::uint64_t item = 0; item < 64; ++item) {
            const QColor color = picture.pixelColor(
                (canvas->cellOf({item, 0, 0}).bottomLeft() + QPointF(5, -3)).toPoint() *
                picture.devicePixelRatio());
            QVERIFY2((color.red() > color.blue()) == (item >= first),
                     qPrintable(QString("%1 is %2").arg(item).arg(color.name())));
        }
    }

private slots:
    void init()
    {
        ui_ = std::make_unique<WindowDriver>();
        ui_->write(
            "k.cl",
            "void add(int* sum, int term)\n{\n    *sum += term;\n}\n"
            "kernel void k(global int* out)\n{\n    int i = get_global_id(0), sums[2] = {0, 0};\n"
            "    for (int turn = 0; turn < 4; turn++)\n        add(&sums[turn % 2], i * turn);\n"
            "    int spare = 100 - sums[1];\n    global int* own = out + i;\n    assert(spare >= "
            "0);\n"
            "    if (i % 2 == 0)\n        *own = spare;\n    if (i < 0)\n        *own = 0;\n}\n");
        ui_->start(ui_->write("k.toml", "source = 'k.cl'\nstep = { global = 64, local = 8 }"));
        ui_->run();
    }
    void cleanup() { ui_.reset(); }

    void aFailedAssertionLeadsBackToItsCause()
    {
        follow("stepThrough");
        QCOMPARE(ui_->cursorLine(), 12);
        QCOMPARE(variable("own"), "out + 26");
        ui_->press(Qt::Key_F10, Qt::ControlModifier);
        ui_->press(Qt::Key_F10, Qt::ControlModifier);
        QCOMPARE(ui_->cursorLine(), 10);
        QCOMPARE(ui_->editor().valuesOn(10), "spare = -4");
        QCOMPARE(ui_->editor().valuesOn(11), "");
        QCOMPARE(variable("sums"), "[52, 104]");

        ui_->editor().setCursorPosition(2, 0);
        ui_->press(Qt::Key_F9);
        ui_->press(Qt::Key_F6, Qt::ControlModifier);
        QCOMPARE(std::pair(ui_->cursorLine(), variable("sum")), std::pair(3, QString("sums + 1")));
        ui_->find<QSpinBox>("turn")->setValue(2);
        QCOMPARE(ui_->editor().valuesOn(3), "sums[1] = 26");
        ui_->photograph("trace");
        WindowDriver::click(ui_->find<QTreeWidget>("callStack")->topLevelItem(1));
        QCOMPARE(std::pair(variable("turn"), variable("sums")),
                 std::pair(QString("1"), QString("[0, 26]")));
        std::vector<int> lines;
        for (const auto& [key, modifier] : {std::pair(Qt::Key_F11, Qt::ShiftModifier),
                                            {Qt::Key_F10, Qt::NoModifier},
                                            {Qt::Key_F11, Qt::NoModifier},
                                            {Qt::Key_F6, Qt::NoModifier}}) {
            ui_->press(key, modifier);
            lines.push_back(ui_->cursorLine());
        }
        QCOMPARE(lines, std::vector({8, 9, 1, 3}));
    }

    void anotherWorkItemOpensAtTheSamePlace()
    {
        ui_->clickMargin(3, false);
        ui_->look([&] { ui_->press(Qt::Key_F6); });
        ui_->press(Qt::Key_F6);
        ui_->press(Qt::Key_F6);
        QCOMPARE(ui_->editor().valuesOn(3), "sums[0] = 0");
        ui_->look([&] { ui_->typeInto("traceItem", "7"); });
        QCOMPARE(std::pair(ui_->cursorLine(), ui_->editor().valuesOn(3)),
                 std::pair(3, QString("sums[0] = 14")));
        ui_->look([&] { ui_->press(Qt::Key_Right, Qt::AltModifier); });
        QTRY_VERIFY_WITH_TIMEOUT(ui_->hover(3, 14).startsWith("term = 16\n"), 60'000);
        QVERIFY(ui_->hover(8, 15).startsWith("turn = 2\n"));
        QCOMPARE(ui_->hover(10, 10), "int spare");
    }

    void aHangOpensAtItsLoop()
    {
        ui_->editor().replaceText("kernel void k(global int* out)\n{\n    uint gap = 4;\n"
                                  "    while (gap > 0) {\n        atomic_inc(out);\n"
                                  "        gap = (gap + 1) / 2;\n    }\n}\n");
        ui_->window().workbench().document().edit(
            [](Launch& launch) { launch.timeoutSeconds = 0.5; });
        QCOMPARE(ui_->run().findings.at(0).kind, FindingKind::Timeout);
        follow("stepThrough");
        QCOMPARE(std::pair(ui_->cursorLine(), variable("gap")), std::pair(4, QString("1")));
        ui_->photograph("trace_of_hang");
    }

    void twoWorkItemsStandSideBySide()
    {
        ui_->press(Qt::Key_T, Qt::AltModifier);
        ui_->find<QLineEdit>("traceItem")->setText("2");
        const std::string built =
            ui_->look([&] { ui_->typeInto("otherItem", "3"); }).program.builtSource;
        QCOMPARE(ui_->cursorLine(), 13);
        QCOMPARE(std::pair(variable("spare"), variable("spare", 2)),
                 std::pair(QString("92"), QString("≠ 88")));
        QVERIFY(ui_->find<QLabel>("traceMessage")
                    ->text()
                    .contains("2 goes to line 14, and 3 goes to line 15"));

        // Another work-item, from the explorer, needs no other program.
        ui_->press(Qt::Key_7, Qt::AltModifier);
        auto* canvas = ui_->find<RangeCanvas>("rangeCanvas");
        const Report& report = ui_->look([&] {
            QTest::mouseDClick(canvas, Qt::LeftButton, {},
                               canvas->cellOf({40, 0, 0}).center().toPoint());
        });
        QCOMPARE(report.program.builtSource, built);
        QCOMPARE(ui_->find<QLineEdit>("traceItem")->text(), "40");
    }

    void anElementLeadsToItsWriter()
    {
        askForWriterOf("5");
        QVERIFY(ui_->row("writers", "Nothing wrote it")->treeWidget()->isVisible());
        askForWriterOf("6");
        QCOMPARE(ui_->text("traceItem"), "6");
        QCOMPARE(ui_->editor().valuesOn(14), "out[6] = 76");
    }

    void aSimulationIsTracedInTheFrameThatFails()
    {
        ui_->start(ui_->write("grow.cl", "kernel void grow(global const int* a, global int* b)\n{\n"
                                         "    int size = a[0] + 2;\n    assert(size < 601);\n"
                                         "    b[0] = size;\n}\n"));
        ui_->typeInto("global", "1");
        ui_->setArgument("a", "[0]");
        ui_->setArgument("b", "[0]");
        ui_->typeInto("frames", "1000");
        ui_->typeInto("swaps", "a, b");
        const Report& report = ui_->run();
        QCOMPARE(report.findings.at(0).frame, 300);
        ui_->photograph("frames");
        follow("stepThrough");
        QCOMPARE(ui_->editor().valuesOn(3), "size = 602");
    }

    void aSelectionIsProbed()
    {
        ui_->editor().setSelection(13, 15, 13, 20);
        ui_->look([&] { ui_->press(Qt::Key_F7); });
        const QAbstractItemModel* table = ui_->find<QTableView>("probeTable")->model();
        QCOMPARE(table->index(2, 1).data().toString(), "92");
        QCOMPARE(table->index(3, 1).data().toString(), "");
        ui_->look([&] { ui_->press(Qt::Key_F7, Qt::ShiftModifier); });
        ui_->photograph("probe");
        const auto margin = [&](unsigned long line) {
            QByteArray text(32, 0);
            ui_->editor().SendScintilla(QsciScintilla::SCI_MARGINGETTEXT, line - 1, text.data());
            return QString(text.constData());
        };
        QCOMPARE(QStringList({margin(13), margin(14), margin(15), margin(16)}),
                 QStringList({"≠ 64", "32", "64", "never"}));
        ui_->look([&] { ui_->typeInto("probeExpression", "spare++"); });
        QVERIFY(ui_->find<QLabel>("probeMessage")->text().contains("side effect"));
    }

    void aWriterOpensAtItsWriteOfTheElement()
    {
        // The write lies past the steps that one trace holds.
        ui_->editor().replaceText("kernel void k(global int* out)\n{\n"
                                  "    for (int turn = 0; turn < 600000; turn++)\n"
                                  "        if (get_global_id(0) == 3)\n"
                                  "            out[turn / 10000] = turn;\n}\n");
        ui_->window().workbench().document().editStep([](Step& step) {
            step.arguments = {{"out", "zeros[60]"}};
        });
        ui_->run();
        askForWriterOf("57");
        QCOMPARE(ui_->editor().valuesOn(5), "out[57] = 570000");
    }

    void aRaceOpensInItsTurnAndMarksItsWorkItems()
    {
        ui_->editor().replaceText(
            "kernel void k(global int* out)\n{\n    int i = get_global_id(0);\n"
            "    struct { global int* own; int sum; } row = {out + i, 0};\n"
            "    for (int turn = 0; turn < 4; turn++) {\n        *row.own = turn;\n"
            "        if (turn == 2 && i >= 24)\n            row.sum += out[i ^ 1];\n"
            "        barrier(CLK_GLOBAL_MEM_FENCE);\n    }\n}\n");
        ui_->window().workbench().document().edit([](Launch& launch) {
            launch.checks = {Check::Bounds, Check::Races};
            launch.steps.at(0).arguments = {{"out", "zeros[64]"}};
        });
        QCOMPARE(ui_->run().findings.at(0).kind, FindingKind::DataRace);
        follow("stepThrough");
        QCOMPARE(ui_->editor().valuesOn(6), "out[24] = 2");
        QCOMPARE(variable("row"), "{own = out + 24, sum = 0}");
        ui_->photograph("trace_of_race");
        follow("showFailing");
        verifyMarkedFrom(24);
    }

    void everyFailingWorkItemIsMarked()
    {
        follow("showFailing");
        ui_->photograph("failing");
        for (const char* theme : {"theme_dark", "theme_system"}) {
            ui_->find<QAction>(theme)->trigger();
            QCoreApplication::processEvents();
        }
        verifyMarkedFrom(26);
    }
};

const bool hasTraceTest = addSuite<TraceTest>("trace");
#include "trace_test.moc"
