#pragma once

#include <functional>
#include <string>

#include "tools/lab/common/process.h"
#include "tools/lab/measure/results.h"

namespace shunt::lab::measure {

constexpr int kMostRounds = 1000;

// Measures each subject once in every round, in an order that the seed shuffles anew each time, so that a change in the
// machine's state falls on all alike. `measure` gets the subject's index. If it throws, that is the subject's failure,
// and the subject sits out the remaining rounds. An interrupt ends the rounds and keeps their samples.
void runRounds(Results& results, const std::function<Sample(size_t)>& measure);

// How a process ended, and a few lines of what it wrote to standard error, or else to standard output.
std::string describeFailure(const ProcessResult& result);

}  // namespace shunt::lab::measure
