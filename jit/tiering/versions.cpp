#include "jit/tiering/versions.h"

#include <fmt/core.h>

#include <deque>
#include <map>
#include <mutex>
#include <utility>

#include "jit/code/code_cache.h"
#include "jit/code/frames.h"
#include "jit/code/inline_caches.h"
#include "jit/code/native_entries.h"
#include "jit/directives.h"
#include "jit/log/compilation_log.h"
#include "jit/pipeline.h"
#include "jit/tier_log.h"
#include "jit/tiering/compile_queue.h"
#include "runtime/model/unloading.h"
#include "runtime/support/statistics.h"

namespace shunt::jit {
namespace {

constexpr uint32_t kOptimizingLevel = 4;
// A thread is stuck in a loop until that is compiled, whereas a method helps only its next call.
constexpr uint32_t kHeatOfLoop = 4;
// A loop's code holds the whole rest of its method. Once a method's loops have cost this many bytecode bytes, the next
// has to be asked for once for each so many bytes more, which keeps compiling in proportion to running.
constexpr size_t kFreeLoopBytes = 16 * kKiB;
constexpr size_t kLoopBytesPerRequest = 64;
constexpr uint64_t kStressFailuresPerRetirement = 16;

// A method or a loop, at one level.
struct Track {
  const CompiledCode* code = nullptr;
  uint32_t nextVersion = 0;
  bool isCompiling = false;
  bool isRefused = false;
  bool needsNewProfile = false;
  std::optional<uint64_t> lackedRoomAt;  // the code cache's generation
  CompileQueue::Heat heat = 0;
  uint64_t stressFailures = 0;
};

// A method or a loop.
struct Unit {
  std::array<Track, kLevelCount> tracks;
  size_t loopRequests = 0;  // of a loop, by the interpreter
  size_t loopBytes = 0;     // of a method

  Track& at(Level level) { return tracks[static_cast<size_t>(level)]; }

  const CompiledCode* best() {
    const CompiledCode* optimized = at(Level::Optimizing).code;
    return optimized != nullptr ? optimized : at(Level::Baseline).code;
  }
};

// In kCompiledCodeRange.
uint32_t entryOf(const CompiledCode* code) {
  return code == nullptr ? 0 : code->begin - kCompiledCodeRange.begin;
}

bool fitsOnStack(const CompiledCode& code) {
  return addressOf(__builtin_frame_address(0)) - code.frameSize >= Thread::current()->stackLimit;
}

bool mayOptimize(const Method& method) {
  return options.tieredStopAtLevel == kOptimizingLevel && !method.keepsOwnFrame;
}

void perform(const Task& task);

class Versions final : public Compiler {
 public:
  void compileMethod(Method& method) override {
    if (method.isJniOrBuiltin()) {
      compileNativeEntry(method);
    } else {
      compileFirst(method, std::nullopt);
    }
  }

  uint32_t compileLoop(Method& method, uint32_t instruction) override {
    const CompiledCode* code = compileFirst(method, instruction);
    return code != nullptr && fitsOnStack(*code) ? entryOf(code) : 0;
  }

  Readiness requestOptimized(const Task& task) {
    Lock lock(mutex_);
    Track& track = trackOf(task);
    // The counters that ask first after a retirement have not seen what the program does now.
    if (track.code == nullptr && !std::exchange(track.needsNewProfile, false)) {
      request(lock, task);
    }
    if (track.code != nullptr) {
      return Readiness::Ready;
    }
    return track.isCompiling ? Readiness::Compiling : Readiness::NotYet;
  }

  void requestNextVersion(const CompiledCode& code) {
    Lock lock(mutex_);
    if (trackOf(code.task).code == &code && code.task.mayBeRecompiled()) {
      request(lock, code.task);
    }
  }

  void retire(const CompiledCode& code, bool isUnderStress) {
    const Lock lock(mutex_);
    Track& track = trackOf(code.task);
    if (track.code != &code || (isUnderStress && !isDueUnderStress(track))) {
      return;
    }
    if (isUnderStress) {
      track.nextVersion = code.task.version;
    }
    track.needsNewProfile = true;
    replaceCode(code.task, nullptr);
    statistics.retirements.add();
    logRetired(code);
    if (reportsTierChanges()) {
      reportTierChange(fmt::format("retired {}\n", describe(code.task)));
    }
  }

  void finish(const Task& task, CompileResult result, uint64_t cacheGeneration) {
    const Lock lock(mutex_);
    Track& track = trackOf(task);
    track.isCompiling = false;
    track.isRefused = result.isRefused;
    if (result.code == nullptr) {
      track.lackedRoomAt = cacheGeneration;
      return;
    }
    track.nextVersion = task.version + 1;
    replaceCode(task, result.code);
  }

  // Code that relies on a dying class has no frames, or the class would live. Nothing is held against its next version.
  void forgetDyingClasses() {
    const Lock lock(mutex_);
    for (const Task& task : queue_.removeDyingTasks()) {
      trackOf(task).isCompiling = false;
    }
    for (const CompiledCode* code : allCode()) {
      if (Track& track = trackOf(code->task); track.code == code && code->holdings.reliesOnDyingRealm()) {
        track.nextVersion = code->task.version;
        track.needsNewProfile = true;
        replaceCode(code->task, nullptr);
        statistics.unloadedVersions.add();
      }
    }
    forEachDyingClass([this](const Class& klass) {
      for (const Method& method : klass.methods) {
        if (const uint32_t record = method.compilerRecord.get(); record != 0) {
          units_[record - 1].clear();
          freeRecords_.push_back(record);
        }
      }
    });
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  static bool isDueUnderStress(Track& track) {
    track.stressFailures++;
    return track.stressFailures >= kStressFailuresPerRetirement && std::has_single_bit(track.stressFailures);
  }

  uint32_t newRecord() {
    if (freeRecords_.empty()) {
      units_.emplace_back();
      return units_.size();
    }
    const uint32_t record = freeRecords_.back();
    freeRecords_.pop_back();
    return record;
  }

  Unit& unitOf(const Task& task) {
    if (task.method->compilerRecord.get() == 0) {
      task.method->compilerRecord.set(newRecord());
    }
    return units_[task.method->compilerRecord.get() - 1][task.loop];
  }

  Track& trackOf(const Task& task) { return unitOf(task).at(task.level); }

  bool admitLoop(const Task& task) {
    if (trackOf(task).isCompiling) {
      return true;
    }
    size_t& spent = unitOf({.method = task.method, .loop = std::nullopt}).loopBytes;
    size_t& requests = unitOf(task).loopRequests;
    if (spent > kFreeLoopBytes + (requests++ * kLoopBytesPerRequest)) {
      return false;
    }
    spent += task.method->bytecode.size();
    return true;
  }

  const CompiledCode* compileFirst(Method& method, std::optional<uint32_t> loop) {
    const Task baseline{
        .method = &method, .loop = loop, .isProfiling = mayOptimize(method) && !options.compileEverything};
    Lock lock(mutex_);
    Unit& unit = unitOf(baseline);
    if (loop && unit.best() == nullptr && !admitLoop(baseline)) {
      return nullptr;
    }
    if (unit.best() == nullptr && options.compileEverything && mayOptimize(method)) {
      request(lock, {.method = &method, .loop = loop, .level = Level::Optimizing});
    }
    if (unit.best() == nullptr) {
      request(lock, baseline);
    }
    return unit.best();
  }

  // May release the lock for a while.
  void request(Lock& lock, Task task) {
    Track& track = trackOf(task);
    const uint32_t heat = task.loop ? kHeatOfLoop : 1;
    if (track.isCompiling) {
      track.heat += heat;
      return;
    }
    track.isRefused = track.isRefused || !mayCompile(*task.method);
    if (track.isRefused || track.lackedRoomAt == codeCacheGeneration()) {
      return;
    }
    track.isCompiling = true;
    track.heat = heat;
    task.version = track.nextVersion;
    if (options.backgroundCompilation && !options.compileEverything) {
      queue_.add(task, track.heat);
      return;
    }
    lock.unlock();
    perform(task);
    lock.lock();
  }

  void replaceCode(const Task& task, const CompiledCode* code) {
    const CompiledCode* old = std::exchange(trackOf(task).code, code);
    if (!task.loop) {
      setEntry(*task.method, kCompiledCodeRange.begin + entryOf(unitOf(task).best()));
    }
    if (old != nullptr) {
      discardCode(old->begin);
    }
  }

  std::mutex mutex_;
  std::deque<std::map<std::optional<uint32_t>, Unit>> units_;  // by Method::compilerRecord, then by the loop
  std::vector<uint32_t> freeRecords_;
  CompileQueue queue_{perform};
};

Versions& versions() {
  static Versions instance;
  return instance;
}

void perform(const Task& task) {
  const uint64_t generation = codeCacheGeneration();
  versions().finish(task, compile(task), generation);
}

void unloadCode() {
  if (executors.compiler != nullptr) {
    versions().forgetDyingClasses();
    resetDyingInlineCaches();
    freeDeadCode();
  }
}

void visitGuesses(FunctionRef<void(std::span<Ref* const>)> visit) {
  for (const CompiledCode* code : allCode()) {
    if (!code->holdings.guessedCells().empty()) {
      visit(code->holdings.guessedCells());
    }
  }
}

const UnloadingListener codeUnloader(unloadCode);

}  // namespace

Compiler& firstCompiler() {
  forEachGuess = visitGuesses;
  return versions();
}

Readiness requestOptimized(Method& method, std::optional<uint32_t> loop, MethodProfile* profile) {
  return versions().requestOptimized({.method = &method, .loop = loop, .level = Level::Optimizing, .profile = profile});
}

void requestNextVersion(const CompiledCode& code) {
  versions().requestNextVersion(code);
}

void retire(const CompiledCode& code) {
  versions().retire(code, false);
}

void retireUnderStress(const CompiledCode& code) {
  versions().retire(code, true);
}

}  // namespace shunt::jit
