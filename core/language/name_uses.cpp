#include "language/name_uses.h"

#include "data/launches/launch_file.h"
#include "model/text.h"
#include "source/code_text.h"
#include "source/embedded_source.h"
#include "source/vocabulary.h"

#include <algorithm>
#include <climits>
#include <filesystem>
#include <fmt/core.h>
#include <set>

namespace clyde {
namespace {

using Kind = Declaration::Kind;

std::string placeText(const Location& where)
{
    return fmt::format("line {} of {}", where.line,
                       std::filesystem::path(where.file).filename().string());
}

/// The function that `where` lies in, or null.
const Declaration* functionAround(const SourceIndex& index, const Location& where)
{
    const auto found = std::ranges::find_if(index.declarations, [&](const Declaration& function) {
        return function.kind == Kind::Function && function.where.file == where.file &&
               function.lines[0] <= where.line && where.line <= function.lines[1];
    });
    return found != index.declarations.end() ? &*found : nullptr;
}

bool isMacroParameter(const CodeText& text, const CodeText::Word& word)
{
    const CodeText directive{std::string(text.directiveAt(word.start))};
    const std::vector<CodeText::Word> words = directive.words();
    if (words.size() < 3 || words[0].text != "define" || directive.code()[words[1].end()] != '(')
        return false;
    const std::size_t end = directive.afterBrackets(words[1].end());
    return std::any_of(words.begin() + 2, words.end(), [&](const CodeText::Word& parameter) {
        return parameter.start < end && parameter.text == word.text;
    });
}

/// Gathers the uses of one name, source by source.
class UseSearch {
public:
    UseSearch(Inspector& inspector, const NameQuestion& asked, std::string newName)
        : newName_(std::move(newName))
    {
        const std::optional<Inspector::Diagnosis> diagnosis = inspector.diagnose(asked.question);
        const std::string file = diagnosis ? diagnosis->nameOf(asked.question.shownFile) : "";
        if (!diagnosis || file.empty())
            throw Refusal("The source cannot be read yet");
        const SourceIndex index = inspector.index();
        const CodeText text(diagnosis->sources.at(file));
        const CodeText::Word word = text.wordAt(text.offsetOf(asked.line, asked.column));
        const Declaration* found = index.find(text.placeOf(word.start, file), word.text);
        if (found == nullptr || (found->where.line == 0 &&
                                 findBinding(asked.question.launch.defines, word.text) == nullptr))
            throw Refusal("Put the cursor on a name that your source declares");
        uses.declaration = *found;
        searchSource(*diagnosis, index, *found);
        sources.insert(canonicalPath(asked.question.launch.source));
        if (found->lastLine == 0 && found->where.line != 0)
            searchProject(inspector, asked);
    }

    NameUses uses;
    /// The main files that were searched.
    std::set<std::string> sources;
    /// Why it must not be renamed.
    std::string obstacle;

private:
    void searchProject(Inspector& inspector, const NameQuestion& asked)
    {
        const UnsavedText& unsaved = asked.question.launch.unsavedText;
        const std::vector<FiledLaunch> launches = launchesAmong(asked.project, unsaved);
        const Declaration wanted = uses.declaration;
        bool hasReadOthers = false;
        for (const ListedFile& file : asked.project) {
            if (file.kind != FileKind::Kernel || sources.contains(file.path) ||
                !includesAny(file, unsaved))
                continue;
            const auto filed = std::ranges::find(
                launches, file.path, [](const FiledLaunch& each) { return each.launch.source; });
            Inspector::Question other{filed != launches.end() ? filed->launch
                                                              : asked.question.launch,
                                      {},
                                      asked.question.macros,
                                      true};
            other.launch.source = file.path;
            other.launch.unsavedText = unsaved;
            hasReadOthers = true;
            const std::optional<Inspector::Diagnosis> diagnosis = inspector.diagnose(other);
            const std::string home = diagnosis ? diagnosis->nameOf(wanted.where.file) : "";
            if (!diagnosis || home.empty())
                continue;
            const SourceIndex index = inspector.index();
            sources.insert(file.path);
            if (const Declaration* same =
                    index.find({home, wanted.where.line, wanted.where.column}, wanted.name))
                searchSource(*diagnosis, index, *same);
        }
        // The inspector's index is that of its last source.
        if (hasReadOthers)
            inspector.diagnose(asked.question);
    }

    static bool includesAny(const ListedFile& file, const UnsavedText& unsaved)
    {
        try {
            return contains(currentTextOf(file.path, unsaved), "include");
        } catch (const Refusal&) {
            return false;
        }
    }

    void searchSource(const Inspector::Diagnosis& diagnosis, const SourceIndex& index,
                      const Declaration& wanted)
    {
        for (const auto& [file, source] : diagnosis.sources)
            if (const auto own = index.files.find(file); own != index.files.end())
                searchFile(index, wanted, file, CodeText(source), own->second);
            else
                searchFile(index, wanted, file, CodeText(source), {});
        // Clang drops the uses in a statement that it cannot understand.
        for (const Finding& finding : diagnosis.findings)
            if (finding.severity == Severity::Error)
                obstacle = fmt::format("Correct the error on {} first, which may hide uses of `{}`",
                                       placeText(finding.where), wanted.name);
        for (const Declaration& other : index.declarations)
            if (other.name == newName_ && wouldClash(index, wanted, other))
                obstacle =
                    other.where.line == 0
                        ? fmt::format("`{}` is a define already: choose another name", newName_)
                        : fmt::format("`{}` is declared on {} already: choose another name",
                                      newName_, placeText(other.where));
    }

    bool wouldClash(const SourceIndex& index, const Declaration& wanted,
                    const Declaration& other) const
    {
        if (wanted.kind == Kind::Macro || other.kind == Kind::Macro)
            return true;
        if (wanted.kind == Kind::Field || other.kind == Kind::Field)
            return wanted.kind == other.kind && wanted.owner == other.owner;
        if (wanted.lastLine == 0 || other.lastLine == 0)
            return true;
        return functionAround(index, wanted.where) == functionAround(index, other.where);
    }

    void searchFile(const SourceIndex& index, const Declaration& wanted, const std::string& file,
                    const CodeText& text, const FileIndex& own)
    {
        std::map<std::size_t, std::set<const Declaration*>> meanings;
        for (const Occurrence& use : own.occurrences) {
            const Declaration* meaning = &index.declarations[use.declaration];
            const std::size_t offset = text.offsetOf(use.line, use.column);
            if (text.text().compare(offset, wanted.name.size(), wanted.name) == 0 &&
                !isIdentifierCharacter(text.text()[offset + wanted.name.size()]))
                meanings[offset].insert(meaning);
            else if (meaning == &wanted)
                obstacle = fmt::format("A macro makes the name `{}` on {}: rename it by hand",
                                       wanted.name, placeText({file, use.line}));
        }
        const auto add = [&](std::size_t offset) {
            const Location where = text.placeOf(offset, canonicalPath(file));
            uses.places[where] = text.line(where.line);
        };
        for (const auto& [offset, all] : meanings) {
            if (!all.contains(&wanted))
                continue;
            add(offset);
            if (all.size() > 1)
                obstacle =
                    fmt::format("The `{}` on {} also stands for another `{}`, where that macro is "
                                "used: rename it by hand",
                                wanted.name, placeText(text.placeOf(offset, file)), wanted.name);
        }
        for (const CodeText::Word& word : text.words())
            if (word.text == wanted.name && !meanings.contains(word.start) &&
                seemsToMean(index, wanted, text, word, text.placeOf(word.start, file)))
                add(word.start);
    }

    /// For a word that Clang has not compiled: a macro's name, or one in code that is left out.
    static bool seemsToMean(const SourceIndex& index, const Declaration& wanted,
                            const CodeText& text, const CodeText::Word& word, const Location& where)
    {
        const std::string_view directive = text.directiveAt(word.start);
        if (isMacroParameter(text, word) || contains(directive, "include"))
            return false;
        if (wanted.kind == Kind::Macro)
            return true;
        const auto own = index.files.find(where.file);
        const bool isLeftOut = own != index.files.end() &&
                               std::ranges::any_of(own->second.skipped, [&](const auto& lines) {
                                   return lines[0] <= where.line && where.line <= lines[1];
                               });
        const Declaration* function = functionAround(index, where);
        const bool isMember = text.memberOperatorBefore(word.start).has_value();
        if (wanted.kind == Kind::Field)
            return isLeftOut && (isMember || function == nullptr) &&
                   std::ranges::count_if(index.declarations, [&](const Declaration& other) {
                       return other.kind == Kind::Field && other.name == wanted.name;
                   }) == 1;
        if (isMember || !(isLeftOut || contains(directive, "define")))
            return false;
        if (wanted.lastLine == 0)
            return index.find(where, word.text) == &wanted;
        const Declaration* nearest = index.find(where, word.text);
        return function == functionAround(index, wanted.where) &&
               (nearest == nullptr || nearest == &wanted || nearest->lastLine == 0);
    }

    std::string newName_;
};

} // namespace

NameUses findUses(Inspector& inspector, const NameQuestion& asked)
{
    return UseSearch(inspector, asked, {}).uses;
}

Renaming rename(Inspector& inspector, const NameQuestion& asked, const std::string& name)
{
    if (!isIdentifier(name))
        throw Refusal(
            fmt::format("`{}` cannot be a name: use letters, digits and _", excerpt(name)));
    if (std::ranges::count(keywords(), name) + std::ranges::count(typeNames(), name) > 0 ||
        inspector.builtins().contains(name))
        throw Refusal(fmt::format("`{}` is a word of OpenCL C: choose another name", name));
    const UseSearch search(inspector, asked, name);
    Renaming renaming{search.uses.declaration, name};
    if (name == renaming.declaration.name)
        return renaming;
    if (!search.obstacle.empty())
        throw Refusal(search.obstacle);
    const auto length = static_cast<unsigned>(renaming.declaration.name.size());
    const UnsavedText& unsaved = asked.question.launch.unsavedText;
    for (const auto& [where, line] : search.uses.places)
        renaming.edits[where.file].push_back(
            {where.line, where.column, where.line, where.column + length, name});
    for (const auto& [file, edits] : renaming.edits)
        if (EmbeddedSource::of(file, currentTextOf(file, unsaved)))
            throw Refusal(
                "The program around these kernels may use the name too: rename it by hand");
    for (const auto& [file, launch] : launchesAmong(asked.project, unsaved)) {
        const std::string text = launchFileText(renaming.applyTo(launch), file);
        if (search.sources.contains(launch.source) && text != launchFileText(launch, file))
            renaming.edits[file] = {{1, 1, UINT_MAX, 1, text}};
    }
    return renaming;
}

} // namespace clyde
