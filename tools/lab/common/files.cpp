#include "tools/lab/common/files.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <sstream>
#include <stdexcept>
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

std::string readText(const Path& path) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const std::string bytes = readFile(path);
  if (bytes.find('\0') != std::string::npos) {
    throw std::runtime_error(path.string() + " is UTF-16 or binary. Save it as UTF-8");
  }
  return bytes.substr(bytes.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

void writeFile(const Path& path, std::string_view contents) {
  std::ofstream file(path, std::ios::binary);
  file << contents;
  file.close();
  if (!file) {
    fail(errno, "write", path);
  }
}

bool isSourceFile(const Path& path) {
  constexpr std::array kExtensions{".java", ".kt", ".scala", ".groovy", ".clj"};
  return std::ranges::count(kExtensions, path.extension()) > 0;
}

bool isProgramFile(const Path& path) {
  return isSourceFile(path) || path.extension() == ".jar";
}

void checkOutputFile(const Path& path) {
  if (isProgramFile(path)) {
    throw std::runtime_error(path.string() + " is a program, not a file to write. A program goes after `--`");
  }
  if (is_directory(path)) {
    fail(EISDIR, "write", path);
  }
  const Path decider = exists(path) ? path : absolute(path).parent_path() / ".";
  if (access(decider.c_str(), W_OK) != 0) {
    fail(errno, "write", path);
  }
}

TemporaryFolder::TemporaryFolder(const Path& parent, const std::string& stem) {
  std::string name = absolute(parent) / (stem + "-XXXXXX");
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
