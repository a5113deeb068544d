#include "data/bundles/bundling.h"

#include "model/finding.h"
#include "model/text.h"
#include "os/files.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>
#include <optional>

namespace clyde {
namespace {

namespace fs = std::filesystem;

/// What follows `#include` in the line, if it is such a line.
std::optional<std::string_view> includedBy(std::string_view line)
{
    for (const std::string_view word : {"#", "include"}) {
        line = trim(line);
        if (!line.starts_with(word))
            return std::nullopt;
        line.remove_prefix(word.size());
    }
    return trim(line);
}

class Bundler {
public:
    Bundler(SourceBundle& bundle, const IncludeSearch& search) : bundle_(bundle), search_(search) {}

    std::string addWithIncludes(BundledFile file)
    {
        std::size_t next = bundle_.size();
        file.name = plainFileName(file.name);
        std::string name = add(std::move(file));
        do {
            for (; next < bundle_.size(); ++next)
                followIncludes(next);
            if (hasComputedInclude_)
                addNamedFiles();
        } while (next < bundle_.size());
        return name;
    }

private:
    bool isTaken(const std::string& name) const
    {
        return std::ranges::find(bundle_, name, &BundledFile::name) != bundle_.end();
    }

    std::string add(BundledFile file)
    {
        const fs::path wanted = file.name;
        for (unsigned number = 2; isTaken(file.name); ++number)
            file.name =
                fmt::format("{}_{}{}", wanted.stem().string(), number, wanted.extension().string());
        return bundle_.emplace_back(std::move(file)).name;
    }

    /// With no text yet, unless it was given.
    std::optional<BundledFile> find(const std::string& name, const std::string& beside) const
    {
        if (const auto given = search_.given.find(name); given != search_.given.end())
            return BundledFile{name, "", given->second};
        std::vector<std::string> folders = search_.folders;
        if (!beside.empty())
            folders.insert(folders.begin(), fs::path(beside).parent_path());
        std::error_code error;
        for (const std::string& folder : folders)
            if (const fs::path path = fs::path(folder) / name; fs::is_regular_file(path, error))
                return BundledFile{name, fs::absolute(path, error)};
        return std::nullopt;
    }

    /// Its name in the bundle. What cannot be read is left for the compiler to complain of.
    std::optional<std::string> take(BundledFile file, const std::string& name)
    {
        std::error_code error;
        const auto known = std::ranges::find_if(bundle_, [&](const BundledFile& other) {
            return file.origin.empty() ? other.origin.empty() && other.name == name
                                       : fs::equivalent(other.origin, file.origin, error);
        });
        if (known != bundle_.end())
            return known->name;
        try {
            return add({name, file.origin,
                        file.origin.empty() ? file.text : os::readTextFile(file.origin).utf8});
        } catch (const Refusal&) {
            return std::nullopt;
        }
    }

    void followIncludes(std::size_t index)
    {
        std::vector<std::string> lines = split(bundle_[index].text, '\n');
        for (std::string& line : lines) {
            const std::optional<std::string_view> rest = includedBy(line);
            if (!rest)
                continue;
            const bool isQuoted = rest->starts_with('"');
            const std::size_t end = rest->find(isQuoted ? '"' : '>', 1);
            if ((!isQuoted && !rest->starts_with('<')) || end == std::string_view::npos) {
                hasComputedInclude_ = true;
                continue;
            }
            const std::string written(rest->substr(1, end - 1));
            const auto file = find(written, isQuoted ? bundle_[index].origin : "");
            if (const auto name =
                    file ? take(*file, plainFileName(fs::path(written).filename())) : std::nullopt)
                line.replace(static_cast<std::size_t>(rest->data() - line.data()) + 1,
                             written.size(), *name);
        }
        bundle_[index].text = join(lines, "\n");
    }

    /// The name in `#include MACRO` cannot be changed, so each file that might be meant keeps its.
    void addNamedFiles()
    {
        std::string text = search_.options;
        for (const BundledFile& file : bundle_)
            for (const std::string& line : split(file.text, '\n'))
                if (trim(line).starts_with('#'))
                    text += " " + line;
        std::ranges::replace_if(
            text,
            [](char c) {
                return contains("\"'<>()=,\t\r\\", {&c, 1});
            },
            ' ');
        for (const std::string& word : split(text, ' ')) {
            if (!contains(word, ".") || word.starts_with('/') || contains(word, "..") ||
                isTaken(word))
                continue;
            if (const auto file = find(word, bundle_.front().origin))
                take(*file, word);
        }
    }

    SourceBundle& bundle_;
    const IncludeSearch& search_;
    bool hasComputedInclude_ = false;
};

} // namespace

std::string addToBundle(SourceBundle& bundle, BundledFile file, const IncludeSearch& search)
{
    return Bundler(bundle, search).addWithIncludes(std::move(file));
}

void writeBundle(const SourceBundle& bundle, const std::string& folder)
{
    for (const BundledFile& file : bundle) {
        const fs::path path = fs::path(folder) / file.name;
        os::makeFolder(path.parent_path());
        os::writeFileUnsynced(path, file.text);
    }
}

} // namespace clyde
