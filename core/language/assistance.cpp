#include "language/assistance.h"

#include "model/text.h"
#include "source/vocabulary.h"

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace clyde {
namespace {

/// Nothing if "type name(a, b)" has no parameter `index`.
std::optional<Assistance::Signature> withParameter(const std::string& signature, std::size_t index)
{
    std::size_t begin = signature.find('(') + 1;
    for (; index > 0 && begin != 0; --index)
        begin = signature.find(',', begin) + 1;
    if (begin == 0)
        return std::nullopt;
    begin += signature[begin] == ' ' ? 1 : 0;
    return Assistance::Signature{signature, begin,
                                 std::min(signature.find_first_of(",)", begin), signature.size())};
}

void addIncluded(const SourceIndex& index, const std::string& file, std::set<std::string>& files)
{
    if (const auto own = index.files.find(file);
        files.insert(file).second && own != index.files.end())
        for (const auto& [line, header] : own->second.includes)
            addIncluded(index, header, files);
}

} // namespace

const Declaration* Assistance::declarationOf(const CodeText::Word& word) const
{
    return index.find(text.placeOf(word.start, file), word.text);
}

std::map<std::string, Assistance::Completion> Assistance::completionsAt(std::size_t offset) const
{
    std::map<std::string, Completion> names;
    if (!text.isCodeAt(offset - 1))
        return names;
    if (const auto dot = text.memberOperatorBefore(text.wordAt(offset).start)) {
        const Declaration* owner = declarationOf(text.nameEndingAt(*dot));
        for (const std::string& name : index.membersOf(owner))
            names[name];
        for (const Declaration& field : index.declarations)
            if (field.kind == Declaration::Kind::Field &&
                (owner == nullptr || field.owner == owner->compound))
                names[field.name].declaration = &field;
        return names;
    }
    for (const auto& words : {keywords(), typeNames(), splitWords("assert assert_near PRINT")})
        for (const std::string& word : words)
            names[word];
    for (const auto& [name, builtin] : builtins)
        names[name].builtin = &builtin;
    for (const Declaration* declaration : index.visibleAt(text.placeOf(offset, file)))
        names[declaration->name].declaration = declaration;
    return names;
}

std::vector<Assistance::Signature> Assistance::signaturesAt(std::size_t offset) const
{
    const std::optional<CodeText::Call> call = text.callAround(offset);
    if (!call)
        return {};
    std::vector<std::string> forms;
    if (const Declaration* own = declarationOf(call->name))
        forms = {own->text};
    else if (const auto builtin = builtins.find(call->name.text); builtin != builtins.end())
        forms = builtin->second.signatures;
    std::vector<Signature> signatures;
    for (const std::string& form : forms)
        if (const std::optional<Signature> signature = withParameter(form, call->argument))
            signatures.push_back(*signature);
    return signatures;
}

Assistance::Description Assistance::descriptionAt(std::size_t offset) const
{
    constexpr std::size_t mostForms = 4;
    const CodeText::Word word = text.wordAt(offset);
    const auto builtin = builtins.find(word.text);
    // Clyde's own macros are declared in no file.
    if (const Declaration* declaration = declarationOf(word);
        declaration != nullptr && (declaration->where.line > 0 || builtin == builtins.end()))
        return {declaration, {}, {declaration->text}};
    if (builtin == builtins.end())
        return {};
    Description description{nullptr, builtin->second.description, builtin->second.signatures};
    description.forms.resize(std::min(description.forms.size(), mostForms));
    description.otherForms = builtin->second.signatures.size() - description.forms.size();
    return description;
}

std::optional<Location> Assistance::definitionAt(std::size_t offset) const
{
    const unsigned line = text.placeOf(offset).line;
    if (const auto own = index.files.find(file);
        own != index.files.end() && own->second.includes.contains(line))
        return Location{own->second.includes.at(line), 1, 1};
    const Declaration* declaration = declarationOf(text.wordAt(offset));
    if (declaration == nullptr || declaration->where.line == 0)
        return std::nullopt;
    return declaration->where;
}

std::vector<Finding> Assistance::ownFindings(const std::vector<Finding>& findings) const
{
    std::vector<Finding> own;
    std::ranges::copy_if(findings, std::back_inserter(own),
                         [&](const Finding& finding) { return finding.where.file == file; });
    const auto indexed = index.files.find(file);
    if (indexed == index.files.end())
        return own;
    for (const auto& [line, header] : indexed->second.includes) {
        std::set<std::string> headers;
        addIncluded(index, header, headers);
        const std::size_t column = text.line(line).find("include");
        for (const Finding& finding : findings) {
            if (!headers.contains(finding.where.file) || finding.where.file == file ||
                finding.severity != Severity::Error || column == std::string::npos)
                continue;
            const std::string place =
                finding.where.file == header
                    ? fmt::format("its line {}", finding.where.line)
                    : fmt::format("line {} of {}", finding.where.line, finding.where.file);
            own.push_back({.kind = finding.kind,
                           .message = fmt::format("On {}: {}", place, finding.message),
                           .where = {file, line, static_cast<unsigned>(column + 1)},
                           .related = {{finding.where, finding.message}}});
        }
    }
    return own;
}

} // namespace clyde
