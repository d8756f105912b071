#include "runtime/classfile/jar.h"

#include <libdeflate.h>

#include <algorithm>
#include <memory>
#include <new>
#include <span>
#include <utility>

// A zip archive is its entries, each behind a local header, then a directory of them, then an end record that says
// where the directory is. Other data may come first, so offsets count from where the archive turns out to start.
namespace shunt {
namespace {

// Sizes of records, and offsets of their fields.
namespace end_record {
constexpr uint32_t kSignature = 0x0605'4B50;
constexpr size_t kDirectorySize = 12;
constexpr size_t kDirectoryOffset = 16;
constexpr size_t kCommentLength = 20;
constexpr size_t kSize = 22;
}  // namespace end_record

// Where a count or a size does not fit, this record and a locator come between the directory and the end record.
namespace zip64_record {
constexpr uint32_t kSignature = 0x0606'4B50;
constexpr size_t kDirectorySize = 40;
constexpr size_t kDirectoryOffset = 48;
constexpr size_t kSizeWithLocator = 76;
}  // namespace zip64_record

namespace directory_entry {
constexpr uint32_t kSignature = 0x0201'4B50;
constexpr size_t kMethod = 10;
constexpr size_t kChecksum = 16;
constexpr size_t kCompressedSize = 20;
constexpr size_t kUncompressedSize = 24;
constexpr size_t kNameLength = 28;
constexpr size_t kExtraLength = 30;
constexpr size_t kCommentLength = 32;
constexpr size_t kHeaderOffset = 42;
constexpr size_t kSize = 46;
}  // namespace directory_entry

namespace local_header {
constexpr uint32_t kSignature = 0x0403'4B50;
constexpr size_t kNameLength = 26;
constexpr size_t kExtraLength = 28;
constexpr size_t kSize = 30;
}  // namespace local_header

constexpr uint16_t kStored = 0;
constexpr uint16_t kDeflated = 8;
constexpr uint64_t kGreatestDeflateRatio = 1032;

uint16_t read16(std::span<const uint8_t> bytes, size_t at) {
  return bytes[at] | bytes[at + 1] << 8;
}
uint32_t read32(std::span<const uint8_t> bytes, size_t at) {
  return read16(bytes, at) | uint32_t{read16(bytes, at + 2)} << 16;
}
uint64_t read64(std::span<const uint8_t> bytes, size_t at) {
  return read32(bytes, at) | uint64_t{read32(bytes, at + 4)} << 32;
}

// An entry's extra fields each have a tag and a length. That of zip64 holds, in order, the values that read all ones.
void widenValues(std::span<const uint8_t> extra, std::initializer_list<uint64_t*> values) {
  constexpr uint16_t kZip64Tag = 1;
  constexpr size_t kHeaderSize = 4;
  while (extra.size() >= kHeaderSize) {
    const size_t length = std::min<size_t>(read16(extra, 2), extra.size() - kHeaderSize);
    std::span<const uint8_t> field = extra.subspan(kHeaderSize, read16(extra, 0) == kZip64Tag ? length : 0);
    for (uint64_t* value : values) {
      if (*value == UINT32_MAX && field.size() >= sizeof(uint64_t)) {
        *value = read64(field, 0);
        field = field.subspan(sizeof(uint64_t));
      }
    }
    extra = extra.subspan(kHeaderSize + length);
  }
}

struct DirectoryPlace {
  uint64_t archiveStart;
  uint64_t start;
  uint64_t size;
};

DirectoryPlace findDirectory(const InputFile& file) {
  const size_t tailSize =
      std::min<uint64_t>(file.size(), zip64_record::kSizeWithLocator + end_record::kSize + UINT16_MAX);
  const std::vector<uint8_t> tail = file.read(file.size() - tailSize, tailSize);
  for (size_t fromEnd = end_record::kSize; fromEnd <= tailSize; fromEnd++) {
    const size_t at = tailSize - fromEnd;
    if (read32(tail, at) != end_record::kSignature ||
        end_record::kSize + read16(tail, at + end_record::kCommentLength) > fromEnd) {
      continue;
    }
    const bool isZip64 = at >= zip64_record::kSizeWithLocator &&
                         read32(tail, at - zip64_record::kSizeWithLocator) == zip64_record::kSignature;
    const uint64_t end = file.size() - fromEnd - (isZip64 ? zip64_record::kSizeWithLocator : 0);
    const uint64_t size = isZip64 ? read64(tail, at - zip64_record::kSizeWithLocator + zip64_record::kDirectorySize)
                                  : read32(tail, at + end_record::kDirectorySize);
    const uint64_t offset = isZip64 ? read64(tail, at - zip64_record::kSizeWithLocator + zip64_record::kDirectoryOffset)
                                    : read32(tail, at + end_record::kDirectoryOffset);
    if (size <= end && offset <= end - size) {
      return {.archiveStart = end - size - offset, .start = end - size, .size = size};
    }
  }
  file.fail("it is not a zip archive, or it is truncated");
}

bool inflate(std::span<const uint8_t> compressed, std::span<uint8_t> bytes) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (decompressor == nullptr) {
    throw std::bad_alloc();
  }
  return libdeflate_deflate_decompress(decompressor.get(), compressed.data(), compressed.size(), bytes.data(),
                                       bytes.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

}  // namespace

Jar::Jar(const std::string& path) : file_(path) {
  readDirectory();
}

void Jar::readDirectory() {
  namespace entry = directory_entry;
  const DirectoryPlace place = findDirectory(file_);
  const std::vector<uint8_t> directory = file_.read(place.start, place.size);
  for (std::span<const uint8_t> rest = directory; !rest.empty();) {
    if (rest.size() < entry::kSize || read32(rest, 0) != entry::kSignature) {
      file_.fail("its directory is damaged");
    }
    const size_t nameLength = read16(rest, entry::kNameLength);
    const size_t length =
        entry::kSize + nameLength + read16(rest, entry::kExtraLength) + read16(rest, entry::kCommentLength);
    if (length > rest.size()) {
      file_.fail("its directory is damaged");
    }
    const std::span<const uint8_t> name = rest.subspan(entry::kSize, nameLength);
    Entry found{
        .headerOffset = read32(rest, entry::kHeaderOffset),
        .compressedSize = read32(rest, entry::kCompressedSize),
        .size = read32(rest, entry::kUncompressedSize),
        .checksum = read32(rest, entry::kChecksum),
        .method = read16(rest, entry::kMethod),
    };
    widenValues(rest.subspan(entry::kSize + nameLength, read16(rest, entry::kExtraLength)),
                {&found.size, &found.compressedSize, &found.headerOffset});
    found.headerOffset += place.archiveStart;
    entries_[std::string(name.begin(), name.end())] = found;
    rest = rest.subspan(length);
  }
}

std::optional<std::vector<uint8_t>> Jar::read(const std::string& entryName) const {
  const auto found = entries_.find(entryName);
  if (found == entries_.end()) {
    return std::nullopt;
  }
  const Entry& entry = found->second;
  const auto require = [&](bool condition, const char* cause) {
    if (!condition) {
      file_.fail(entryName + cause);
    }
  };
  require(entry.method == kStored || entry.method == kDeflated, " is neither stored nor deflated");
  const std::vector<uint8_t> header = file_.read(entry.headerOffset, local_header::kSize);
  require(read32(header, 0) == local_header::kSignature, " has a damaged header");
  const size_t headerSize =
      local_header::kSize + read16(header, local_header::kNameLength) + read16(header, local_header::kExtraLength);
  std::vector<uint8_t> bytes = file_.read(entry.headerOffset + headerSize, entry.compressedSize);
  if (entry.method == kDeflated) {
    require(entry.size <= bytes.size() * kGreatestDeflateRatio, " has an impossible size");
    const std::vector<uint8_t> compressed = std::exchange(bytes, std::vector<uint8_t>(entry.size));
    require(inflate(compressed, bytes), " has damaged data");
  }
  require(libdeflate_crc32(0, bytes.data(), bytes.size()) == entry.checksum, " has a wrong checksum");
  return bytes;
}

}  // namespace shunt
