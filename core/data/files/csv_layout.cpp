#include "data/files/csv_layout.h"

#include "model/finding.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::string_view decimalCure =
    "Add `:decimal=comma` or `:decimal=point` after the file's name";
/// Enough rows to tell the separator by.
constexpr std::size_t sampleRows = 200;

std::string_view trimCell(std::string_view cell)
{
    constexpr std::string_view hardSpace = "\xC2\xA0";
    for (cell = trim(cell); cell.starts_with(hardSpace);)
        cell = trim(cell.substr(2));
    while (cell.ends_with(hardSpace))
        cell = trim(cell.substr(0, cell.size() - 2));
    return cell;
}

/// Takes one cell off `text`, and leaves its separator or line ending there.
std::string_view takeCell(std::string_view& text, char separator, unsigned& line)
{
    while (text.starts_with(' '))
        text.remove_prefix(1);
    std::size_t end = 0;
    if (text.starts_with('"')) {
        end = text.find('"', 1);
        while (end != std::string_view::npos && text.substr(end, 2) == "\"\"")
            end = text.find('"', end + 2);
        end = end == std::string_view::npos ? 0 : end;
        line += static_cast<unsigned>(std::ranges::count(text.substr(0, end), '\n'));
    }
    while (end < text.size() && text[end] != separator && text[end] != '\r' && text[end] != '\n')
        ++end;
    const std::string_view cell = trimCell(text.substr(0, end));
    text.remove_prefix(end);
    const bool isQuoted = cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"');
    return isQuoted ? trimCell(cell.substr(1, cell.size() - 2)) : cell;
}

bool hasNumber(const CsvRow& row)
{
    return std::ranges::any_of(row.cells, looksLikeNumber);
}

bool startsWithHash(const CsvRow& row)
{
    return !row.startsWithQuote && row.cells[0].starts_with('#') && !isBrokenValue(row.cells[0]);
}

/// A row such as `#ff0000,1,2` is data where the first column is one of names. And the last comment
/// above the numbers is their header if they have no other, as NumPy writes it.
std::vector<CsvRow> withoutComments(std::vector<CsvRow> rows, char separator)
{
    if (std::ranges::none_of(rows, startsWithHash))
        return rows;
    const bool startsWithNumbers =
        std::ranges::any_of(rows, [](const CsvRow& row) { return looksLikeNumber(row.cells[0]); });
    std::vector<CsvRow> kept;
    std::optional<CsvRow> header;
    bool hasData = false;
    for (CsvRow& row : rows) {
        if (startsWithHash(row) &&
            (startsWithNumbers || !hasNumber(row) || row.cells[0].starts_with("# ") ||
             (row.cells[0] == "#" && separator == ' '))) {
            if (separator == ' ' && row.cells[0] == "#")
                row.cells.erase(row.cells.begin());
            if (!hasNumber(row) && !row.cells.empty())
                header = std::move(row);
            continue;
        }
        const bool isFirstData = !hasData && hasNumber(row);
        if (isFirstData && header && header->cells.size() == row.cells.size() &&
            (kept.empty() || kept.back().cells.size() < row.cells.size()))
            kept.push_back(*header);
        hasData = hasData || isFirstData;
        header.reset();
        kept.push_back(std::move(row));
    }
    return kept;
}

std::vector<CsvRow> splitRows(std::string_view text, char separator, std::size_t mostRows)
{
    std::vector<CsvRow> rows;
    std::size_t counted = 0;
    for (unsigned line = 1; !text.empty() && counted < mostRows; ++line) {
        CsvRow row{.line = line, .startsWithQuote = text.starts_with('"')};
        row.cells.push_back(takeCell(text, separator, line));
        while (text.starts_with(separator)) {
            text.remove_prefix(1);
            row.cells.push_back(takeCell(text, separator, line));
        }
        text.remove_prefix(std::min<std::size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
        row.width = row.cells.size();
        // "\x1A" is the end-of-file mark of DOS.
        while (!row.isLoneGap() && !row.cells.empty() &&
               (row.cells.back().empty() || row.cells.back() == "\x1A"))
            row.cells.pop_back();
        if (row.cells.empty() || row.cells[0].starts_with("sep="))
            continue;
        // Spaces at the end of a line part nothing.
        row.width = separator == ' ' ? row.cells.size() : row.width;
        counted += startsWithHash(row) ? 0 : 1;
        rows.push_back(std::move(row));
    }
    return withoutComments(std::move(rows), separator);
}

/// How many of the first rows have numbers in them, when split at `separator`.
std::size_t scoreSeparator(std::string_view text, char separator)
{
    std::size_t score = 0;
    for (const CsvRow& row : splitRows(text, separator, sampleRows)) {
        const auto numbers = std::ranges::count_if(row.cells, looksLikeNumber);
        const bool isAllNumbers = static_cast<std::size_t>(numbers) == row.cells.size();
        if (separator == ' ' ? isAllNumbers && numbers > 1 : numbers > 0 && row.cells.size() > 1)
            ++score;
    }
    return score;
}

/// Decides between two columns and one with decimal commas. Returns the separator to use.
char settleLoneCommas(const std::string& path, std::string_view text, const CsvHints& hints)
{
    if (hints.decimalMark)
        return hints.decimalMark == ',' ? ';' : ',';
    const CsvRow* firstWithComma = nullptr;
    std::optional<bool> headerHasComma;
    bool mustBeOneColumn = false;
    bool hasData = false;
    const std::vector<CsvRow> lines = splitRows(text, ';', SIZE_MAX);
    // The header of a pandas series.
    if (!lines.empty() && lines[0].cells[0] == ",0")
        return ',';
    for (const CsvRow& row : lines) {
        const std::string_view cell = row.cells[0];
        const auto comma = cell.find(',');
        if (!parseCsvNumber(cell, ',')) {
            const auto cells = splitRows(cell, ',', 1);
            if (hasData || (!cells.empty() && std::ranges::any_of(cells[0].cells, looksLikeNumber)))
                return ',';
            headerHasComma = comma != std::string_view::npos;
            continue;
        }
        hasData = true;
        const bool hasLeadingZero =
            comma != std::string_view::npos && comma + 2 < cell.size() && cell[comma + 1] == '0';
        mustBeOneColumn = mustBeOneColumn || comma == std::string_view::npos || hasLeadingZero;
        if (firstWithComma == nullptr && comma != std::string_view::npos)
            firstWithComma = &row;
    }
    if (firstWithComma == nullptr || headerHasComma == true || hints.expectsIntegersOrPairs)
        return ',';
    if (mustBeOneColumn || headerHasComma == false)
        return ';';
    throw Refusal(fmt::format("{}, line {}, is ambiguous: `{}` is either one number with a decimal "
                              "comma or two numbers. {}",
                              path, firstWithComma->line, firstWithComma->cells[0], decimalCure));
}

/// Removes marks between groups of three digits; false if they stand anywhere else.
bool removeGrouping(std::string& number, char decimalMark)
{
    for (const std::string_view space : {"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x99", "'"})
        number = replaceAll(std::move(number), space, " ");
    const std::string marks{decimalMark == '.' ? ',' : '.', ' '};
    const auto start = number.find_first_of(digits);
    const auto first = number.find_first_of(marks);
    if (first == std::string::npos)
        return true;
    if (start >= first || first - start > 3 || number[start] == '0' ||
        number.find(decimalMark) < number.find_last_of(marks))
        return false;
    for (auto at = first; at != std::string::npos; at = number.find_first_of(marks)) {
        if (std::min(number.find_first_not_of(digits, at + 1), number.size()) != at + 4)
            return false;
        number.erase(at, 1);
    }
    return true;
}

} // namespace

std::optional<Number> parseCsvNumber(std::string_view cell, char decimalMark)
{
    if (decimalMark == '.' || !contains(cell, "."))
        if (const auto plain = parseNumber(cell))
            return plain;

    std::string number = replaceAll(lowercase(cell), "\xE2\x88\x92", "-");
    if (number == "true" || number == "false")
        return std::uint64_t{number == "true" ? 1U : 0U};
    const bool isPercent = number.ends_with('%');
    if (isPercent)
        number = trimCell(number.substr(0, number.size() - 1));
    if (!removeGrouping(number, decimalMark))
        return std::nullopt;
    std::ranges::replace(number, decimalMark, '.');
    return parseNumber(isPercent ? number + "e-2" : number);
}

bool isBrokenValue(std::string_view cell)
{
    const std::string lower = lowercase(cell);
    return contains(" na n/a #n/a null none - #div/0! #value! #ref! #num! #name? #null! ",
                    " " + lower + " ") ||
           (!cell.empty() && cell.find_first_not_of("0123456789+-.,eE") == std::string_view::npos &&
            !isIdentifier(cell));
}

bool looksLikeNumber(std::string_view cell)
{
    return parseCsvNumber(cell, '.') || parseCsvNumber(cell, ',');
}

CsvLayout splitCsv(const std::string& path, std::string_view text, const CsvHints& hints)
{
    // The comma comes late: it also stands inside the numbers of files with another separator.
    char separator = ',';
    std::size_t best = 0;
    for (const char candidate : {'\t', ';', '|', ',', ' '}) {
        const std::size_t score = scoreSeparator(text, candidate);
        if (score > 2 * best) {
            best = score;
            separator = candidate;
        }
    }
    const bool spacesGroupDigits =
        separator == ' ' && std::ranges::any_of(splitRows(text, ' ', sampleRows), [](auto& row) {
            return row.cells.size() == 1 && looksLikeNumber(row.cells[0]);
        });
    if (text.starts_with("sep=") && text.size() > 4)
        separator = text[4];
    else if (spacesGroupDigits)
        separator = '\t';
    else if (best == 0)
        separator = contains(text, ";") ? ';' : ',';
    else if (separator == ',')
        separator = settleLoneCommas(path, text, hints);
    return {splitRows(text, separator, SIZE_MAX), separator};
}

char findDecimalMark(const std::string& path, const CsvLayout& layout, std::size_t firstRow,
                     const std::vector<std::size_t>& columns)
{
    struct Evidence {
        unsigned line = 0;
        std::string_view cell;
    };
    Evidence point;
    Evidence comma;
    Evidence either;
    for (std::size_t i = firstRow; i < layout.rows.size(); ++i) {
        const CsvRow& row = layout.rows[i];
        for (const std::size_t column : columns) {
            const std::string_view cell = column < row.cells.size() ? row.cells[column] : "";
            const bool hasComma = contains(cell, ",");
            if (!hasComma && (point.line != 0 || !contains(cell, ".")))
                continue;
            const bool readsWithPoint = parseCsvNumber(cell, '.').has_value();
            const bool readsWithComma = parseCsvNumber(cell, ',').has_value();
            Evidence& evidence = !readsWithComma ? point : (readsWithPoint ? either : comma);
            if (evidence.line == 0 && (readsWithPoint || readsWithComma))
                evidence = {row.line, cell};
        }
    }
    if (point.line != 0 && comma.line != 0)
        throw Refusal(fmt::format("{} has a decimal point in line {} (`{}`) and a decimal comma in "
                                  "line {} (`{}`): use one of the two throughout",
                                  path, point.line, point.cell, comma.line, comma.cell));
    if (point.line != 0 || comma.line != 0 || either.line == 0)
        return comma.line != 0 ? ',' : '.';

    // Programs that separate with semicolons do so because their decimal mark is the comma.
    const char usual = layout.separator == ';' ? ',' : '.';
    if (contains(either.cell, std::string(1, usual)))
        return usual;
    throw Refusal(fmt::format("{}, line {}, is ambiguous: the mark in `{}` either groups thousands "
                              "or starts the decimals. {}",
                              path, either.line, either.cell, decimalCure));
}

} // namespace clyde
