#pragma once

#include "data/files/buffer_target.h"

// Chooses the format by the file's ending, and takes raw bytes where it knows none.
namespace clyde {

Array loadDataFile(const std::string& path, const std::vector<std::string>& selectors,
                   const BufferTarget& target);

/// As from a .npy file. `name` stands for it in messages.
Array loadLentArray(const std::string& name, const LentArray& lent, const BufferTarget& target);

/// Whether a JPEG file's values become 0 to 1 though no selector has asked for that.
bool isScaledUnasked(const std::string& path, const std::vector<std::string>& selectors,
                     const BufferTarget& target);

/// `name` heads the column of a CSV file.
void saveDataFile(const std::string& path, const std::string& name, const Array& array);

} // namespace clyde
