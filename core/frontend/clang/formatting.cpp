// Clang's formatter knows only C++. It takes `private` for a label, and `(uint)-x` for a
// subtraction. So it is shown a disguised text, in which each word of OpenCL's is one of C++'s that
// has the same length and role. Its edits change only spaces, and so fit the real text too.

#include "frontend/clang/formatting.h"

#include "model/text.h"
#include "source/code_text.h"
#include "source/vocabulary.h"

#include <clang/Format/Format.h>
#include <filesystem>
#include <fmt/core.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>

namespace clyde::frontend {
namespace {

namespace fs = std::filesystem;
using clang::format::FormatStyle;

constexpr const char* usualStyle =
    "{BasedOnStyle: LLVM, IndentWidth: 4, ColumnLimit: 100, PointerAlignment: Left, "
    "BreakBeforeBraces: Stroustrup, AllowShortFunctionsOnASingleLine: Empty}";

std::optional<fs::path> nearestStyleFile(fs::path folder)
{
    for (std::error_code error;; folder = folder.parent_path()) {
        for (const char* name : {".clang-format", "_clang-format"})
            if (fs::is_regular_file(folder / name, error))
                return folder / name;
        if (folder == folder.root_path())
            return std::nullopt;
    }
}

/// `getStyle` says only "Invalid argument", so the file is read again for its first mistake.
Refusal refusalOfStyle(const std::string& file, std::string cause)
{
    Finding finding{FindingKind::Input, std::move(cause), {file}};
    const auto note = [](const llvm::SMDiagnostic& diagnostic, void* context) {
        auto& first = *static_cast<Finding*>(context);
        if (diagnostic.getKind() != llvm::SourceMgr::DK_Error || first.where.line > 0)
            return;
        first.message = diagnostic.getMessage().str();
        first.where.line = static_cast<unsigned>(diagnostic.getLineNo());
        first.where.column = static_cast<unsigned>(diagnostic.getColumnNo() + 1);
    };
    FormatStyle style = clang::format::getLLVMStyle();
    if (const auto text = llvm::MemoryBuffer::getFile(file))
        std::ignore = clang::format::parseConfiguration(**text, &style, true, note, &finding);
    finding.message += ". Correct the file, or remove it";
    return Refusal(std::move(finding));
}

FormatStyle styleFor(const std::string& path)
{
    const fs::path folder = fs::absolute(path).lexically_normal().parent_path();
    const std::optional<fs::path> file = nearestStyleFile(folder);
    auto style = clang::format::getStyle(
        file ? "file" : usualStyle, (folder / "kernel.cl").string(), "LLVM", "", nullptr, true);
    if (!style)
        throw refusalOfStyle(file.value_or(path), llvm::toString(style.takeError()));
    style->BreakStringLiterals = false;
    return *style;
}

std::string disguiseOf(const std::string& word)
{
    static const std::vector<std::string> onlyInCpp = splitWords(
        "and bitand bitor catch class compl concept constexpr decltype delete emit explicit export "
        "final foreach friend import module mutable namespace new noexcept not operator or "
        "override "
        "protected public requires signals slots template this throw try typeid typename using "
        "virtual xor");
    static const std::map<std::size_t, std::string> types{
        {4, "long"}, {5, "short"}, {6, "signed"}, {7, "wchar_t"}, {8, "unsigned"}};
    if (llvm::is_contained(onlyInCpp, word))
        return "q" + word.substr(1);
    const bool isOpenCls =
        llvm::is_contained(qualifiers(), word) || llvm::is_contained(typeNames(), word);
    const auto type = types.find(word.size());
    if (!isOpenCls || word == "void" || word == "int")
        return word;
    // The formatter knows no longer type than these, but a name that ends so.
    return type != types.end() ? type->second : std::string(word.size() - 2, 'q') + "_t";
}

} // namespace

std::vector<TextEdit> format(const protocol::Format& request)
{
    const CodeText text(request.text);
    std::string disguised = request.text;
    for (const CodeText::Word& word : text.words())
        disguised.replace(word.start, word.text.size(), disguiseOf(word.text));
    FormatStyle style = styleFor(request.path);
    // It would write the disguises into the text.
    style.QualifierAlignment = FormatStyle::QAS_Leave;

    const auto [first, last] = request.lines.value_or(std::array{1U, UINT_MAX});
    const auto begin = static_cast<unsigned>(text.offsetOf(first, 1));
    const auto end = static_cast<unsigned>(text.offsetOf(std::max(first, last), UINT_MAX));
    std::vector<TextEdit> edits;
    for (const clang::tooling::Replacement& change :
         clang::format::reformat(style, disguised, {{begin, end - begin}}, "kernel.cl")) {
        if (change.getReplacementText() == disguised.substr(change.getOffset(), change.getLength()))
            continue;
        const Location from = text.placeOf(change.getOffset());
        const Location to = text.placeOf(change.getOffset() + change.getLength());
        edits.push_back(
            {from.line, from.column, to.line, to.column, change.getReplacementText().str()});
    }
    return edits;
}

} // namespace clyde::frontend
