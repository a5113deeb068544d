#include "hosts/check/source_origins.h"

#include "hosts/capture.h"
#include "hosts/stack_names.h"
#include "model/text.h"
#include "os/files.h"

#include <algorithm>

namespace clyde {
namespace {

namespace fs = std::filesystem;

bool hasEnding(const fs::path& path, std::string_view endings)
{
    const std::string ending = path.extension();
    return ending.size() > 1 && contains(endings, ending + " ");
}

bool isHostCode(const fs::path& path)
{
    return hasEnding(path, ".c .cc .cpp .cxx .hpp .py .rs ");
}

unsigned lineAt(std::string_view text, std::size_t offset)
{
    return static_cast<unsigned>(std::ranges::count(text.substr(0, offset), '\n')) + 1;
}

struct CodeLine {
    std::string_view text;
    unsigned number = 0;
    std::size_t indent = 0;
};

/// Without those that a program may add or drop as it pastes files together.
std::vector<CodeLine> codeLinesOf(std::string_view text)
{
    std::vector<CodeLine> lines;
    for (unsigned number = 1; !text.empty(); ++number) {
        const std::string_view whole = text.substr(0, text.find('\n'));
        const std::string_view line = trim(whole);
        if (!line.empty() && !line.starts_with("#include") && !line.starts_with("#line"))
            lines.push_back({line, number, static_cast<std::size_t>(line.data() - whole.data())});
        text.remove_prefix(std::min(text.size(), whole.size() + 1));
    }
    return lines;
}

/// How many lines in a row are the same, around these two.
std::size_t runAround(const std::vector<CodeLine>& a, std::size_t i, const std::vector<CodeLine>& b,
                      std::size_t k)
{
    std::size_t before = 0;
    std::size_t after = 0;
    while (before < std::min(i, k) && a[i - before - 1].text == b[k - before - 1].text)
        ++before;
    while (i + after < a.size() && k + after < b.size() && a[i + after].text == b[k + after].text)
        ++after;
    return after == 0 ? 0 : before + after;
}

} // namespace

void SourceOrigins::read(const fs::path& file)
{
    const std::string path = shortPath(file);
    try {
        if (seen_.insert(path).second)
            usersFiles_[path] = replaceAll(os::readTextFile(path, 1U << 20U).utf8, "\r\n", "\n");
    } catch (const Refusal&) {
        return;
    }
}

/// Bounded, since the folder may be a home or the root.
void SourceOrigins::lookIn(const fs::path& folder, int depth, unsigned mostEntries)
{
    if (!seen_.insert(shortPath(folder) + "/").second)
        return;
    std::error_code error;
    fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                           error);
    for (unsigned seen = 0; !error && entry != fs::end(entry) && seen < mostEntries;
         entry.increment(error), ++seen) {
        std::error_code ignored;
        const fs::path& path = entry->path();
        if (entry.depth() >= depth || path.filename().string().starts_with('.') ||
            (entry->is_directory(ignored) && (fs::exists(path / "capture.json", ignored) ||
                                              fs::exists(path / ".journal", ignored) ||
                                              fs::equivalent(path, programCacheFolder(), ignored))))
            entry.disable_recursion_pending();
        if (isHostCode(path) || hasEnding(path, ".cl .ocl .clh .opencl .h "))
            read(path);
    }
}

void SourceOrigins::lookNearProgram()
{
    if (!seen_.empty())
        return;
    for (const std::string& root : roots_)
        lookIn(root, 32, 1'000'000);
    lookIn(".", 3, 5000);
    for (const fs::path word : command_) {
        if (std::error_code error; !fs::is_regular_file(word, error))
            continue;
        read(word);
        if (word.has_parent_path())
            lookIn(word.parent_path(), 3, 5000);
    }
}

void SourceOrigins::lookNear(const HostFrame& frame)
{
    std::error_code error;
    if (frame.line == 0 || !fs::is_regular_file(frame.file, error))
        return;
    read(frame.file);
    fs::path package;
    for (fs::path folder = fs::absolute(frame.file).parent_path();
         folder.has_relative_path() && fs::exists(folder / "__init__.py", error);
         folder = folder.parent_path())
        package = folder;
    if (!package.empty())
        lookIn(package, 6, 20'000);
    else if (!frame.file.starts_with("/usr/"))
        lookIn(fs::absolute(frame.file).parent_path(), 3, 5000);
}

std::optional<Location> SourceOrigins::pastedFrom(const Location& where,
                                                  const std::string& source) const
{
    // Fewer may be the same by chance, unless they are the whole file.
    constexpr std::size_t fewestLines = 5;
    const std::vector<CodeLine> pasted = codeLinesOf(source);
    const auto line = std::ranges::find(pasted, where.line, &CodeLine::number);
    std::optional<Location> best;
    std::size_t longest = 0;
    bool isTied = false;
    for (const auto& [path, text] : usersFiles_) {
        if (line == pasted.end() || isHostCode(path) || !contains(text, line->text))
            continue;
        const std::vector<CodeLine> lines = codeLinesOf(text);
        for (std::size_t i = 0; i < lines.size(); ++i) {
            const std::size_t run =
                runAround(lines, i, pasted, static_cast<std::size_t>(line - pasted.begin()));
            if (run < std::max(longest, std::min(fewestLines, lines.size())))
                continue;
            isTied = run == longest &&
                     (isTied || best->file == path || usersFiles_.at(best->file) != text);
            if (run > longest)
                best = {path, lines[i].number,
                        static_cast<unsigned>(std::max<std::size_t>(where.column + lines[i].indent,
                                                                    line->indent + 1) -
                                              line->indent)};
            longest = run;
        }
    }
    return isTied ? std::nullopt : best;
}

bool SourceOrigins::relocate(Location& where, std::map<std::string, std::string>& sources)
{
    const auto source = sources.find(where.file);
    if (source == sources.end())
        return false;
    if (const auto known = known_.find(where.file); known != known_.end()) {
        where.file = shortPath(known->second);
        sources.emplace(where.file, source->second);
        return true;
    }
    lookNearProgram();
    const std::optional<Location> place = pastedFrom(where, source->second);
    if (place) {
        where = *place;
        sources.emplace(where.file, usersFiles_.at(where.file));
    }
    return place.has_value();
}

void SourceOrigins::relocate(Finding& finding, std::map<std::string, std::string>& sources)
{
    if (!sources.contains(finding.where.file))
        return;
    lookNearProgram();
    for (const HostFrame& frame : finding.launch ? finding.launch->stack : std::vector<HostFrame>())
        lookNear(frame);
    for (Note& note : finding.related)
        relocate(note.where, sources);
    if (relocate(finding.where, sources))
        return;
    const std::string_view line = trim(lineOf(sources[finding.where.file], finding.where.line));
    std::vector<Location> places;
    for (const auto& [path, text] : usersFiles_)
        for (std::size_t at = line.empty() ? std::string::npos : text.find(line);
             at != std::string::npos; at = text.find(line, at + 1))
            places.push_back(
                {path, lineAt(text, at), static_cast<unsigned>(at - text.rfind('\n', at))});
    if (places.size() == 1)
        finding.related.push_back({places[0], std::string(inHostCodeNote)});
}

} // namespace clyde
