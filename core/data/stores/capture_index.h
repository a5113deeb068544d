#pragma once

#include "model/capture.h"

// capture.json, which lists a capture's launches, with those that have no launch file.
namespace clyde {

std::string captureIndexPath(const std::string& folder);
void writeCaptureIndex(const Capture& capture, const std::string& folder);
Capture readCaptureIndex(const std::string& folder);

} // namespace clyde
