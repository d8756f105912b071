#include "tools/lab/common/files.h"

#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

namespace shunt::lab {
namespace {

[[noreturn]] void fail(int error, const std::string& action, const Path& path) {
  throw std::system_error(error, std::generic_category(), "cannot " + action + " " + path.string());
}

}  // namespace

std::string readFile(const Path& path) {
  if (is_directory(path)) {
    fail(EISDIR, "read", path);
  }
  const std::ifstream file(path, std::ios::binary);
  if (!file) {
    fail(errno, "read", path);
  }
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
}

void writeFile(const Path& path, std::string_view contents) {
  std::ofstream file(path, std::ios::binary);
  file << contents;
  file.close();
  if (!file) {
    fail(errno, "write", path);
  }
}

void checkWritable(const Path& path) {
  if (is_directory(path)) {
    fail(EISDIR, "write", path);
  }
  const Path decider = exists(path) ? path : absolute(path).parent_path() / ".";
  if (access(decider.c_str(), W_OK) != 0) {
    fail(errno, "write", path);
  }
}

TemporaryFolder::TemporaryFolder() {
  std::string name = absolute(std::filesystem::temp_directory_path()) / "shunt-lab-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    fail(errno, "create", name);
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

}  // namespace shunt::lab
