#include "runtime/support/input_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "runtime/support/lazy_memory.h"

namespace shunt {

void Unmapper::operator()(const uint8_t* bytes) const {
  munmap(const_cast<uint8_t*>(bytes), size);
}

// Opening a pipe would otherwise wait for a writer.
InputFile::InputFile(std::string path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status{};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) {
    fail(std::strerror(errno));
  }
  size_ = status.st_size;
  modificationTime_ = std::chrono::seconds(status.st_mtim.tv_sec) + std::chrono::nanoseconds(status.st_mtim.tv_nsec);
}

InputFile::~InputFile() {
  close(descriptor_);
}

std::vector<uint8_t> InputFile::read(uint64_t offset, uint64_t count) const {
  checkRange(offset, count);
  std::vector<uint8_t> bytes(count);
  for (uint64_t done = 0; done < count;) {
    const ssize_t received = pread(descriptor_, bytes.data() + done, count - done, static_cast<off_t>(offset + done));
    if (received > 0) {
      done += received;
    } else if (received == 0) {
      fail("the file is truncated");
    } else if (errno != EINTR) {
      fail(std::strerror(errno));
    }
  }
  return bytes;
}

FileMapping InputFile::mapStart(size_t count) const {
  checkRange(0, count);
  void* bytes = mmap(nullptr, count, PROT_READ, MAP_PRIVATE, descriptor_, 0);
  if (bytes == MAP_FAILED) {
    fail(std::strerror(errno));
  }
  return {static_cast<const uint8_t*>(bytes), Unmapper{count}};
}

void InputFile::mapOver(AddressRange range, uint64_t offset) const {
  checkRange(offset, range.size);
  if (!mapFileOver(range, descriptor_, offset)) {
    fail(std::strerror(errno));
  }
}

void InputFile::fail(std::string_view cause) const {
  throw FileError(fmt::format("Cannot read {}: {}", path_, cause));
}

void InputFile::checkRange(uint64_t offset, uint64_t count) const {
  if (offset > size_ || count > size_ - offset) {
    fail("the file is truncated");
  }
}

}  // namespace shunt
