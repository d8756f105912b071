#pragma once

#include <filesystem>
#include <string>

namespace shunt::harness {

// A new, empty folder under build/scratch, which lasts as long as this object.
class ScratchFolder {
 public:
  // The folder's name starts with `stem`. Throws std::system_error.
  explicit ScratchFolder(const std::string& stem = "test");
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

  // Makes the folders on the way too. Returns the file's path.
  std::string write(const std::string& name, const std::string& bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace shunt::harness
