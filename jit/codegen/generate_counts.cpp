#include "jit/code/stubs.h"
#include "jit/codegen/code_generator.h"
#include "jit/log/compilation_log.h"
#include "runtime/sitelog/counting.h"

// The code for the site log.
namespace shunt::jit {
namespace {

static_assert(static_cast<size_t>(Checkpoint::None) == CountBuffer::kCheckpoints);

Address cursor() {
  return inThread(offsetof(Thread, counts.cursor));
}

Address placeOf(Checkpoint checkpoint) {
  return inThread(offsetof(Thread, counts.checkpoints) + (static_cast<size_t>(checkpoint) * sizeof(uintptr_t)));
}

}  // namespace

void CodeGenerator::generateCount(const Node& node) {
  const uint32_t begin = masm_.offset();
  masm_.move(Kind::Int, kScratchA, node.immediate);
  if (node.inputs.empty()) {
    masm_.move(Kind::Int, kScratchB, lowAddressOf(node.klass));
    masm_.call(stubs().countClass);
  } else {
    masm_.move(Kind::Reference, kScratchB, input(node, 0));
    masm_.call(stubs().countObject);
  }
  graph_.log->noteCounting(begin, masm_.offset());
}

void CodeGenerator::generateSetCheckpoint(const Node& node) {
  const uint32_t begin = masm_.offset();
  masm_.load(BasicType::Long, kScratchA, cursor());
  if (node.immediate != 0) {
    masm_.binary(Opcode::Subtract, Kind::Long, kScratchA, kScratchA, node.immediate * int64_t{sizeof(sitelog::Record)});
  }
  masm_.store(BasicType::Long, placeOf(node.checkpoint), kScratchA);
  graph_.log->noteCounting(begin, masm_.offset());
}

void CodeGenerator::undoCounts(Checkpoint checkpoint) {
  if (checkpoint != Checkpoint::None) {
    const uint32_t begin = masm_.offset();
    masm_.load(BasicType::Long, kScratchA, placeOf(checkpoint));
    masm_.store(BasicType::Long, cursor(), kScratchA);
    graph_.log->noteCounting(begin, masm_.offset());
  }
}

void CodeGenerator::notePosition(BytecodePosition position) {
  position_ = position;
  if (graph_.log != nullptr) {
    graph_.log->notePosition(masm_.offset(), position);
  }
}

}  // namespace shunt::jit
