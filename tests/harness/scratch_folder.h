#pragma once

#include <filesystem>
#include <string>

#include "tools/lab/common/files.h"

namespace shunt::harness {

// A new, empty folder under build/scratch, which lasts as long as this object.
class ScratchFolder {
 public:
  // The folder's name starts with `stem`. Throws std::system_error.
  explicit ScratchFolder(const std::string& stem = "test");

  const std::filesystem::path& path() const { return folder_.path(); }
  std::filesystem::path operator/(const std::string& name) const { return folder_ / name; }

  // Makes the folders on the way too. Returns the file's path.
  std::string write(const std::string& name, const std::string& bytes) const;

 private:
  lab::TemporaryFolder folder_;
};

}  // namespace shunt::harness
