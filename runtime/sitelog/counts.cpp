#include "runtime/sitelog/counts.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/support/options.h"

namespace shunt::sitelog {
namespace {

constexpr uint64_t kMaxSlices = 64;

// A record names its probe by twice the index, plus this if the code may take the record back.
constexpr uint32_t kMayBeUndone = 1;

size_t recordsBefore(uintptr_t cursor, std::span<const Record> records) {
  return (cursor - addressOf(records.data())) / sizeof(Record);
}

size_t recordCount(const Thread& thread, std::span<const Record> records) {
  return recordsBefore(thread.counts.cursor.load(std::memory_order_acquire), records);
}

}  // namespace

size_t Counts::RecordHash::operator()(uint64_t record) const {
  constexpr uint64_t kMultiplier = 0x9E37'79B9'7F4A'7C15;
  constexpr int kBestBits = 28;
  return std::rotl(record * kMultiplier, kBestBits);
}

uint32_t Counts::probeFor(const ProbeRequest& request) {
  Site& site = sites_.at(request.code, request.instruction);
  Probe probe{.site = &site, .route = request.route, .tier = request.tier, .caller = {}, .onlyFor = {}};
  if (request.caller != nullptr && site.mayHaveSeveralClasses()) {
    probe.caller = Caller{.methodId = names_.idOf(*request.caller), .bci = request.callerBci};
  }
  std::ranges::transform(request.onlyFor, std::back_inserter(probe.onlyFor), &Class::classWord);

  auto known = std::ranges::find_if(site.probes, [&](uint32_t index) { return probes_[index] == probe; });
  if (known == site.probes.end()) {
    known = site.probes.insert(known, probes_.size());
    probes_.push_back(std::move(probe));
  }
  const bool makesNoCall = request.route == Route::Inlined || request.route == Route::TypeTest;
  return (*known * 2) + (makesNoCall && request.tier == CodeTier::Optimized ? kMayBeUndone : 0);
}

const Probe& Counts::probeOf(Record record) const {
  return probes_[record.probe / 2];
}

uint32_t Counts::orderKeyOf(Record record) {
  const Probe& probe = probeOf(record);
  Site& site = *probe.site;
  if (!order_.follows(site)) {
    return kNoKey;
  }
  Class& receiver = *pointerAt<Class>(record.classWord);
  const bool isCached = probe.route == Route::Cache && options.useInlineCaches && site.targetFor(receiver) != nullptr;
  return order_.keyFor(site, names_.of(receiver), isCached);
}

Counts::Tally& Counts::tallyOf(Record record) {
  const auto bits = std::bit_cast<uint64_t>(record);
  auto found = tallies_.find(bits);
  if (found == tallies_.end()) [[unlikely]] {
    const auto row = static_cast<uint32_t>(rows_.size());
    rows_.push_back({.record = record, .history = {}});
    found = tallies_.emplace(bits, Tally{.calls = 0, .slice = 0, .row = row, .orderKey = orderKeyOf(record)}).first;
  }
  return found.value();
}

void Counts::closeSlice(Tally& tally) {
  if (tally.calls == 0) {
    return;
  }
  // Threads take turns, and some are still in an earlier slice.
  std::vector<CallsAt>& history = rows_[tally.row].history;
  auto entry = std::ranges::lower_bound(history, tally.slice, {}, &CallsAt::time);
  if (entry == history.end() || entry->time != tally.slice) {
    entry = history.insert(entry, {.time = tally.slice, .calls = 0});
  }
  entry->calls += std::exchange(tally.calls, 0);
}

// Once the file is closed nothing is added up, since the classes of late records are not kept track of.
void Counts::take(Buffer& buffer, size_t end) {
  const size_t begin = std::exchange(buffer.taken, end);
  if (file_.isClosed()) {
    return;
  }
  for (size_t index = begin; index < end; index++) {
    Tally& tally = tallyOf(buffer.records[index]);
    if (tally.slice != buffer.slice) [[unlikely]] {
      closeSlice(tally);
      tally.slice = buffer.slice;
    }
    tally.calls++;
    if (tally.orderKey != kNoKey) [[unlikely]] {
      order_.append(tally.orderKey);
    }
  }
}

void Counts::makeRoom(Thread& thread) {
  std::unique_ptr<Buffer>& buffer = buffers_[&thread];
  CountBuffer& cursors = thread.counts;
  if (buffer == nullptr) {
    buffer = std::make_unique_for_overwrite<Buffer>();
    cursors.cursor = addressOf(buffer->records.data());
    cursors.checkpoints.fill(cursors.cursor);
  }
  const std::span<Record> records = buffer->records;
  const size_t end = recordCount(thread, records);
  size_t firstKept = end;
  while (firstKept > 0 && end - firstKept < kMaxUndoneRecords && (records[firstKept - 1].probe & kMayBeUndone) != 0) {
    firstKept--;
  }
  // Taking back what was settled for the unloading of classes leaves `taken` ahead, which skips it the second time.
  const size_t taken = std::max(buffer->taken, firstKept);
  take(*buffer, taken);

  std::shift_left(records.begin(), records.begin() + end, firstKept);
  const auto moved = [&](uintptr_t position) {
    return addressOf(records.data() + std::max(recordsBefore(position, records), firstKept) - firstKept);
  };
  std::ranges::transform(cursors.checkpoints, cursors.checkpoints.begin(), moved);
  cursors.cursor = moved(cursors.cursor);
  cursors.limit = addressOf(records.data()) + records.size_bytes();
  buffer->taken = taken - firstKept;
  buffer->slice = slice_;
}

void Counts::release(Thread& thread) {
  if (const auto entry = buffers_.extract(&thread)) {
    take(*entry.mapped(), recordCount(thread, entry.mapped()->records));
  }
  thread.counts.cursor = 0;
  thread.counts.limit = 0;
}

void Counts::noteMiss(Thread& thread, CallSite& callSite, const Class& receiver, CacheState before) {
  if (callSite.binding.get() == Binding::Direct) {
    return;
  }
  // Taking the records now puts the misses of all threads in the order in which the caches saw them.
  Buffer& buffer = *buffers_.at(&thread);
  const size_t end = recordCount(thread, buffer.records);
  take(buffer, std::max(buffer.taken, end));
  const Probe& probe = probeOf(buffer.records[end - 1]);
  sites_.noteMiss(*probe.site, probe.tier, receiver, before);
}

void Counts::settle() {
  startSlice();
  for (const auto& [thread, buffer] : buffers_) {
    take(*buffer, std::max(buffer->taken, recordCount(*thread, buffer->records)));
  }
  for (auto each = tallies_.begin(); each != tallies_.end(); ++each) {
    closeSlice(each.value());
  }
  for (const Row& row : rows_) {
    sites_.add(probeOf(row.record), pointerAt<Class>(row.record.classWord), row.history);
  }
  tallies_.clear();
  rows_.clear();
}

// Each thread's next record finds its buffer full, so the earlier ones are added to the slice in which they were made.
void Counts::startSlice() {
  const uint64_t now = file_.time();
  while (now >= kMaxSlices * sliceWidth_) {
    sliceWidth_ *= 2;
  }
  slice_ = std::max(slice_, now - (now % sliceWidth_));
  for (const auto& [thread, buffer] : buffers_) {
    thread->counts.limit.store(0, std::memory_order_relaxed);
  }
}

}  // namespace shunt::sitelog
