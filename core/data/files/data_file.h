#pragma once

#include "data/files/buffer_target.h"

// Chooses the format by the file's ending: .npy, .csv (.tsv, .txt), .png, and raw bytes for the
// rest.
namespace clyde {

Array loadDataFile(const std::string& path, const std::vector<std::string>& selectors,
                   const BufferTarget& target);

/// `name` heads the column of a CSV file.
void saveDataFile(const std::string& path, const std::string& name, const Array& array);

} // namespace clyde
