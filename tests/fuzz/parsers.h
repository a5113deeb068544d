#pragma once

#include <string>
#include <vector>

namespace clyde::fuzz {

/// One of Clyde's own parsers. Whatever the bytes, `feed` returns; it throws `std::logic_error` if
/// what was read breaks a promise. It says whether they were accepted.
struct Parser {
    std::string name;
    bool (*feed)(const std::string& bytes);
    /// Good inputs to start from.
    std::vector<std::string> seeds;
};

const std::vector<Parser>& allParsers();

} // namespace clyde::fuzz
