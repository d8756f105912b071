#pragma once

#include <algorithm>
#include <vector>

// For the values of an experiment's axes, which are few.
namespace shunt::lab::measure {

// Adds the value if it is new.
template <typename Value>
size_t indexIn(std::vector<Value>& list, const Value& value) {
  const size_t index = std::ranges::find(list, value) - list.begin();
  if (index == list.size()) {
    list.push_back(value);
  }
  return index;
}

template <typename Value>
std::vector<Value> withoutRepeats(const std::vector<Value>& values) {
  std::vector<Value> distinct;
  for (const Value& value : values) {
    indexIn(distinct, value);
  }
  return distinct;
}

template <typename Value>
std::vector<Value> inOrderOf(std::vector<Value> all, const std::vector<Value>& chosen) {
  std::erase_if(all, [&](const Value& value) { return std::ranges::count(chosen, value) == 0; });
  return all;
}

}  // namespace shunt::lab::measure
