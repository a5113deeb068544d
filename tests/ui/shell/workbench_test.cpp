#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/explorer/range_canvas.h"
#include "ui/shell/file_commands.h"
#include "ui/shell/workbench.h"
#include "ui/style/widgets.h"
#include "window_driver.h"

#include <QAccessible>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVariant>
#include <QDialog>
#include <QDir>
#include <QDockWidget>
#include <QJsonArray>
#include <QJsonDocument>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QScopeGuard>
#include <QSpinBox>
#include <QTest>
#include <QTreeWidget>

using namespace clyde;
using namespace clyde::ui;

/// The desktop's side of the colour scheme.
class Portal : public QObject {
    Q_OBJECT
    Q_CLASSINFO("D-Bus Interface", "org.freedesktop.portal.Settings")

public slots:
    // NOLINTNEXTLINE(readability-identifier-naming): the portal's name
    QDBusVariant Read(const QString& /*group*/, const QString& /*key*/)
    {
        return QDBusVariant(QVariant::fromValue(QDBusVariant(1U)));
    }
};

class WorkbenchTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> ui_;

    RangeCanvas& showWorkItems(const QString& summary) const
    {
        ui_->press(Qt::Key_7, Qt::AltModifier);
        const auto* label = ui_->find<QLabel>("rangeSummary");
        if (!QTest::qWaitFor([&] { return label->text().contains(summary); }, 60'000))
            qFatal("The explorer says: %s", qPrintable(label->text()));
        return *ui_->find<RangeCanvas>("rangeCanvas");
    }

    QString clickItem(RangeCanvas& canvas, const Size3& item) const
    {
        QTest::mouseClick(&canvas, Qt::LeftButton, {}, canvas.cellOf(item).center().toPoint());
        return ui_->find<QLabel>("itemIds")->text();
    }

private slots:
    void init() { ui_ = std::make_unique<WindowDriver>(); }
    void cleanup() { ui_.reset(); }

    void devicesAreComparedSearchedAndCopied()
    {
        QDir(ui_->path("")).mkdir("vendors");
        QFile::copy("/etc/OpenCL/vendors/pocl.icd", ui_->path("vendors/a.icd"));
        ui_->write("vendors/b.icd", "/usr/lib/oclgrind/liboclgrind-rt-icd.so\n");
        qputenv("OCL_ICD_VENDORS", ui_->path("vendors").toUtf8());
        const auto restore = qScopeGuard([] { qunsetenv("OCL_ICD_VENDORS"); });
        ui_->startOnExample();
        ui_->pick("compare all");
        auto* dialog = ui_->find<QWidget>("deviceComparison");
        const auto* tree = ui_->find<QTreeWidget>("deviceProperties", dialog);
        const auto rows = [&](const QString& title) {
            return tree->findItems(title, Qt::MatchEndsWith | Qt::MatchRecursive).size();
        };
        // To read and to write, in each of three dimensions.
        QTRY_COMPARE_WITH_TIMEOUT(rows("rgba unorm_int8"), 6, 60'000);
        QCOMPARE(tree->columnCount(), 3);
        QCOMPARE(rows("≠ Global memory"), 1);
        ui_->photograph("devices");
        QCOMPARE(rows("Little-endian"), 1);
        ui_->find<QCheckBox>("onlyDifferences", dialog)->click();
        QCOMPARE(rows("Little-endian"), 0);

        ui_->typeInto("propertySearch", "cl_device_local_mem_size", dialog);
        ui_->find<QAction>("copyMarkdown", dialog)->trigger();
        QVERIFY(
            QApplication::clipboard()->text().contains("| 32 KiB (32,768 bytes; 8,192 floats) |"));
        QCOMPARE(QApplication::clipboard()->text().count('\n'), 4);
        ui_->find<QAction>("copyText", dialog)->trigger();
        QVERIFY(QApplication::clipboard()->text().contains("\nLocal memory  "));
        ui_->find<QAction>("copyJson", dialog)->trigger();
        QCOMPARE(QJsonDocument::fromJson(QApplication::clipboard()->text().toUtf8()).array().size(),
                 2);
    }

    void theExplorerShowsIdsPaddingAndFindings()
    {
        ui_->startOnExample("find_the_overrun");
        ui_->run();
        RangeCanvas& canvas =
            showWorkItems("128 work-items in 2 groups of 64. 28 (hatched) lie beyond");
        const auto colorAt = [&](std::uint64_t x) {
            return canvas.grab().toImage().pixelColor(
                (canvas.cellOf({x, 0, 0}).center() * canvas.devicePixelRatio()).toPoint());
        };
        QVERIFY(colorAt(99).red() > colorAt(99).blue() + 80 &&
                colorAt(98).blue() > colorAt(98).red());
        ui_->photograph("explorer");
        QCOMPARE(clickItem(canvas, {70, 0, 0}),
                 "x: global 70 = group 1 * local size 64 + local 6 + offset 0");
        const auto* sizes = ui_->find<QComboBox>("validLocalSizes");
        QCOMPARE(sizes->count(), 9);
        ui_->choose("validLocalSizes", "128");
        QCOMPARE(ui_->find<QLineEdit>("local")->text(), "128");
    }

    void theExplorerZoomsFromMillionsToOne()
    {
        ui_->start(ui_->write("k.cl", "kernel void k() {}"));
        ui_->typeInto("global", "2048, 1024, 4");
        ui_->typeInto("offset", "0, 5");
        showWorkItems("A debug run shows");
        const Size3 local = *ui_->run().steps.at(0).chosenLocal;
        RangeCanvas& canvas = showWorkItems("as the driver chose");
        ui_->find<QSpinBox>("slice")->setValue(3);
        canvas.choose({1500, 700, 3});
        for (int turn = 0; turn < 8; ++turn)
            QTest::keyClick(&canvas, Qt::Key_Plus);
        QTest::keyClick(&canvas, Qt::Key_Down);
        QVERIFY(canvas.cellOf({1500, 701, 3}).width() > 20);
        ui_->photograph("explorer_zoomed");
        QCOMPARE(clickItem(canvas, {1501, 701, 3}).split('\n').at(1),
                 QString("y: global 706 = group %1 * local size %2 + local %3 + offset 5")
                     .arg(701 / local[1])
                     .arg(local[1])
                     .arg(701 % local[1]));
    }

    void everyExampleOpensFromTheWelcomePage()
    {
        ui_->startOnExample();
        QCOMPARE(ui_->find<QMenu>("examples")->actions().size(),
                 QDir(CLYDE_SOURCE_DIR "/kernels").entryList({"*.cl"}).size());
        ui_->press(Qt::Key_W, Qt::ControlModifier);
        QTRY_VERIFY(ui_->window().findChild<QTreeWidget*>("welcomeList") != nullptr);
        const QTreeWidgetItem* examples = ui_->find<QTreeWidget>("welcomeList")->topLevelItem(1);
        ui_->photograph("welcome");
        for (int row = 0; row < examples->childCount(); ++row) {
            QVERIFY(examples->child(row)->text(1).size() > 10);
            ui_->find<QAction>("welcome")->trigger();
            WindowDriver::click(examples->child(row));
            QVERIFY(ui_->editor().isVisible());
            const Report& report = ui_->run();
            const bool isMeantToFail =
                !ui_->window().workbench().document().launch().expectedFindings.empty();
            QCOMPARE(report.status(), isMeantToFail ? Status::Findings : Status::Ok);
            if (ui_->editor().path().ends_with("mandelbrot.cl") ||
                ui_->editor().path().ends_with("race.cl"))
                ui_->photograph(QFileInfo(toQt(ui_->editor().path())).baseName());
        }
    }

    void filesAndLayoutAreRestored()
    {
        ui_->start(ui_->write("a.cl", "// a"));
        QMimeData dropped;
        dropped.setUrls({QUrl::fromLocalFile(ui_->write("b.cl", "// b"))});
        QDragEnterEvent enter({}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
        QDropEvent drop({}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
        QApplication::sendEvent(&ui_->window(), &enter);
        QApplication::sendEvent(&ui_->window(), &drop);
        ui_->press(Qt::Key_Tab, Qt::ControlModifier);
        ui_->find<QDockWidget>("LaunchDock")->close();
        QApplication::processEvents();
        ui_->start();
        QCOMPARE(ui_->window().findChild<EditorTabs*>()->count(), 2);
        QCOMPARE(ui_->editor().text(), "// a");
        QVERIFY(ui_->find<QDockWidget>("LaunchDock")->isHidden());
        auto* recent = ui_->find<QMenu>("recent");
        emit static_cast<QMenu*>(recent->parent())->aboutToShow();
        QCOMPARE(recent->actions().size(), 2);
    }

    void theSamplesOfSettingsOpen_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<bool>("hasLayout");
        QTest::newRow("1") << "settings_format_1.ini" << false;
        // In these, Launch stands at the left and the panel of findings is hidden.
        QTest::newRow("1, with a layout") << "settings_format_1_layout.ini" << true;
        QTest::newRow("2") << "settings_format_2.ini" << true;
    }

    void theSamplesOfSettingsOpen()
    {
        QFETCH(QString, file);
        QFETCH(bool, hasLayout);
        QFile sample(CLYDE_SOURCE_DIR "/tests/formats/" + file);
        QVERIFY(sample.open(QFile::ReadOnly) && QDir().mkpath(ui_->path("home/config/clyde")));
        ui_->write("home/config/clyde/clyde.ini",
                   sample.readAll().replace("FOLDER", ui_->path(".").toUtf8()));
        ui_->write("a.cl", "// a");
        ui_->write("b.cl", "// b");
        ui_->start();
        QCOMPARE(ui_->editor().text(), "// a");
        QCOMPARE(ui_->window().findChild<EditorTabs*>()->look().zoom, 2);
        QCOMPARE(ui_->window().dockWidgetArea(ui_->find<QDockWidget>("LaunchDock")),
                 hasLayout ? Qt::LeftDockWidgetArea : Qt::RightDockWidgetArea);
        QCOMPARE(ui_->find<QDockWidget>("ResultsDock")->isHidden(), hasLayout);
        QVERIFY(ui_->find<QDockWidget>("ResultViewDock")->isVisible());
        ui_->photograph("settings_" + file);
        QVERIFY(isDarkTheme() && ui_->find<QAction>("runOnSave")->isChecked());
    }

    void theThemeFollowsTheDesktop()
    {
        Portal portal;
        QDBusConnection desktop =
            QDBusConnection::connectToBus(QDBusConnection::SessionBus, "desktop");
        const auto leave =
            qScopeGuard([&] { desktop.unregisterService("org.freedesktop.portal.Desktop"); });
        const QString path = "/org/freedesktop/portal/desktop";
        QVERIFY(desktop.registerObject(path, &portal, QDBusConnection::ExportAllSlots) &&
                desktop.registerService("org.freedesktop.portal.Desktop"));
        ui_->startOnExample();
        const auto paper = [this] {
            return ui_->editor()
                .grab()
                .toImage()
                .pixelColor(ui_->editor().width() - 40, 30)
                .lightness();
        };
        QTRY_VERIFY(paper() < 60);
        desktop.send(
            QDBusMessage::createSignal(path, "org.freedesktop.portal.Settings", "SettingChanged")
            << "org.freedesktop.appearance"
            << "color-scheme" << QVariant::fromValue(QDBusVariant(2U)));
        QTRY_VERIFY(paper() > 220);
        ui_->find<QAction>("theme_dark")->trigger();
        QTRY_VERIFY(paper() < 60);
    }
};

const bool hasWorkbenchTest = addSuite<WorkbenchTest>("workbench");
#include "workbench_test.moc"
