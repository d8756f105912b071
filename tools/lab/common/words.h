#pragma once

#include <string>
#include <vector>

namespace shunt::lab {

// A command line, or part of one. No shell ever reads it.
using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace shunt::lab
