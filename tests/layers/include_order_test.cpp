#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace shunt {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct Layer {
  std::string_view folder;
  int floor;
};

// A file may include its own folder and those on lower floors.
constexpr auto kLayers = std::to_array<Layer>({
    {"runtime/support/", 0},
    {"runtime/classfile/", 1},
    {"runtime/model/", 2},
    {"runtime/dispatch/", 3},
    {"runtime/bytecode/", 4},
    {"runtime/threads/", 5},
    {"runtime/sitelog/", 6},
    {"runtime/heap/", 7},
    {"runtime/linker/", 8},
    {"runtime/jdk/", 9},
    {"interp/", 10},
    {"jit/", 10},
    {"tools/", 11},
});

const Layer* layerOf(std::string_view path) {
  const auto* found = std::ranges::find_if(kLayers, [&](const Layer& layer) { return path.starts_with(layer.folder); });
  return found == kLayers.end() ? nullptr : found;
}

// Quotes must name a path from the root; angle brackets are for libraries, but do not hide a layer.
bool mayInclude(const Layer& from, char bracket, std::string_view path) {
  const Layer* to = layerOf(path);
  if (path.find("..") != std::string_view::npos) {
    return false;
  }
  if (to == nullptr) {
    return bracket == '<';
  }
  return to == &from || to->floor < from.floor;
}

std::vector<std::string> findViolations(const std::string& path, std::istream&& text) {
  const Layer* layer = layerOf(path);
  if (layer == nullptr) {
    return {path + " is in no layer"};
  }
  std::vector<std::string> violations;
  for (std::string line; std::getline(text, line);) {
    constexpr std::string_view kDirective = "#include";
    std::erase(line, ' ');
    if (line.starts_with(kDirective)) {
      const size_t start = kDirective.size() + 1;
      const std::string included = line.substr(start, line.find_first_of("\">", start) - start);
      if (!mayInclude(*layer, line[kDirective.size()], included)) {
        violations.push_back(std::string(path).append(" includes ").append(included));
      }
    }
  }
  return violations;
}

std::vector<std::string> violationsIn(const std::string& path, const std::string& text) {
  return findViolations(path, std::istringstream(text));
}

TEST(IncludeOrder, HoldsInTheProject) {
  const std::filesystem::path root = SHUNT_SOURCE_DIR;
  for (const char* folder : {"runtime", "interp", "jit", "tools"}) {
    int files = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root / folder)) {
      if (entry.is_regular_file()) {
        files++;
        EXPECT_THAT(findViolations(entry.path().lexically_relative(root), std::ifstream(entry.path())), IsEmpty());
      }
    }
    EXPECT_GT(files, 0) << folder;
  }
}

TEST(IncludeOrder, AllowsLibrariesAndLowerFloors) {
  EXPECT_THAT(violationsIn("runtime/bytecode/a.cpp",
                           "#include <vector>\n"
                           "#include \"runtime/bytecode/a.h\"\n"
                           "#include \"runtime/dispatch/b.h\"  // why\n"),
              IsEmpty());
}

TEST(IncludeOrder, RefusesHigherFloors) {
  EXPECT_THAT(violationsIn("runtime/heap/a.h", "#pragma once\n#include \"runtime/linker/b.h\"\n"),
              ElementsAre("runtime/heap/a.h includes runtime/linker/b.h"));
  EXPECT_THAT(violationsIn("runtime/jdk/a.h", "#  include <interp/b.h>"),
              ElementsAre("runtime/jdk/a.h includes interp/b.h"));
}

TEST(IncludeOrder, KeepsTheInterpreterAndTheJitApart) {
  EXPECT_THAT(violationsIn("jit/a.h", "#include \"interp/b.h\""), ElementsAre("jit/a.h includes interp/b.h"));
  EXPECT_THAT(violationsIn("interp/a.h", "#include \"jit/b.h\""), ElementsAre("interp/a.h includes jit/b.h"));
}

TEST(IncludeOrder, RefusesRelativePathsAndUnknownFolders) {
  EXPECT_THAT(violationsIn("jit/a.h", "#include \"jit/../tools/b.h\""), testing::SizeIs(1));
  EXPECT_THAT(violationsIn("jit/a.h", "#include \"b.h\""), testing::SizeIs(1));
  EXPECT_THAT(violationsIn("runtime/attic/a.h", ""), ElementsAre("runtime/attic/a.h is in no layer"));
}

}  // namespace
}  // namespace shunt
