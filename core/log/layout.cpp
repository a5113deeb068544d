#include "log/layout.h"

#include "model/text.h"

#include <fmt/core.h>

namespace clyde {

std::string withLayout(std::string_view code, std::string_view name, std::string_view fields)
{
    std::map<std::string, std::string> numbers;
    for (const std::string& field : split(fields, ','))
        numbers.emplace(fmt::format("{}_{}", name, trim(field)), std::to_string(numbers.size()));
    return replaceNames(code, numbers);
}

} // namespace clyde
