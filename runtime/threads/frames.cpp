#include "runtime/threads/frames.h"

#include <array>

#include "runtime/model/class.h"
#include "runtime/threads/thread.h"

namespace shunt {
namespace {

// A native segment is one frame, whose references are all in handles.
class NativeFrameDecoder final : public FrameDecoder {
 public:
  bool stepToCaller(FramePosition& /*frame*/) const override { return false; }

  bool visitActivations(FramePosition frame, ActivationVisitor visit) const override {
    return visit({.method = pointerAt<Method>(addressOf(frame.pc)), .bci = 0, .tier = Tier::Native});
  }

  void visitReferences(FramePosition /*frame*/, RefVisitor /*visit*/) const override {}
};

constexpr NativeFrameDecoder kNativeFrameDecoder;
constinit std::array<const FrameDecoder*, 3> decoders{&kNativeFrameDecoder};  // by Tier

template <typename Visitor>
void walk(const Thread& thread, Visitor visit) {
  for (const Segment* segment = thread.segment; segment != nullptr; segment = segment->previous) {
    const FrameDecoder& decoder = *decoders[static_cast<size_t>(segment->tier)];
    FramePosition frame = segment->top;
    for (bool hasFrame = frame.pc != nullptr; hasFrame; hasFrame = decoder.stepToCaller(frame)) {
      if (!visit(decoder, frame)) {
        return;
      }
    }
  }
}

}  // namespace

void FrameDecoder::visitRealms(FramePosition frame, FunctionRef<void(Realm&)> visit) const {
  visitActivations(frame, [&](const Activation& activation) {
    if (Realm* realm = activation.method->holder->mortalRealm) {
      visit(*realm);
    }
    return true;
  });
}

void setFrameDecoder(Tier tier, const FrameDecoder& decoder) {
  decoders[static_cast<size_t>(tier)] = &decoder;
}

void forEachFrame(const Thread& thread, FunctionRef<bool(const FrameDecoder&, FramePosition)> visit) {
  walk(thread, visit);
}

void forEachActivation(const Thread& thread, ActivationVisitor visit) {
  walk(thread,
       [&](const FrameDecoder& decoder, FramePosition frame) { return decoder.visitActivations(frame, visit); });
}

void forEachFrameReference(const Thread& thread, RefVisitor visit) {
  walk(thread, [&](const FrameDecoder& decoder, FramePosition frame) {
    decoder.visitReferences(frame, visit);
    return true;
  });
}

}  // namespace shunt
