#include "cli/lsp/questions.h"

#include "language/name_uses.h"
#include "model/text.h"

#include <climits>
#include <filesystem>
#include <fmt/core.h>

namespace clyde::lsp {
namespace {

/// The protocol's numbers, in the order of `Declaration::Kind`.
constexpr std::array completionKinds{6, 5, 3, 22, 20, 21};
constexpr std::array symbolKinds{13, 8, 12, 23, 22, 14};
constexpr int functionCompletion = 3;
constexpr int keywordCompletion = 14;

Json completion(const Question& asked)
{
    Json items = Json::array();
    const CodeText& text = asked.workspace.documents.textOf(asked.path);
    // `>` also compares, and `.` also stands in a number.
    if (asked.parameters.contains("/context/triggerCharacter"_json_pointer) &&
        !text.memberOperatorBefore(asked.offset()))
        return items;
    for (const auto& [name, about] :
         asked.workspace.assistance(asked.path).completionsAt(asked.offset())) {
        // The user's own names come first.
        Json item{{"label", name}, {"kind", keywordCompletion}, {"sortText", "1" + name}};
        if (about.declaration != nullptr && about.declaration->where.line > 0) {
            item["kind"] = completionKinds.at(static_cast<std::size_t>(about.declaration->kind));
            item["detail"] = about.declaration->text;
            item["sortText"] = "0" + name;
        } else if (about.builtin != nullptr && !about.builtin->signatures.empty()) {
            item["kind"] = functionCompletion;
            item["detail"] = about.builtin->signatures[0];
            item["documentation"] = about.builtin->description;
        }
        items.push_back(std::move(item));
    }
    return items;
}

Json signatureHelp(const Question& asked)
{
    Json signatures = Json::array();
    for (const auto& [text, begin, end] :
         asked.workspace.assistance(asked.path).signaturesAt(asked.offset()))
        signatures.push_back(
            {{"label", text},
             {"parameters", Json::array({{{"label", Json::array({begin, end})}}})}});
    if (signatures.empty())
        return nullptr;
    return {{"signatures", signatures}, {"activeSignature", 0}, {"activeParameter", 0}};
}

Json hover(const Question& asked)
{
    const auto [declaration, sentence, forms, otherForms] =
        asked.workspace.assistance(asked.path).descriptionAt(asked.offset());
    std::vector<std::string> parts;
    // A form is one line that starts with a word or `#`, and so cannot end the fence.
    if (!forms.empty())
        parts.push_back(fmt::format("```c\n{}\n```", join(forms, "\n")));
    if (otherForms > 0)
        parts.push_back("and " + counted(otherForms, "other form"));
    if (!sentence.empty())
        parts.push_back(replaceAll(replaceAll(sentence, "*", "\\*"), "<", "\\<"));
    if (parts.empty())
        return nullptr;
    return {{"contents", {{"kind", "markdown"}, {"value", join(parts, "\n\n")}}}};
}

Json definition(const Question& asked)
{
    const auto where = asked.workspace.assistance(asked.path).definitionAt(asked.offset());
    return where ? asked.workspace.documents.locationOf(*where) : Json();
}

NameQuestion aboutName(const Question& asked)
{
    const Location where = asked.workspace.documents.textOf(asked.path).placeOf(asked.offset());
    return {asked.workspace.read(asked.path).question, where.line, where.column,
            asked.workspace.filesAround(asked.path)};
}

Json references(const Question& asked)
{
    Json places = Json::array();
    if (asked.workspace.assistance(asked.path).descriptionAt(asked.offset()).declaration == nullptr)
        return places;
    NameUses uses = findUses(asked.workspace.inspector, aboutName(asked));
    if (Location own = uses.declaration.where;
        !asked.parameters.value("/context/includeDeclaration"_json_pointer, true)) {
        own.file = canonicalPath(own.file);
        uses.places.erase(own);
    }
    for (const auto& [where, line] : uses.places)
        places.push_back(asked.workspace.documents.locationOf(where));
    return places;
}

Json renaming(const Question& asked)
{
    Documents& documents = asked.workspace.documents;
    Json changes = Json::object();
    for (const auto& [file, edits] :
         rename(asked.workspace.inspector, aboutName(asked), asked.parameters.at("newName")).edits)
        changes[documents.uriOf(file)] = documents.editsOf(file, edits);
    return {{"changes", changes}};
}

Json symbols(const Question& asked)
{
    Documents& documents = asked.workspace.documents;
    const Assistance help = asked.workspace.assistance(asked.path);
    Json all = Json::array();
    for (const Declaration* declaration : help.index.outlineOf(help.file)) {
        const unsigned line = declaration->where.line;
        const auto [first, last] = declaration->lines;
        all.push_back(
            {{"name", declaration->name},
             {"detail", declaration->text},
             {"kind", symbolKinds.at(static_cast<std::size_t>(declaration->kind))},
             {"range",
              documents.rangeOf(asked.path,
                                help.text.offsetOf(first == 0 ? line : std::min(first, line), 1),
                                help.text.offsetOf(std::max(last, line), UINT_MAX))},
             {"selectionRange", documents.nameRangeAt(declaration->where)}});
    }
    return all;
}

Json formatting(const Question& asked)
{
    std::optional<std::array<unsigned, 2>> lines;
    if (asked.parameters.contains("range")) {
        const Json& range = asked.parameters.at("range");
        // A range of whole lines ends at the start of the next.
        lines = {range.at("start").at("line").get<unsigned>() + 1,
                 range.at("end").at("line").get<unsigned>() +
                     (range.at("end").at("character") == 0 ? 0 : 1)};
    }
    Documents& documents = asked.workspace.documents;
    return documents.editsOf(
        asked.path,
        asked.workspace.inspector.format(asked.path, documents.textOf(asked.path).text(), lines));
}

Json codeLenses(const Question& asked)
{
    Documents& documents = asked.workspace.documents;
    const Reading& reading = asked.workspace.read(asked.path);
    const std::string& source = reading.question.launch.source;
    const std::vector<FiledLaunch> launches = asked.workspace.launchesOf(source);
    Json lenses = Json::array();
    for (const Declaration* kernel :
         reading.index.outlineOf(reading.diagnosis.nameOf(asked.path))) {
        if (!kernel->isKernel)
            continue;
        // Each with its title, its file, and its kernel.
        std::vector<std::array<std::string, 3>> ways;
        for (const auto& [file, launch] : launches)
            if (launch.steps.empty() || std::ranges::any_of(launch.steps, [&](const Step& step) {
                    return step.kernel == kernel->name || step.kernel.empty();
                }))
                ways.push_back(
                    {"Run " + std::filesystem::path(file).filename().string(), file, ""});
        if (ways.empty())
            ways.push_back({"Run with guessed arguments", source, kernel->name});
        const auto add = [&](const std::string& title, const auto& way, const char* checks) {
            const Json arguments = Json::array({documents.uriOf(way[1]), way[2], checks});
            lenses.push_back(
                {{"range", documents.nameRangeAt(kernel->where)},
                 {"command",
                  {{"title", title}, {"command", runCommand}, {"arguments", arguments}}}});
        };
        for (const auto& way : ways)
            add(way[0], way, "");
        add("Run with all checks", ways[0], "all");
    }
    return lenses;
}

} // namespace

const std::vector<QuestionKind>& questionKinds()
{
    const auto after = [](const char* first, const char* second) {
        return Json{{"triggerCharacters", Json::array({first, second})}};
    };
    static const std::vector<QuestionKind> kinds{
        {"textDocument/completion", "completionProvider", after(".", ">"), completion},
        {"textDocument/signatureHelp", "signatureHelpProvider", after("(", ","), signatureHelp},
        {"textDocument/hover", "hoverProvider", true, hover},
        {"textDocument/definition", "definitionProvider", true, definition},
        {"textDocument/references", "referencesProvider", true, references},
        {"textDocument/rename", "renameProvider", true, renaming},
        {"textDocument/documentSymbol", "documentSymbolProvider", true, symbols},
        {"textDocument/formatting", "documentFormattingProvider", true, formatting},
        {"textDocument/rangeFormatting", "documentRangeFormattingProvider", true, formatting},
        {"textDocument/codeLens", "codeLensProvider", Json::object(), codeLenses},
    };
    return kinds;
}

} // namespace clyde::lsp
