#pragma once

#include "model/item_values.h"

namespace clyde {

class Looker;

void addProbe(Looker& looker, Probe asked);

} // namespace clyde
