#include "tools/vm/foreign_launcher.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <vector>

#include "runtime/support/vm_output.h"

namespace shunt {
namespace {

using Path = std::filesystem::path;

std::vector<std::string> ownCommandLine() {
  std::ifstream file("/proc/self/cmdline");
  std::vector<std::string> words;
  for (std::string word; std::getline(file, word, '\0');) {
    words.push_back(word);
  }
  return words;
}

// Shunt's home shares its `release` file with the JDK whose library it runs.
bool isOfAnotherJdk(const Path& program, const Path& javaHome) {
  const Path release = program.parent_path() / "../release";
  return exists(release) && !equivalent(release, javaHome / "release");
}

}  // namespace

void replaceForeignLauncher(const std::string& javaHome) {
  if (std::getenv("JDK_ALTERNATE_VM") == nullptr) {
    return;
  }
  const Path program = std::filesystem::read_symlink("/proc/self/exe");
  if (!isOfAnotherJdk(program, javaHome)) {
    return;
  }
  const Path tool = Path(javaHome) / "bin" / program.filename();
  printText(stderr, fmt::format("Note: {} is of another JDK, so Shunt's {} for Java 17 runs in its place.\n",
                                program.string(), program.filename().string()));
  std::vector<std::string> words = ownCommandLine();
  words.at(0) = tool;
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) {
    arguments.push_back(word.data());
  }
  arguments.push_back(nullptr);
  execv(tool.c_str(), arguments.data());
  throw std::system_error(errno, std::generic_category(), "cannot start " + tool.string());
}

}  // namespace shunt
