#pragma once

#include <vector>

#include "bench/race.h"

namespace shunt::bench {

// The jobs of java/width: what programs ask of a VM besides dispatch.
void addWidthRaces(std::vector<Race>& races);

}  // namespace shunt::bench
