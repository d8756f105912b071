#pragma once

#include <cstdint>

#include "runtime/model/method.h"
#include "runtime/support/function_ref.h"

// A thread's Java stack is a chain of segments, each a run of frames of one tier. Every crossing into a tier pushes a
// Segment on the native stack. Only a tier knows its own frames, so it lends the walker a FrameDecoder.
namespace shunt {

class Thread;
struct Realm;

enum class Tier : uint8_t { Native, Interpreted, Compiled };

// Interpreted: an instruction and its slots. Compiled: a return address and a stack pointer. Native: the Method.
struct FramePosition {
  const void* pc;
  void* base;
};

struct Segment {
  Segment* previous;
  FramePosition top;  // the tier stores its newest frame here before it calls out
  Tier tier;
};

// One Java method in progress. A compiled frame holds several where it has inlined.
struct Activation {
  Method* method;
  uint32_t bci;  // 0 in a native method
  Tier tier;
};

// Returns whether to go on.
using ActivationVisitor = FunctionRef<bool(const Activation&)>;
using RefVisitor = FunctionRef<void(Ref&)>;

class FrameDecoder {
 public:
  // Moves to the caller. False if the frame is the segment's oldest.
  virtual bool stepToCaller(FramePosition& frame) const = 0;
  // Innermost first; a tier's own glue frames have none. False if the visitor said to stop.
  virtual bool visitActivations(FramePosition frame, ActivationVisitor visit) const = 0;
  // Each live reference once; it may be null.
  virtual void visitReferences(FramePosition frame, RefVisitor visit) const = 0;
  // The mortal realms that the frame cannot run without. Unless a tier says more, those of its activations.
  virtual void visitRealms(FramePosition frame, FunctionRef<void(Realm&)> visit) const;

 protected:
  ~FrameDecoder() = default;
};

void setFrameDecoder(Tier tier, const FrameDecoder& decoder);

// Physical frames, newest first. The visitor returns whether to go on.
void forEachFrame(const Thread& thread, FunctionRef<bool(const FrameDecoder&, FramePosition)> visit);

// Newest first, hidden methods included. The thread is the current one, or stopped at a safepoint.
void forEachActivation(const Thread& thread, ActivationVisitor visit);
void forEachFrameReference(const Thread& thread, RefVisitor visit);

}  // namespace shunt
