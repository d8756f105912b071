#pragma once

// Running programs so that they write site logs. They share our terminal. Ctrl-C ends the program and not us, since
// that is how a server's recording ends.

#include <optional>

#include "tools/lab/common/files.h"
#include "tools/lab/common/java_program.h"

namespace shunt::lab::sites {

// The logs that a command line asks for: those that it names, that of a program which is run now, or the last
// recording.
class LogSource {
 public:
  // `program` is a command line of `shunt`. Its log lasts as long as this object, and is copied to `keptLog` if that is
  // not empty.
  LogSource(const Words& named, const Words& program, const Words& vmOptions, const Path& keptLog);

  const std::vector<Path>& logs() const { return logs_; }
  int status() const { return status_; }  // the program's
  const std::optional<Path>& sourceFile() const { return sourceFile_; }

 private:
  void run(const JavaProgram& program, const Words& vmOptions, const Path& keptLog);

  std::optional<TemporaryFolder> folder_;
  std::vector<Path> logs_;
  int status_ = 0;
  std::optional<Path> sourceFile_;
};

// Warns of a failure after the report, which would otherwise bury it. Returns the status.
int passOnStatus(std::string_view program, int status);

// Throws unless the file can be written and is no log, as it would be if the option's own value had been left out.
void checkReportFile(std::string_view option, const Path& file);

// Runs any command so that each VM under it is Shunt, and writes its log into the folder. Returns the exit status.
int recordCommand(const Words& command, const Words& vmOptions, const Path& folder);

// The option that has the VM record the order of receivers at these sites, if there are any.
Words orderOption(const Words& patterns);

// Recordings that were given no folder are site-logs/1, site-logs/2 and so on.
Path nextRecording();

}  // namespace shunt::lab::sites
