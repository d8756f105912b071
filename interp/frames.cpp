#include "interp/frames.h"

#include "runtime/bytecode/liveness.h"

namespace shunt::interp {
namespace {

constexpr auto kInsideCallTag = static_cast<uintptr_t>(Progress::InsideCall);

const Step* stepAt(FramePosition position) {
  return pointerAt<Step>(addressOf(position.pc) & ~kInsideCallTag);
}

bool isEntry(FramePosition position) {
  return stepAt(position) == sharedStep(SharedStep::Entry);
}

class Decoder final : public FrameDecoder {
 public:
  bool stepToCaller(FramePosition& position) const override {
    if (isEntry(position)) {
      return false;
    }
    const FrameHeader& header = headerOf(static_cast<Slot*>(position.base));
    position = {.pc = pointerAt<void>(addressOf(header.call) | kInsideCallTag), .base = header.callerFrame};
    return true;
  }

  bool visitActivations(FramePosition position, ActivationVisitor visit) const override {
    if (isEntry(position)) {
      return true;
    }
    const Origin& origin = originOf(stepAt(position));
    return visit({.method = origin.code().method, .bci = origin.instruction().bci, .tier = Tier::Interpreted});
  }

  void visitReferences(FramePosition position, RefVisitor visit) const override {
    if (isEntry(position)) {
      return;
    }
    auto* frame = static_cast<Slot*>(position.base);
    const auto visitSlot = [&](uint16_t slot, Kind kind) {
      if (kind == Kind::Reference) {
        visit(reinterpret_cast<Ref&>(frame[slot]));
      }
    };
    const Origin& origin = originOf(stepAt(position));
    const Liveness& liveness = Liveness::of(origin.code());
    if ((addressOf(position.pc) & kInsideCallTag) != 0) {
      liveness.forEachLiveAcross(origin.index, visitSlot);
    } else {
      liveness.forEachLiveBefore(origin.index, visitSlot);
    }
  }
};

}  // namespace

const FrameDecoder& frameDecoder() {
  static const Decoder decoder;
  return decoder;
}

}  // namespace shunt::interp
