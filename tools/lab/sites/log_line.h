#pragma once

// Typed access to a line of a site log. Each function throws for a value of another type or range.

#include <fmt/core.h>

#include <limits>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace shunt::lab::sites {

using Json = nlohmann::json;

template <typename Number = uint64_t>
Number numberOf(const Json& value) {
  constexpr auto kMost = static_cast<uint64_t>(std::numeric_limits<Number>::max());
  if (!value.is_number_unsigned() || value.get<uint64_t>() > kMost) {
    const std::string found = value.is_primitive() ? value.dump() : value.type_name();
    throw std::runtime_error(fmt::format("{} is not a whole number from 0 to {}", found, kMost));
  }
  return value.get<Number>();
}

template <typename Number = uint64_t>
Number numberOr0(const Json& line, const char* key) {
  const auto found = line.find(key);
  return found == line.end() ? 0 : numberOf<Number>(*found);
}

inline const std::string& textOf(const Json& value) {
  return value.get_ref<const std::string&>();
}

inline const Json::array_t& listOf(const Json& value) {
  return value.get_ref<const Json::array_t&>();
}

inline const Json::array_t& listOrNone(const Json& line, const char* key) {
  static const Json::array_t none;
  return line.contains(key) ? listOf(line[key]) : none;
}

inline const Json::object_t& mapOrNone(const Json& line, const char* key) {
  static const Json::object_t none;
  return line.contains(key) ? line[key].get_ref<const Json::object_t&>() : none;
}

}  // namespace shunt::lab::sites
