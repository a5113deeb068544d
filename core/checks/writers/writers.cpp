#include "checks/writers/writers.h"

#include "checks/look/looker.h"
#include "decode/failure_findings.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {

void findWriters(Looker& looker, const WritersQuestion& question)
{
    const BufferReport* buffer = looker.report.buffer(question.buffer);
    if (buffer == nullptr)
        throw Refusal(fmt::format(
            "There is no buffer `{}`. {}", question.buffer,
            suggestName(question.buffer, mapped(looker.report.buffers, &BufferReport::name))));
    const Array& array = *buffer->before;
    if (question.element >= array.count())
        throw Refusal(fmt::format("`{}` has {}, and so no [{}]", buffer->name,
                                  counted(array.count(), "element"), question.element));
    const std::uint64_t size = array.format ? 1 : array.element.size;
    const Plan& plan = looker.plan;
    const std::string& name = plan.buffers[plan.beforeSwaps(*plan.bufferNamed(buffer->name))].name;
    looker.look(protocol::purpose::Writers(), "the writers", [&](const BuiltProgram& program) {
        std::vector<Finding> writers;
        looker.launcher.start();
        for (unsigned step = 0; step < looker.plan.steps.size(); ++step) {
            const std::vector<ArgumentReport>& arguments = looker.report.steps[step].arguments;
            const auto bound = std::ranges::find(arguments, name, &ArgumentReport::buffer);
            const std::string parameter = bound != arguments.end() ? bound->name : "";
            const Touch touch{question.element * size, question.count * size};
            const auto log = looker.run(program, step, watching({}, parameter, touch), 1).log;
            for (const SiteFailures& site : readFailureLog(program.rewritten->table, log,
                                                           looker.plan.steps[step].facts.range)) {
                if (site.site->pass != Pass::Writers)
                    continue;
                Finding& writer = writers.emplace_back(
                    findingFor(site, program.rewritten->table, looker.report.steps[step]));
                writer.step = step;
                writer.frame = plan.frameOfFindings();
                writer.buffer = parameter;
                for (Sample& sample : writer.samples)
                    sample.touch = touch;
            }
        }
        looker.report.answers.writers = writers;
    });
}

} // namespace clyde
