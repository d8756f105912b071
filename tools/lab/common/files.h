#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace shunt::lab {

using Path = std::filesystem::path;

// These throw std::system_error, whose message names the file and the cause.
std::string readFile(const Path& path);
void writeFile(const Path& path, std::string_view contents);

// A file that people edit, without its byte order mark. Throws std::runtime_error if it is UTF-16 or binary.
std::string readText(const Path& path);

// By its extension, in any of the JVM's common languages.
bool isSourceFile(const Path& path);
// That, or a jar.
bool isProgramFile(const Path& path);

// Finds out before a long run whether an option's file can be written, and changes no file. It also refuses a program,
// which is what an option gets if its own value is left out.
void checkOutputFile(const Path& path);

// A new folder that is removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder() : TemporaryFolder(std::filesystem::temp_directory_path(), "shunt-lab") {}
  // Its name starts with `stem`.
  TemporaryFolder(const Path& parent, const std::string& stem);
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const Path& path() const { return path_; }
  Path operator/(std::string_view name) const { return path_ / name; }

 private:
  Path path_;
};

}  // namespace shunt::lab
