#pragma once

#include <cstdint>
#include <string>

#include "tools/lab/common/words.h"

// A VM's options are fixed for the life of its process, so every benchmark runs its Java program in children: one on
// Shunt, then one on each HotSpot. The row's time is Shunt's, and its counters compare that with the fastest HotSpot.
namespace shunt::bench {

using lab::Words;
using lab::operator+;

enum class Timing : uint8_t {
  Reported,      // the program times itself with kernels.Stopwatch
  WholeProcess,  // from start to exit; all that it prints is the checksum
};

struct Race {
  std::string name;
  Words program;  // a class of bench/java and its arguments
  Words shuntOptions;
  Words hotSpotOptions;
  Timing timing = Timing::Reported;
};

// `hotSpots` are the paths of `java` launchers.
void registerRace(const Race& race, const Words& hotSpots);

// Whether a VM failed, or two disagreed on a checksum.
bool anyRaceFailed();

}  // namespace shunt::bench
