#include "tools/vm/explain/run_trace.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/bytecode/bytecode_text.h"
#include "runtime/heap/roots.h"
#include "runtime/linker/errors.h"
#include "runtime/model/descriptor.h"
#include "runtime/support/options.h"
#include "tools/vm/explain/call_notes.h"
#include "tools/vm/explain/source_line.h"

namespace shunt::explain {
namespace {

constexpr std::string_view kIndent = "      | ";
constexpr size_t kStackColumn = 44;

// The methods between the newest frame and the nearest one of `caller`, in the order of the calls.
Texts methodsSince(Thread& thread, const Method& caller) {
  constexpr size_t kMostNamed = 3;
  Texts names;
  bool isNewest = true;
  forEachActivation(thread, [&](const Activation& activation) {
    const Method& method = *activation.method;
    if (std::exchange(isNewest, false)) {
      return true;
    }
    const bool isHandleCode = method.isHidden && method.holder->loader->isBoot();
    if (&method != &caller && !isHandleCode) {
      names.push_back(fmt::format("{}.{}", shortName(*method.holder), method.name->view()));
    }
    return &method != &caller;
  });
  std::ranges::reverse(names);
  if (names.size() > kMostNamed) {
    names = {names.front(), counted(names.size() - 2, "other"), names.back()};
  }
  return names;
}

std::string describeHandler(const Method& method, uint32_t bci) {
  Texts types;
  for (const BytecodeHandler& handler : method.handlers) {
    if (handler.handlerBci == bci && handler.catchTypeIndex != 0) {
      types.push_back(dottedName(method.holder->constants.classNameAt(handler.catchTypeIndex)->view()));
    }
  }
  types.erase(std::ranges::unique(types).begin(), types.end());
  return fmt::format("the handler at {}, for {}", bci, types.empty() ? "any exception" : join(types, " | "));
}

bool keepsTop(const Bytecode& bytecode) {
  return bytecode.form == Form::Store || bytecode.form == Form::PutField || bytecode.form == Form::PutStatic ||
         bytecode.form == Form::ArrayStore || (bytecode.form == Form::Return && bytecode.type != BasicType::Void);
}

// Ages are for --follow to tell, and a monitor that a library call has left behind is no part of the program's story.
bool isNews(uint32_t oldMarkWord, uint32_t markWord, bool isAfterCall) {
  const auto isInflated = [](uint32_t word) { return (word & mark::kLockMask) == mark::kInflated; };
  const bool isLeftover = isAfterCall && (isInflated(oldMarkWord) || isInflated(markWord));
  const uint32_t ignored = mark::kAgeMask | (isLeftover ? mark::kLockMask : 0);
  return ((oldMarkWord ^ markWord) & ~ignored) != 0;
}

bool allocates(const Bytecode& bytecode) {
  return bytecode.form >= Form::New && bytecode.form <= Form::NewMultiArray;
}

}  // namespace

RunTrace::RunTrace(std::string title, const Observation& first, ValueNames& names)
    : names_(names), lines_{std::move(title)} {
  frames_.push_back({.base = first.frame, .line = first.method().lineAt(first.bci())});
  writeFrame(first);
  write("stack");
  writeStack(lines_.size() - 1, first);
  writeChangedHeaders();
}

bool RunTrace::beforeBytecode(Thread& thread, const Observation& observation, bool isOnLine) {
  if (observation.frame > frames_.back().base) {
    return !enter(thread, observation) || begin(observation);
  }
  complete(observation);
  if (frames_.size() == 1 && !isOnLine) {
    write("next    " + quoteSource(observation.method(), observation.bci()));
    return false;
  }
  return begin(observation);
}

bool RunTrace::beforeUnwinding(Thread& thread, const Slot* frame) {
  if (frame != frames_.back().base) {
    return true;
  }
  writeException(decode(thread.pendingException));
  write({{"unwind", "no handler here catches it, so the frame is popped"}});
  frames_.pop_back();
  return !frames_.empty();
}

void RunTrace::noteExit() {
  writeProgress(nullptr);
  write({{"exit", "the program ends before this step does"}});
}

void RunTrace::write(std::string_view text) {
  std::string& line = lines_.emplace_back();
  for (size_t depth = 1; depth < frames_.size(); depth++) {
    line += kIndent;
  }
  line += text;
}

void RunTrace::write(const Notes& notes) {
  for (const Note& note : notes) {
    write(fmt::format("        {:<10}{}", note.topic, note.text));
  }
}

void RunTrace::writeStack(size_t row, const Observation& observation) {
  Texts values;
  for (uint32_t position = 0; position < observation.stackSize(); position++) {
    values.push_back(names_.of(observation.stackValue(position)));
  }
  const size_t column = ((frames_.size() - 1) * kIndent.size()) + kStackColumn;
  lines_[row] = fmt::format("{:<{}}  [{}]", lines_[row], column, join(values));
}

void RunTrace::writeFrame(const Observation& observation) {
  const Method& method = observation.method();
  Texts locals;
  for (uint32_t index = 0; index < observation.localCount(); index++) {
    if (const FrameValue value = observation.local(index); value.kind != Kind::Void) {
      locals.push_back(describeLocal(method, observation.bci(), index, value.kind, names_.of(value)));
    }
  }
  write("frame   " + shortName(method));
  if (!locals.empty()) {
    write("locals  " + join(locals));
  }
}

// `entered` is the method that the newest step has come to, if that is about to be told.
void RunTrace::writeProgress(const Method* entered) {
  std::optional<StepInProgress>& step = frames_.back().step;
  if (!step) {
    return;
  }
  write(noteLinking(*step));
  const Method* target = step->isFrameTold ? nullptr : targetOf(*step);
  if (target == nullptr) {
    return;
  }
  // A static call may have to initialise its class before it gets to the target.
  const bool isWaiting =
      entered != nullptr && entered != target && !target->holder->isInitialized() && target->access.isStatic();
  step->isFrameTold = !isWaiting;
  if (!isWaiting && entered != target) {
    write(noteUnobservedFrame(*step, *target));
  }
}

void RunTrace::writeException(Object* exception) {
  std::optional<StepInProgress>& step = frames_.back().step;
  if (step && !step->hasEnteredCallee && exception->klass().isBootClass("java/lang/StackOverflowError")) {
    // The stack may have had no room for the target's frame.
    step->isFrameTold = true;
  }
  writeProgress(nullptr);
  const std::string message = detailMessageOf(exception);
  write({{"throws", names_.of(exception) + (message.empty() ? "" : ": " + quotedText(message))}});
}

void RunTrace::writeChangedHeaders() {
  const std::optional<StepInProgress>& step = frames_.back().step;
  const bool isCall = step && step->bytecode.form == Form::Invoke;
  for (size_t index = 0; index < names_.objectCount(); index++) {
    Object* object = names_.object(index);
    const uint32_t markWord = object == nullptr ? 0 : object->markWord;
    if (index == markWords_.size()) {
      markWords_.push_back(markWord);
    } else if (isNews(std::exchange(markWords_[index], markWord), markWord, isCall) && object != nullptr) {
      write({{"header", fmt::format("the mark word of {} is now {}", names_.of(object), describeMarkWord(markWord))}});
    }
  }
}

// Returns whether the callee is shown. Once one is not, none is until the caller goes on.
bool RunTrace::enter(Thread& thread, const Observation& observation) {
  const Method& method = observation.method();
  const bool isShown = frames_.size() <= options.explainDepth && calleeSteps_ < options.explainSteps;
  const bool startsInitializer = observation.bci() == 0 && method.isClassInitializer();
  if (std::optional<StepInProgress>& step = frames_.back().step) {
    step->hasEnteredCallee = true;
  }
  if (isShown || startsInitializer) {
    writeProgress(&method);
  }
  if (startsInitializer) {
    write({{"init", shortName(*method.holder) + " is not initialised yet, so its static initialiser runs"}});
  }
  if (!isShown) {
    return false;
  }
  if (const Texts path = methodsSince(thread, *frames_.back().step->method); !path.empty() && !startsInitializer) {
    write({{"callback", "from " + join(path, " -> ")}});
  }
  frames_.push_back({.base = observation.frame, .line = Method::kUnknownLine});
  writeFrame(observation);
  writeChangedHeaders();
  return true;
}

bool RunTrace::begin(const Observation& observation) {
  const Method& method = observation.method();
  const Bytecode bytecode = decodeBytecode(method.bytecode, observation.bci());
  const bool isOwn = frames_.size() == 1;
  Frame& frame = frames_.back();
  uint32_t& steps = isOwn ? ownSteps_ : calleeSteps_;
  if (steps == options.explainSteps) {
    write(fmt::format("and so on, beyond the {} that --steps allows", counted(steps, "step")));
    frames_.pop_back();
    return !isOwn;
  }
  steps++;
  if (const int32_t line = method.lineAt(bytecode.bci); line != std::exchange(frame.line, line)) {
    if (const std::string source = quoteSource(method, bytecode.bci); !source.empty()) {
      write("// " + source);
    }
  }
  write(fmt::format("{:>4}  {}", bytecode.bci, shortBytecodeText(method, bytecode.bci)));
  frame.row = lines_.size() - 1;
  frame.step.emplace(observation, names_);
  if (isOwn && keepsTop(bytecode)) {
    considerSubject(observation.top());
  }
  if (bytecode.form != Form::Return) {
    return true;
  }
  if (isOwn) {
    write(fmt::format("next    the frame is popped, and the caller {}",
                      bytecode.type == BasicType::Void ? "goes on" : "gets " + frame.step->top().text));
  }
  frames_.pop_back();
  return !isOwn;
}

void RunTrace::complete(const Observation& after) {
  const Frame& frame = frames_.back();
  if (!frame.step) {
    return;
  }
  const Bytecode& bytecode = frame.step->bytecode;
  if (isHandler(after.method(), after.bci()) && !bytecode.hasTarget()) {
    writeException(after.top().slot.asObject());
    write({{"catch", describeHandler(after.method(), after.bci())}});
    writeStack(lines_.size() - 1, after);
  } else if (bytecode.form == Form::Invoke) {
    writeProgress(nullptr);
    const bool hasResult = frame.step->instruction != nullptr && frame.step->instruction->type != BasicType::Void;
    write({{"returns", hasResult ? names_.of(after.top()) : "void"}});
    writeStack(lines_.size() - 1, after);
  } else {
    writeProgress(nullptr);
    writeStack(frame.row, after);
    write(noteEffects(*frame.step, after, names_));
    if (frames_.size() == 1 && subject_ == nullptr && allocates(bytecode)) {
      considerSubject(after.top());
    }
  }
  writeChangedHeaders();
}

void RunTrace::considerSubject(FrameValue value) {
  if (options.explainFollow && value.kind == Kind::Reference && value.slot.asRef() != Ref::Null) {
    subject_ = newGlobalCell(value.slot.asObject(), CellStrength::Weak);
  }
}

}  // namespace shunt::explain
