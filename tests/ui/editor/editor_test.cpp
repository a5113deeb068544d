#include "ui/editor/completer.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/shell/workbench.h"
#include "window_driver.h"

#include <QAction>
#include <QCheckBox>
#include <QDir>
#include <QDirIterator>
#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QProcess>
#include <QSignalSpy>
#include <QTest>
#include <QToolButton>
#include <QTreeWidget>

using namespace clyde;
using namespace clyde::ui;

class EditorTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> ui_;
    const QByteArray source_ = "#include \"body.h\"\n#define SCALE 2\n"
                               "#ifdef cl_khr_no_such_thing\nleft out\n#endif\n"
                               "kernel void move(global Body* bodies, float gain)\n{\n"
                               "    int index = get_global_id(0);\n"
                               "    bodies[index].mass = twice(gain) * SCALE;\n}\n";

    void startOnSource()
    {
        ui_->write("body.h", "typedef struct { float4 place; float mass; } Body;\nfloat "
                             "twice(float value)\n{\n    return 2 * value;\n}\n");
        ui_->start(ui_->write("k.cl", source_));
        const LanguageService& language = ui_->window().workbench().language();
        QTRY_VERIFY_WITH_TIMEOUT(!language.index().files.empty() && !language.builtins().empty(),
                                 60'000);
    }

    bool has(CodeView::Indicator indicator, unsigned line, unsigned column) const
    {
        return ui_->editor().SendScintilla(QsciScintilla::SCI_INDICATORVALUEAT, indicator,
                                           ui_->editor().positionOf(line, column)) != 0;
    }

    /// On a new line after the last statement.
    void type(const QString& text) const
    {
        ui_->editor().setCursorPosition(8, 45);
        QTest::keyClick(&ui_->editor(), Qt::Key_Return);
        QTest::keyClicks(&ui_->editor(), text);
    }

    QString line(int number) const { return ui_->editor().text(number - 1).chopped(1); }

    void renameAt(int line, int column, const QString& name) const
    {
        ui_->activate();
        ui_->editor().setCursorPosition(line - 1, column - 1);
        ui_->editor().setFocus();
        ui_->press(Qt::Key_F2);
        auto* dialog = ui_->editor().findChildren<QInputDialog*>().last();
        dialog->setTextValue(name);
        dialog->accept();
    }

private slots:
    void init() { ui_ = std::make_unique<WindowDriver>(); }
    void cleanup() { ui_.reset(); }

    void mistakesAreUnderlinedAsTheyAreTyped()
    {
        startOnSource();
        QVERIFY(has(CodeView::Dimmed, 4, 1) && !has(CodeView::Dimmed, 3, 1) &&
                !has(CodeView::Dimmed, 5, 1));
        type("gain = oops; index == 1; /* <b> */");
        QTRY_VERIFY_WITH_TIMEOUT(has(CodeView::ErrorSquiggle, 10, 15), 60'000);
        QVERIFY(!has(CodeView::ErrorSquiggle, 10, 11) && !has(CodeView::ErrorSquiggle, 10, 16));
        QCOMPARE(ui_->hover(10, 13), "use of undeclared identifier 'oops'");
        ui_->photograph("squiggle");
        ui_->editor().replaceText(ui_->editor().text().replace("oops", "1.0f").toStdString());
        QTRY_VERIFY_WITH_TIMEOUT(has(CodeView::WarningSquiggle, 10, 24), 60'000);
        QVERIFY(!has(CodeView::ErrorSquiggle, 10, 15));
    }

    void namesAreDescribedAndFollowed()
    {
        startOnSource();
        QCOMPARE(ui_->hover(9, 6), "__global Body *bodies");
        QCOMPARE(ui_->hover(9, 20), "float mass");
        QCOMPARE(ui_->hover(9, 41), "#define SCALE 2");
        QVERIFY(ui_->hover(8, 20).endsWith("in the given dimension.\nsize_t get_global_id(uint)"));
        ui_->editor().setCursorPosition(8, 13);
        ui_->press(Qt::Key_F12);
        QCOMPARE(ui_->cursorLine(), 8);
        QTest::mouseClick(ui_->editor().viewport(), Qt::LeftButton, Qt::ControlModifier,
                          ui_->pointAt(9, 27));
        QCOMPARE(std::pair(ui_->editor().path(), ui_->cursorLine()),
                 std::pair(ui_->path("body.h").toStdString(), 2));
        ui_->press(Qt::Key_W, Qt::ControlModifier);
        QTest::mouseClick(ui_->editor().viewport(), Qt::LeftButton, Qt::ControlModifier,
                          ui_->pointAt(1, 13));
        QCOMPARE(ui_->editor().path(), ui_->path("body.h").toStdString());
    }

    void aNamesUsesAreListed()
    {
        startOnSource();
        ui_->editor().setCursorPosition(8, 27);
        ui_->press(Qt::Key_F12, Qt::ShiftModifier);
        const auto* hits = ui_->find<QTreeWidget>("searchHits");
        QTRY_COMPARE_WITH_TIMEOUT(hits->topLevelItemCount(), 2, 60'000);
        ui_->photograph("uses");
        WindowDriver::click(hits->topLevelItem(0)->child(0));
        QCOMPARE(std::pair(ui_->editor().path(), ui_->cursorLine()),
                 std::pair(ui_->path("body.h").toStdString(), 2));
    }

    void aRenameReachesTheHeaderAndTheLaunch()
    {
        startOnSource();
        ui_->setArgument("gain", "5");
        renameAt(9, 33, "größe");
        QTRY_COMPARE_WITH_TIMEOUT(line(9), "    bodies[index].mass = twice(größe) * SCALE;",
                                  60'000);
        QTRY_COMPARE_WITH_TIMEOUT(ui_->argument("größe"), "5", 60'000);
        renameAt(9, 27, "doubled");
        QTRY_VERIFY_WITH_TIMEOUT(line(9).contains("doubled("), 60'000);
        ui_->activate();
        QCOMPARE(ui_->run().status(), Status::Ok);
        ui_->photograph("renamed");
        QVERIFY(ui_->read("body.h").contains("twice"));

        renameAt(8, 10, "bodies");
        QTRY_VERIFY_WITH_TIMEOUT(ui_->window().findChild<QMessageBox*>() != nullptr, 60'000);
        QVERIFY(ui_->window().findChild<QMessageBox*>()->text().contains("bodies"));
        QCOMPARE(line(8), "    int index = get_global_id(0);");
    }

    void formatIsOneStepToUndo()
    {
        const QByteArray untidy = "kernel void k(global int*o){/* ü */o[0]=1;\no[1]=2;}\n";
        ui_->start(ui_->write("k.cl", untidy));
        ui_->press(Qt::Key_I, Qt::ControlModifier | Qt::ShiftModifier);
        QTRY_COMPARE_WITH_TIMEOUT(line(1), "kernel void k(global int* o)", 60'000);
        QCOMPARE(line(4), "    o[1] = 2;");
        ui_->press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(ui_->editor().text(), QString(untidy));
    }

    void aKernelInAProgramRunsAndFailsOnItsLine()
    {
        ui_->start(ui_->write("host.py", "import pyopencl as cl\n\nSOURCE = \"\"\"\n"
                                         "kernel void k(global int* out) {\n"
                                         "    out[-1] = 1;\n}\n\"\"\"\n"
                                         "program = cl.Program(context, SOURCE).build()\n"));
        QCOMPARE(ui_->run().findings.at(0).where.line, 5U);
        QVERIFY(ui_->editor().annotation(4).contains("out[-1]"));
        QVERIFY(!has(CodeView::ErrorSquiggle, 1, 1));
        ui_->photograph("host_source");
    }

    void namesAreCompleted_data()
    {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("completed");
        QTest::newRow("keyword") << "whi"
                                 << "while";
        QTest::newRow("type") << "sampl"
                              << "sampler_t";
        QTest::newRow("built-in") << "native_rs"
                                  << "native_rsqrt";
        QTest::newRow("constant") << "CLK_LOCAL"
                                  << "CLK_LOCAL_MEM_FENCE";
        QTest::newRow("variable") << "ind"
                                  << "index";
        QTest::newRow("from a header") << "twi"
                                       << "twice";
        QTest::newRow("macro") << "SCA"
                               << "SCALE";
        QTest::newRow("field") << "bodies[index].m"
                               << "bodies[index].mass";
        QTest::newRow("lane") << "bodies->place.h"
                              << "bodies->place.hi";
    }

    void namesAreCompleted()
    {
        QFETCH(QString, typed);
        QFETCH(QString, completed);
        startOnSource();
        type(typed);
        QTRY_VERIFY(ui_->editor().isListActive());
        QTest::keyClick(&ui_->editor(), Qt::Key_Tab);
        QCOMPARE(line(10), "    " + completed);
    }

    void typedLinesAreIndented()
    {
        const QString text = "void f(int a,\n       int b)\n{\n    for (; a < 3; a++)\n        if "
                             "(b)\n            b--; // {\n    if (a)\n"
                             "        a = 1;\n    else\n        a = 2;\n    while (b)\n    {\n     "
                             "   b--;\n    }\n    return;\n}\n";
        ui_->start(ui_->write("k.cl", ""));
        ui_->typeSource(QString(text)
                            .remove(QRegularExpression("^ +", QRegularExpression::MultilineOption))
                            .trimmed());
        QCOMPARE(ui_->editor().text().section('\n', 2), text.section('\n', 2));
    }

    void callTipsComeFromClangsHeader()
    {
        startOnSource();
        const Completer& completer = *ui_->editor().findChild<Completer*>();
        type("mix(twice(");
        QVERIFY(ui_->editor().isCallTipActive());
        QCOMPARE(completer.callTip(), "float twice(float value)");
        QTest::keyClicks(&ui_->editor(), "1), ");
        QVERIFY(completer.callTip().starts_with(
            "float mix(float, float, float)\nfloatn mix(floatn, floatn, floatn)\n"));
        // A comment is prose, and another function's variable is out of sight.
        for (const QString typed : {"// whi", "valu"}) {
            QTest::keyClick(&ui_->editor(), Qt::Key_Return);
            QTest::keyClicks(&ui_->editor(), typed);
            QTest::qWait(50);
            ui_->press(Qt::Key_Space, Qt::ControlModifier);
            QVERIFY(!ui_->editor().isListActive());
        }
    }

    void textIsFoundAndReplaced()
    {
        ui_->start(ui_->write("k.cl", "größe a1\na2 A3\na4\n"));
        ui_->press(Qt::Key_H, Qt::ControlModifier);
        ui_->typeInto("find", "a");
        QCOMPARE(ui_->find<QLabel>("matches")->text(), "4 found");
        QCOMPARE(ui_->cursorLine(), 2);
        ui_->typeInto("replacement", "aa");
        QCOMPARE(line(2), "aa2 A3");
        ui_->photograph("find");
        ui_->find<QCheckBox>("regex")->click();
        ui_->typeInto("find", "a+([0-9])");
        ui_->find<QLineEdit>("replacement")->setText("<\\1a1>");
        ui_->find<QToolButton>("replaceAll")->click();
        QCOMPARE(ui_->editor().text(), "größe <1a1>\n<2a1> <3a1>\n<4a1>\n");
        ui_->press(Qt::Key_Escape);
        ui_->press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(ui_->editor().text(), "größe a1\naa2 A3\na4\n");
        ui_->press(Qt::Key_Z, Qt::ControlModifier);
    }

    void linesAreCommentedFoldedAndReached()
    {
        startOnSource();
        SourceEditor& editor = ui_->editor();
        editor.setSelection(7, 6, 9, 0);
        ui_->press(Qt::Key_Slash, Qt::ControlModifier);
        QVERIFY(line(8).startsWith("    // int") && line(9).startsWith("    // bodies") &&
                line(10) == "}");
        ui_->press(Qt::Key_Slash, Qt::ControlModifier);
        QCOMPARE(editor.text().toUtf8(), source_);
        editor.setCursorPosition(6, 0);
        ui_->press(Qt::Key_M, Qt::ControlModifier);
        QCOMPARE(ui_->cursorLine(), 10);
        editor.recolor();
        ui_->press(Qt::Key_Period, Qt::ControlModifier);
        QCOMPARE(editor.SendScintilla(QsciScintilla::SCI_GETLINEVISIBLE, 8), 0);
        ui_->press(Qt::Key_G, Qt::ControlModifier);
        editor.findChild<QInputDialog*>()->setIntValue(9);
        editor.findChild<QInputDialog*>()->accept();
        QCOMPARE(ui_->cursorLine(), 9);
        QCOMPARE(editor.SendScintilla(QsciScintilla::SCI_GETLINEVISIBLE, 8), 1);
        ui_->activate();
        const int height = editor.textHeight(0);
        ui_->press(Qt::Key_Equal, Qt::ControlModifier);
        ui_->press(Qt::Key_Equal, Qt::ControlModifier);
        QVERIFY(editor.textHeight(0) > height);
    }

    void itRunsOnSaveAndAsOneTypes()
    {
        startOnSource();
        QSignalSpy runs(&ui_->window().workbench(), &Workbench::finished);
        ui_->find<QAction>("runOnSave")->trigger();
        type("assert(index < 3);");
        ui_->press(Qt::Key_S, Qt::ControlModifier);
        QCOMPARE(ui_->awaitReport().findings.at(0).kind, FindingKind::Assertion);
        ui_->find<QAction>("runAsTyped")->trigger();
        type("oops");
        QTRY_VERIFY_WITH_TIMEOUT(has(CodeView::ErrorSquiggle, 10, 5), 60'000);
        QVERIFY(runs.size() == 1 && !ui_->window().workbench().isRunning());
        ui_->editor().replaceText(source_.toStdString());
        QVERIFY(runs.wait(60'000));
        QCOMPARE(ui_->awaitReport().status(), Status::Ok);
    }

    void anotherProgramsChangesAreFollowed()
    {
        ui_->start(ui_->write("k.cl", "// one\n"));
        ui_->write("k.cl", "// two\n");
        QTRY_COMPARE(line(1), "// two");
        ui_->typeSource("// mine");
        ui_->answerNextQuestion("Keep mine");
        ui_->write("k.cl", "// three\n");
        ui_->press(Qt::Key_S, Qt::ControlModifier);
        QCOMPARE(ui_->read("k.cl"), "// mine\n");
        ui_->typeSource("// again");
        ui_->answerNextQuestion("Load its version");
        ui_->write("k.cl", "// four\n");
        QTRY_COMPARE(line(1), "// four");
        ui_->editor().undo();
        QCOMPARE(line(1), "// again");
    }

    void encodingsSurviveASave_data()
    {
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<QByteArray>("after");
        QTest::newRow("mark") << QByteArray::fromHex("efbbbf c3a9 0d0a")
                              << QByteArray::fromHex("efbbbf 0d0a c3a9 0d0a");
        QTest::newRow("UTF-16") << QByteArray::fromHex("fffe e900 0a00")
                                << QByteArray::fromHex("fffe 0a00 e900 0a00");
        QTest::newRow("big-endian")
            << QByteArray::fromHex("feff 00e9 000d") << QByteArray::fromHex("feff 000d 00e9 000d");
    }

    void encodingsSurviveASave()
    {
        QFETCH(QByteArray, before);
        QFETCH(QByteArray, after);
        ui_->start(ui_->write("k.cl", before));
        QCOMPARE(ui_->editor().text().trimmed(), "é");
        ui_->press(Qt::Key_Return);
        ui_->press(Qt::Key_S, Qt::ControlModifier);
        QCOMPARE(ui_->read("k.cl"), after);
    }

    void aFailedSaveSaysSo()
    {
        QDir(ui_->path("")).mkdir("gone");
        ui_->start(ui_->write("gone/k.cl", "// kept\n"));
        QDir(ui_->path("gone")).removeRecursively();
        ui_->press(Qt::Key_S, Qt::ControlModifier);
        QVERIFY(
            ui_->window().findChild<QMessageBox*>()->text().contains("No such file or directory"));
        QVERIFY(ui_->editor().isUnsaved());
    }

    void unsavedTextComesBackAfterAKill()
    {
        const QString file = ui_->write("k.cl", "// saved\n");
        QProcess doomed;
        doomed.setProcessEnvironment([&] {
            QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
            environment.insert("XDG_CONFIG_HOME", ui_->path("home/config"));
            return environment;
        }());
        doomed.start(QCoreApplication::applicationDirPath() + "/clyde-gui", {file});
        const auto copies = [this] {
            return QDirIterator(ui_->path("home/data"), {"*.json"}, QDir::Files,
                                QDirIterator::Subdirectories)
                .hasNext();
        };
        QCOMPARE(
            QProcess::execute("xdotool", {"search", "--sync", "--onlyvisible", "--name", "k.cl",
                                          "windowfocus", "--sync", "sleep", "0.5", "key", "x"}),
            0);
        QTRY_VERIFY_WITH_TIMEOUT(copies(), 60'000);
        // A window that is alive keeps its text to itself.
        ui_->start(file);
        QCOMPARE(line(1), "// saved");
        doomed.kill();
        doomed.waitForFinished();
        ui_->start();
        QCOMPARE(line(1), "x// saved");
        QCOMPARE(ui_->read("k.cl"), "// saved\n");
        QVERIFY(copies());
        ui_->press(Qt::Key_S, Qt::ControlModifier);
        QTRY_VERIFY(!copies());
    }

    void theSampleOfUnsavedTextOpens()
    {
        QDir().mkpath(ui_->path("home/data/clyde/unsaved/dead"));
        QFile::copy(CLYDE_SOURCE_DIR "/tests/formats/unsaved_format_1.json",
                    ui_->path("home/data/clyde/unsaved/dead/1.json"));
        ui_->write("home/data/clyde/unsaved/dead/2.json", "{\"format\": 99}");
        ui_->start();
        QCOMPARE(ui_->editor().path(), "/nowhere/größe.cl");
        QCOMPARE(ui_->editor().text(), "// größe\r\nkernel void k() {}\r\n");
        QCOMPARE(ui_->read("home/data/clyde/unsaved/dead/2.json"), "{\"format\": 99}");
    }
};

const bool hasEditorTest = addSuite<EditorTest>("editor");
#include "editor_test.moc"
