#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace shunt::lab {

using Path = std::filesystem::path;

// These throw std::system_error, whose message names the file and the cause.
std::string readFile(const Path& path);
void writeFile(const Path& path, std::string_view contents);

// For finding out before a long run, not after it. Changes no file.
void checkWritable(const Path& path);

// A new folder that is removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const Path& path() const { return path_; }
  Path operator/(std::string_view name) const { return path_ / name; }

 private:
  Path path_;
};

}  // namespace shunt::lab
