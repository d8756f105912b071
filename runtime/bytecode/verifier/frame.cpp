#include "runtime/bytecode/verifier/frame.h"

#include <algorithm>
#include <bit>

namespace shunt::verifier {
namespace {

// Most methods have one chunk.
constexpr uint32_t kLeastChunkShift = 3;
constexpr uint32_t kUsualStackDepth = 16;

uint32_t chunkShiftFor(uint16_t localCount) {
  return std::max<uint32_t>(kLeastChunkShift, (std::bit_width(localCount) + 1) / 2);
}

}  // namespace

Frame::Frame(const Method& method, Workspace& workspace)
    : workspace_(workspace),
      maxStack_(method.maxStack),
      chunkShift_(chunkShiftFor(method.maxLocals)),
      blank_(workspace.makeArray<Type>(chunkMask() + 1)),
      chunks_(workspace.makeArray((method.maxLocals + chunkMask()) >> chunkShift_, blank_.data())),
      unshared_(workspace.makeArray<Type*>(chunks_.size())),
      stack_(&workspace) {
  stack_.reserve(kUsualStackDepth);
}

void Frame::setLocal(uint32_t index, Type type) {
  if (local(index) == type) {
    return;
  }
  const Type*& chunk = chunks_[index >> chunkShift_];
  Type*& unshared = unshared_[index >> chunkShift_];
  if (unshared == nullptr) {
    unshared = workspace_.copy(typesOf(chunk)).data();
  } else if (chunk != unshared) {
    workspace_.spend(blank_.size());
    std::ranges::copy(typesOf(chunk), unshared);
  }
  chunk = unshared;
  unshared[index & chunkMask()] = type;
  mayHaveUninitializedLocals_ |= type.isUninitialized();
  version_++;
}

uint32_t Frame::store(uint32_t index, Type type) {
  setLocal(index++, type);
  if (type.isTwoWords()) {
    setLocal(index++, kSecondWord);
  }
  return index;
}

void Frame::replaceUninitialized(Type uninitialized, Type replacement) {
  workspace_.spend(stack_.size());
  std::ranges::replace(stack_, uninitialized, replacement);
  if (!std::exchange(mayHaveUninitializedLocals_, false)) {
    return;
  }
  workspace_.spend(chunks_.size());
  for (uint32_t chunk = 0; chunk < chunks_.size(); chunk++) {
    if (chunks_[chunk] == blank_.data()) {
      continue;
    }
    workspace_.spend(blank_.size());
    for (uint32_t index = chunk << chunkShift_; index < (chunk + 1) << chunkShift_; index++) {
      if (local(index) == uninitialized) {
        setLocal(index, replacement);
      }
      mayHaveUninitializedLocals_ |= local(index).isUninitialized();
    }
  }
}

SavedFrame Frame::save(std::span<const Type> stack) {
  for (size_t index = 0; index < chunks_.size(); index++) {
    if (chunks_[index] != unshared_[index]) {
      continue;
    }
    if (std::ranges::equal(typesOf(chunks_[index]), blank_)) {
      chunks_[index] = blank_.data();
    } else {
      unshared_[index] = nullptr;
    }
  }
  return {.chunks = workspace_.copy<const Type*>(chunks_),
          .stack = workspace_.copy(stack),
          .isThisUninitialized = isThisUninitialized,
          .mayHaveUninitializedLocals = mayHaveUninitializedLocals_};
}

void Frame::restore(const SavedFrame& saved) {
  workspace_.spend(chunks_.size() + saved.stack.size());
  std::ranges::copy(saved.chunks, chunks_.begin());
  stack_.assign(saved.stack.begin(), saved.stack.end());
  isThisUninitialized = saved.isThisUninitialized;
  mayHaveUninitializedLocals_ = saved.mayHaveUninitializedLocals;
  version_++;
}

void Frame::forEachDifference(const SavedFrame& saved, FunctionRef<void(uint32_t, Type)> visit) const {
  workspace_.spend(chunks_.size() + 1);
  for (uint32_t chunk = 0; chunk < chunks_.size(); chunk++) {
    const Type* savedTypes = saved.chunks[chunk];
    if (savedTypes == chunks_[chunk] || savedTypes == blank_.data()) {
      continue;
    }
    workspace_.spend(blank_.size());
    for (uint32_t offset = 0; offset < blank_.size(); offset++) {
      if (savedTypes[offset] != kTop && savedTypes[offset] != chunks_[chunk][offset]) {
        visit((chunk << chunkShift_) + offset, savedTypes[offset]);
      }
    }
  }
}

bool Frame::combineInto(SavedFrame& saved, FunctionRef<Type(Type, Type)> combine) const {
  Type* newestCopy = nullptr;
  forEachDifference(saved, [&](uint32_t index, Type savedType) {
    const Type combined = combine(savedType, local(index));
    if (combined == savedType) {
      return;
    }
    const Type*& chunk = saved.chunks[index >> chunkShift_];
    if (chunk != newestCopy) {
      newestCopy = workspace_.copy(typesOf(chunk)).data();
      chunk = newestCopy;
    }
    newestCopy[index & chunkMask()] = combined;
  });
  return newestCopy != nullptr;
}

}  // namespace shunt::verifier
