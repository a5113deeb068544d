#include "ui/editor/report_marks.h"

#include "model/text.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/style/theme.h"

#include <numeric>

namespace clyde::ui {
namespace {

SourceEditor::Remark remarkFor(const Finding& finding)
{
    constexpr std::size_t samplesShown = 3;
    SourceEditor::Remark remark{finding.where.line, finding.severity, {headline(finding)}};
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

} // namespace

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
    for (const Finding& finding : report.findings) {
        if (isHere(finding.where))
            remarks.push_back(remarkFor(finding));
        for (const Note& other : std::span(finding.related).first(finding.otherAccesses))
            if (isHere(other.where) &&
                !(isHere(finding.where) && other.where.line == finding.where.line))
                remarks.push_back(
                    {other.where.line, finding.severity, {other.message}, finding.where});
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

} // namespace clyde::ui
