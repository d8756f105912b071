#include <algorithm>

#include "jit/build/parser.h"
#include "jit/log/compilation_log.h"

// Counting for the site log. A count does not end the life of a snapshot, so guards fail to the same places as they do
// without the log, and first take back what has been counted since.
namespace shunt::jit {

// The node still needs its probe.
Node* Parser::addCount(Node* object) {
  if (!emit_.isReachable()) {
    return nullptr;
  }
  compilation_.countsBuilt++;
  Node& node = emit_.make(Opcode::Count, Kind::Void);
  if (object != nullptr && object->isNonNull && object->exactClass != nullptr) {
    node.klass = object->exactClass;
  } else if (object != nullptr && !object->isConstant()) {
    node.inputs.push_back(object);
  }
  return emit_.add(node);
}

Node* Parser::addCountOfCall(Values arguments) {
  const InvokeKind kind = instruction().site().kind;
  if (!sitelog::isOn || kind == InvokeKind::Computed) {
    return nullptr;
  }
  return addCount(hasReceiver(kind) ? arguments[0] : compilation_.speculation.receiver);
}

void Parser::setRoute(Node* count, sitelog::Route route) {
  if (count != nullptr) {
    count->immediate = sitelog::probeFor({.code = code_,
                                          .instruction = instruction(),
                                          .route = route,
                                          .tier = tierOf(compilation_.task),
                                          .caller = caller_ == nullptr ? nullptr : caller_->code_.method,
                                          .callerBci = caller_ == nullptr ? uint16_t{0} : caller_->instruction().bci,
                                          .onlyFor = compilation_.speculation.classes});
  }
}

void Parser::countCall(Values arguments, sitelog::Route route) {
  setRoute(addCountOfCall(arguments), route);
}

void Parser::countTypeTest() {
  if (sitelog::isOn) {
    setRoute(addCount(operand(0)), sitelog::Route::TypeTest);
    isCountedEarly_ = true;
  }
}

// Puts a checkpoint in front of the snapshot, before this many records.
void Parser::setCheckpoint(Node& snapshot, int64_t records) {
  Node& node = emit_.make(Opcode::SetCheckpoint, Kind::Void);
  node.checkpoint = Checkpoint::Snapshot;
  node.immediate = records;
  node.block = snapshot.block;
  node.block->nodes.insert(std::ranges::find(node.block->nodes, &snapshot), &node);
  snapshot.checkpoint = node.checkpoint;
}

// A snapshot's immediate is the number of counts that were built before it.
void Parser::noteNewSnapshot(Node& snapshot) {
  snapshot.immediate = compilation_.countsBuilt;
  if (isCountedEarly_) {
    setCheckpoint(snapshot, 1);
  }
}

bool Parser::canUndoCountsSince(const Node& snapshot) const {
  return static_cast<size_t>(compilation_.countsBuilt - snapshot.immediate) < sitelog::kMaxUndoneRecords;
}

Checkpoint Parser::checkpointFor(Node& snapshot) {
  if (snapshot.checkpoint == Checkpoint::None && snapshot.immediate != compilation_.countsBuilt) {
    setCheckpoint(snapshot, 0);
  }
  return snapshot.checkpoint;
}

}  // namespace shunt::jit
