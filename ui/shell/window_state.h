#pragma once

#include <string>

// What the window keeps from one start to the next.
namespace clyde::ui {

class RecoveryStore;
struct Shell;

/// Opens `path`, or else what was open last. True at the very first start, which opens an example.
bool restoreWindow(Shell& shell, RecoveryStore& recovery, const std::string& path);
void saveWindow(Shell& shell);

} // namespace clyde::ui
