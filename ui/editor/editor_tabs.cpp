#include "ui/editor/editor_tabs.h"

#include "ui/editor/source_editor.h"
#include "ui/style/widgets.h"

#include <QApplication>
#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QTabBar>
#include <QTimer>
#include <filesystem>
#include <fmt/core.h>

namespace clyde::ui {

EditorTabs::EditorTabs()
{
    setDocumentMode(true);
    setTabsClosable(true);
    setMovable(true);
    connect(this, &QTabWidget::tabCloseRequested, this, &EditorTabs::closeTab);
    tabBar()->setAccessibleName(tr("Open files"));
    setElideMode(Qt::ElideNone);
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* now) {
        if (qobject_cast<SourceEditor*>(now) != nullptr)
            isSecondActive_ = now == secondView_;
    });
    connect(this, &QTabWidget::currentChanged, this, [this] { isSecondActive_ = false; });
    // Polled, which also sees a file that an editor replaces, or one on a network drive.
    auto* poll = new QTimer(this);
    connect(poll, &QTimer::timeout, this, &EditorTabs::followDisk);
    poll->start(500);
}

SourceEditor* EditorTabs::current() const
{
    return qobject_cast<SourceEditor*>(currentWidget());
}

SourceEditor* EditorTabs::active() const
{
    return isSecondActive_ && !secondView_.isNull() ? qobject_cast<SourceEditor*>(secondView_)
                                                    : current();
}

std::vector<SourceEditor*> EditorTabs::editors() const
{
    std::vector<SourceEditor*> all = editors_;
    std::ranges::stable_sort(all, {}, [this](const SourceEditor* editor) {
        return static_cast<unsigned>(indexOf(editor));
    });
    return all;
}

SourceEditor* EditorTabs::find(const std::string& path) const
{
    const auto found = std::ranges::find(editors_, path, &SourceEditor::path);
    return found != editors_.end() ? *found : nullptr;
}

void EditorTabs::applyLook(SourceEditor& view) const
{
    view.zoomTo(look_.zoom);
    view.setTabWidth(look_.indent);
    view.setWrapMode(look_.wraps ? QsciScintilla::WrapWord : QsciScintilla::WrapNone);
}

void EditorTabs::setLook(const Look& look)
{
    if (std::exchange(look_, look) == look)
        return;
    for (SourceEditor* editor : editors_)
        applyLook(*editor);
    if (auto* second = qobject_cast<SourceEditor*>(secondView_))
        applyLook(*second);
}

void EditorTabs::setUpView(SourceEditor& view)
{
    applyLook(view);
    connect(&view, &QsciScintillaBase::SCN_ZOOM, this, [this, &view] {
        setLook({static_cast<int>(view.SendScintilla(QsciScintilla::SCI_GETZOOM)), look_.indent,
                 look_.wraps});
    });
    emit viewAdded(view);
}

SourceEditor* EditorTabs::makeSecondView(SourceEditor& editor)
{
    auto* view = new SourceEditor(editor.path());
    view->becomeSecondViewOf(editor);
    secondView_ = view;
    setUpView(*view);
    return view;
}

SourceEditor& EditorTabs::add(std::unique_ptr<SourceEditor> owned)
{
    SourceEditor& editor = *editors_.emplace_back(owned.release());
    editor.setParent(this);
    editor.hide();
    if (!editor.isLaunch())
        connect(&editor, &QsciScintilla::textChanged, this, &EditorTabs::textEdited);
    connect(&editor, &SourceEditor::placeChosen, this, &EditorTabs::goTo);
    connect(&editor, &QsciScintilla::modificationChanged, this,
            [this, &editor] { updateTitle(editor); });
    setUpView(editor);
    emit editorAdded(editor);
    return editor;
}

SourceEditor& EditorTabs::show(SourceEditor& editor)
{
    const bool isNew = indexOf(&editor) < 0;
    setCurrentIndex(isNew ? addTab(&editor, "") : indexOf(&editor));
    updateTitle(editor);
    if (isNew)
        editor.setFocus();
    return editor;
}

void EditorTabs::showPage(QWidget* page, const QString& title)
{
    setCurrentIndex(indexOf(page) < 0 ? addTab(page, title) : indexOf(page));
    page->setFocus();
}

SourceEditor& EditorTabs::hold(const std::string& path)
{
    if (SourceEditor* editor = find(canonicalPath(path)))
        return *editor;
    auto editor = std::make_unique<SourceEditor>(canonicalPath(path));
    editor->load();
    return add(std::move(editor));
}

SourceEditor& EditorTabs::open(const std::string& path)
{
    return show(hold(path));
}

void EditorTabs::openBehind(const std::string& path)
{
    SourceEditor& editor = hold(path);
    if (indexOf(&editor) < 0)
        addTab(&editor, "");
    updateTitle(editor);
}

SourceEditor& EditorTabs::openUnsaved(const std::string& name, std::string_view text)
{
    std::string path = canonicalPath(name + ".cl");
    std::error_code error;
    for (int number = 2; find(path) != nullptr || std::filesystem::exists(path, error); ++number)
        path = canonicalPath(fmt::format("{}_{}.cl", name, number));
    auto editor = std::make_unique<SourceEditor>(path);
    editor->setText(toQt(text));
    editor->SendScintilla(QsciScintilla::SCI_EMPTYUNDOBUFFER);
    editor->setModified(false);
    return show(add(std::move(editor)));
}

void EditorTabs::updateTitle(SourceEditor& editor)
{
    const QString name = editor.fileName().replace("&", "&&");
    const QString title = editor.isUnsaved() ? name + " •" : name;
    if (tabText(indexOf(&editor)) != title)
        setTabText(indexOf(&editor), title);
    setTabToolTip(indexOf(&editor), plainToolTip(toQt(editor.path())));
}

std::map<std::string, std::string> EditorTabs::unsavedText() const
{
    std::map<std::string, std::string> texts;
    for (const SourceEditor* editor : editors())
        if (editor->isUnsaved() || !editor->isOnDisk())
            texts[editor->path()] = editor->utf8();
    return texts;
}

void EditorTabs::goTo(const Location& where)
{
    try {
        SourceEditor& editor = open(where.file);
        editor.showPosition(editor.positionOf(editor.lineNow(where.line), where.column));
        editor.setFocus();
    } catch (const Refusal& refusal) {
        showProblem(this, tr("Open"), refusal.what());
    }
}

void EditorTabs::goToCurrent(const Location& where)
{
    goTo(where);
    if (SourceEditor* editor = find(canonicalPath(where.file)))
        editor->showPosition(editor->positionOf(where.line, where.column));
}

SourceEditor& EditorTabs::openEvenIfMissing(const std::string& path)
{
    try {
        return open(path);
    } catch (const Refusal&) {
        return show(add(std::make_unique<SourceEditor>(path)));
    }
}

void EditorTabs::followDisk()
{
    for (SourceEditor* editor : isAsking_ ? std::vector<SourceEditor*>() : editors())
        follow(*editor);
}

void EditorTabs::follow(SourceEditor& editor)
{
    try {
        if (editor.noticeChangeOnDisk() && !(editor.isModified() && keepsOwnText(editor))) {
            editor.load();
            emit saved();
        }
    } catch (const Refusal& refusal) {
        showProblem(this, tr("Changed on disk"),
                    fmt::format("{}. The editor keeps its text.", refusal.what()));
    }
    updateTitle(editor);
}

bool EditorTabs::keepsOwnText(SourceEditor& editor)
{
    const QScopedValueRollback guard(isAsking_, true);
    show(editor);
    QMessageBox box(QMessageBox::Question, tr("Changed on disk"),
                    tr("Another program has changed %1, and you have unsaved changes too. If you "
                       "load its version, Undo brings yours back.")
                        .arg(editor.fileName()),
                    {}, this);
    box.setTextFormat(Qt::PlainText);
    const QPushButton* load = box.addButton(tr("&Load its version"), QMessageBox::DestructiveRole);
    box.setDefaultButton(box.addButton(tr("&Keep mine"), QMessageBox::RejectRole));
    box.exec();
    return box.clickedButton() != load;
}

bool EditorTabs::save(SourceEditor& editor, bool asksForName)
{
    const std::string old = editor.path();
    const QByteArray known = editor.diskDigest();
    follow(editor);
    // The user has just chosen the other program's version, which is saved already.
    if (!asksForName && known != editor.diskDigest() && !editor.isModified())
        return true;
    std::string path = old;
    if (asksForName || !editor.isOnDisk()) {
        const QString chosen = QFileDialog::getSaveFileName(
            this, tr("Save"), toQt(old),
            editor.isLaunch() ? tr("Launch files (*.toml)")
                              : tr("OpenCL C (*.cl *.h);;All files (*)"));
        if (chosen.isEmpty())
            return false;
        path = canonicalPath(chosen.toStdString());
    }
    try {
        if (path != old && find(path) != nullptr)
            throw Refusal(fmt::format("{} is open in another tab: close that first", path));
        editor.saveAs(path);
    } catch (const Refusal& refusal) {
        showProblem(this, tr("Not saved"), refusal.what());
        return false;
    }
    updateTitle(editor);
    if (path != old)
        emit renamed(old, path);
    emit saved();
    return true;
}

bool EditorTabs::mayDiscard(SourceEditor& editor)
{
    if (!editor.isUnsaved())
        return true;
    show(editor);
    return askToSave(this, editor.path(), [&] { return save(editor); });
}

void EditorTabs::revert(SourceEditor& editor)
{
    try {
        editor.load();
    } catch (const Refusal&) {
        // The file is gone, so the text is all that is left of it.
        editor.setModified(false);
    }
}

bool EditorTabs::closeTab(int index)
{
    auto* editor = qobject_cast<SourceEditor*>(widget(index));
    if (editor == nullptr) {
        removeTab(index);
        return true;
    }
    if (!mayDiscard(*editor))
        return false;
    const bool dropsChanges = editor->isModified();
    removeTab(indexOf(editor));
    if (editor->isLaunch()) {
        if (dropsChanges)
            revert(*editor);
        return true;
    }
    std::erase(editors_, editor);
    emit editorClosed(*editor);
    editor->deleteLater();
    if (dropsChanges)
        emit textEdited();
    return true;
}

} // namespace clyde::ui
