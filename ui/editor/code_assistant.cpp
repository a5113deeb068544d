#include "ui/editor/code_assistant.h"

#include "model/text.h"
#include "ui/editor/language_service.h"
#include "ui/editor/opencl_lexer.h"
#include "ui/editor/source_editor.h"
#include "ui/style/widgets.h"

#include <QMouseEvent>
#include <QToolTip>

namespace clyde::ui {

using Sci = QsciScintilla;

CodeAssistant::CodeAssistant(SourceEditor& editor, const LanguageService& language)
    : QObject(&editor), editor_(editor), language_(language)
{
    editor.viewport()->installEventFilter(this);
    connect(&language, &LanguageService::diagnosed, this, &CodeAssistant::showDiagnosis);
    connect(&language, &LanguageService::indexed, this, &CodeAssistant::dimSkippedLines);
    connect(&language, &LanguageService::builtinsRead, this, &CodeAssistant::colorBuiltins);
    colorBuiltins();
}

void CodeAssistant::colorBuiltins()
{
    std::string names;
    for (const auto& [name, builtin] : language_.builtins())
        names += " " + name;
    editor_.SendScintilla(Sci::SCI_SETKEYWORDS, OpenClLexer::builtinSet, names.c_str());
}

void CodeAssistant::addSquiggle(const Location& where, Severity severity,
                                const std::string& message)
{
    long start = editor_.positionOf(where.line, where.column);
    // A missing `;` is pointed at beyond the line's end.
    if (start == editor_.positionOf(where.line, UINT16_MAX) && start > 0)
        start = editor_.SendScintilla(Sci::SCI_POSITIONBEFORE, start);
    const CodeView::Word word = editor_.wordAt(start);
    const long end = std::max(word.start + std::ssize(word.text),
                              editor_.SendScintilla(Sci::SCI_POSITIONAFTER, start));
    const auto kind =
        severity == Severity::Error ? CodeView::ErrorSquiggle : CodeView::WarningSquiggle;
    const long known = editor_.SendScintilla(Sci::SCI_INDICATORVALUEAT, kind, start);
    messages_.push_back(
        (known > 0 ? messages_.at(static_cast<std::size_t>(known - 1)) + "\n" : "") + message);
    editor_.fillIndicator(kind, start, end, messages_.size());
}

void CodeAssistant::showDiagnosis()
{
    const std::string name = language_.nameOf(editor_.path());
    if (name.empty())
        return;
    messages_.clear();
    editor_.clearIndicator(CodeView::ErrorSquiggle);
    editor_.clearIndicator(CodeView::WarningSquiggle);
    for (const Finding& finding : language_.diagnosis().findings) {
        if (finding.where.file == name)
            addSquiggle(finding.where, finding.severity,
                        std::string(trim(finding.message + "\n" + finding.advice)));
    }
    // An error in a header would be out of sight, so it also marks the line that includes it.
    const auto own = language_.index().files.find(name);
    if (own == language_.index().files.end())
        return;
    for (const auto& [line, header] : own->second.includes)
        for (const Finding& finding : language_.diagnosis().findings)
            if (finding.where.file == header && finding.severity == Severity::Error &&
                editor_.text(static_cast<int>(line) - 1).contains("include"))
                addSquiggle({name, line, 2}, finding.severity,
                            "On its line " + std::to_string(finding.where.line) + ": " +
                                finding.message);
}

void CodeAssistant::dimSkippedLines()
{
    const auto own = language_.index().files.find(language_.nameOf(editor_.path()));
    if (language_.nameOf(editor_.path()).empty())
        return;
    showDiagnosis();
    editor_.clearIndicator(CodeView::Dimmed);
    if (own != language_.index().files.end())
        for (const auto& [first, last] : own->second.skipped)
            editor_.fillIndicator(CodeView::Dimmed, editor_.positionOf(first, 1),
                                  editor_.positionOf(last, UINT32_MAX));
}

Location CodeAssistant::locationOf(long position) const
{
    const auto [line, column] = editor_.placeOf(position);
    return {language_.nameOf(editor_.path()), line, column};
}

std::string CodeAssistant::descriptionAt(long position) const
{
    std::vector<std::string> lines;
    for (const auto kind : {CodeView::ErrorSquiggle, CodeView::WarningSquiggle})
        if (const long value = editor_.SendScintilla(Sci::SCI_INDICATORVALUEAT, kind, position);
            value > 0)
            lines.push_back(messages_.at(static_cast<std::size_t>(value - 1)));
    const CodeView::Word word = editor_.wordAt(position);
    const auto builtin = language_.builtins().find(word.text);
    // Clyde's own macros are declared in no file.
    if (const Declaration* declaration = language_.index().find(locationOf(word.start), word.text);
        declaration != nullptr &&
        (declaration->where.line > 0 || builtin == language_.builtins().end())) {
        if (const QString value = editor_.valueOf(*declaration); !value.isEmpty())
            lines.push_back(word.text + " = " + value.toStdString());
        lines.push_back(declaration->text);
    } else if (builtin != language_.builtins().end()) {
        const std::vector<std::string>& signatures = builtin->second.signatures;
        if (!builtin->second.description.empty())
            lines.push_back(builtin->second.description);
        lines.insert(lines.end(), signatures.begin(),
                     signatures.begin() + std::min<std::ptrdiff_t>(std::ssize(signatures), 4));
        if (signatures.size() > 4)
            lines.push_back("and " + counted(signatures.size() - 4, "other form"));
    }
    return std::string(trim(join(lines, "\n")));
}

bool CodeAssistant::describe(long position) const
{
    const QPoint at = editor_.pointOf(position);
    const QString text = toQt(descriptionAt(position));
    QToolTip::showText(editor_.viewport()->mapToGlobal(at), plainToolTip(text), &editor_,
                       QRect(at, QSize()).adjusted(-40, -4, 60, 24));
    return !text.isEmpty();
}

void CodeAssistant::followName(long position)
{
    const SourceIndex& index = language_.index();
    const CodeView::Word word = editor_.wordAt(position);
    const Location here = locationOf(word.start);
    if (const auto own = index.files.find(here.file);
        own != index.files.end() && own->second.includes.contains(here.line))
        return emit placeChosen({own->second.includes.at(here.line), 1, 1});
    if (const Declaration* declaration = index.find(here, word.text);
        declaration != nullptr && declaration->where.line > 0)
        emit placeChosen(Location(declaration->where));
}

bool CodeAssistant::eventFilter(QObject* /*watched*/, QEvent* event)
{
    const auto positionAt = [this](const QPoint& point) {
        return editor_.SendScintilla(Sci::SCI_CHARPOSITIONFROMPOINTCLOSE,
                                     static_cast<unsigned long>(point.x()),
                                     static_cast<long>(point.y()));
    };
    if (event->type() == QEvent::ToolTip) {
        const long position = positionAt(static_cast<QHelpEvent*>(event)->pos());
        if (position >= 0)
            describe(position);
        return position >= 0;
    }
    if (event->type() != QEvent::MouseButtonPress)
        return false;
    const auto* click = static_cast<QMouseEvent*>(event);
    if (click->button() != Qt::LeftButton || click->modifiers() != Qt::ControlModifier ||
        positionAt(click->pos()) < 0)
        return false;
    followName(positionAt(click->pos()));
    return true;
}

} // namespace clyde::ui
