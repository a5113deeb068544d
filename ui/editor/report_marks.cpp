#include "ui/editor/report_marks.h"

#include "decode/silence.h"
#include "model/text.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/style/widgets.h"

#include <numeric>

namespace clyde::ui {
namespace {

SourceEditor::Remark remarkFor(const Finding& finding, std::size_t index)
{
    constexpr std::size_t samplesShown = 3;
    SourceEditor::Remark remark{finding.where.line, finding.severity, {headline(finding)}, index};
    if (finding.otherAccesses > 0) {
        remark.partner = finding.related[0].where;
        return remark;
    }
    for (std::size_t i = 0; i < std::min(finding.samples.size(), samplesShown); ++i)
        if (!finding.samples[i].values.empty())
            remark.paragraphs.push_back(sampleText(finding.samples[i], finding.dimensions));
    return remark;
}

/// The bytes of all address spaces together; the tool tip tells them apart.
SourceEditor::Count countFor(const Work& work)
{
    const std::uint64_t bytes = std::reduce(work.read.begin(), work.read.end()) +
                                std::reduce(work.written.begin(), work.written.end());
    const auto part = [](std::uint64_t amount, const char* unit) {
        return amount == 0
                   ? ""
                   : " " + replaceAll(scaledText(static_cast<double>(amount)), " ", "") + unit;
    };
    return {toQt(part(bytes, "B") + part(work.flops, "flop")), toQt(workText(work))};
}

void markReport(SourceEditor& editor, const Report& report)
{
    std::map<std::string, bool> isOwnFile;
    const auto isHere = [&](const Location& where) {
        const auto [known, isNew] = isOwnFile.try_emplace(where.file);
        known->second = isNew ? canonicalPath(where.file) == editor.path() : known->second;
        return where.line > 0 && known->second;
    };
    std::vector<SourceEditor::Remark> remarks;
    std::vector<Note> notes = report.checking.unchecked;
    for (std::size_t index = 0; index < report.findings.size(); ++index) {
        const Finding& finding = report.findings[index];
        if (isHere(finding.where))
            remarks.push_back(remarkFor(finding, index));
        for (const Note& other : std::span(finding.related).first(finding.otherAccesses))
            if (isHere(other.where) &&
                !(isHere(finding.where) && other.where.line == finding.where.line))
                remarks.push_back(
                    {other.where.line, finding.severity, {other.message}, index, finding.where});
        notes.insert(notes.end(), finding.related.begin(), finding.related.end());
    }
    std::map<unsigned, SourceEditor::Count> counts;
    if (report.answers.profile && report.answers.profile->counts) {
        for (const StridedAccess& access : report.answers.profile->counts->strided)
            if (isHere(access.where))
                remarks.push_back({access.where.line, Severity::Warning, {access.message()}});
        for (const auto& [where, line] : report.answers.profile->counts->lines)
            if (isHere(where))
                counts[where.line] = countFor(line.work);
    }
    editor.showRemarks(remarks);
    editor.showCounts(counts);
    for (const Note& note : notes)
        if (isHere(note.where))
            editor.trackLine(note.where.line);
}

/// The number of work-items in the margin, with `≠` where a group parts ways.
void markCoverage(SourceEditor& editor, const Counts& coverage)
{
    std::map<unsigned, SourceEditor::Count> counts;
    std::pair<std::string, bool> lastFile;
    for (const auto& [where, line] : coverage.lines) {
        lastFile = lastFile.first == where.file
                       ? lastFile
                       : std::pair(where.file, canonicalPath(where.file) == editor.path());
        if (lastFile.second)
            counts[where.line] = {toQt((line.diverges ? "≠ " : "") +
                                       (line.items == 0 ? "never" : groupedDigits(line.items))),
                                  toQt(counted(line.items, "work-item") + " came here" +
                                       (line.diverges ? ", and those of one group part ways" : "")),
                                  line.items == 0 || line.diverges};
    }
    editor.showCounts(counts);
}

} // namespace

ReportMarks::ReportMarks(EditorTabs& tabs) : QObject(&tabs), tabs_(tabs)
{
    connect(&tabs, &EditorTabs::editorAdded, this, [this](SourceEditor& editor) {
        mark(editor);
        connect(&editor, &MarkedView::findingChosen, this, &ReportMarks::findingChosen);
        connect(&editor, &MarkedView::runRequested, this,
                [this, &editor](const std::string& kernel) {
                    emit runRequested(editor.path(), kernel);
                });
    });
}

void ReportMarks::mark(SourceEditor& editor) const
{
    editor.unfoldFinding(unfolded_);
    if (report_)
        markReport(editor, *report_);
    if (coverage_)
        markCoverage(editor, *coverage_->answers.coverage);
}

void ReportMarks::showReport(const SharedReport& report)
{
    report_ = report;
    coverage_.reset();
    unfolded_.reset();
    for (SourceEditor* editor : tabs_.editors())
        mark(*editor);
}

void ReportMarks::showCoverage(const SharedReport& report)
{
    if (!report->answers.coverage)
        return;
    coverage_ = report;
    for (SourceEditor* editor : tabs_.editors())
        markCoverage(*editor, *report->answers.coverage);
}

void ReportMarks::unfold(const Finding* finding)
{
    unfolded_.reset();
    for (std::size_t index = 0; report_ && index < report_->findings.size(); ++index)
        if (&report_->findings[index] == finding)
            unfolded_ = index;
    for (SourceEditor* editor : tabs_.editors())
        editor->unfoldFinding(unfolded_);
}

void ReportMarks::showKernels(const std::string& source, const std::vector<Signature>& kernels)
{
    std::map<std::string, std::map<unsigned, std::string>> byFile;
    if (!kernels.empty())
        byFile[source];
    for (const Signature& kernel : kernels)
        byFile[kernel.where.file][kernel.where.line] = kernel.name;
    for (const auto& [file, marks] : byFile)
        if (SourceEditor* editor = tabs_.find(file == source ? file : canonicalPath(file)))
            editor->showRunMarks(marks);
}

void ReportMarks::markStale()
{
    coverage_.reset();
    for (SourceEditor* editor : tabs_.editors())
        editor->markStale();
}

void ReportMarks::silence(const Finding& finding)
{
    tabs_.goTo(finding.where);
    SourceEditor* editor = tabs_.find(canonicalPath(finding.where.file));
    if (editor == nullptr)
        return;
    const unsigned line = editor->lineNow(finding.where.line);
    const long start = editor->positionOf(line, 1);
    const long end = editor->positionOf(line, UINT32_MAX);
    const std::string text = withSilencingComment(editor->textBetween(start, end), finding.kind);
    editor->SendScintilla(QsciScintilla::SCI_SETTARGETRANGE, static_cast<unsigned long>(start),
                          end);
    editor->SendScintilla(QsciScintilla::SCI_REPLACETARGET, text.size(), text.c_str());
}

} // namespace clyde::ui
