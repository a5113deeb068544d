#pragma once

#include <cstdint>
#include <string>

namespace clyde {

class Looker;

struct WritersQuestion {
    std::string buffer;
    std::uint64_t element = 0;
    /// Of a pixel whose channels are several elements.
    std::uint64_t count = 1;
};

void findWriters(Looker& looker, const WritersQuestion& question);

} // namespace clyde
