#include "runtime/classfile/module_image.h"

#include <array>
#include <cstring>

// The file is a header, a perfect hash table from resource paths to locations, the locations, their strings, and then
// the resources. All but the locations is in the byte order of the machine that the JDK was built for.
namespace shunt {
namespace {

struct Header {
  uint32_t magic;
  uint32_t version;
  uint32_t flags;
  uint32_t resourceCount;
  uint32_t tableLength;
  uint32_t locationsSize;
  uint32_t stringsSize;
};

constexpr uint32_t kMagic = 0xCAFEDADA;
constexpr uint32_t kVersion = 0x0001'0000;
constexpr uint32_t kHashMultiplier = 0x0100'0193;

// A location is a list of these, each followed by its value.
enum Attribute : uint8_t { End, Module, Parent, Base, Extension, Offset, CompressedSize, Size, AttributeCount };

uint32_t hashPath(std::string_view path, uint32_t seed) {
  for (const char character : path) {
    seed = (seed * kHashMultiplier) ^ static_cast<uint8_t>(character);
  }
  return seed & INT32_MAX;
}

template <typename T>
std::span<const T> take(const uint8_t*& cursor, size_t count) {
  const std::span<const T> part(reinterpret_cast<const T*>(cursor), count);
  cursor += part.size_bytes();
  return part;
}

}  // namespace

struct ModuleImage::Location : std::array<uint64_t, AttributeCount> {};

ModuleImage::ModuleImage(const std::string& path) : file_(path) {
  Header header{};
  std::memcpy(&header, file_.read(0, sizeof(header)).data(), sizeof(header));
  if (header.magic != kMagic || header.version != kVersion || header.tableLength == 0) {
    file_.fail("it is not a module image");
  }
  const size_t tableSize = header.tableLength * (sizeof(int32_t) + sizeof(uint32_t));
  index_ = file_.mapStart(sizeof(header) + tableSize + header.locationsSize + header.stringsSize);
  const uint8_t* cursor = index_.get() + sizeof(header);
  redirects_ = take<int32_t>(cursor, header.tableLength);
  offsets_ = take<uint32_t>(cursor, header.tableLength);
  locations_ = take<uint8_t>(cursor, header.locationsSize);
  strings_ = {reinterpret_cast<const char*>(cursor), header.stringsSize};
}

std::optional<std::vector<uint8_t>> ModuleImage::readClass(std::string_view module, std::string_view className) const {
  const std::optional<Location> location =
      find(std::string("/").append(module).append("/").append(className).append(".class"));
  return location ? std::optional(read(*location)) : std::nullopt;
}

std::optional<ModuleImage::Location> ModuleImage::find(std::string_view path) const {
  // A redirect is 0 for no entry, the complement of the slot, or the seed of a second hash.
  const int32_t redirect = redirects_[hashPath(path, kHashMultiplier) % redirects_.size()];
  if (redirect == 0) {
    return std::nullopt;
  }
  const size_t slot = redirect < 0 ? ~redirect : hashPath(path, redirect) % offsets_.size();
  if (slot >= offsets_.size()) {
    file_.fail("its hash table is damaged");
  }
  const Location location = decodeLocation(offsets_[slot]);
  return pathOf(location) == path ? std::optional(location) : std::nullopt;
}

ModuleImage::Location ModuleImage::decodeLocation(uint32_t offset) const {
  const auto nextByte = [&] {
    if (offset >= locations_.size()) {
      file_.fail("a location is out of bounds");
    }
    return locations_[offset++];
  };
  // A head byte has the attribute above three bits that give the big-endian value's length less one.
  constexpr int kLengthBits = 3;
  Location location{};
  for (uint8_t head = nextByte(); head >> kLengthBits != End; head = nextByte()) {
    const size_t attribute = head >> kLengthBits;
    if (attribute >= AttributeCount) {
      file_.fail("a location has an unknown attribute");
    }
    for (int i = 0; i <= head % (1 << kLengthBits); i++) {
      location[attribute] = location[attribute] << 8 | nextByte();
    }
  }
  return location;
}

std::string ModuleImage::pathOf(const Location& location) const {
  std::string path;
  const auto addPart = [&](std::string_view before, Attribute attribute, std::string_view after) {
    if (const std::string_view part = stringAt(location[attribute]); !part.empty()) {
      path.append(before).append(part).append(after);
    }
  };
  addPart("/", Module, "/");
  addPart("", Parent, "/");
  addPart("", Base, "");
  addPart(".", Extension, "");
  return path;
}

std::string_view ModuleImage::stringAt(uint64_t offset) const {
  const size_t end = strings_.find('\0', offset);
  if (end == std::string_view::npos) {
    file_.fail("a name is out of bounds");
  }
  return strings_.substr(offset, end - offset);
}

std::vector<uint8_t> ModuleImage::read(const Location& location) const {
  if (location[CompressedSize] != 0) {
    file_.fail("images made with jlink --compress are not supported");
  }
  return file_.read(index_.get_deleter().size + location[Offset], location[Size]);
}

}  // namespace shunt
