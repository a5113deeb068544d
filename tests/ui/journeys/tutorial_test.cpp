// Follows docs/tutorial.md in the window, and so makes its pictures and the README's film.

#include "ui/editor/source_editor.h"
#include "ui/live/player.h"
#include "ui/shell/workbench.h"
#include "window_driver.h"

#include <QFile>
#include <QTest>

using namespace clyde;
using namespace clyde::ui;

class TutorialTest : public QObject {
    Q_OBJECT

    static constexpr int patience = 120'000;
    std::unique_ptr<WindowDriver> ui_;

    /// The tutorial's listings in this language, in their order.
    static QStringList listings(const QString& language)
    {
        QFile page(CLYDE_SOURCE_DIR "/docs/tutorial.md");
        const QString text = page.open(QFile::ReadOnly) ? page.readAll() : "";
        QStringList found = text.split("```" + language + "\n").mid(1);
        for (QString& listing : found)
            listing = listing.section("```", 0, 0);
        return found;
    }

    Player& player() const { return ui_->window().workbench().player(); }

    void playUpTo(std::uint64_t frame) const
    {
        ui_->press(Qt::Key_Return, Qt::ControlModifier);
        QTRY_VERIFY_WITH_TIMEOUT(player().frame() >= frame, patience);
    }

    void findAndMendTheOverrun()
    {
        const QStringList kernels = listings("c");
        ui_->start(ui_->write("smooth.cl", kernels.at(0).toUtf8()));
        QVERIFY(ui_->argument("in").startsWith("random"));
        ui_->film(1500);
        QCOMPARE(ui_->run().findings.at(0).kind, FindingKind::OutOfBounds);
        ui_->photograph("tutorial_finding");
        ui_->film(3000);

        ui_->look([&] { ui_->clickButton("stepThrough"); });
        QCOMPARE(ui_->cursorLine(), 7);
        QCOMPARE(ui_->editor().valuesOn(6), "i = 0");
        ui_->photograph("tutorial_trace");
        ui_->film(3000);
        ui_->press(Qt::Key_F6, Qt::ShiftModifier);

        ui_->editor().selectAll();
        ui_->editor().replaceSelectedText(kernels.at(1));
        QCOMPARE(ui_->run().status(), Status::Ok);
        ui_->press(Qt::Key_S, Qt::ControlModifier);
        ui_->photograph("tutorial_mended");
        ui_->film(2000);
    }

private slots:
    void init() { ui_ = std::make_unique<WindowDriver>(); }
    void cleanup() { ui_.reset(); }

    void eachStepGivesWhatThePageSays()
    {
        findAndMendTheOverrun();
        if (QTest::currentTestFailed())
            return;

        ui_->pick("races");
        ui_->setArgument("out", "in");
        QCOMPARE(ui_->run().findings.at(0).kind, FindingKind::DataRace);
        ui_->photograph("tutorial_race");

        ui_->start(ui_->write("smooth.toml", listings("toml").at(0).toUtf8()));
        QTRY_VERIFY_WITH_TIMEOUT(ui_->window().findChild<QWidget*>("control_rate"), patience);
        playUpTo(150);
        QVERIFY(ui_->look([&] { ui_->clickButton("playButton"); }).findings.empty());
        ui_->photograph("tutorial_playing");

        ui_->startOnExample("fluid");
        playUpTo(200);
        for (int picture = 0; picture < 24; ++picture)
            ui_->film(120);
    }
};

const bool hasTutorialTest = addSuite<TutorialTest>("tutorial");
#include "tutorial_test.moc"
