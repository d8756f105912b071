#pragma once

#include <string>

#include "tools/lab/common/command.h"
#include "tools/lab/common/files.h"
#include "tools/lab/measure/results.h"

namespace shunt::lab::measure {

// Where results go, as the command line chose.
class Outputs {
 public:
  void declare(Options& options);

  // Call it before the experiment. Throws if a file could not be written, or is named twice.
  void checkWritable() const;
  // Throws if a chart or a table would be written over this file.
  void checkThatTheyKeep(const Path& results) const;

  bool wantsTraces() const { return !html_.empty() || !json_.empty(); }

  // Prints the tables and writes the files. Returns the exit status that the results deserve.
  int publish(const Results& results) const;

 private:
  std::string html_;
  std::string svg_;
  std::string json_;
  std::string csv_;
};

}  // namespace shunt::lab::measure
