#pragma once

#include <string>

#include "tests/harness/child_process.h"
#include "tools/lab/common/files.h"
#include "tools/lab/common/words.h"

// shunt-lab starts Shunt and the JDK's tools by their paths, which the kernel cannot do for another CPU's programs.
#define SKIP_UNDER_EMULATION()                                        \
  if (!std::string_view(SHUNT_EMULATOR).empty()) {                    \
    GTEST_SKIP() << "shunt-lab cannot start its VMs under emulation"; \
  }

namespace shunt::harness {

// Runs build/bin/shunt-lab.
Outcome runLab(const lab::Words& arguments);

// Loads a page in headless Chromium, and returns the document as HTML after its scripts have run. An error in a script,
// or anything else on the page's console, throws std::runtime_error. `fragment` is like "#site=3".
std::string loadInBrowser(const lab::Path& page, const std::string& fragment = "");

}  // namespace shunt::harness
