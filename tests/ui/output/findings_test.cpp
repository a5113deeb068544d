#include "ui/editor/source_editor.h"
#include "window_driver.h"

#include <QApplication>
#include <QClipboard>
#include <QTest>
#include <QTreeWidget>

using namespace clyde;
using namespace clyde::ui;

class FindingsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> ui_;

private slots:
    void init()
    {
        ui_ = std::make_unique<WindowDriver>();
        ui_->write("k.cl", "int share(int total, int parts)\n{\n    return total / parts;\n}\n"
                           "kernel void k(global int* out)\n{\n    int i = get_global_id(0);\n"
                           "    out[i + 1] = share(60, i);\n    assert(i<3 || i>5); // <b>\n}\n");
        ui_->start(ui_->write(
            "k.toml", "source = 'k.cl'\nstep = { global = 8, args = { out = 'zeros[8]' } }"));
        QCOMPARE(ui_->run().findings.size(), 3U);
    }
    void cleanup() { ui_.reset(); }

    void onlyTheSelectedFindingUnfolds()
    {
        const auto unfolded = [&] {
            std::vector<int> lines;
            for (int line = 1; line <= 10; ++line)
                if (!ui_->editor().annotation(line - 1).isEmpty())
                    lines.push_back(line);
            return lines;
        };
        WindowDriver::click(ui_->row("findings", "3: "));
        QCOMPARE(unfolded(), std::vector{3});
        QVERIFY2(ui_->text("story").contains("return total / parts;") &&
                     ui_->text("story").contains("k.cl:8"),
                 qPrintable(ui_->text("story")));
        ui_->photograph("findings");
        ui_->clickMargin(9);
        QCOMPARE(unfolded(), std::vector{9});
        QVERIFY(ui_->text("story").contains("assert(i<3 || i>5); // <b>"));
    }

    void findingsAreFilteredAndCopied()
    {
        ui_->typeInto("findingFilter", "out-of-bounds");
        QVERIFY(ui_->text("story").startsWith("k.cl:8"));
        ui_->pick("copy all");
        const QString copied = QApplication::clipboard()->text();
        QVERIFY2(copied.startsWith(ui_->path("k.cl:8:")) && copied.count(": error: ") == 1,
                 qPrintable(copied));
        ui_->typeInto("findingFilter", "nothing like it");
        QCOMPARE(ui_->text("story"), "The filter hides all 3.");
    }

    void aFindingIsSilenced()
    {
        WindowDriver::click(ui_->row("findings", "3: "));
        QCOMPARE(ui_->look([&] { ui_->clickButton("silence"); }).excused.silenced.size(), 1U);
        QCOMPARE(ui_->editor().text(2),
                 "    return total / parts; // clyde: ignore division-by-zero\n");
        QVERIFY(ui_->row("findings", "3: ")->text(0).contains("Silenced"));
    }

    void aMismatchLeadsToItsWriter()
    {
        ui_->editor().replaceText("kernel void k(global int* out)\n{\n    out[7 - "
                                  "get_global_id(0)] = get_global_id(0) == 2;\n}\n");
        ui_->run();
        ui_->find<QTabBar>({}, ui_->find<QWidget>("LaunchDock"))->setCurrentIndex(2);
        ui_->typeInto("referenceValues", "zeros[8]");
        QCOMPARE(ui_->run().findings.at(0).kind, FindingKind::Mismatch);
        ui_->photograph("mismatch");
        ui_->clickButton("showWriters");
        QTRY_COMPARE_WITH_TIMEOUT(ui_->editor().valuesOn(3), "out[5] = 1", 60'000);
        QCOMPARE(ui_->text("traceItem"), "2");
    }
};

const bool hasFindingsTest = addSuite<FindingsTest>("findings");
#include "findings_test.moc"
