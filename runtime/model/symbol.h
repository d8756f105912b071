#pragma once

#include <cstdint>
#include <string_view>

namespace shunt {

// An interned name in modified UTF-8, followed in memory by its bytes and a NUL. Equal names have equal addresses.
struct Symbol {
  uint32_t hash;
  uint32_t length;

  static const Symbol* intern(std::string_view text);
  // Null if the text was never interned.
  static const Symbol* find(std::string_view text);

  const char* cString() const { return reinterpret_cast<const char*>(this + 1); }
  std::string_view view() const { return {cString(), length}; }
  uint32_t tableHash() const { return hash; }
};

}  // namespace shunt
