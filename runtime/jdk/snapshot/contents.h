#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "runtime/jdk/boot/boot.h"
#include "runtime/support/snapshot_state.h"

// What dumping and restoring share.
namespace shunt::snapshot {

// The linker's names for the ends of the SHUNT_SNAPSHOT_STATE globals.
extern "C" std::byte globalsBegin asm("__start_snapshot_state");
extern "C" std::byte globalsEnd asm("__stop_snapshot_state");

inline std::span<std::byte> savedGlobals() {
  return {&globalsBegin, addressOf(&globalsEnd) - addressOf(&globalsBegin)};
}

// Where the run that made the snapshot had got to.
struct Progress {
  Ref* mainThread = nullptr;
  uint32_t hashState = 0;
  uint64_t classesLoaded = 0;
};
SHUNT_SNAPSHOT_STATE inline Progress progress;

inline std::string snapshotPath(const Launch& launch) {
  const std::string_view chosen = launch.commandLine.options.snapshotFile;
  return chosen.empty() ? launch.javaHome + "/lib/server/startup.snapshot" : std::string(chosen);
}

}  // namespace shunt::snapshot
