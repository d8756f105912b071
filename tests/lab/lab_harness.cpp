#include "tests/lab/lab_harness.h"

#include <stdexcept>

namespace shunt::harness {

using lab::operator+;

Outcome runLab(const lab::Words& arguments) {
  return runBuiltProgram(lab::Words{SHUNT_BUILD_DIR "/bin/shunt-lab"} + arguments);
}

std::string loadInBrowser(const lab::Path& page, const std::string& fragment) {
  const lab::TemporaryFolder profile;
  // Chromium's sandbox refuses to start as root, which containers run as. No name resolves, so a page must stand alone.
  const Outcome outcome = runCommand(
      {"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
       "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + profile.path().string(), "--enable-logging=stderr",
       "--virtual-time-budget=5000", "--dump-dom", "file://" + absolute(page).string() + fragment});
  if (outcome.status != 0 || outcome.errors.find(":CONSOLE") != std::string::npos) {
    throw std::runtime_error("Chromium reports:\n" + outcome.errors);
  }
  return outcome.output;
}

}  // namespace shunt::harness
