#pragma once

#include <atomic>
#include <deque>

#include "runtime/heap/crew.h"
#include "runtime/heap/live_map.h"

namespace shunt {

// Slides the marked objects of all spaces to the bottom of the old space. The members of the crew take the heap piece
// by piece, in address order. A piece moves once the pieces that lay at its destination have moved.
class Compaction {
 public:
  // Works out where everything goes.
  explicit Compaction(LiveMap& live);

  void update(Ref& field) const {
    if (field >= firstMoving_) {
      field = live_.destinationOf(field);
    }
  }

  // Updates their fields too. Leaves the young spaces empty, and all cards clean.
  void moveObjects(Help help);

 private:
  // The live objects that start in one region of the live map.
  struct Piece {
    AddressRange source;
    uintptr_t destination;
    std::atomic<bool> hasMoved = false;
  };

  void addPiecesOf(const Space& space);
  void movePieces();
  void movePiece(size_t index);
  template <typename Visitor>
  void forEachRun(const Piece& piece, Visitor visit) const;
  void updateRun(AddressRange run, uintptr_t destination) const;

  LiveMap& live_;
  Ref firstMoving_;  // all below it lives, and stays where it is
  uintptr_t newTop_;
  std::deque<Piece> pieces_;
  alignas(kMemberAlignment) std::atomic<size_t> nextPiece_ = 0;
};

}  // namespace shunt
