#include "runtime/heap/compaction.h"

#include <algorithm>
#include <cstring>
#include <ranges>

#include "runtime/heap/generations.h"
#include "runtime/heap/object_layout.h"
#include "runtime/heap/references.h"

namespace shunt {
namespace {

// Together they take several times as long as it does to wake a helper.
constexpr size_t kFewestPiecesForHelp = 8;

void moveRun(AddressRange run, uintptr_t destination) {
  if (destination != run.begin) {
    std::memmove(pointerAt<void>(destination), pointerAt<void>(run.begin), run.size);
  }
}

}  // namespace

Compaction::Compaction(LiveMap& live)
    : live_(live),
      firstMoving_(encode(pointerAt<Object>(live.nextDead(generations.old.begin(), generations.old.top())))),
      newTop_(generations.old.begin()) {
  for (const Space* space : generations.spaces()) {
    newTop_ = live_.planMove(*space, newTop_);
    addPiecesOf(*space);
  }
}

void Compaction::addPiecesOf(const Space& space) {
  const uintptr_t top = space.top();
  for (uintptr_t begin = live_.nextLive(space.begin(), top); begin < top;) {
    const uintptr_t end = std::min(live_.endOfRegionAt(begin), top);
    const Object* destination = decode(live_.destinationOf(encode(pointerAt<Object>(begin))));
    pieces_.emplace_back(AddressRange{.begin = begin, .size = end - begin}, addressOf(destination));
    begin = live_.nextLive(end, top);
  }
}

void Compaction::moveObjects(Help help) {
  Crew& crew = Crew::get();
  if (help == Help::AtOnce || (help == Help::OnceLarge && pieces_.size() >= kFewestPiecesForHelp)) {
    for (uint32_t member = 1; member < Crew::kLargestSize && crew.hasIdleMember(); member++) {
      crew.post([this](uint32_t /*member*/) { movePieces(); });
    }
  }
  movePieces();
  crew.finish();

  Space& old = generations.old;
  std::fill_n(&cardOf(pointerAt<void>(old.begin())), alignUp(old.used(), kCardSize) >> kCardShift, 0);
  for (Space* space : generations.spaces()) {
    Generations::vacate(*space, space == &old ? newTop_ : space->begin());
  }
}

void Compaction::movePieces() {
  for (size_t index = nextPiece_++; index < pieces_.size(); index = nextPiece_++) {
    movePiece(index);
  }
}

// It waits only for earlier pieces, which some member has taken already.
void Compaction::movePiece(size_t index) {
  Piece& piece = pieces_[index];
  const uintptr_t destinationEnd = index + 1 < pieces_.size() ? pieces_[index + 1].destination : newTop_;
  const auto earlier = std::ranges::subrange(pieces_.begin(), pieces_.begin() + index);
  const auto inTheWay = std::ranges::subrange(
      std::ranges::partition_point(earlier,
                                   [&](const Piece& other) { return other.source.end() <= piece.destination; }),
      std::ranges::partition_point(earlier, [&](const Piece& other) { return other.source.begin < destinationEnd; }));

  const bool isWayClear = std::ranges::all_of(inTheWay, [](const Piece& other) { return other.hasMoved.load(); });
  forEachRun(piece, [&](AddressRange run, uintptr_t destination) {
    updateRun(run, destination);
    if (isWayClear) {
      moveRun(run, destination);
    }
  });
  if (!isWayClear) {
    std::ranges::for_each(inTheWay, awaitFlag, &Piece::hasMoved);
    forEachRun(piece, moveRun);
  }
  piece.hasMoved = true;
  piece.hasMoved.notify_all();
}

// A run is neighbours that all live. They move as one.
template <typename Visitor>
void Compaction::forEachRun(const Piece& piece, Visitor visit) const {
  const uintptr_t pieceEnd = piece.source.end();
  uintptr_t destination = piece.destination;
  for (uintptr_t begin = piece.source.begin; begin < pieceEnd;) {
    const uintptr_t end = live_.nextDead(begin, pieceEnd);
    visit(AddressRange{.begin = begin, .size = end - begin}, destination);
    destination += end - begin;
    begin = live_.nextLive(end, pieceEnd);
  }
}

void Compaction::updateRun(AddressRange run, uintptr_t destination) const {
  const uintptr_t distance = run.begin - destination;
  // Most references lead to a neighbour, which moves just as far.
  const auto updateField = [this, firstWord = static_cast<uint32_t>(run.begin >> kRefShift),
                            wordCount = static_cast<uint32_t>(run.size >> kRefShift),
                            wordsMoved = static_cast<uint32_t>(distance >> kRefShift)](Ref& field) {
    const auto word = static_cast<uint32_t>(field);
    if (word - firstWord >= wordCount) {
      update(field);
    } else if (wordsMoved != 0) {
      field = Ref{word - wordsMoved};
    }
  };
  for (uintptr_t address = run.begin; address < run.end();) {
    auto* object = pointerAt<Object>(address);
    const Class& klass = object->klass();
    forEachField(
        object, klass, updateField, [this](Object* reference) { update(referenceReferent.of<Ref>(reference)); },
        [this](std::span<Ref> fields) {
          for (Ref& field : fields) {
            update(field);
          }
        });
    const size_t size = sizeOfObject(object, klass);
    if (distance != 0) {
      generations.recordOldObject(address - distance, size);
    }
    address += size;
  }
}

}  // namespace shunt
