#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <utility>

#include "runtime/heap/heap_image.h"
#include "runtime/heap/string_table.h"
#include "runtime/jdk/jni/invocation.h"
#include "runtime/jdk/snapshot/contents.h"
#include "runtime/jdk/snapshot/library_state.h"
#include "runtime/jdk/snapshot/snapshot.h"
#include "runtime/jdk/snapshot/snapshot_file.h"
#include "runtime/model/known.h"
#include "runtime/support/statistics.h"
#include "runtime/support/text.h"

namespace shunt::snapshot {
namespace {

// Why a launch needs a plain boot.
struct Unfit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class NameList {
 public:
  NameList(const SnapshotFile& file, Section section) : lines_(file.read(section)) {}

  bool has(std::string_view name) const {
    const std::string_view lines(reinterpret_cast<const char*>(lines_.data()), lines_.size());
    return lines.find(fmt::format("\n{}\n", name)) != std::string_view::npos;
  }

 private:
  std::vector<uint8_t> lines_;
};

// Classes that the snapshot has initialised have already asked whether to check their assertions.
bool reachesTheLibrary(const AssertionSwitch& option) {
  const std::string_view root = std::string_view(option.name).substr(0, option.name.find('.'));
  return option.enabled && (root == "java" || root == "jdk" || root == "sun");
}

bool enablesLibraryAssertions(const AssertionSwitches& assertions) {
  return assertions.systemDefault || std::ranges::any_of(assertions.classes, reachesTheLibrary) ||
         std::ranges::any_of(assertions.packages, reachesTheLibrary);
}

void checkOptions(const CommandLine& line) {
  const Options& values = line.options;
  const auto conflicts = std::to_array<std::pair<bool, const char*>>({
      {values.verboseClass, "the log of class loading must list the classes of the boot"},
      {values.bytecodeVerificationLocal, "its classes have not been verified"},
      {!values.siteLog.empty(), "the site log must count the calls of the boot"},
      {!line.agents.empty(), "an agent could not transform the classes that it has loaded"},
      {!line.bootClassPathAppend.empty(), "-Xbootclasspath/a changes where the JDK's classes come from"},
      {!line.modulePatches.empty(), "--patch-module changes where the JDK's classes come from"},
      {enablesLibraryAssertions(line.assertions), "an option enables assertions in the JDK"},
  });
  for (const auto& [applies, reason] : conflicts) {
    if (applies) {
      throw Unfit(reason);
    }
  }
}

// A boot leaves profiles, and the compiler's decisions under -Xbatch must be the same with the site log and without.
bool isWanted(const Options& values) {
  return values.sharing == Sharing::On || (values.sharing == Sharing::Auto && values.backgroundCompilation);
}

// The snapshot's module graph grew from the default roots, and adding a root that is in it changes nothing.
class ModuleRoots {
 public:
  explicit ModuleRoots(const SnapshotFile& file) : modules_(file, Section::ModuleNames) {}

  // False if the property names no roots.
  bool take(const SystemProperty& property) {
    const bool isMain = property.key == "jdk.module.main";
    if (!isMain && !property.key.starts_with("jdk.module.addmods.")) {
      return false;
    }
    hasMainModule_ |= isMain;
    for (std::string_view rest = property.value; !rest.empty();) {
      const std::string_view name = takeUntil(rest, ',');
      addsDefaults_ |= name == kDefaults;
      addsOthers_ |= name != kDefaults && !modules_.has(name);
    }
    return true;
  }

  bool giveTheSameGraph() const { return !addsOthers_ && (addsDefaults_ || !hasMainModule_); }

 private:
  static constexpr std::string_view kDefaults = "ALL-DEFAULT";

  NameList modules_;
  bool hasMainModule_ = false;
  bool addsDefaults_ = false;
  bool addsOthers_ = false;
};

void checkProperties(const CommandLine& line, const SnapshotFile& file) {
  const NameList alreadyRead(file, Section::PropertyNames);
  ModuleRoots roots(file);
  for (const SystemProperty& property : line.properties) {
    if (!roots.take(property) && !isReadAgain(property.key) &&
        (property.key.starts_with("jdk.module.") || alreadyRead.has(property.key))) {
      throw Unfit(fmt::format("the property {} affects the boot", property.key));
    }
  }
  if (!roots.giveTheSameGraph()) {
    throw Unfit("the options ask for other modules");
  }
}

void checkHeap(const SnapshotFile& file) {
  if (!hasRoomForImage(file.sizeOf(Section::Objects))) {
    throw Unfit("the heap is too small");
  }
}

template <typename T>
std::span<const T> viewAs(const std::vector<uint8_t>& bytes) {
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

void map(const SnapshotFile& file) {
  reserveFixed(kMetadataRange, "class metadata");
  file.mapAt(Section::Metadata, kMetadataRange.begin);
  file.mapAt(Section::Objects, kHeapRange.begin);
  adoptHeapImage(file.sizeOf(Section::Objects), viewAs<Ref>(file.read(Section::CardOwners)));
  restoreInternedStrings(viewAs<InternedString>(file.read(Section::InternedStrings)));
  std::memcpy(savedGlobals().data(), file.read(Section::Globals).data(), savedGlobals().size());
}

void resume(Thread& thread) {
  thread.hashState = progress.hashState;
  statistics.classesLoaded.add(progress.classesLoaded);
  // Mirrors are made only once this is known.
  known::javaClass.get();
  resumeMainThread(thread, decode(*progress.mainThread));
}

}  // namespace

bool restore(Thread& thread) {
  const Launch& launch = currentLaunch();
  if (!isWanted(options)) {
    return false;
  }
  std::optional<SnapshotFile> file;
  try {
    checkOptions(launch.commandLine);
    file.emplace(snapshotPath(launch), launch.javaHome);
    checkProperties(launch.commandLine, *file);
    checkHeap(*file);
  } catch (const std::runtime_error& error) {
    if (options.sharing == Sharing::On) {
      throw std::runtime_error(fmt::format("-Xshare:on, but the start-up snapshot cannot be used: {}", error.what()));
    }
    return false;
  }
  map(*file);
  resume(thread);
  return true;
}

}  // namespace shunt::snapshot
