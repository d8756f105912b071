#include "runtime/support/text_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "runtime/support/input_file.h"

namespace shunt {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Returns an error number, or 0.
int appendRest(int descriptor, std::string& text) {
  std::array<char, 4 * kKiB> buffer;
  while (const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, buffer.data(), buffer.size()))) {
    if (count < 0) {
      return errno;
    }
    if (std::memchr(buffer.data(), 0, count) != nullptr) {
      return EILSEQ;
    }
    text.append(buffer.data(), count);
  }
  return 0;
}

}  // namespace

std::optional<std::string> tryReadTextFile(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    return std::nullopt;
  }
  std::string text;
  const int error = appendRest(descriptor, text);
  close(descriptor);
  if (error != 0) {
    errno = error;
    return std::nullopt;
  }
  return text.starts_with(kByteOrderMark) ? text.substr(kByteOrderMark.size()) : text;
}

std::string readTextFile(const std::string& path) {
  if (std::optional<std::string> text = tryReadTextFile(path)) {
    return std::move(*text);
  }
  const char* cause = errno == EILSEQ ? "it is UTF-16 or binary; save it as UTF-8" : std::strerror(errno);
  throw FileError(fmt::format("Cannot read {}: {}", path, cause));
}

}  // namespace shunt
