#pragma once

#include <tsl/robin_map.h>

#include <deque>
#include <memory>

#include "runtime/sitelog/receiver_order.h"
#include "runtime/sitelog/sites.h"

namespace shunt::sitelog {

// Takes the records from the threads' buffers and adds them up, first by probe and class, and in the end by site.
class Counts {
 public:
  Counts(LogFile& file, Names& names, Sites& sites, ReceiverOrder& order)
      : file_(file), names_(names), sites_(sites), order_(order) {}

  uint32_t probeFor(const ProbeRequest& request);
  void makeRoom(Thread& thread);
  void release(Thread& thread);
  // The thread's newest record is that of the call. No other cache changes meanwhile.
  void noteMiss(Thread& thread, CallSite& callSite, const Class& receiver, CacheState before);

  // Gives the sites all that any thread has counted so far, and keeps no class's address.
  void settle();

  // Time passes in slices, which get wider so that a run has few. All are in microseconds.
  uint64_t sliceWidth() const { return sliceWidth_; }
  uint64_t timeLeftInSlice() const { return sliceWidth_ - (file_.time() % sliceWidth_); }
  void startSlice();

 private:
  static constexpr uint64_t kFirstSliceWidth = 10'000;
  static constexpr size_t kBufferCapacity = 4 * kMaxUndoneRecords;
  static constexpr size_t kRecentCount = size_t{1} << 15;
  static constexpr uint32_t kNoKey = UINT32_MAX;

  struct Buffer {
    std::array<Record, kBufferCapacity> records;
    // The records before this one have been added up. If some of them are then taken back, which unloading can bring
    // about, they are passed over when they come again.
    size_t taken = 0;
    uint64_t slice = 0;
  };

  // The calls of one probe for one class.
  struct Row {
    Record record;
    std::vector<CallsAt> history;
  };

  // What of a row changes often.
  struct Tally {
    uint64_t calls;  // in this slice; the row has the earlier ones
    uint64_t slice;
    uint32_t row;
    uint32_t orderKey;
  };

  // An entry of the direct-mapped cache in front of the tallies, which takes nearly all records without a branch.
  struct Recent {
    uint64_t record = 0;
    uint64_t calls = 0;
  };

  struct RecordHash {
    size_t operator()(uint64_t record) const;
  };

  const Probe& probeOf(Record record) const;
  uint32_t orderKeyOf(Record record);
  Tally& tallyOf(Record record);
  void closeSlice(Tally& tally);
  void spill(Recent& recent);
  void spillAll();
  void take(Buffer& buffer, size_t end);
  void addToOrder(std::span<const Record> records);

  LogFile& file_;
  Names& names_;
  Sites& sites_;
  ReceiverOrder& order_;
  std::deque<Probe> probes_;
  std::unordered_map<Thread*, std::unique_ptr<Buffer>> buffers_;
  tsl::robin_map<uint64_t, Tally, RecordHash> tallies_;  // by the bits of the record
  std::deque<Row> rows_;
  std::array<Recent, kRecentCount> recent_;
  uint64_t recentSlice_ = 0;
  uint64_t sliceWidth_ = kFirstSliceWidth;
  uint64_t slice_ = 0;  // the time at which the current one began
};

}  // namespace shunt::sitelog
