#include "jit/deopt/frame_image.h"

#include "jit/codegen/target.h"
#include "runtime/bytecode/liveness.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/monitors.h"
#include "runtime/linker/objects.h"
#include "runtime/support/statistics.h"

namespace shunt::jit {
namespace {

int64_t asInteger(BasicType type, Slot value) {
  return type == BasicType::Long ? value.asLong() : value.asInt();
}

// What valueOf would have given for this value, unless that is a new object.
Object* findCachedBox(const Ref* cache, BasicType type, Slot value) {
  const std::span<Ref> boxes = asArray(decode(*cache))->elements<Ref>();
  const uint64_t index = static_cast<uint64_t>(asInteger(type, value)) - asInteger(type, unbox(decode(boxes.front())));
  return index < boxes.size() ? decode(boxes[index]) : nullptr;
}

}  // namespace

FrameImage::FrameImage(Thread& thread, const CompiledCode& code, const Exit& exit, const void* stackPointer)
    : thread_(thread),
      words_(static_cast<const Slot*>(stackPointer) - (kSavingFrameSize / kWordSize)),
      reader_(code.exitValues.data() + exit.firstValueByte) {
  readFrames(*exit.resumesAt, true);
}

void FrameImage::readFrames(const FrameState& state, bool isInnermost) {
  if (state.caller != nullptr) {
    readFrames(*state.caller, false);
  }
  Frame& frame = frames_.emplace_back(state.code, state.instruction);
  const auto readSlot = [&](uint16_t slot, Kind kind) { frame.liveSlots.emplace_back(slot, readValue(kind)); };
  if (isInnermost) {
    Liveness::of(*state.code).forEachLiveBefore(state.instruction, readSlot);
  } else {
    Liveness::of(*state.code).forEachLiveAcross(state.instruction, readSlot);
  }
}

FrameImage::Value FrameImage::readValue(Kind kind) {
  const auto [tag, number] = reader_.readTagged();
  switch (tag) {
    case ValueTag::InFrame:
      return hold(kind, words_[number]);
    case ValueTag::Constant:
      return {.bits = {reader_.read()}};
    case ValueTag::KnownObject:
      return {.object = Handle(pointerAt<Ref>(number))};
    case ValueTag::NewObject:
      return readObject(*pointerAt<Class>(number));
    case ValueTag::RepeatedObject:
      break;
  }
  return {.object = objects_[number].handle};
}

FrameImage::Value FrameImage::hold(Kind kind, Slot bits) {
  return kind == Kind::Reference ? Value{.object = Handle(thread_, bits.asObject())} : Value{.bits = bits};
}

FrameImage::Value FrameImage::readObject(Class& klass) {
  const size_t number = objects_.size();
  objects_.push_back({.handle = Handle(thread_, nullptr),
                      .klass = &klass,
                      .length = static_cast<int32_t>(reader_.read()),
                      .lockCount = static_cast<uint32_t>(reader_.read()),
                      .boxCache = pointerAt<Ref>(reader_.read()),
                      .parts = {}});
  std::vector<Part> parts(reader_.read());
  for (Part& part : parts) {
    part.offset = reader_.read();
    part.type = static_cast<BasicType>(reader_.read());
    part.value = readValue(kindOf(part.type));
  }
  objects_[number].parts = std::move(parts);
  return {.object = objects_[number].handle};
}

Object* FrameImage::make(const RemovedObject& removed) {
  const Class& klass = *removed.klass;
  const size_t size = klass.isArray() ? arraySize(sizeOf(klass.elementType), removed.length) : klass.instanceSize;
  Object* object = allocateMemory(thread_, size);
  if (object == nullptr) {
    // A failure opens the heap's emergency reserve.
    object = allocateMemory(thread_, size);
  }
  if (object != nullptr) {
    object->classWord = klass.classWord();
    if (klass.isArray()) {
      asArray(object)->length = removed.length;
    }
    statistics.restoredObjects.add();
  }
  return object;
}

bool FrameImage::restoreObjects() {
  for (RemovedObject& removed : objects_) {
    Object* object = nullptr;
    if (removed.boxCache != nullptr) {
      object = findCachedBox(removed.boxCache, removed.parts.front().type, removed.parts.front().value.bits);
    }
    if (object != nullptr) {
      removed.parts.clear();
    } else {
      object = make(removed);
    }
    if (object == nullptr) {
      return false;
    }
    *removed.handle.cell() = encode(object);
  }
  for (const RemovedObject& removed : objects_) {
    for (const Part& part : removed.parts) {
      storeValue(removed.handle.get(), part.offset, part.type, part.value.get());
    }
    for (uint32_t i = 0; i < removed.lockCount; i++) {
      monitorEnter(thread_, removed.handle);
    }
  }
  publishObject();
  return true;
}

std::vector<ResumedFrame> FrameImage::frames() const {
  std::vector<ResumedFrame> frames;
  frames.reserve(frames_.size());
  for (const Frame& frame : frames_) {
    std::vector<Slot> slots(frame.code->slotCount);
    for (const auto& [slot, value] : frame.liveSlots) {
      slots[slot] = value.get();
    }
    frames.push_back({.code = frame.code, .instruction = frame.instruction, .slots = std::move(slots)});
  }
  return frames;
}

}  // namespace shunt::jit
