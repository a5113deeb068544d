#include "ui/output/story.h"

#include "model/text.h"
#include "ui/style/widgets.h"

#include <fmt/core.h>

namespace clyde::ui {
namespace {

using Kind = Story::Paragraph::Kind;

void addSourceLine(Story& story, const Report& report, const Location& where)
{
    const auto source = report.program.sources.find(where.file);
    if (where.line > 0 && source != report.program.sources.end())
        story.paragraphs.push_back(
            {Kind::Source, excerpt(trim(lineOf(source->second, where.line)), 200)});
}

Story storyOf(const Report& report, const Finding& finding)
{
    const std::string text = headline(finding) + whenText(report, finding);
    Story story{finding.severity == Severity::Error ? Symbol::Error : Symbol::Warning,
                {{Kind::Headline, text, finding.where}},
                &finding};
    const auto addSample = [&](const Sample& sample) {
        story.paragraphs.push_back({Kind::Values,
                                    sampleText(sample, finding.dimensions),
                                    {},
                                    sample.hasIds ? &sample : nullptr});
    };
    addSourceLine(story, report, finding.where);
    if (!finding.samples.empty())
        addSample(finding.samples[0]);
    for (const Note& note : finding.related) {
        story.paragraphs.push_back({Kind::Prose, note.message, note.where});
        addSourceLine(story, report, note.where);
    }
    if (!finding.advice.empty())
        story.paragraphs.push_back({Kind::Prose, finding.advice});
    if (finding.samples.size() > 1) {
        story.paragraphs.push_back({Kind::Prose, "It also failed in:"});
        std::ranges::for_each(std::span(finding.samples).subspan(1), addSample);
    }
    return story;
}

} // namespace

QString Story::html() const
{
    const QString code = QString("font-family: '%1'; font-size: %2pt;")
                             .arg(codeFont().family())
                             .arg(codeFont().pointSizeF());
    QString html;
    for (std::size_t index = 0; index < paragraphs.size(); ++index) {
        const Paragraph& paragraph = paragraphs[index];
        const auto link = [&](const QString& text) {
            return QString("<a href='%1' style='color: %2'>")
                       .arg(index)
                       .arg(colorOf(Tone::Link).name()) +
                   text + "</a>";
        };
        QString text = toQt(paragraph.text).toHtmlEscaped();
        QString style =
            paragraph.kind == Kind::Source || paragraph.kind == Kind::Values ? code : "";
        if (paragraph.kind == Kind::Headline)
            text = "<b>" + text + "</b>";
        if (paragraph.kind == Kind::Source)
            style += "background: " + colorOf(Fill::Window).name();
        if (paragraph.where.line > 0)
            text = link(placeText(paragraph.where).toHtmlEscaped()) + "  " + text;
        if (paragraph.sample != nullptr && finding != nullptr)
            text += "  " + link(QObject::tr("step&nbsp;through"));
        html += "<p style=\"margin: 3px 0; white-space: pre-wrap; " + style + "\">" + text + "</p>";
    }
    return html;
}

QString Story::plainText() const
{
    std::string text;
    for (const Paragraph& paragraph : paragraphs) {
        if (const Location& at = paragraph.where; at.line > 0)
            text += fmt::format("{}:{}:{}: ", at.file, at.line, at.column);
        if (paragraph.kind == Kind::Headline && finding != nullptr)
            text += finding->severity == Severity::Error ? "error: " : "warning: ";
        text += (paragraph.kind == Kind::Source || paragraph.kind == Kind::Values ? "    " : "") +
                paragraph.text + "\n";
    }
    return toQt(text);
}

std::vector<Story> storiesOf(const Report& report)
{
    std::vector<Story> stories;
    if (report.status() == Status::Ok || report.wasStopped) {
        stories.push_back({report.wasStopped ? Symbol::Note : Symbol::Passed,
                           {{Kind::Headline, outcomeText(report)}}});
        for (const Match& match : report.matches)
            stories[0].paragraphs.push_back({Kind::Prose, match.text()});
    }
    for (const Finding& finding : report.findings)
        stories.push_back(storyOf(report, finding));
    for (const Note& note : report.checking.unchecked) {
        stories.push_back(
            {Symbol::Note, {{Kind::Headline, "Not checked: " + note.message, note.where}}});
        addSourceLine(stories.back(), report, note.where);
    }
    for (const Finding& finding : report.excused.silenced) {
        Story& story = stories.emplace_back(storyOf(report, finding));
        story.symbol = Symbol::Silence;
        story.finding = nullptr;
        story.paragraphs[0].text.insert(0, "Silenced: ");
    }
    return stories;
}

} // namespace clyde::ui
