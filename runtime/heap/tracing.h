#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "runtime/heap/crew.h"
#include "runtime/heap/object_layout.h"
#include "runtime/heap/work_list.h"

// How both collectors trace. Each member of the crew has a worker, which empties its own work list in batches. Between
// two batches it gives half of the list to a member that is idle. While it is alone it needs no atomic instruction.
namespace shunt {

// A worker derives from this, and says what a step is:
//   void reach(Ref& field)                             pushes an item, if the field leads to work
//   void reachReferent(Object* reference)              the same for the referent of a java.lang.ref.Reference
//   template <bool IsAlone> void follow(Item item)     deals with the item's object, unless some worker has
//   void scanRange(AddressRange range)                 looks into the start of the range, and pushes the rest
template <typename Worker, typename Item>
class alignas(kMemberAlignment) WorkerBase {
 public:
  WorkList<Item> work;

  // Takes about so many steps, unless the work runs out.
  template <bool IsAlone>
  [[gnu::noinline]] void runBatch(int32_t steps) {
    constexpr int32_t kStepsPerScan = 8;
    constexpr int32_t kStepsPerTurn = 16;
    while (steps > 0 && !work.isEmpty()) {
      if (work.shouldScanRange()) {
        worker().scanRange(work.popRange());
        steps -= kStepsPerScan;
        continue;
      }
      for (int32_t step = 0; step < kStepsPerTurn && work.refillQueue(); step++) {
        worker().template follow<IsAlone>(work.pop());
      }
      steps -= kStepsPerTurn;
    }
  }

 protected:
  [[gnu::always_inline]] void reachFields(Object* object, const Class& klass) {
    forEachField(
        object, klass, [this](Ref& field) { worker().reach(field); },
        [this](Object* reference) { worker().reachReferent(reference); },
        [this](std::span<Ref> run) { reachRun(run); });
  }

  // For a range of references that lie side by side.
  void scanRun(AddressRange range) { reachRun({pointerAt<Ref>(range.begin), range.size / sizeof(Ref)}); }

 private:
  friend Worker;
  WorkerBase() = default;

  Worker& worker() { return static_cast<Worker&>(*this); }

  [[gnu::always_inline]] void reachRun(std::span<Ref> run) {
    constexpr size_t kLongestSlice = kCardSize / sizeof(Ref);
    if (run.size() > kLongestSlice) [[unlikely]] {
      work.pushRange(addressOf(&run[kLongestSlice]), addressOf(run.data()) + run.size_bytes());
      run = run.first(kLongestSlice);
    }
    for (Ref& field : run) {
      worker().reach(field);
    }
  }
};

// The workers of one collection.
template <typename Worker>
class Tracing {
 public:
  // Each worker is made from its member's number and these arguments.
  template <typename... Arguments>
  explicit Tracing(Help help, Arguments&... arguments) : help_(help) {
    workers_.reserve(Crew::kLargestSize);
    for (uint32_t member = 0; member < Crew::kLargestSize; member++) {
      workers_.emplace_back(member, arguments...);
    }
  }

  // Outside `complete`, the leader is alone.
  Worker& leader() { return workers_.front(); }
  std::span<Worker> workers() { return workers_; }

  // Traces all that the leader's work leads to.
  void complete() {
    if (help_ == Help::OnceLarge) {
      leader().template runBatch<true>(kStepsBeforeHelp);
    }
    drain(leader());
    crew_.finish();
  }

 private:
  // Several times as long as it takes to wake a helper.
  static constexpr int32_t kStepsBeforeHelp = 32'768;
  static constexpr int32_t kBatchSteps = 2048;
  static constexpr int32_t kEagerBatchSteps = 16;

  void drain(Worker& worker) {
    const int32_t steps = help_ == Help::AtOnce ? kEagerBatchSteps : kBatchSteps;
    while (!worker.work.isEmpty()) {
      if (help_ != Help::Never && worker.work.isWorthSplitting() && crew_.hasIdleMember()) {
        crew_.post([this, part = worker.work.split()](uint32_t member) mutable {
          workers_[member].work = std::move(part);
          drain(workers_[member]);
        });
      }
      if (crew_.isAlone()) {
        worker.template runBatch<true>(steps);
      } else {
        worker.template runBatch<false>(steps);
      }
    }
  }

  Help help_;
  Crew& crew_ = Crew::get();
  std::vector<Worker> workers_;
};

}  // namespace shunt
