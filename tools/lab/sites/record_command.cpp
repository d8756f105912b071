#include <fmt/core.h>
#include <unistd.h>

#include "tools/lab/commands.h"
#include "tools/lab/sites/log_files.h"
#include "tools/lab/sites/recording.h"
#include "tools/lab/sites/report.h"

namespace shunt::lab::sites {
namespace {

constexpr size_t kSitesInSummary = 3;

// A source file with a #! line may be a command of its own.
bool isArgumentOfJava(const std::string& word) {
  return word.starts_with('-') || (isProgramFile(word) && access(word.c_str(), X_OK) != 0);
}

class RecordCommand final : public Command {
 public:
  Help help() const override {
    return {"record", "Run any command with each of its JVMs on Shunt, and keep their site logs",
            "Examples:\n"
            "  shunt-lab record -- mvn test\n"
            "  shunt-lab record --out before --order 'shop.*' -- ./run.sh"};
  }

  void declare(Options& options) override {
    options.add("-o,--out", folder_, "A new or empty folder for the logs; by default the next in ./site-logs")
        .valueName("FOLDER");
    options.add("--order", patterns_, "Also record the order of receivers at these sites, for `replay`")
        .valueName("PATTERN")
        .commaSeparated();
    options.add("--quiet", isQuiet_, "Do not read the logs and show a summary");
  }

  int run(const Words& rest) override {
    if (rest.empty() || isArgumentOfJava(rest.front())) {
      throw std::runtime_error("name a whole command after `--`, such as `mvn test` or `java -jar app.jar`");
    }
    const Path folder = folder_.empty() ? nextRecording() : Path(folder_);
    if (exists(folder) && !(is_directory(folder) && is_empty(folder))) {
      throw std::runtime_error(fmt::format("{} is in use. Name a new or empty folder", folder.string()));
    }
    const int status = recordInto(folder, rest);
    if (!is_directory(folder) || is_empty(folder)) {
      removeIfUnused(folder);
      fmt::print(stderr, "shunt-lab record: no JVM wrote a log, and {} ended with status {}\n", rest.front(), status);
      return status != 0 ? status : 1;
    }
    if (!isQuiet_) {
      summarize(folder);
    }
    return passOnStatus(rest.front(), status);
  }

 private:
  int recordInto(const Path& folder, const Words& command) const {
    create_directories(folder);
    try {
      return recordCommand(command, orderOption(patterns_), folder);
    } catch (const std::exception&) {
      removeIfUnused(folder);
      throw;
    }
  }

  // An empty recording must not become the last one.
  void removeIfUnused(const Path& folder) const {
    std::error_code notEmpty;
    if (folder_.empty()) {
      remove(folder, notEmpty);
      remove(folder.parent_path(), notEmpty);
    }
  }

  static void summarize(const Path& folder) {
    const SiteLog log = loadLogs({folder}, Detail::Sites);
    printWarnings(log);
    ReportOptions options;
    options.ranking.measure = Measure::LookupsOnC2;
    options.top = kSitesInSummary;
    fmt::print("\n{0}\nThe logs are in {1}. For more: shunt-lab sites --rank c2 --html sites.html {1}\n",
               reportSites(log, options), folder.string());
  }

  std::string folder_;
  Words patterns_;
  bool isQuiet_ = false;
};

}  // namespace
}  // namespace shunt::lab::sites

std::unique_ptr<shunt::lab::Command> shunt::lab::makeRecordCommand() {
  return std::make_unique<sites::RecordCommand>();
}
