#include "window_driver.h"

#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/shell/workbench.h"

#include <QAbstractButton>
#include <QAction>
#include <QComboBox>
#include <QLineEdit>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>
#include <QTableView>
#include <QTest>
#include <QTimer>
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
    window_->show();
    activate();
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
    const QString folder = qEnvironmentVariable("CLYDE_SCREENSHOTS");
    if (folder.isEmpty())
        return;
    if (subject == nullptr)
        subject =
            QApplication::activeWindow() != nullptr ? QApplication::activeWindow() : window_.get();
    QTest::qWait(300);
    for (const char* theme : {"light", "dark", "system"}) {
        find<QAction>(QString("theme_") + theme)->trigger();
        QTest::qWait(150);
        if (theme != std::string_view("system"))
            subject->grab().save(QString("%1/%2_%3.png").arg(folder, name, theme));
    }
}

} // namespace clyde::ui
