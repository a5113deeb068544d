#include "frontend/instrument/snippets.h"

#include "model/text.h"

#include <stdexcept>

namespace clyde::frontend {

std::string Snippets::expand(std::string_view name, const std::vector<std::string>& arguments) const
{
    const std::string head = fmt::format("#define {}(", name);
    const std::size_t start = file_.find(head);
    if (start == std::string_view::npos)
        throw std::logic_error(fmt::format("there is no snippet {}", name));
    std::string_view rest = file_.substr(start + head.size());
    std::string definition;
    for (bool goesOn = true; goesOn; rest.remove_prefix(rest.find('\n') + 1)) {
        const std::string_view line = trim(rest.substr(0, rest.find('\n')));
        goesOn = line.ends_with('\\');
        definition += fmt::format("{} ", trim(line.substr(0, line.size() - (goesOn ? 1 : 0))));
    }

    const std::size_t end = definition.find(')');
    const std::vector<std::string> parameters = split(definition.substr(0, end), ',');
    std::map<std::string, std::string> texts;
    for (std::size_t i = 0; i < arguments.size(); ++i)
        texts.emplace(trim(parameters.at(i)), arguments[i]);
    // Pasting comes first, so that it leaves any ## in an argument alone.
    std::string text;
    for (const std::string& part :
         split(replaceAll(std::string(trim(definition.substr(end + 1))), "##", "\n"), '\n'))
        text += replaceNames(part, texts);
    return text;
}

} // namespace clyde::frontend
