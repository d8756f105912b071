#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/support/input_file.h"

namespace shunt {

// A zip archive on the boot loader's path; the class library reads all other jars itself.
// Thread-safe. Everything here throws FileError if the file is missing or damaged.
class Jar {
 public:
  explicit Jar(const std::string& path);

  std::optional<std::vector<uint8_t>> read(const std::string& entryName) const;

 private:
  struct Entry {
    uint64_t headerOffset;
    uint64_t compressedSize;
    uint64_t size;
    uint32_t checksum;
    uint16_t method;
  };

  void readDirectory();

  InputFile file_;
  std::unordered_map<std::string, Entry> entries_;
};

}  // namespace shunt
