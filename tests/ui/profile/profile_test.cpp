#include "ui/editor/source_editor.h"
#include "ui/shell/workbench.h"
#include "window_driver.h"

#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTabBar>
#include <QTableWidget>
#include <QTest>
#include <QTreeWidget>

using namespace clyde;
using namespace clyde::ui;

class ProfileTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> ui_;
    const QByteArray source_ =
        "#ifndef TURNS\n#define TURNS 2\n#endif\nkernel void k(global const float* in, global "
        "float* out)\n{\n    float x = in[16 * get_global_id(0)];\n    for (int i = 0; i < TURNS; "
        "i++)\n        x = max(x, sin(x));\n    out[get_global_id(0)] = x;\n}\n";

private slots:
    void init() { ui_ = std::make_unique<WindowDriver>(); }
    void cleanup() { ui_.reset(); }

    void aProfileIsShownPinnedAndGoneBackTo()
    {
        ui_->start(ui_->write("k.cl", source_));
        QVERIFY(ui_->run(Qt::Key_P).answers.profile.has_value());
        const auto* text = ui_->find<QPlainTextEdit>("profileText");
        QVERIFY(text->isVisible() && text->toPlainText().contains(
                                         "reads 4.1 kB global; writes 4.1 kB global; 4.1 kflop"));
        QVERIFY(ui_->editor().annotation(5).simplified().contains("64 bytes apart"));
        QByteArray margin(32, 0);
        ui_->editor().SendScintilla(QsciScintilla::SCI_MARGINGETTEXT, 7UL, margin.data());
        QCOMPARE(margin.constData(), " 4.1kflop");
        auto* pages = ui_->find<QTabBar>("profilePage");
        for (int page = 0; page < 5; ++page) {
            pages->setCurrentIndex(page);
            ui_->photograph(QString("profile_%1").arg(page));
        }
        QVERIFY(text->toPlainText().contains("define "));

        pages->setCurrentIndex(5);
        ui_->find<QPushButton>("pin")->click();
        ui_->editor().replaceText(
            QByteArray(source_).replace("TURNS 2", "TURNS 500").toStdString());
        const Change change = *ui_->run(Qt::Key_P).answers.profile->change;
        QVERIFY(change.ratio > 1);
        auto* history = ui_->find<QTreeWidget>("history");
        QCOMPARE(history->topLevelItem(1)->text(2), "pinned");
        QVERIFY(ui_->find<QPlainTextEdit>("profileDifference")
                    ->toPlainText()
                    .contains("-#define TURNS 2\n+#define TURNS 500"));
        ui_->photograph("history");
        WindowDriver::click(history->topLevelItem(1));
        ui_->find<QPushButton>("goBack")->click();
        QCOMPARE(ui_->editor().text().toUtf8(), source_);
        QCOMPARE(ui_->run().status(), Status::Ok);
    }

    void aSearchIsStoppedResumedAndApplied()
    {
        ui_->start(ui_->write("k.cl", source_));
        ui_->press(Qt::Key_9, Qt::AltModifier);
        ui_->typeInto("vary", "TURNS = 3000, 1, 1000");
        ui_->typeInto("constraints", "lx >= 256");
        ui_->beginRun(Qt::Key_T);
        QTRY_VERIFY_WITH_TIMEOUT(ui_->find<QLabel>("outcome")->text().contains(
                                     QRegularExpression("Tuning, [2-8] of 10 tried.* s left")),
                                 60'000);
        auto* table = ui_->find<QTableView>("tuneResults");
        QTRY_VERIFY(table->model()->rowCount() > 0);
        QVERIFY(!ui_->find<QPushButton>("applyWinner")->isEnabled());
        ui_->window().workbench().stop();
        const Tuning stopped = *ui_->awaitReport().answers.tuning;
        QVERIFY(stopped.candidates.size() >= 2 && stopped.candidates.size() < 10);
        QCOMPARE(ui_->run(Qt::Key_T).answers.tuning->candidates.size(), 10U);

        QCOMPARE(ui_->find<QTableWidget>("heatMap")->rowCount(), 3);
        ui_->photograph("tune");
        const QString local = table->model()->index(0, 1).data().toString();
        table->sortByColumn(1, Qt::AscendingOrder);
        QCOMPARE(table->model()->index(0, 1).data().toString(), "256");
        ui_->find<QPushButton>("applyWinner")->click();
        QCOMPARE(findBinding(ui_->window().workbench().document().launch().defines, "TURNS")->text,
                 "1");
        QCOMPARE(ui_->find<QLineEdit>("local")->text(), local);
    }
};

const bool hasProfileTest = addSuite<ProfileTest>("profile");
#include "profile_test.moc"
