#pragma once

#include "data/files/conform.h"

namespace clyde {

namespace os {
class OutputFile;
}

/// Reads the columns that `element` needs: the one that `selectors` names, those named as a
/// struct's fields, or else all.
FileData readCsv(const std::string& path, const std::vector<std::string>& selectors,
                 const Type& element);

/// One row for each element under a header; a matrix of scalars is written as one, with no header.
void writeCsv(os::OutputFile& file, const std::string& name, const Array& array, char separator);

/// `text` as a cell that a spreadsheet takes for text, never for a formula or a number.
std::string spreadsheetText(std::string_view text);

/// A table of text under its headings. Numbers stay numbers, and no other cell can be a formula.
std::string csvText(const std::vector<std::vector<std::string>>& rows);

} // namespace clyde
