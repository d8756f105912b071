#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/support/arena.h"

namespace shunt {

// An interned name in modified UTF-8, followed in memory by its bytes and a NUL. Equal names have equal addresses.
struct Symbol {
  uint32_t hash;
  uint32_t length;
  Published<uint32_t> holders{};  // see symbol_table.h

  // For good. A name that a program chose is interned by its realm instead.
  static const Symbol* intern(std::string_view text);
  // Null if the text is not interned. Unless a live class holds it, the symbol may go at the next safepoint.
  static const Symbol* find(std::string_view text);

  const char* cString() const { return reinterpret_cast<const char*>(this + 1); }
  std::string_view view() const { return {cString(), length}; }
  uint32_t tableHash() const { return hash; }
};

}  // namespace shunt
