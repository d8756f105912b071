#include <fmt/core.h>

#include <stdexcept>

#include "tools/lab/commands.h"
#include "tools/lab/common/files.h"
#include "tools/lab/measure/outputs.h"

namespace shunt::lab::measure {
namespace {

constexpr const char* kDetails = R"(Examples:
  shunt-lab sweep --json sweep.json
  shunt-lab report sweep.json --html sweep.html --csv sweep.csv

The exit status is that of the experiment.)";

class ReportCommand final : public Command {
 public:
  Help help() const override {
    return {.name = "report",
            .summary = "Make the tables and charts of compare or sweep again, from saved samples",
            .details = kDetails};
  }

  void declare(Options& options) override {
    options.add("file", path_, "The results that --json wrote").valueName("FILE").required();
    outputs_.declare(options);
  }

  int run(const Words& rest) override {
    if (!rest.empty()) {
      throw std::runtime_error("it runs no program, so nothing goes after `--`");
    }
    outputs_.checkWritable();
    outputs_.checkThatTheyKeep(path_);
    return outputs_.publish(read());
  }

 private:
  Results read() const {
    const std::string text = readFile(path_);
    try {
      return resultsFromJson(text);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("cannot use {}: {}", path_, error.what()));
    }
  }

  std::string path_;
  Outputs outputs_;
};

}  // namespace
}  // namespace shunt::lab::measure

std::unique_ptr<shunt::lab::Command> shunt::lab::makeReportCommand() {
  return std::make_unique<measure::ReportCommand>();
}
