#include "model/hints.h"

#include "model/text.h"

namespace clyde::hints {

std::string forWindow(std::string text)
{
    for (const Hint& hint : all)
        text = replaceAll(std::move(text), hint.inTerminal, hint.inWindow);
    return text;
}

void rewordForWindow(std::vector<Finding>& findings)
{
    for (Finding& finding : findings) {
        finding.message = forWindow(std::move(finding.message));
        finding.advice = forWindow(std::move(finding.advice));
    }
}

} // namespace clyde::hints
