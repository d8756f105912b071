#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// -XX:CompileCommand, -XX:CompileCommandFile and -XX:CompileOnly, in HotSpot's syntax.
namespace shunt {

enum class CompileAction : uint8_t { Inline, DontInline, Exclude, CompileOnly, Blackhole, Print };

// As in a class file: "java/lang/String", "indexOf", "(I)I".
struct MethodName {
  std::string_view holder;
  std::string_view name;
  std::string_view descriptor;
};

// The message says what is wrong with the command.
class CompileCommandError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// "p/C.m", "p.C::m" or "p/C m", with an optional descriptor or its start. In the names, '*' stands for any text.
class MethodPattern {
 public:
  // Throws CompileCommandError.
  explicit MethodPattern(std::string_view text);

  bool matches(const MethodName& method) const;
  std::string toString() const;

 private:
  std::string holder_;
  std::string name_;
  std::string descriptorStart_;
};

class CompileCommands {
 public:
  // What reading has to say to the user.
  struct Messages {
    std::string echo;      // the commands that came before any `quiet`
    std::string warnings;  // those that have no effect, and why
  };

  // A command on each line. `origin` is the option or the file, for warnings.
  void read(std::string_view text, std::string_view origin);
  void readFile(const std::string& path);
  // Patterns between commas, where a class alone stands for all its methods.
  void readCompileOnly(std::string_view list);

  const Messages& messages() const { return messages_; }

  // The last command of this kind that matches decides.
  bool apply(CompileAction action, const MethodName& method) const;
  bool has(CompileAction action) const { return (actions_ & bitOf(action)) != 0; }

 private:
  struct Command {
    CompileAction action;
    MethodPattern pattern;
    bool value;
  };

  static uint32_t bitOf(CompileAction action) { return 1U << static_cast<uint32_t>(action); }

  void readLine(std::string_view line);
  void add(CompileAction action, std::string_view patternAndValue);

  std::vector<Command> commands_;
  uint32_t actions_ = 0;
  bool isQuiet_ = false;
  Messages messages_;
};

// Reads the commands of this run, those of the options too, and prints the messages. Call it before anything compiles.
void installCompileCommands(std::span<const std::string> commands);
const CompileCommands& compileCommands();

}  // namespace shunt
