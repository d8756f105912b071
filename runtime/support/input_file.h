#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/support/address_map.h"

namespace shunt {

// A file is missing, unreadable or damaged. The message names the file and the cause.
class FileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Unmapper {
  size_t size;
  void operator()(const uint8_t* bytes) const;
};
using FileMapping = std::unique_ptr<const uint8_t, Unmapper>;

// A file open for reading at any offset, from any thread. Everything here throws FileError.
class InputFile {
 public:
  explicit InputFile(std::string path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  const std::string& path() const { return path_; }
  uint64_t size() const { return size_; }
  std::chrono::nanoseconds modificationTime() const { return modificationTime_; }

  std::vector<uint8_t> read(uint64_t offset, uint64_t count) const;
  FileMapping mapStart(size_t count) const;
  // Puts these bytes, copy-on-write, in place of memory that the VM has reserved.
  void mapOver(AddressRange range, uint64_t offset) const;

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  void checkRange(uint64_t offset, uint64_t count) const;

  std::string path_;
  int descriptor_;
  uint64_t size_ = 0;
  std::chrono::nanoseconds modificationTime_{};
};

}  // namespace shunt
