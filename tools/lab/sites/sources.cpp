#include "tools/lab/sites/sources.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "tools/lab/common/text.h"
#include "tools/lab/sites/names.h"

namespace shunt::lab::sites {
namespace {

constexpr std::array kUsualRoots = {".", "src", "src/main/java", "src/test/java", "src/main/kotlin", "src/test/kotlin"};

// Gradle's build/classes/java/main is the deepest.
constexpr int kMostLevelsBelowProject = 4;

// A class loader gives a URL, in which %C3%A9 stands for those two bytes.
Path pathOfOrigin(std::string_view origin) {
  constexpr int kHex = 16;
  if (!removePrefix(origin, "file:")) {
    return origin;
  }
  std::string path(takeUntil(origin, '%'));
  while (!origin.empty()) {
    const std::string_view digits = origin.substr(0, 2);
    uint8_t byte = '%';
    const char* end = std::from_chars(digits.begin(), digits.end(), byte, kHex).ptr;
    origin.remove_prefix(end - digits.begin());
    path += static_cast<char>(byte);
    path += takeUntil(origin, '%');
  }
  return path;
}

std::vector<Path> likelyRoots(const LoggedClass& klass) {
  std::vector<Path> projects;
  Path folder = pathOfOrigin(klass.origin).parent_path();
  for (int level = 0; level <= kMostLevelsBelowProject; level++, folder = folder.parent_path()) {
    projects.push_back(folder);
  }
  projects.emplace_back(".");
  std::vector<Path> roots;
  for (const Path& project : projects) {
    for (const char* root : kUsualRoots) {
      roots.push_back(project / root);
    }
  }
  return roots;
}

}  // namespace

std::optional<Path> findSource(const LoggedClass& klass, const std::vector<Path>& roots) {
  // The names come from a class file, and must not put any other kind of file into a page that will be passed on.
  const Path file = klass.file;
  if (file != file.filename() || !isSourceFile(file)) {
    return std::nullopt;
  }
  const Path inPackage = Path(replaceAll(packageOf(klass.name), ".", "/")).relative_path() / file;
  std::vector<Path> candidates;
  for (const Path& root : roots) {
    candidates.push_back(root / inPackage);
    // A program in one file need not lie in its package's folder.
    if (klass.owner == Owner::User && root.filename() == file) {
      candidates.push_back(root);
    }
  }
  if (klass.owner == Owner::User) {
    if (const Path origin = pathOfOrigin(klass.origin); origin.filename() == file) {
      candidates.push_back(origin);
    }
    for (const Path& root : likelyRoots(klass)) {
      candidates.push_back(root / inPackage);
    }
  }
  std::error_code unreadable;
  const auto found =
      std::ranges::find_if(candidates, [&](const Path& path) { return is_regular_file(path, unreadable); });
  return found == candidates.end() ? std::nullopt : std::optional(found->lexically_normal());
}

}  // namespace shunt::lab::sites
