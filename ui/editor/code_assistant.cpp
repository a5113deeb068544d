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

void CodeAssistant::addSquiggle(const CodeText& text, const Finding& finding)
{
    const auto span = text.spanAt(finding.where.line, finding.where.column);
    const auto start = static_cast<long>(span.first);
    const auto end = static_cast<long>(std::max(span.second, span.first + 1));
    const std::string message(trim(finding.message + "\n" + finding.advice));
    const auto kind =
        finding.severity == Severity::Error ? CodeView::ErrorSquiggle : CodeView::WarningSquiggle;
    const long known = editor_.SendScintilla(Sci::SCI_INDICATORVALUEAT, kind, start);
    messages_.push_back(
        (known > 0 ? messages_.at(static_cast<std::size_t>(known - 1)) + "\n" : "") + message);
    editor_.fillIndicator(kind, start, end, messages_.size());
}

void CodeAssistant::showDiagnosis()
{
    if (language_.nameOf(editor_.path()).empty())
        return;
    messages_.clear();
    editor_.clearIndicator(CodeView::ErrorSquiggle);
    editor_.clearIndicator(CodeView::WarningSquiggle);
    if (language_.diagnosis().findings.empty())
        return;
    const CodeText text(editor_.utf8());
    for (const Finding& finding :
         language_.assistance(editor_.path(), text).ownFindings(language_.diagnosis().findings))
        addSquiggle(text, finding);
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

std::string CodeAssistant::descriptionAt(long position) const
{
    std::vector<std::string> lines;
    for (const auto kind : {CodeView::ErrorSquiggle, CodeView::WarningSquiggle})
        if (const long value = editor_.SendScintilla(Sci::SCI_INDICATORVALUEAT, kind, position);
            value > 0)
            lines.push_back(messages_.at(static_cast<std::size_t>(value - 1)));
    const CodeText text(editor_.utf8());
    const auto [declaration, sentence, forms, otherForms] =
        language_.assistance(editor_.path(), text)
            .descriptionAt(static_cast<std::size_t>(position));
    if (const QString value = declaration != nullptr ? editor_.valueOf(*declaration) : QString();
        !value.isEmpty())
        lines.push_back(declaration->name + " = " + value.toStdString());
    if (!sentence.empty())
        lines.push_back(sentence);
    lines.insert(lines.end(), forms.begin(), forms.end());
    if (otherForms > 0)
        lines.push_back("and " + counted(otherForms, "other form"));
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
    const CodeText text(editor_.utf8());
    if (const std::optional<Location> where = language_.assistance(editor_.path(), text)
                                                  .definitionAt(static_cast<std::size_t>(position)))
        emit placeChosen(*where);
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
