#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tools/lab/common/files.h"
#include "tools/lab/common/words.h"

namespace shunt::lab {

// A `shunt` or `java` command line, without the launcher, in its parts.
struct JavaProgram {
  enum class Kind : uint8_t { Class, Jar, Module, Source };

  Words vmOptions;  // all but the class path
  std::optional<std::string> classPath;
  Kind kind = Kind::Class;
  std::string main{};  // the class, jar, module or source file
  Words arguments{};

  // Expands each @file. Throws std::runtime_error if the words name no program, or start with a command like `java`.
  static JavaProgram parse(const Words& words);
  // The same, but the words may be options alone, which leaves `main` empty.
  static JavaProgram parseWithOptionalMain(const Words& words);

  // The one that the launcher would use if this is a class or a source file: the given one, or $CLASSPATH, or ".".
  std::string effectiveClassPath() const;

  // A source file is compiled into the folder, with debug information, so that running it does not run javac. Any other
  // program is returned as it is. Throws std::runtime_error with javac's messages.
  JavaProgram compiled(const TemporaryFolder& folder) const;

  // Options and a class path that give the same classes, with nothing to run. A source file must have been compiled.
  JavaProgram withoutMain() const;

  // The command line again. The extra options come last, so they win.
  Words words(const Words& extraVmOptions = {}) const;
};

// Splits text into words as `java` does an @file: at white space, but for quotes, and without # comments.
Words splitArguments(std::string_view text);

}  // namespace shunt::lab
