#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "tools/lab/common/java_program.h"
#include "tools/lab/common/process.h"
#include "tools/lab/measure/results.h"

namespace shunt::lab::measure {

// Times the user's program. A subject's command is a launcher and its options, to which this adds the program.
class ProgramTimer {
 public:
  struct Settings {
    double timeoutSeconds = 300;
    int expectedStatus = 0;
    std::string input;
    int leastCalls = 8;
    double leastSeconds = 0.5;
    bool skipsWarmUp = false;
    bool ignoresOutput = false;
  };

  ProgramTimer(const JavaProgram& program, Settings settings);

  // Runs three processes: a start-up alone, the whole program, and main again and again. Throws if the program fails.
  // If it merely cannot be repeated, the subject gets a warning.
  Sample measure(Subject& subject);

  // Repeats main once more, with the compilations logged.
  void trace(Subject& subject);

  // The first difference between the outputs of two whole runs.
  const std::string& disagreement() const { return disagreement_; }

 private:
  struct Repetition {
    std::vector<Call> calls;
    int64_t origin = 0;  // the System.nanoTime of the first call
    std::string output;
  };

  struct Reference {
    std::string title;
    std::string output;
  };

  ProcessResult run(const Subject& subject, const JavaProgram& program, const Words& options, Seconds timeout) const;
  ProcessResult runWhole(const Subject& subject, Sample& sample) const;
  void checkOutput(const Subject& subject, const std::string& output);
  std::optional<Repetition> repeat(Subject& subject, const Words& options);
  JavaProgram repeater() const;

  const TemporaryFolder folder_;
  const Settings settings_;
  const JavaProgram program_;
  const Path labJar_;
  std::optional<Reference> reference_;
  std::string disagreement_;
  std::map<const Subject*, Seconds> wholeTimes_;  // of the latest run
  std::set<const Subject*> unrepeatable_;
};

}  // namespace shunt::lab::measure
