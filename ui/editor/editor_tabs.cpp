#include "ui/editor/editor_tabs.h"

#include "ui/editor/report_marks.h"
#include "ui/editor/source_editor.h"
#include "ui/style/theme.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QTabBar>
#include <QTimer>
#include <filesystem>
#include <fmt/core.h>

namespace clyde::ui {

std::string canonicalPath(const std::string& path)
{
    std::error_code error;
    const auto canonical =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    return error ? path : canonical.string();
}

EditorTabs::EditorTabs()
{
    setDocumentMode(true);
    setTabsClosable(true);
    setMovable(true);
    connect(this, &QTabWidget::tabCloseRequested, this, &EditorTabs::closeTab);
    tabBar()->setAccessibleName(tr("Open files"));
    // Polled, which also sees a file that an editor replaces, or one on a network drive.
    auto* poll = new QTimer(this);
    connect(poll, &QTimer::timeout, this, &EditorTabs::followDisk);
    poll->start(500);
}

SourceEditor* EditorTabs::current() const
{
    return qobject_cast<SourceEditor*>(currentWidget());
}

std::vector<SourceEditor*> EditorTabs::editors() const
{
    std::vector<SourceEditor*> all(static_cast<std::size_t>(count()));
    for (int i = 0; i < count(); ++i)
        all[static_cast<std::size_t>(i)] = qobject_cast<SourceEditor*>(widget(i));
    return all;
}

SourceEditor* EditorTabs::find(const std::string& path) const
{
    for (SourceEditor* editor : editors())
        if (editor->path() == path)
            return editor;
    return nullptr;
}

SourceEditor& EditorTabs::add(std::unique_ptr<SourceEditor> owned)
{
    SourceEditor& editor = *owned;
    showFindingsIn(editor);
    connect(&editor, &QsciScintilla::textChanged, this, &EditorTabs::textEdited);
    connect(&editor, &SourceEditor::placeChosen, this, &EditorTabs::goTo);
    connect(&editor, &QsciScintilla::modificationChanged, this,
            [this, &editor] { updateTitle(editor); });
    editor.zoomTo(zoom_);
    connect(&editor, &QsciScintillaBase::SCN_ZOOM, this, [this, &editor] {
        setZoom(static_cast<int>(editor.SendScintilla(QsciScintilla::SCI_GETZOOM)));
    });
    emit editorAdded(editor);
    setCurrentIndex(addTab(owned.release(), ""));
    updateTitle(editor);
    editor.setFocus();
    return editor;
}

SourceEditor& EditorTabs::open(const std::string& path)
{
    if (SourceEditor* editor = find(canonicalPath(path))) {
        setCurrentWidget(editor);
        return *editor;
    }
    auto editor = std::make_unique<SourceEditor>(canonicalPath(path));
    editor->load();
    return add(std::move(editor));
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
    return add(std::move(editor));
}

void EditorTabs::updateTitle(SourceEditor& editor)
{
    const QString name = QFileInfo(toQt(editor.path())).fileName().replace("&", "&&");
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

void EditorTabs::showReport(const SharedReport& report)
{
    report_ = report;
    coverage_.reset();
    for (SourceEditor* editor : editors())
        showFindingsIn(*editor);
}

void EditorTabs::showCoverage(const SharedReport& report)
{
    if (!report->answers.coverage)
        return;
    coverage_ = report;
    for (SourceEditor* editor : editors())
        markCoverage(*editor, *report->answers.coverage);
}

void EditorTabs::markStale()
{
    coverage_.reset();
    for (SourceEditor* editor : editors())
        editor->markStale();
}

void EditorTabs::showFindingsIn(SourceEditor& editor) const
{
    if (report_)
        markReport(editor, *report_);
    if (coverage_)
        markCoverage(editor, *coverage_->answers.coverage);
}

void EditorTabs::goTo(const Location& where)
{
    try {
        SourceEditor& editor = open(where.file);
        editor.goTo(where);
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
        return add(std::make_unique<SourceEditor>(path));
    }
}

void EditorTabs::setZoom(int zoom)
{
    if (std::exchange(zoom_, zoom) != zoom)
        for (SourceEditor* editor : editors())
            editor->zoomTo(zoom);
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
    setCurrentWidget(&editor);
    QMessageBox box(QMessageBox::Question, tr("Changed on disk"),
                    tr("Another program has changed %1, and you have unsaved changes too. If you "
                       "load its version, Undo brings yours back.")
                        .arg(QFileInfo(toQt(editor.path())).fileName()),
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
            this, tr("Save"), toQt(old), tr("OpenCL C (*.cl *.h);;All files (*)"));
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
    setCurrentWidget(&editor);
    return askToSave(this, editor.path(), [&] { return save(editor); });
}

bool EditorTabs::closeTab(int index)
{
    auto* editor = qobject_cast<SourceEditor*>(widget(index));
    if (editor == nullptr || !mayDiscard(*editor))
        return false;
    const bool dropsChanges = editor->isModified();
    removeTab(indexOf(editor));
    emit editorClosed(*editor);
    editor->deleteLater();
    if (dropsChanges)
        emit textEdited();
    return true;
}

} // namespace clyde::ui
