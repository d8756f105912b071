#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/classfile/module_image.h"

namespace shunt {

struct FoundClass {
  std::vector<uint8_t> bytes;
  std::string source;  // "jrt:/java.base", or the path of a directory or jar
  bool inImage;        // The JDK's own class, which the parser may trust.
};

// Where the boot loader finds classes: --patch-module, the module image and -Xbootclasspath/a.
// Set it up before boot; look-ups are thread-safe. Everything here throws FileError if a file is damaged.
class BootClassPath {
 public:
  explicit BootClassPath(const std::string& javaHome);
  ~BootClassPath();

  // Both take directories and jars separated by ':', and skip those that do not exist.
  void append(std::string_view paths);
  void patchModule(std::string_view module, std::string_view paths);

  // Looks in the module's patches, then in the image. `className` is like "java/lang/Object".
  std::optional<FoundClass> findInModule(std::string_view module, std::string_view className) const;
  // Looks in -Xbootclasspath/a, whose classes belong to the boot loader's unnamed module.
  std::optional<FoundClass> findAppended(std::string_view className) const;

  const ModuleImage& image() const { return image_; }

 private:
  struct Entry;

  void add(std::string_view module, std::string_view paths);
  std::optional<FoundClass> findInEntries(std::string_view module, std::string_view className) const;

  ModuleImage image_;
  std::vector<Entry> entries_;
};

}  // namespace shunt
