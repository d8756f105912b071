#pragma once

#include <string>
#include <vector>

#include "tools/lab/common/command.h"
#include "tools/lab/common/files.h"
#include "tools/lab/measure/results.h"

namespace shunt::lab::measure {

inline const Words allTiers{"interpreter", "baseline", "optimized"};
inline const Words allPolicies{"search", "tables", "mono", "poly", "full"};

// The option that stops either VM at a tier.
std::string tierOption(const std::string& tier);

// Throws if one of the user's options would turn a subject into another tier than its label says.
void refuseTierOptions(const Words& options);

struct Vm {
  std::string name;  // Shunt, HotSpot 17
  Path launcher;
  bool isHotSpot = false;
  int release = 0;  // of Java
  std::string version{};
};

// The VMs of an experiment, as the command line chose them.
class VmChoice {
 public:
  void declare(Options& options);

  // Shunt, then the HotSpots. Starts each once, which also brings its files into memory. Throws if one does not start.
  std::vector<Vm> find() const;

 private:
  Words furtherJdks_;
  bool withoutHotSpot_ = false;
};

// The command, the date, the machine and the VMs.
std::vector<Fact> describeSetting(const std::vector<Vm>& vms);

}  // namespace shunt::lab::measure
