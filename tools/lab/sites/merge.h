#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "tools/lab/sites/site_log.h"

namespace shunt::lab::sites {

// Adds up the sites of logs that each come from one VM. A site is the same where its class, method, offset and target
// are. It gets the worst of its states and predictions, since no VM saw the classes that another did.
class Merger {
 public:
  void take(SiteLog log);
  SiteLog result() && { return std::move(merged_); }

 private:
  void takeClasses(SiteLog& log);
  void takeMethods(SiteLog& log);
  void takeSite(Site& site);
  void renumber(Receivers& receivers) const;
  void renumber(Site& site) const;
  void renumber(Compilation& compilation) const;

  SiteLog merged_;
  std::unordered_map<std::string, ClassIndex> classes_;
  std::unordered_map<std::string, MethodIndex> methods_;
  std::unordered_map<std::string, size_t> sites_;
  std::vector<uint64_t> mostCalls_;  // for each site, in any one VM
  // By the indices of the log that is being taken.
  std::vector<ClassIndex> newClasses_;
  std::vector<MethodIndex> newMethods_;
};

// Sums the calls of each class, and puts the most first.
void consolidate(Receivers& receivers);

}  // namespace shunt::lab::sites
