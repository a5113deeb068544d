#include "data/files/csv.h"

#include "data/files/csv_layout.h"
#include "model/finding.h"
#include "model/text.h"
#include "os/files.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

constexpr std::uint64_t largestCsv = 1U << 30U;

std::string_view cellOf(const CsvRow& row, std::size_t column)
{
    return column < row.cells.size() ? row.cells[column] : std::string_view();
}

std::string comparableName(std::string_view name)
{
    while (name.starts_with('#') || name.starts_with('\''))
        name = trim(name.substr(1));
    return replaceAll(replaceAll(lowercase(name), "\xC2\xA0", " "), "\"\"", "\"");
}

/// `,0,1`: pandas numbers columns that have no names.
bool isNumberedHeader(const CsvRow& row)
{
    for (std::size_t i = 1; i < row.cells.size(); ++i)
        if (row.cells[i] != std::to_string(i - 1))
            return false;
    return row.cells.size() > 1 && row.cells[0].empty();
}

class CsvReader {
public:
    CsvReader(const std::string& path, const std::vector<std::string>& selectors,
              const Type& element)
        : path_(path), text_(os::readTextFile(path, largestCsv).utf8), leaves_(leavesOf(element))
    {
        std::vector<std::string> nameParts;
        for (const std::string& selector : selectors) {
            if (selector == "decimal=comma" || selector == "decimal=point")
                hints_.decimalMark = selector == "decimal=comma" ? ',' : '.';
            else
                nameParts.push_back(selector);
        }
        selected_ = join(nameParts, ":");
        hints_.expectsIntegersOrPairs = leaves_.size() == 2 || !isFloating(leaves_.at(0).scalar);
        layout_ = splitCsv(path, text_, hints_);
    }

    FileData read()
    {
        findData();
        alignHeader();
        if (!selected_.empty())
            columns_ = {selectedColumn()};
        else if (!takeColumnsByName())
            takeAllColumns();
        checkRows();
        return convert();
    }

private:
    const std::vector<CsvRow>& rows() const { return layout_.rows; }

    std::optional<std::size_t> columnNamed(const CsvRow& row, std::string_view name) const
    {
        const auto isMatch = [&](auto cell) {
            return comparableName(cell) == comparableName(name);
        };
        if (std::ranges::count_if(row.cells, isMatch) > 1)
            throw Refusal(fmt::format("{} has several columns called `{}`: choose one by its "
                                      "number, as in `:2`",
                                      path_, name));
        const auto found = std::ranges::find_if(row.cells, isMatch);
        if (found == row.cells.end())
            return std::nullopt;
        return found - row.cells.begin();
    }

    /// Titles and the header end at the last row without a number that no whole row comes before.
    void findData()
    {
        const auto hasValue = [](const CsvRow& row) {
            return std::ranges::any_of(row.cells, looksLikeNumber) ||
                   std::ranges::any_of(row.cells, isBrokenValue) || row.isLoneGap();
        };
        const auto last = std::find_if(rows().rbegin(), rows().rend(), hasValue);
        if (last == rows().rend())
            throw Refusal(fmt::format("{} has no numbers in it", path_));
        const auto numberColumns = [](const CsvRow& row) {
            std::vector<bool> isNumber;
            isNumber.reserve(row.cells.size());
            for (const std::string_view cell : row.cells)
                isNumber.push_back(looksLikeNumber(cell));
            return isNumber;
        };
        const std::vector<bool> pattern = numberColumns(*last);
        const bool hasName = !selected_.empty() && !parseNumber(selected_);
        for (std::size_t i = 0; i < rows().size(); ++i) {
            if (hasName && columnNamed(rows()[i], selected_)) {
                firstRow_ = i + 1;
                return;
            }
            if (!hasValue(rows()[i]) || (isNumberedHeader(rows()[i]) && !last->cells[0].empty()))
                firstRow_ = i + 1;
            else if (numberColumns(rows()[i]) == pattern && (!hasName || i > 20))
                break;
        }
        if (firstRow_ == rows().size() && hasValue(rows()[0]))
            firstRow_ = 0;
    }

    bool startsWithRowNumbers() const
    {
        std::uint64_t last = 0;
        return std::all_of(rows().begin() + static_cast<std::ptrdiff_t>(firstRow_), rows().end(),
                           [&](const CsvRow& row) {
                               const std::optional<Number> number = parseNumber(row.cells[0]);
                               const auto* whole =
                                   number ? std::get_if<std::uint64_t>(&*number) : nullptr;
                               return whole != nullptr && std::exchange(last, *whole) < *whole;
                           });
    }

    /// R writes no heading at all above its row names.
    void alignHeader()
    {
        if (firstRow_ == 0 || firstRow_ == rows().size())
            return;
        CsvRow& header = layout_.rows[firstRow_ - 1];
        const CsvRow& first = rows()[firstRow_];
        // A title, too, can have one cell fewer than the numbers below it.
        const bool areNames =
            (first.startsWithQuote && header.startsWithQuote) || !looksLikeNumber(first.cells[0]) ||
            (header.width > 1 &&
             ((!selected_.empty() && columnNamed(header, selected_)) || startsWithRowNumbers()));
        if (header.width + 1 == first.cells.size() && areNames)
            header.cells.insert(header.cells.begin(), "");
    }

    std::vector<std::string> headerNames() const
    {
        if (firstRow_ == 0)
            return {};
        return {rows()[firstRow_ - 1].cells.begin(), rows()[firstRow_ - 1].cells.end()};
    }

    std::size_t selectedColumn() const
    {
        if (firstRow_ > 0)
            if (const auto column = columnNamed(rows()[firstRow_ - 1], selected_))
                return *column;
        const auto number = parseNumber(selected_);
        if (number && std::holds_alternative<std::uint64_t>(*number) && toDouble(*number) >= 1)
            return std::get<std::uint64_t>(*number) - 1;
        throw Refusal(fmt::format("{} has no column `{}`. {}", path_, selected_,
                                  firstRow_ == 0 ? "It has no header: count from 1, as in `:2`."
                                                 : suggestName(selected_, headerNames())));
    }

    bool takeColumnsByName()
    {
        if (firstRow_ == 0 || leaves_.size() < 2)
            return false;
        std::vector<std::string> missing;
        bool isOutOfOrder = false;
        for (std::size_t i = 0; i < leaves_.size(); ++i) {
            const auto column = columnNamed(rows()[firstRow_ - 1], leaves_[i].name);
            if (column)
                columns_.push_back(*column);
            else
                missing.push_back("`" + leaves_[i].name + "`");
            isOutOfOrder = isOutOfOrder || (column && *column != i);
        }
        if (!missing.empty() && isOutOfOrder)
            throw Refusal(fmt::format("{} has columns for some fields, but none for {}", path_,
                                      listInWords(missing, "or")));
        if (!missing.empty())
            columns_.clear();
        return missing.empty();
    }

    void takeAllColumns()
    {
        std::size_t width = 0;
        for (std::size_t i = firstRow_; i < rows().size(); ++i)
            width = std::max(width, rows()[i].width);
        const auto isUsed = [&](std::size_t column) {
            return std::any_of(rows().begin() + static_cast<std::ptrdiff_t>(firstRow_),
                               rows().end(),
                               [&](const CsvRow& row) { return !cellOf(row, column).empty(); });
        };
        const auto names = headerNames();
        std::size_t end = width;
        while (end > names.size() && !isUsed(end - 1))
            --end;
        // pandas and R write row names under an empty heading.
        const bool hasRowNames = names.size() == end && end > 1 && names[0].empty();
        for (std::size_t column = hasRowNames ? 1 : 0; column < end; ++column) {
            // An empty column is a margin, unless it has a heading, or lies inside a table that has
            // none.
            const bool hasHeader = names.size() == end;
            if (isUsed(column) || (hasHeader ? !names[column].empty() : !columns_.empty()))
                columns_.push_back(column);
        }
    }

    void checkRows() const
    {
        if (firstRow_ == rows().size() || columns_.empty())
            throw Refusal(fmt::format("{} has no numbers under its header", path_));
        const CsvRow& last = rows().back();
        const auto isTotal = [](std::string_view cell) {
            const std::string word = replaceAll(lowercase(cell), ":", "");
            return word == "total" || word == "totals" || word == "sum" || word == "grand total";
        };
        if (std::ranges::any_of(last.cells, isTotal))
            throw Refusal(fmt::format("{}, line {}, looks like a row of totals, not data: remove "
                                      "it, or change its label",
                                      path_, last.line));
    }

    std::string columnTitle(std::size_t column) const
    {
        const std::string_view name = firstRow_ > 0 ? cellOf(rows()[firstRow_ - 1], column) : "";
        return name.empty() ? fmt::format("column {}", column + 1)
                            : fmt::format("column {} (`{}`)", column + 1, excerpt(name));
    }

    Number numberAt(const CsvRow& row, std::size_t column, char decimalMark) const
    {
        const std::string_view cell = cellOf(row, column);
        if (const auto number = parseCsvNumber(cell, decimalMark))
            return *number;
        const std::string place =
            fmt::format("{}, at line {}, {}", path_, row.line, columnTitle(column));
        if (cell.empty())
            throw Refusal(place + ": the value is missing. Fill it in; `nan` will do for a float");
        throw Refusal(
            fmt::format("{}: `{}` is not a number. Correct it{}", place, excerpt(cell),
                        columns_.size() > 1 ? ", or take one column with @file.csv:NAME" : ""));
    }

    FileData convert() const
    {
        const char mark = hints_.decimalMark ? *hints_.decimalMark
                                             : findDecimalMark(path_, layout_, firstRow_, columns_);
        // A long list of numbers is as often written in one row as in one column.
        const std::size_t height = rows().size() - firstRow_;
        Array array{{.kind = Type::Kind::Struct, .size = 8 * columns_.size()}, {height}};
        array.bytes = Bytes(height * array.element.size);
        std::vector<unsigned> lines;
        std::vector<std::string> titles;
        std::vector<Number> numbers(height * columns_.size());
        for (std::size_t y = 0; y < height; ++y) {
            lines.push_back(rows()[firstRow_ + y].line);
            for (std::size_t x = 0; x < columns_.size(); ++x)
                numbers[x * height + y] = numberAt(rows()[firstRow_ + y], columns_[x], mark);
        }
        for (std::size_t x = 0; x < columns_.size(); ++x) {
            titles.push_back(columnTitle(columns_[x]));
            array.element.fields.push_back(
                {"", 8 * x,
                 Type::of(
                     storeColumn(std::span(numbers).subspan(x * height, height), array, 8 * x))});
        }
        if (height == 1 && columns_.size() > 1)
            array.shape.clear();
        const auto placeOf = [lines, titles](std::uint64_t position) {
            return fmt::format("line {}, {}", lines.at(position / titles.size()),
                               titles.at(position % titles.size()));
        };
        return {.path = path_, .array = std::move(array), .isTable = true, .placeOf = placeOf};
    }

    /// Stores a column in the first 64-bit type that holds all of it exactly.
    static Scalar storeColumn(std::span<const Number> numbers, Array& array, std::size_t offset)
    {
        const bool hasReal = std::ranges::any_of(
            numbers, [](const Number& number) { return std::holds_alternative<double>(number); });
        for (const Scalar scalar : {Scalar::Long, Scalar::ULong, Scalar::Double}) {
            std::size_t y = 0;
            while ((!hasReal || scalar == Scalar::Double) && y < numbers.size() &&
                   storeNumber(numbers[y], array.at(y) + offset, scalar))
                ++y;
            if (y == numbers.size())
                return scalar;
        }
        return Scalar::Double;
    }

    std::string path_;
    std::string text_;
    std::vector<Leaf> leaves_;
    std::string selected_;
    CsvHints hints_;
    CsvLayout layout_;
    std::size_t firstRow_ = 0;
    std::vector<std::size_t> columns_;
};

} // namespace

FileData readCsv(const std::string& path, const std::vector<std::string>& selectors,
                 const Type& element)
{
    return CsvReader(path, selectors, element).read();
}

std::string spreadsheetText(std::string_view text)
{
    std::string cell(text);
    if (!cell.empty() && (!isIdentifier(cell.substr(0, 1)) || looksLikeNumber(cell)))
        cell.insert(0, "'");
    if (cell.find_first_of(",;\t\r\n\"") != std::string::npos)
        cell = "\"" + replaceAll(cell, "\"", "\"\"") + "\"";
    return cell;
}

void writeCsv(os::OutputFile& file, const std::string& name, const Array& array, char separator)
{
    const std::vector<Leaf> leaves = leavesOf(array.element);
    const bool isMatrix = array.element.kind == Type::Kind::Scalar && array.shape.size() > 1;
    const std::uint64_t elementsInRow = isMatrix ? array.shape.back() : 1;
    std::string text;
    for (std::size_t i = 0; i < leaves.size() && !isMatrix; ++i) {
        text += spreadsheetText(leaves[i].name.empty() ? name : leaves[i].name);
        text += i + 1 == leaves.size() ? '\n' : separator;
    }
    for (std::uint64_t i = 0; i < array.count(); ++i) {
        for (const Leaf& leaf : leaves) {
            const std::string number = toText(array.number(i, leaf));
            // Two whole floats to a line would read back as one number with a decimal comma.
            const bool looksWhole = number.find_first_not_of("-0123456789") == std::string::npos;
            text += number + (isFloating(leaf.scalar) && looksWhole ? ".0" : "") + separator;
        }
        if ((i + 1) % elementsInRow == 0)
            text.back() = '\n';
        if (text.size() > (1U << 20U)) {
            file.write(text);
            text.clear();
        }
    }
    file.write(text);
}

std::string csvText(const std::vector<std::vector<std::string>>& rows)
{
    const auto cell = [](const std::string& text) {
        return text.empty() || parseNumber(text) ? text : spreadsheetText(text);
    };
    std::string text;
    for (const std::vector<std::string>& row : rows)
        text += join(mapped(row, cell), ",") + "\n";
    return text;
}

} // namespace clyde
