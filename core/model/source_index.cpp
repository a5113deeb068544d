#include "model/source_index.h"
#include "model/type.h"

#include <algorithm>

namespace clyde {
namespace {

bool isVisible(const Declaration& declaration, const Location& where)
{
    // Lines that were added since the index was made push the function's end down.
    constexpr unsigned slack = 2;
    return declaration.kind != Declaration::Kind::Field &&
           (declaration.lastLine == 0 ||
            (declaration.where.file == where.file && declaration.where.line <= where.line &&
             where.line <= declaration.lastLine + slack));
}

} // namespace

const Declaration* SourceIndex::find(const Location& where, std::string_view name) const
{
    if (const auto file = files.find(where.file); file != files.end())
        for (const Occurrence& use : file->second.occurrences)
            if (use.line == where.line && use.column == where.column &&
                declarations[use.declaration].name == name)
                return &declarations[use.declaration];

    const auto nearness = [&](const Declaration& declaration) {
        const bool isAbove =
            declaration.where.file == where.file && declaration.where.line <= where.line;
        return std::pair(isVisible(declaration, where), isAbove ? declaration.where.line : 0);
    };
    const Declaration* nearest = nullptr;
    for (const Declaration& declaration : declarations)
        if (declaration.name == name &&
            (isVisible(declaration, where) || declaration.kind == Declaration::Kind::Field) &&
            (nearest == nullptr || nearness(declaration) > nearness(*nearest)))
            nearest = &declaration;
    return nearest;
}

std::vector<const Declaration*> SourceIndex::visibleAt(const Location& where) const
{
    std::vector<const Declaration*> visible;
    for (const Declaration& declaration : declarations)
        if (isVisible(declaration, where))
            visible.push_back(&declaration);
    return visible;
}

std::vector<const Declaration*> SourceIndex::outlineOf(const std::string& file) const
{
    std::vector<const Declaration*> own;
    for (const Declaration& declaration : declarations)
        if (!file.empty() && declaration.where.file == file &&
            declaration.kind != Declaration::Kind::Field &&
            (declaration.lastLine == 0 || declaration.kind == Declaration::Kind::Function))
            own.push_back(&declaration);
    std::ranges::stable_sort(own, {}, &Declaration::where);
    const auto repeats = std::ranges::unique(own, {}, &Declaration::where);
    own.erase(repeats.begin(), repeats.end());
    return own;
}

std::vector<std::string> SourceIndex::membersOf(const Declaration* owner) const
{
    for (const ScalarInfo& scalar : allScalars()) {
        for (const unsigned lanes : {2U, 3U, 4U, 8U, 16U}) {
            if (owner == nullptr || owner->compound != Type::of(scalar.scalar, lanes).name)
                continue;
            std::vector<std::string> names{"lo", "hi", "even", "odd"};
            for (unsigned lane = 0; lane < lanes; ++lane)
                names.push_back(lanes <= 4 ? std::string(1, "xyzw"[lane])
                                           : std::string{'s', "0123456789abcdef"[lane]});
            return names;
        }
    }
    std::vector<std::string> names;
    for (const Declaration& field : declarations)
        if (field.kind == Declaration::Kind::Field &&
            (owner == nullptr || field.owner == owner->compound))
            names.push_back(field.name);
    return names;
}

} // namespace clyde
