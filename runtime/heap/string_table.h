#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/model/object.h"

// The table of interned strings, as a snapshot needs it. See also internString.
namespace shunt {

// The hash is of the contents, which no collection changes.
struct InternedString {
  uint32_t hash;
  Ref string;
};

// Right after a full collection, which leaves no string young.
std::vector<InternedString> listInternedStrings();
void restoreInternedStrings(std::span<const InternedString> strings);

}  // namespace shunt
