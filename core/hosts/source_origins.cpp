#include "hosts/source_origins.h"

#include "model/text.h"
#include "os/files.h"

#include <algorithm>
#include <filesystem>

namespace clyde {
namespace {

namespace fs = std::filesystem;

unsigned lineAt(std::string_view text, std::size_t offset)
{
    return static_cast<unsigned>(std::ranges::count(text.substr(0, offset), '\n')) + 1;
}

/// Bounded, since the folder may be a home or the root.
void collectSources(const fs::path& folder, std::vector<fs::path>& found)
{
    constexpr unsigned mostEntries = 5000;
    constexpr int deepest = 3;
    std::error_code error;
    fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                           error);
    for (unsigned seen = 0; !error && entry != fs::end(entry) && seen < mostEntries;
         entry.increment(error), ++seen) {
        std::error_code ignored;
        if (entry.depth() >= deepest || entry->path().filename().string().starts_with('.') ||
            (entry->is_directory(ignored) && fs::exists(entry->path() / "capture.json", ignored)))
            entry.disable_recursion_pending();
        if (const std::string ending = entry->path().extension();
            ending.size() > 1 &&
            contains(".cl .ocl .clh .h .hpp .c .cc .cpp .cxx .py .rs ", ending + " "))
            found.push_back(entry->path());
    }
}

std::string shortPath(const fs::path& path)
{
    std::error_code error;
    const std::string near = fs::proximate(path, error);
    return near.empty() || near.starts_with("..") ? fs::weakly_canonical(path, error).string()
                                                  : near;
}

} // namespace

const std::map<std::string, std::string>& SourceOrigins::usersFiles()
{
    if (usersFiles_)
        return *usersFiles_;
    std::vector<fs::path> paths(command_.begin(), command_.end());
    collectSources(".", paths);
    for (const fs::path word : command_)
        if (std::error_code error; word.has_parent_path() && fs::is_regular_file(word, error))
            collectSources(word.parent_path(), paths);
    usersFiles_.emplace();
    for (const fs::path& path : paths) {
        try {
            const std::string text = os::readTextFile(path, 1U << 20U).utf8;
            usersFiles_->emplace(shortPath(path), replaceAll(text, "\r\n", "\n"));
        } catch (const Refusal&) {
            continue;
        }
    }
    return *usersFiles_;
}

bool SourceOrigins::relocate(Location& where, const Report& report)
{
    if (const auto known = known_.find(where.file); known != known_.end()) {
        where.file = shortPath(known->second);
        return true;
    }
    const auto source = report.program.sources.find(where.file);
    if (source == report.program.sources.end())
        return false;
    std::vector<Location> places;
    for (const auto& [path, text] : usersFiles()) {
        const std::string_view body = trim(text);
        const std::size_t at = body.empty() ? std::string::npos : source->second.find(body);
        if (at == std::string::npos)
            continue;
        const unsigned first = lineAt(source->second, at);
        if (where.line >= first && where.line < first + lineAt(body, body.size()))
            places.push_back({path,
                              where.line - first +
                                  lineAt(text, static_cast<std::size_t>(body.data() - text.data())),
                              where.column});
    }
    if (places.size() == 1)
        where = places[0];
    return places.size() == 1;
}

void SourceOrigins::relocate(Report& report)
{
    for (Note& note : report.checking.unchecked)
        relocate(note.where, report);
    for (Finding& finding : report.findings) {
        for (Note& note : finding.related)
            relocate(note.where, report);
        if (relocate(finding.where, report) || !report.program.sources.contains(finding.where.file))
            continue;
        const std::string_view whole =
            lineOf(report.program.sources[finding.where.file], finding.where.line);
        const std::string_view line = trim(whole);
        std::vector<Location> places;
        for (const auto& [path, text] : usersFiles())
            for (std::size_t at = line.empty() ? std::string::npos : text.find(line);
                 at != std::string::npos; at = text.find(line, at + 1))
                places.push_back(
                    {path, lineAt(text, at), static_cast<unsigned>(at - text.rfind('\n', at))});
        if (places.size() == 1)
            finding.related.push_back({places[0], "that line is here in the program"});
    }
}

} // namespace clyde
