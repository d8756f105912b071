#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/support/input_file.h"

namespace shunt {

// The JDK's lib/modules file. Only its index is mapped; resources are read, so that they do not stay resident.
// Thread-safe. Everything here throws FileError if the file is missing or damaged.
class ModuleImage {
 public:
  explicit ModuleImage(const std::string& path);

  // `className` is like "java/lang/Object".
  std::optional<std::vector<uint8_t>> readClass(std::string_view module, std::string_view className) const;

 private:
  struct Location;

  std::optional<Location> find(std::string_view path) const;
  Location decodeLocation(uint32_t offset) const;
  std::string pathOf(const Location& location) const;
  std::string_view stringAt(uint64_t offset) const;
  std::vector<uint8_t> read(const Location& location) const;

  InputFile file_;
  FileMapping index_;
  std::span<const int32_t> redirects_;
  std::span<const uint32_t> offsets_;
  std::span<const uint8_t> locations_;
  std::string_view strings_;
};

}  // namespace shunt
