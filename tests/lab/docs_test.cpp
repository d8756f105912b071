// Follows docs/tutorial.md in a shell, comparing what each command prints with the page, and follows all pages' links.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "tests/lab/lab_harness.h"
#include "tools/lab/common/text.h"

namespace shunt::lab {
namespace {

using Lines = std::vector<std::string_view>;

constexpr std::string_view kEllipsis = "...";
constexpr std::string_view kPrompt = "$ ";
constexpr std::string_view kEndOfOutput = "<end of output>";

struct Example {
  std::string_view command;
  std::string shown{};
};

// The lines of all the page's blocks in this language.
Lines linesOfBlocks(std::string_view page, const std::string& language) {
  Lines lines;
  bool isInside = false;
  for (const std::string_view line : splitLines(page)) {
    if (line.starts_with("```")) {
      isInside = line == "```" + language;
    } else if (isInside) {
      lines.push_back(line);
    }
  }
  return lines;
}

std::vector<Example> examplesOf(std::string_view page) {
  std::vector<Example> examples;
  for (const std::string_view line : linesOfBlocks(page, "console")) {
    if (line.starts_with(kPrompt)) {
      examples.push_back({.command = line.substr(kPrompt.size())});
    } else {
      examples.back().shown.append(line).append("\n");
    }
  }
  return examples;
}

// An ellipsis stands for any text.
bool matches(std::string_view shown, std::string_view printed) {
  const size_t gap = shown.find(kEllipsis);
  if (gap == std::string_view::npos) {
    return shown == printed;
  }
  if (!printed.starts_with(shown.substr(0, gap))) {
    return false;
  }
  for (size_t rest = gap; rest <= printed.size(); rest++) {
    if (matches(shown.substr(gap + kEllipsis.size()), printed.substr(rest))) {
      return true;
    }
  }
  return false;
}

// A repository with only what the tutorial uses. Its javac is the stock one, which also runs in a sanitized build.
void layOutRepository(const Path& root) {
  create_directories(root / "build");
  create_directories(root / "examples/tutorial");
  create_directory_symlink(Path(SHUNT_BUILD_DIR) / "bin", root / "build/bin");
  create_directory_symlink(Path(SHUNT_HOST_JDK), root / "build/jdk");
  for (const auto& entry : std::filesystem::directory_iterator(SHUNT_SOURCE_DIR "/examples/tutorial")) {
    if (entry.is_regular_file()) {
      copy(entry.path(), root / "examples/tutorial");
    }
  }
}

TEST(Tutorial, AnEllipsisStandsOnlyForWhatIsLeftOut) {
  EXPECT_TRUE(matches("a\n...\nd", "a\nb\nc\nd"));
  EXPECT_FALSE(matches("a\n...\nd", "a\nb\nd\ne"));
  EXPECT_FALSE(matches("a\nd", "a\nb\nd"));
}

TEST(Tutorial, EachCommandPrintsWhatThePageShows) {
  SKIP_UNDER_EMULATION();
  const std::string page = readFile(SHUNT_SOURCE_DIR "/docs/tutorial.md");
  const std::vector<Example> examples = examplesOf(page);
  ASSERT_GT(examples.size(), 20);
  const TemporaryFolder root;
  layOutRepository(root.path());
  std::string script = "exec 2>&1\ncd \"$1\"\n";
  for (const Example& example : examples) {
    script.append(example.command).append("\necho '").append(kEndOfOutput).append("'\n");
  }

  const std::string output = harness::runCommand({"/bin/sh", "-c", script, "sh", root.path()}).output;
  std::string_view rest = output;
  for (const Example& example : examples) {
    const size_t end = rest.find(kEndOfOutput);
    ASSERT_NE(end, std::string_view::npos) << example.command;
    const std::string_view printed = rest.substr(0, end);
    EXPECT_TRUE(matches(trim(example.shown), trim(printed))) << example.command << "\nprints:\n" << printed;
    rest.remove_prefix(end + kEndOfOutput.size());
  }
}

TEST(Tutorial, ItsJavaIsQuotedFromTheExamples) {
  std::string sources;
  for (const auto& entry : std::filesystem::directory_iterator(SHUNT_SOURCE_DIR "/examples/tutorial")) {
    sources += entry.is_regular_file() ? readFile(entry.path()) : "";
  }
  const std::string page = readFile(SHUNT_SOURCE_DIR "/docs/tutorial.md");
  const Lines quoted = linesOfBlocks(page, "java");
  ASSERT_FALSE(quoted.empty());
  for (const std::string_view line : quoted) {
    EXPECT_NE(sources.find(line), std::string::npos) << line;
  }
}

// "## The page" has the anchor "the-page".
Words anchorsOf(std::string_view page) {
  Words anchors;
  for (std::string_view line : splitLines(page)) {
    if (line.starts_with('#')) {
      takeUntil(line, ' ');
      std::string anchor = replaceAll(toLowerCase(line), " ", "-");
      std::erase_if(anchor, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; });
      anchors.push_back(anchor);
    }
  }
  return anchors;
}

// Those within the project.
Lines linksOf(std::string_view page) {
  constexpr std::string_view kStart = "](";
  Lines links;
  for (size_t start = page.find(kStart); start != std::string_view::npos; start = page.find(kStart)) {
    page.remove_prefix(start + kStart.size());
    links.push_back(takeUntil(page, ')'));
  }
  std::erase_if(links, [](std::string_view link) { return link.starts_with("https:"); });
  return links;
}

void expectLinksToResolve(const Path& page) {
  const std::string text = readFile(page);
  for (std::string_view link : linksOf(text)) {
    const std::string_view file = takeUntil(link, '#');
    const Path target = file.empty() ? page : page.parent_path() / file;
    ASSERT_TRUE(exists(target)) << page << " links to " << file;
    if (!link.empty()) {
      EXPECT_THAT(anchorsOf(readFile(target)), testing::Contains(link)) << page << " links into " << target;
    }
  }
}

TEST(Docs, EveryLinkLeadsSomewhereAndTheReadmeListsEveryPage) {
  const Path root = SHUNT_SOURCE_DIR;
  const std::string readme = readFile(root / "README.md");
  expectLinksToResolve(root / "README.md");
  for (const auto& entry : std::filesystem::directory_iterator(root / "docs")) {
    if (entry.path().extension() == ".md") {
      EXPECT_THAT(linksOf(readme), testing::Contains(entry.path().lexically_relative(root).string()));
      expectLinksToResolve(entry.path());
    }
  }
}

}  // namespace
}  // namespace shunt::lab
