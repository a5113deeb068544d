#include "window_driver.h"

#include "clipping.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/gallery/examples.h"
#include "ui/shell/workbench.h"

#include <QAbstractButton>
#include <QAction>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>
#include <QTableView>
#include <QTest>
#include <QTextDocumentFragment>
#include <QTextEdit>
#include <QTimer>
#include <QToolTip>
#include <QTreeWidget>

namespace clyde::ui {
namespace {

void await(const std::function<bool()>& isDone, const char* what)
{
    if (!QTest::qWaitFor(isDone, 120'000))
        qFatal("Waited in vain for %s", what);
}

} // namespace

WindowDriver::WindowDriver()
{
    qputenv("XDG_DATA_HOME", path("home/data").toUtf8());
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, path("home/config"));
}

void WindowDriver::start(const QString& file)
{
    if (window_)
        window_->close();
    window_.reset();
    window_ = std::make_unique<MainWindow>(file.toStdString());
    QObject::connect(&window_->workbench(), &Workbench::finished,
                     [this](const SharedReport& report) { report_ = report; });
    QObject::connect(&window_->workbench(), &Workbench::looked,
                     [this](const SharedReport& report) { report_ = report; });
    window_->resize(1280, 720);
    window_->show();
    activate();
}

void WindowDriver::startOnExample(const QString& name)
{
    start(QString::fromStdString(unpackExample(name)));
    await(
        [this] {
            return !window_->workbench().document().plan().program.kernels.empty() ||
                   !window_->workbench().document().plan().findings.empty();
        },
        "a plan");
}

QString WindowDriver::write(const QString& name, const QByteArray& text) const
{
    QFile file(path(name));
    if (!file.open(QFile::WriteOnly) || file.write(text) != text.size())
        qFatal("Cannot write %s", qPrintable(name));
    return file.fileName();
}

QByteArray WindowDriver::read(const QString& name) const
{
    QFile file(path(name));
    return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
}

SourceEditor& WindowDriver::editor() const
{
    return *window_->findChild<EditorTabs*>()->current();
}

int WindowDriver::cursorLine() const
{
    int line = 0;
    int index = 0;
    editor().getCursorPosition(&line, &index);
    return line + 1;
}

QPoint WindowDriver::pointAt(int line, int column) const
{
    const long position = editor().positionFromLineIndex(line - 1, column - 1);
    const auto coordinate = [&](unsigned message) {
        return static_cast<int>(editor().SendScintilla(message, 0UL, position));
    };
    return {coordinate(QsciScintilla::SCI_POINTXFROMPOSITION) + 3,
            coordinate(QsciScintilla::SCI_POINTYFROMPOSITION) + 6};
}

void WindowDriver::press(Qt::Key key, Qt::KeyboardModifiers modifiers) const
{
    QTest::keyClick(window_->windowHandle(), key, modifiers);
}

void WindowDriver::typeSource(const QString& text) const
{
    editor().setFocus();
    QTest::keyClick(&editor(), Qt::Key_A, Qt::ControlModifier);
    for (const QString& line : text.split('\n')) {
        QTest::keyClicks(&editor(), line);
        QTest::keyClick(&editor(), Qt::Key_Return);
    }
    bool isPlanned = !text.contains("kernel ");
    const QObject waiter;
    QObject::connect(&window_->workbench().document(), &LaunchDocument::planned, &waiter,
                     [&] { isPlanned = true; });
    await([&] { return isPlanned; }, "a plan");
}

void WindowDriver::pick(const QString& typed, Qt::Key key) const
{
    activate();
    press(key, Qt::ControlModifier);
    auto* field = find<QLineEdit>("pickerField", QApplication::activePopupWidget());
    QTest::keyClicks(field, typed);
    QTest::keyClick(field, Qt::Key_Return);
}

void WindowDriver::clickButton(const QString& name) const
{
    QAbstractButton* button = nullptr;
    await(
        [&] {
            for (QAbstractButton* each : window_->findChildren<QAbstractButton*>())
                if (button == nullptr && each->isVisible() &&
                    (each->objectName() == name || each->text().startsWith(name)))
                    button = each;
            return button != nullptr;
        },
        qPrintable(name));
    QTest::mouseClick(button, Qt::LeftButton);
}

QTreeWidgetItem* WindowDriver::row(const QString& tree, const QString& start) const
{
    const auto rows = [&] {
        return find<QTreeWidget>(tree)->findItems(start, Qt::MatchStartsWith | Qt::MatchRecursive);
    };
    await([&] { return !rows().isEmpty(); }, qPrintable(start));
    return rows().at(0);
}

QString WindowDriver::text(const QString& name) const
{
    const QWidget* widget = find<QWidget>(name);
    for (const char* property : {"currentText", "plainText", "text"})
        if (widget->property(property).isValid())
            return widget->property(property).toString();
    return {};
}

QString WindowDriver::argument(const QString& name) const
{
    return awaitArgument(name).data().toString();
}

void WindowDriver::chooseForm(const QString& name, const QString& start) const
{
    auto* table = find<QTableView>("arguments");
    QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                      table->visualRect(awaitArgument(name).siblingAtColumn(3)).center());
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    for (QAction* action : menu->actions())
        if (action->text().startsWith(start))
            return QTest::mouseClick(menu, Qt::LeftButton, {},
                                     menu->actionGeometry(action).center());
    qFatal("%s is not offered", qPrintable(start));
}

void WindowDriver::clickMargin(int line, bool isOnSign) const
{
    int x = 8;
    for (int margin = 0; isOnSign && margin < CodeView::Signs; ++margin)
        x += editor().marginWidth(margin);
    QTest::mouseClick(editor().viewport(), Qt::LeftButton, {}, {x, pointAt(line, 1).y()});
}

QString WindowDriver::hover(int line, int column) const
{
    QHelpEvent event(QEvent::ToolTip, pointAt(line, column), {});
    QApplication::sendEvent(editor().viewport(), &event);
    return QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText();
}

void WindowDriver::typeInto(const QString& field, const QString& text, const QObject* within) const
{
    auto* edit = find<QLineEdit>(field, within);
    edit->setFocus();
    edit->selectAll();
    QTest::keyClick(edit, Qt::Key_Delete);
    QTest::keyClicks(edit, text);
    QTest::keyClick(edit, Qt::Key_Return);
}

void WindowDriver::choose(const QString& chooser, const QString& start, const QObject* within) const
{
    auto* box = find<QComboBox>(chooser, within);
    await([&] { return box->findText(start, Qt::MatchStartsWith) >= 0; }, qPrintable(start));
    const int wanted = box->findText(start, Qt::MatchStartsWith);
    for (int turn = 0; turn < box->count() && box->currentIndex() != wanted; ++turn)
        QTest::keyClick(box, box->currentIndex() < wanted ? Qt::Key_Down : Qt::Key_Up);
}

QModelIndex WindowDriver::awaitArgument(const QString& name) const
{
    const QAbstractItemModel* model = find<QTableView>("arguments")->model();
    const auto rows = [&] {
        return model->match(model->index(0, 0), Qt::DisplayRole, name, 1, Qt::MatchExactly);
    };
    await([&] { return model->rowCount() > 0 && !rows().isEmpty(); }, qPrintable(name));
    return rows().at(0).siblingAtColumn(2);
}

void WindowDriver::setArgument(const QString& name, const QString& spec) const
{
    auto* table = find<QTableView>("arguments");
    QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                      table->visualRect(awaitArgument(name)).center());
    auto* field = qobject_cast<QLineEdit*>(QApplication::focusWidget());
    if (field == nullptr || !table->isAncestorOf(field))
        qFatal("A click on %s opens no editor", qPrintable(name));
    field->selectAll();
    // No Return: Run must take what is being typed.
    QTest::keyClicks(field, spec);
}

void WindowDriver::dropOnArgument(const QString& name, const QString& file) const
{
    auto* table = find<QTableView>("arguments");
    const QPoint at = table->visualRect(awaitArgument(name)).center();
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(file)});
    QDragEnterEvent enter(at, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(table->viewport(), &enter);
    QDropEvent drop(at, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(table->viewport(), &drop);
}

void WindowDriver::click(QTreeWidgetItem* item)
{
    QTreeWidget* tree = item->treeWidget();
    tree->scrollToItem(item);
    QTest::mouseClick(tree->viewport(), Qt::LeftButton, {}, tree->visualItemRect(item).center());
    QTest::qWait(10);
}

void WindowDriver::answerNextFileDialog(const QString& path) const
{
    auto* poll = new QTimer(window_.get());
    QObject::connect(poll, &QTimer::timeout, [poll, path] {
        if (const auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeWindow())) {
            poll->stop();
            auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
            name->setText(path);
            QTest::keyClick(name, Qt::Key_Return);
        }
    });
    poll->start(10);
}

void WindowDriver::answerNextQuestion(const QString& button) const
{
    auto* poll = new QTimer(window_.get());
    QObject::connect(poll, &QTimer::timeout, [poll, button] {
        const auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
        for (QAbstractButton* offered :
             box != nullptr ? box->buttons() : QList<QAbstractButton*>()) {
            if (offered->text().remove('&') == button) {
                poll->stop();
                offered->click();
            }
        }
    });
    poll->start(10);
}

void WindowDriver::activate() const
{
    window_->activateWindow();
    await([this] { return window_->isActiveWindow(); }, "the window");
}

void WindowDriver::beginRun(Qt::Key key)
{
    report_.reset();
    activate();
    press(key, Qt::ControlModifier);
}

const Report& WindowDriver::awaitReport()
{
    await([this] { return report_ != nullptr; }, "a report");
    QApplication::processEvents();
    return *report_;
}

const Report& WindowDriver::look(const std::function<void()>& ask)
{
    report_.reset();
    ask();
    return awaitReport();
}

const Report& WindowDriver::run(Qt::Key key)
{
    beginRun(key);
    return awaitReport();
}

void WindowDriver::photograph(const QString& name, QWidget* subject) const
{
    QTest::qWait(100);
    QCOMPARE(window_->size(), QSize(1280, 720));
    QStringList parts;
    // A new text waits a moment for its room.
    if (!QTest::qWaitFor(
            [&] {
                return (parts = clippedParts(subject != nullptr ? *subject : *window_)).isEmpty();
            },
            500))
        QTest::qFail(qPrintable(name + " has clipped text: " + parts.join("; ")), __FILE__,
                     __LINE__);
    const QString folder = qEnvironmentVariable("CLYDE_SCREENSHOTS");
    if (folder.isEmpty())
        return;
    for (const QSize size : {QSize(1920, 1080), QSize(1280, 720)}) {
        window_->resize(size);
        for (const char* theme : {"dark", "light"}) {
            find<QAction>(QString("theme_") + theme)->trigger();
            QTest::qWait(250);
            (subject != nullptr ? subject : window_.get())
                ->grab()
                .save(QString("%1/%2_%3_%4.png").arg(folder, name, theme).arg(size.height()));
        }
    }
    find<QAction>("theme_system")->trigger();
}

void WindowDriver::film(int milliseconds)
{
    const QString folder = qEnvironmentVariable("CLYDE_SCREENSHOTS");
    if (folder.isEmpty())
        return;
    QTest::qWait(std::min(milliseconds, 400));
    window_->grab().save(QString("%1/film_%2_%3.png")
                             .arg(folder)
                             .arg(++filmed_, 3, 10, QChar('0'))
                             .arg(milliseconds));
}

} // namespace clyde::ui
