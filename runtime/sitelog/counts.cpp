#include "runtime/sitelog/counts.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/support/hashing.h"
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
  constexpr int kUsedBits = 20;
  return std::rotl(record * kHashMultiplier64, kUsedBits);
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
  const auto isNotLater = [&](const CallsAt& entry) { return entry.time <= tally.slice; };
  const auto before = std::find_if(history.rbegin(), history.rend(), isNotLater);
  if (before != history.rend() && before->time == tally.slice) {
    before->calls += tally.calls;
  } else {
    history.insert(before.base(), {.time = tally.slice, .calls = tally.calls});
  }
  tally.calls = 0;
}

void Counts::spill(Recent& recent) {
  if (recent.calls == 0) {
    return;
  }
  Tally& tally = tallyOf(std::bit_cast<Record>(recent.record));
  if (tally.slice != recentSlice_) {
    closeSlice(tally);
    tally.slice = recentSlice_;
  }
  tally.calls += std::exchange(recent.calls, 0);
}

void Counts::spillAll() {
  for (Recent& recent : recent_) {
    spill(recent);
  }
}

// Adds up the records before `end` that have not been yet.
void Counts::take(Buffer& buffer, size_t end) {
  if (end <= buffer.taken) {
    return;
  }
  const std::span records = std::span(buffer.records).first(end).subspan(std::exchange(buffer.taken, end));
  if (file_.isClosed()) {
    return;
  }
  if (buffer.slice != recentSlice_) {
    spillAll();
    recentSlice_ = buffer.slice;
  }
  for (const Record record : records) {
    const auto bits = std::bit_cast<uint64_t>(record);
    Recent& recent = recent_[RecordHash()(bits) % kRecentCount];
    if (recent.record != bits) [[unlikely]] {
      spill(recent);
      recent.record = bits;
    }
    recent.calls++;
  }
  if (!options.siteOrder.empty()) {
    addToOrder(records);
  }
}

void Counts::addToOrder(std::span<const Record> records) {
  for (const Record record : records) {
    if (const uint32_t key = tallyOf(record).orderKey; key != kNoKey) {
      order_.append(key);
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
  take(*buffer, firstKept);

  std::shift_left(records.begin(), records.begin() + end, firstKept);
  const auto moved = [&](uintptr_t position) {
    return addressOf(records.data() + std::max(recordsBefore(position, records), firstKept) - firstKept);
  };
  std::ranges::transform(cursors.checkpoints, cursors.checkpoints.begin(), moved);
  cursors.cursor = moved(cursors.cursor);
  cursors.limit = addressOf(records.data()) + records.size_bytes();
  buffer->taken -= firstKept;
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
  take(buffer, end);
  const Probe& probe = probeOf(buffer.records[end - 1]);
  sites_.noteMiss(*probe.site, probe.tier, receiver, before);
}

void Counts::settle() {
  startSlice();
  for (const auto& [thread, buffer] : buffers_) {
    take(*buffer, recordCount(*thread, buffer->records));
  }
  spillAll();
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
