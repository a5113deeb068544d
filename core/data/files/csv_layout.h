#pragma once

#include "model/number.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Finds out how a CSV file is written: what separates its cells, and how it spells numbers.
namespace clyde {

struct CsvRow {
    unsigned line = 0;
    /// Trimmed, and without their outer quotes.
    std::vector<std::string_view> cells;
    /// With the empty cells at its end.
    std::size_t width = 0;
    bool startsWithQuote = false;

    /// `""`, which is how a missing value is written where there is one column.
    bool isLoneGap() const { return width == 1 && startsWithQuote && cells[0].empty(); }
};

struct CsvLayout {
    /// Without empty rows, comments and empty cells at the end of a row.
    std::vector<CsvRow> rows;
    char separator = ',';
};

/// What the user, or the parameter's type, settles.
struct CsvHints {
    std::optional<char> decimalMark;
    /// "1,5" alone on a line is then two numbers.
    bool expectsIntegersOrPairs = false;
};

/// Refuses when "1,5" could be one number or two.
CsvLayout splitCsv(const std::string& path, std::string_view text, const CsvHints& hints);

/// The decimal mark of these cells. Refuses when "1.234" could be either, or both marks are used.
char findDecimalMark(const std::string& path, const CsvLayout& layout, std::size_t firstRow,
                     const std::vector<std::size_t>& columns);

/// Takes grouped thousands, a typographic minus, percent, TRUE and FALSE too.
std::optional<Number> parseCsvNumber(std::string_view cell, char decimalMark);

/// A value that is missing, or was mistyped: a fault in the data, and no title.
bool isBrokenValue(std::string_view cell);

/// Under either decimal mark.
bool looksLikeNumber(std::string_view cell);

} // namespace clyde
