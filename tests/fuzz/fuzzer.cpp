// libFuzzer's way into the parser that CLYDE_PARSER names. scripts/fuzz runs it.

#include "os/files.h"
#include "os/system.h"
#include "parsers.h"

#include <algorithm>
#include <filesystem>

namespace {

const clyde::fuzz::Parser* chosen = nullptr;

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names

/// Puts the seeds into the corpus, which is the last argument.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** words)
{
    using namespace clyde;
    const auto parser = std::ranges::find(
        fuzz::allParsers(), os::environmentVariable("CLYDE_PARSER"), &fuzz::Parser::name);
    if (parser == fuzz::allParsers().end())
        throw std::invalid_argument("CLYDE_PARSER names no parser");
    chosen = &*parser;
    const std::string corpus = (*words)[*count - 1];
    for (std::size_t i = 0; i < chosen->seeds.size() && std::filesystem::is_directory(corpus); ++i)
        os::writeFile(corpus + "/seed" + std::to_string(i), chosen->seeds[i]);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    chosen->feed({data, size});
    return 0;
}

// NOLINTEND(readability-identifier-naming)
