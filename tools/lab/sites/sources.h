#pragma once

#include <optional>
#include <vector>

#include "tools/lab/common/files.h"
#include "tools/lab/sites/site_log.h"

namespace shunt::lab::sites {

// Looks under the roots, and for the user's classes also where a project keeps the sources of their folder.
std::optional<Path> findSource(const LoggedClass& klass, const std::vector<Path>& roots);

}  // namespace shunt::lab::sites
