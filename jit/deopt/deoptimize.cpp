#include "jit/deopt/deoptimize.h"

#include <fmt/core.h>

#include <algorithm>

#include "jit/code/code_cache.h"
#include "jit/code/frames.h"
#include "jit/deopt/frame_image.h"
#include "jit/log/compilation_log.h"
#include "jit/profile/failed_guesses.h"
#include "jit/profile/stress_countdown.h"
#include "jit/tier_log.h"
#include "jit/tiering/versions.h"
#include "runtime/heap/monitors.h"
#include "runtime/linker/throwing.h"
#include "runtime/model/realm.h"
#include "runtime/support/statistics.h"

namespace shunt::jit {
namespace {

void report(const CompiledCode& code, const Exit& exit) {
  (exit.reason == DeoptReason::Promotion ? statistics.loopPromotions : statistics.deoptimizations).add();
  logDeoptimized(code, exit);
  if (reportsTierChanges()) {
    reportTierChange(
        fmt::format("deoptimized {}: {} in {}\n", describe(code.task), describe(exit.reason), describe(*exit.blamed)));
  }
}

bool isFailedGuess(DeoptReason reason) {
  return reason != DeoptReason::Promotion && reason != DeoptReason::Request;
}

void learnFrom(const CompiledCode& code, const Exit& exit) {
  if (exit.reason == DeoptReason::Stress) {
    stressCountdown().restart();
    retireUnderStress(code);
  } else if (isFailedGuess(exit.reason) && !code.hasFailed.exchange(true)) {
    recordFailedGuess(exit.blamed->current(), exit.reason);
    retire(code);
  }
}

// A lock that is held has a handler which does nothing but release it.
void releaseLocks(Thread& thread, const ResumedFrame& frame) {
  const RegisterCode& code = *frame.code;
  const auto isMove = [](const Instruction& instruction) { return instruction.operation == Operation::Move; };
  for (const Handler& handler : code.handlers) {
    const Instruction& first = *std::ranges::find_if_not(code.instructions.subspan(handler.target), isMove);
    if (handler.start <= frame.instruction && frame.instruction < handler.end &&
        first.operation == Operation::MonitorExit && !code.operandsOf(first)[0].isConstant) {
      if (Object* lock = frame.slots[code.operandsOf(first)[0].index].asObject()) {
        monitorExit(thread, lock);
      }
    }
  }
}

// Without their objects the frames cannot run even a handler, so the error goes to the compiled frame's caller.
[[noreturn]] void abandon(Thread& thread, const FrameImage& image) {
  for (const ResumedFrame& frame : image.frames()) {
    releaseLocks(thread, frame);
  }
  throwOutOfMemory(thread, "Java heap space: no room for the objects of a deoptimized frame");
}

// Takes the frame off the stack, after which its code may be freed.
std::vector<ResumedFrame> convertFrame(Thread& thread, const CompiledCode& code) {
  FramePosition& top = thread.segment->top;
  const Exit& exit = code.exitAt(top.pc);
  const bool isPromotion = exit.reason == DeoptReason::Promotion;
  FrameImage image(thread, code, exit, top.base);
  report(code, exit);
  learnFrom(code, exit);
  const std::vector<Realm*>& realms = code.holdings.mortalRealms();
  const std::vector<RealmPin> pins(realms.begin(), realms.end());
  top = callerOf(top, code);

  if (!image.restoreObjects()) {
    abandon(thread, image);
  }
  reclaimDeadCode(thread);
  std::vector<ResumedFrame> frames = image.frames();
  frames.back().hasCompiledLoop = isPromotion;
  return frames;
}

}  // namespace

Slot deoptimize(Thread& thread) noexcept {
  const CompiledCode& code = *findCode(thread.segment->top.pc);
  const bool isLoop = code.task.loop.has_value();
  std::vector<ResumedFrame> frames = catchJava(thread, [&] { return convertFrame(thread, code); });
  Slot result{};
  if (isLoop) {
    handBackFrames(std::move(frames));
  } else if (!frames.empty()) {
    result = executors.resumeInterpreted(thread, frames);
  }
  if (thread.hasPendingException()) {
    unwindToHandler(thread);
  }
  return result;
}

}  // namespace shunt::jit
