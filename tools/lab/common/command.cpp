#include "tools/lab/common/command.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <csignal>
#include <system_error>
#include <type_traits>

#include "tools/lab/common/process.h"
#include "tools/lab/common/text.h"

namespace shunt::lab {
namespace {

constexpr int kFailureStatus = 1;
constexpr int kUsageStatus = 2;
constexpr size_t kHelpColumn = 32;

template <typename Value>
constexpr bool kIsList = std::is_same_v<Value, Words> || std::is_same_v<Value, std::vector<int>>;

// Words that are no option, nor the value of one.
std::string describeExtras(const CLI::App& app, const Commands& commands) {
  const std::string extras = fmt::format("Not expected: {}", fmt::join(app.remaining(/*recurse=*/true), " "));
  if (!app.get_subcommands().empty()) {
    return extras + "\nA program and its VM options go after `--`.";
  }
  Words names;
  for (const auto& command : commands) {
    names.push_back(command->help().name);
  }
  return fmt::format("{}\nThe first argument is one of {}.", extras, fmt::join(names, ", "));
}

bool isBrokenPipe(const std::exception& error) {
  const auto* systemError = dynamic_cast<const std::system_error*>(&error);
  return systemError != nullptr && systemError->code() == std::errc::broken_pipe;
}

int runReportingErrors(Command& command, const Words& rest) {
  try {
    catchInterrupts();
    surviveBrokenPipes();
    const int status = command.run(rest);
    if (std::fflush(stdout) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
    }
    return status;
  } catch (const Interrupted& interrupted) {
    return interrupted.status;
  } catch (const std::exception& error) {
    // A reader like `head` has seen all that it wants.
    if (isBrokenPipe(error)) {
      return kSignalStatusBase + SIGPIPE;
    }
    std::fflush(stdout);
    fmt::print(stderr, "shunt-lab {}: {}\n", command.help().name, error.what());
    return kFailureStatus;
  }
}

}  // namespace

Option Option::valueName(const std::string& name) const {
  option_.type_name(name);
  return *this;
}

Option Option::oneOf(const Words& choices) const {
  const std::string list = fmt::format("{}", fmt::join(choices, ", "));
  option_.description(fmt::format("{}: {}", option_.get_description(), list));
  option_.transform([=](const std::string& value) {
    const std::string lowered = toLowerCase(trim(value));
    return std::ranges::count(choices, lowered) > 0 ? lowered : value;
  });
  option_.check([=](const std::string& value) {
    return std::ranges::count(choices, value) > 0 ? "" : fmt::format("\"{}\" is not one of {}", value, list);
  });
  return *this;
}

Option Option::range(double least, double most) const {
  option_.check([=](const std::string& value) {
    double number = 0;
    const bool fits = CLI::detail::lexical_cast(value, number) && number >= least && number <= most;
    return fits ? "" : fmt::format("\"{}\" is not a number from {} to {}", value, least, most);
  });
  return *this;
}

Option Option::commaSeparated() const {
  option_.delimiter(',');
  option_.transform([](const std::string& value) { return std::string(trim(value)); });
  return *this;
}

Option Option::required() const {
  option_.required();
  return *this;
}

template <typename Value>
Option Options::add(const std::string& names, Value& target, const std::string& help) {
  if constexpr (std::is_same_v<Value, bool>) {
    return Option(*app_.add_flag(names, target, help));
  } else {
    CLI::Option* option = app_.add_option(names, target, help);
    if constexpr (kIsList<Value>) {
      option->allow_extra_args(!names.starts_with('-'));
      option->default_str(fmt::format("{}", fmt::join(target, ",")));
    } else if (target != Value{}) {
      option->capture_default_str();
    }
    return Option(*option);
  }
}

template Option Options::add(const std::string&, bool&, const std::string&);
template Option Options::add(const std::string&, int&, const std::string&);
template Option Options::add(const std::string&, int64_t&, const std::string&);
template Option Options::add(const std::string&, double&, const std::string&);
template Option Options::add(const std::string&, std::string&, const std::string&);
template Option Options::add(const std::string&, Words&, const std::string&);
template Option Options::add(const std::string&, std::vector<int>&, const std::string&);

int runCommandLine(const Commands& commands, const Words& arguments) {
  CLI::App app("Measures and studies Java programs on Shunt.", "shunt-lab");
  app.set_version_flag("--version", "shunt-lab " SHUNT_VERSION);
  app.footer("`shunt-lab SUBCOMMAND --help` has the options and examples.");
  app.get_formatter()->column_width(kHelpColumn);
  app.require_subcommand(0, 1);
  for (const auto& command : commands) {
    const Command::Help help = command->help();
    Options options(*app.add_subcommand(help.name, help.summary)->footer(help.details));
    command->declare(options);
  }

  const auto separator = std::ranges::find(arguments, "--");
  const Words rest(separator == arguments.end() ? separator : separator + 1, arguments.end());
  try {
    // CLI11 takes its arguments last first.
    app.parse(Words(std::make_reverse_iterator(separator), arguments.rend()));
  } catch (const CLI::ExtrasError&) {
    fmt::print(stderr, "{}\nRun with --help for more information.\n", describeExtras(app, commands));
    return kUsageStatus;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kUsageStatus;
  }
  for (const auto& command : commands) {
    if (app.got_subcommand(command->help().name)) {
      return runReportingErrors(*command, rest);
    }
  }
  fmt::print(stderr, "{}", app.help());
  return kUsageStatus;
}

}  // namespace shunt::lab
