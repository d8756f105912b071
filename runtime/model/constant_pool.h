#pragma once

#include <cstdint>
#include <span>

#include "runtime/classfile/constant_tag.h"
#include "runtime/model/symbol.h"
#include "runtime/support/arena.h"

namespace shunt {

struct Constant {
  ConstantTag tag{};
  // The entry's indices in class-file order. A MethodHandle has its kind in `first`, a dynamic one its bootstrap.
  uint16_t first = 0;
  uint16_t second = 0;
  // Utf8: the address of the Symbol. A number: its bits. Anything else: 0 until the linker stores its resolution.
  Published<uint64_t> value;
};

struct BootstrapMethod {
  uint16_t handleIndex;
  std::span<const uint16_t> argumentIndices;
};

struct ConstantPool {
  std::span<Constant> entries;
  std::span<const BootstrapMethod> bootstrapMethods;

  const Constant& operator[](uint32_t index) const { return entries[index]; }
  bool has(uint32_t index, ConstantTag tag) const { return index < entries.size() && entries[index].tag == tag; }

  const Symbol* utf8At(uint32_t index) const { return pointerAt<Symbol>(entries[index].value.get()); }
  const Symbol* classNameAt(uint32_t index) const { return utf8At(entries[index].first); }

  // Of a field, method or dynamic entry.
  const Symbol* memberClassNameAt(uint32_t index) const { return classNameAt(entries[index].first); }
  const Symbol* memberNameAt(uint32_t index) const { return utf8At(entries[entries[index].second].first); }
  const Symbol* memberDescriptorAt(uint32_t index) const { return utf8At(entries[entries[index].second].second); }
};

}  // namespace shunt
