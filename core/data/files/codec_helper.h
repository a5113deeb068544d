#pragma once

#include "model/array.h"
#include "os/channel.h"

// JPEG, TIFF, OpenEXR and ZIP are left to clyde-codecs. So a damaged file can crash only that
// helper, and all else runs on a machine that lacks their libraries.
namespace clyde {

/// The helper's arguments are `words`. It is sent `input`, if there is one, and answers with one
/// array of scalars. `subject` stands before the cause in a refusal.
Array askCodecs(const std::vector<std::string>& words, const std::string& subject,
                const Array* input = nullptr);

/// For an array of scalars.
void sendArray(os::Channel& channel, const Array& array);
Array receiveArray(os::Channel& channel);

} // namespace clyde
