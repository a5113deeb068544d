#include "model/signature.h"

#include <algorithm>

namespace clyde {

const Parameter* Signature::parameter(std::string_view parameterName) const
{
    const auto found = std::ranges::find(parameters, parameterName, &Parameter::name);
    return found == parameters.end() ? nullptr : &*found;
}

std::vector<std::string> Signature::parameterNames() const
{
    std::vector<std::string> names;
    names.reserve(parameters.size());
    for (const Parameter& parameter : parameters)
        names.push_back(parameter.name);
    return names;
}

} // namespace clyde
