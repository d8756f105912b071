#include "tools/lab/measure/program_timer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>

#include "tools/lab/common/assets.h"
#include "tools/lab/common/text.h"
#include "tools/lab/measure/rounds.h"
#include "tools/lab/measure/vm_logs.h"

namespace shunt::lab::measure {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr double kBytesPerMib = 1 << 20;
constexpr size_t kLongestQuotation = 100;
// A repeated call of main that takes this many times as long as a whole run is taken to hang.
constexpr int kHangFactor = 5;
constexpr Seconds kHangAllowance(10);

double toMillis(Seconds time) {
  return Milliseconds(time).count();
}

std::string describeDifference(const std::string& firstTitle, std::string_view first, const std::string& secondTitle,
                               std::string_view second) {
  const std::string_view common = first.substr(0, std::ranges::mismatch(first, second).in1 - first.begin());
  const size_t lineStart = common.rfind('\n') + 1;
  const size_t start = std::max(lineStart, common.size() - std::min(common.size(), kLongestQuotation / 2));
  const auto quote = [&](std::string_view output) {
    const std::string_view rest = output.substr(start, kLongestQuotation);
    return rest.empty() ? "(the end)" : printable(rest.substr(0, rest.find('\n')));
  };
  return fmt::format("The outputs differ at line {}.\n    {}: {}\n    {}: {}", std::ranges::count(common, '\n') + 1,
                     firstTitle, quote(first), secondTitle, quote(second));
}

bool isRepetitionOf(std::string_view output, std::string_view once, size_t times) {
  if (output.size() != once.size() * times) {
    return false;
  }
  while (!output.empty() && output.starts_with(once)) {
    output.remove_prefix(once.size());
  }
  return output.empty();
}

// As lab.Repeater takes it.
std::string nameOf(JavaProgram::Kind kind) {
  if (kind == JavaProgram::Kind::Jar) {
    return "jar";
  }
  return kind == JavaProgram::Kind::Module ? "module" : "class";
}

// Leaves no file for the next process to be credited with.
std::optional<std::string> takeFile(const Path& path) {
  if (!exists(path)) {
    return std::nullopt;
  }
  std::string contents = readFile(path);
  remove(path);
  return contents;
}

}  // namespace

ProgramTimer::ProgramTimer(const JavaProgram& program, Settings settings)
    : settings_(std::move(settings)), program_(program.compiled(folder_)), labJar_(unpackLabJar(folder_)) {}

Sample ProgramTimer::measure(Subject& subject) {
  Sample sample;
  const ProcessResult startUp = run(subject, program_, {"--dry-run"}, Seconds(settings_.timeoutSeconds));
  if (!startUp.succeeded()) {
    throw std::runtime_error(describeFailure(startUp));
  }
  sample.values[measures::kStartUp] = toMillis(startUp.elapsed);

  const ProcessResult whole = runWhole(subject, sample);
  checkOutput(subject, whole.output);
  wholeTimes_[&subject] = whole.elapsed;

  if (const std::optional<Repetition> repetition = repeat(subject, {})) {
    for (const Call& call : repetition->calls) {
      sample.series.push_back(call.end - call.start);
    }
    const Phases phases = findPhases(sample.series);
    sample.values[measures::kFirstCall] = sample.series.front();
    sample.values[measures::kWarmUp] = phases.warmUp;
    sample.values[measures::kSteady] = phases.steady;
    if (!settings_.ignoresOutput && !isRepetitionOf(repetition->output, whole.output, sample.series.size())) {
      subject.warn("Later calls of main print something else than a whole run, so they may not do the same work.");
    }
  }
  return sample;
}

void ProgramTimer::trace(Subject& subject) {
  const Path log = folder_ / "tiers.log";
  const std::optional<Repetition> repetition = repeat(subject, {tierLogOption(subject.isHotSpot, log)});
  const std::string text = takeFile(log).value_or("");
  if (repetition) {
    subject.trace = {.calls = repetition->calls, .changes = readTierLog(subject.isHotSpot, text, repetition->origin)};
    std::erase_if(subject.trace.changes, [&](auto& change) { return change.time > repetition->calls.back().end; });
  }
}

ProcessResult ProgramTimer::run(const Subject& subject, const JavaProgram& program, const Words& options,
                                Seconds timeout) const {
  const Words subjectOptions(subject.command.begin() + 1, subject.command.end());
  return runProcess(Words{subject.command.front()} + program.words(subjectOptions + options),
                    {.timeout = timeout, .input = settings_.input});
}

ProcessResult ProgramTimer::runWhole(const Subject& subject, Sample& sample) const {
  const Path counters = folder_ / "counters";
  ProcessResult result =
      run(subject, program_, counterOptions(subject.isHotSpot, counters), Seconds(settings_.timeoutSeconds));
  const std::optional<std::string> perfData = takeFile(counters);
  std::optional<VmTimes> times = subject.isHotSpot ? std::nullopt : takeShuntCounters(result.errors);
  if (result.ending != Ending::Exited || result.status != settings_.expectedStatus) {
    throw std::runtime_error(describeFailure(result));
  }
  if (perfData) {
    times = readHotSpotCounters(*perfData);
  }
  sample.values[measures::kWhole] = toMillis(result.elapsed);
  sample.values[measures::kCpu] = toMillis(result.cpuTime);
  if (result.peakResidentBytes) {
    sample.values[measures::kPeakMemory] = static_cast<double>(*result.peakResidentBytes) / kBytesPerMib;
  }
  if (times) {
    sample.values[measures::kCompiler] = times->compilerMillis;
    sample.values[measures::kCollector] = times->collectorMillis;
  }
  return result;
}

void ProgramTimer::checkOutput(const Subject& subject, const std::string& output) {
  if (settings_.ignoresOutput || !disagreement_.empty()) {
    return;
  }
  if (!reference_) {
    reference_ = {.title = subject.title(), .output = output};
  } else if (output != reference_->output) {
    disagreement_ = describeDifference(reference_->title, reference_->output, subject.title(), output) +
                    "\n    For a program that prints times or other things that vary, use --ignore-output.";
  }
}

std::optional<ProgramTimer::Repetition> ProgramTimer::repeat(Subject& subject, const Words& options) {
  if (settings_.skipsWarmUp || !wholeTimes_.contains(&subject) || unrepeatable_.contains(&subject)) {
    return std::nullopt;
  }
  const Seconds timeout = (wholeTimes_.at(&subject) * kHangFactor * settings_.leastCalls) +
                          Seconds(settings_.leastSeconds) + kHangAllowance;
  ProcessResult result = run(subject, repeater(), options, timeout);
  const std::optional<std::string> report = takeFile(folder_ / "calls");
  if (!report) {
    const bool calledExit = result.ending == Ending::Exited && result.status == settings_.expectedStatus;
    const std::string cause = result.ending == Ending::TimedOut ? result.describeEnding() : describeFailure(result);
    subject.warn(calledExit ? "Warm-up figures are missing: the program calls System.exit, so main cannot be repeated."
                            : "Warm-up figures are missing: when main was repeated, the program " + cause);
    unrepeatable_.insert(&subject);
    return std::nullopt;
  }

  Repetition repetition{.calls = {}, .origin = std::stoll(*report), .output = std::move(result.output)};
  const auto sinceOrigin = [&](int64_t time) { return toMillis(std::chrono::nanoseconds(time - repetition.origin)); };
  std::istringstream lines(*report);
  for (int64_t start = 0, end = 0; lines >> start >> end;) {
    // A coarse clock may not tick during a call.
    repetition.calls.push_back({.start = sinceOrigin(start), .end = sinceOrigin(std::max(end, start + 1))});
  }
  return repetition;
}

JavaProgram ProgramTimer::repeater() const {
  JavaProgram driver = program_.withoutMain();
  driver.vmOptions.emplace_back("--add-opens=java.base/sun.launcher=ALL-UNNAMED");
  driver.vmOptions.emplace_back("--add-opens=java.base/java.lang=ALL-UNNAMED");
  driver.classPath = driver.effectiveClassPath() + ":" + labJar_.string();
  driver.main = "lab.Repeater";
  driver.arguments = Words{folder_ / "calls",
                           settings_.input,
                           std::to_string(settings_.leastCalls),
                           std::to_string(std::llround(toMillis(Seconds(settings_.leastSeconds)))),
                           nameOf(program_.kind),
                           program_.main} +
                     program_.arguments;
  return driver;
}

}  // namespace shunt::lab::measure
