#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "runtime/support/input_file.h"

// The file of a start-up snapshot. It is a cache: only the build of the VM that wrote it reads it, on the same JDK.
namespace shunt::snapshot {

enum class Section : uint8_t {
  Metadata,
  Objects,
  CardOwners,
  InternedStrings,
  Globals,
  PropertyNames,  // a line each
  ModuleNames,    // likewise
  Count,
};

template <typename T>
struct BySection : std::array<T, static_cast<size_t>(Section::Count)> {
  T& of(Section section) { return (*this)[static_cast<size_t>(section)]; }
  const T& of(Section section) const { return (*this)[static_cast<size_t>(section)]; }
};

// What a snapshot was made by, and from.
struct Provenance {
  static Provenance ofThisVm(const std::string& javaHome);
  bool operator==(const Provenance&) const = default;

  std::array<uint8_t, 32> buildId{};
  uint64_t imageSize = 0;
  int64_t imageSeconds = 0;
  uint64_t pageSize = 0;
};

struct Header {
  struct Extent {
    uint64_t offset;
    uint64_t size;
  };

  uint64_t checksum;  // of all that follows it in the file
  int64_t sealedSeconds;
  Provenance provenance;
  BySection<Extent> sections;
};

// Replaces the file in one step, so that a VM which is starting sees the old one or the new. Throws FileError.
void writeSnapshotFile(const std::string& path, const std::string& javaHome,
                       const BySection<std::span<const std::byte>>& sections);

class SnapshotFile {
 public:
  // Throws FileError if the file is missing, stale or damaged.
  SnapshotFile(const std::string& path, const std::string& javaHome);

  size_t sizeOf(Section section) const { return header_.sections.of(section).size; }
  std::vector<uint8_t> read(Section section) const;
  void mapAt(Section section, uintptr_t address) const;

 private:
  InputFile file_;
  Header header_{};
};

}  // namespace shunt::snapshot
