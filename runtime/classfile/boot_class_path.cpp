#include "runtime/classfile/boot_class_path.h"

#include <sys/stat.h>

#include <utility>

#include "runtime/classfile/jar.h"
#include "runtime/classfile/names.h"
#include "runtime/support/text.h"

namespace shunt {
namespace {

bool hasType(const std::string& path, mode_t type) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && (status.st_mode & S_IFMT) == type;
}

}  // namespace

struct BootClassPath::Entry {
  std::string module;  // Empty for -Xbootclasspath/a.
  std::string path;
  std::unique_ptr<Jar> jar;  // Null for a directory.

  std::optional<std::vector<uint8_t>> read(const std::string& fileName) const {
    if (jar != nullptr) {
      return jar->read(fileName);
    }
    const std::string filePath = path + "/" + fileName;
    if (!hasType(filePath, S_IFREG)) {
      return std::nullopt;
    }
    const InputFile file(filePath);
    return file.read(0, file.size());
  }
};

BootClassPath::BootClassPath(const std::string& javaHome) : image_(javaHome + "/lib/modules") {}

BootClassPath::~BootClassPath() = default;

void BootClassPath::append(std::string_view paths) {
  add("", paths);
}

void BootClassPath::patchModule(std::string_view module, std::string_view paths) {
  add(module, paths);
}

std::optional<FoundClass> BootClassPath::findInModule(std::string_view module, std::string_view className) const {
  if (std::optional<FoundClass> patched = findInEntries(module, className)) {
    return patched;
  }
  std::optional<std::vector<uint8_t>> bytes = image_.readClass(module, className);
  if (!bytes) {
    return std::nullopt;
  }
  return FoundClass{.bytes = std::move(*bytes), .source = std::string("jrt:/").append(module), .inImage = true};
}

std::optional<FoundClass> BootClassPath::findAppended(std::string_view className) const {
  return findInEntries("", className);
}

void BootClassPath::add(std::string_view module, std::string_view paths) {
  while (!paths.empty()) {
    const std::string path(takeUntil(paths, ':'));
    if (hasType(path, S_IFDIR)) {
      entries_.push_back({.module = std::string(module), .path = path, .jar = nullptr});
    } else if (hasType(path, S_IFREG)) {
      entries_.push_back({.module = std::string(module), .path = path, .jar = std::make_unique<Jar>(path)});
    }
  }
}

std::optional<FoundClass> BootClassPath::findInEntries(std::string_view module, std::string_view className) const {
  // A legal name has no dots, so it cannot lead out of a directory.
  if (entries_.empty() || !isClassName(className)) {
    return std::nullopt;
  }
  const std::string fileName = std::string(className) + ".class";
  for (const Entry& entry : entries_) {
    if (entry.module != module) {
      continue;
    }
    if (std::optional<std::vector<uint8_t>> bytes = entry.read(fileName)) {
      return FoundClass{.bytes = std::move(*bytes), .source = entry.path, .inImage = false};
    }
  }
  return std::nullopt;
}

}  // namespace shunt
