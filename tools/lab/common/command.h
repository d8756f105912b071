#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tools/lab/common/words.h"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's name
class App;
class Option;
}  // namespace CLI

namespace shunt::lab {

// Refines an option that was just declared.
class Option {
 public:
  explicit Option(CLI::Option& option) : option_(option) {}

  Option valueName(const std::string& name) const;  // what --help calls the value: FILE
  Option oneOf(const Words& choices) const;
  Option range(double least, double most) const;
  Option commaSeparated() const;
  Option required() const;

 private:
  CLI::Option& option_;
};

// A subcommand's options. This is all that we use of CLI11, whose header is too slow to include in every subcommand.
class Options {
 public:
  explicit Options(CLI::App& app) : app_(app) {}

  // `names` is like "-n,--runs", or has no dash for a positional argument. The target's present value is the default.
  // A bool is a flag. A vector takes one value each time it is named, or all remaining ones if it is positional.
  // Value is bool, int, int64_t, double, std::string, Words or std::vector<int>.
  template <typename Value>
  Option add(const std::string& names, Value& target, const std::string& help);

 private:
  CLI::App& app_;
};

class Command {
 public:
  struct Help {
    std::string name;
    std::string summary;  // one line
    std::string details;  // what ends --help: usage and examples
  };

  virtual ~Command() = default;

  virtual Help help() const = 0;
  virtual void declare(Options& options) = 0;

  // `rest` is what followed `--`. Returns the exit status. An exception's message is shown as the error, with status 1.
  virtual int run(const Words& rest) = 0;
};

using Commands = std::vector<std::unique_ptr<Command>>;

// Runs the subcommand that the arguments name, and returns the exit status.
int runCommandLine(const Commands& commands, const Words& arguments);

}  // namespace shunt::lab
