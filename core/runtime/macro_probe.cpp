#include "runtime/macro_probe.h"

#include "embedded/macroProbeSource.h"
#include "model/text.h"

#include <fmt/core.h>

namespace clyde::runtime {

MacroProbe::MacroProbe(std::vector<std::string> names)
    : names(std::move(names)), source(embedded::macroProbeSource),
      answers(4096 + 512 * this->names.size(), '\0')
{
    for (const std::string& name : this->names)
        source +=
            fmt::format("#ifdef {0}\nCLYDE_ANSWER({0})\n#else\nCLYDE_NO_ANSWER\n#endif\n", name);
    source += "}\n";
}

DeviceMacros MacroProbe::macros() const
{
    DeviceMacros macros;
    const std::vector<std::string> texts = split(answers, '\0');
    for (std::size_t i = 0; i < names.size(); ++i) {
        macros[names[i]];
        if (i < texts.size() && texts[i].starts_with('('))
            macros[names[i]] = trim(texts[i].substr(1, texts[i].size() - 2));
    }
    return macros;
}

} // namespace clyde::runtime
