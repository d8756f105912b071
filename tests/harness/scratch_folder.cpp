#include "tests/harness/scratch_folder.h"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

namespace shunt::harness {

namespace fs = std::filesystem;

ScratchFolder::ScratchFolder(const std::string& stem) {
  const fs::path parent = SHUNT_BUILD_DIR "/scratch";
  fs::create_directories(parent);
  std::string name = parent / (stem + "-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), name);
  }
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string ScratchFolder::write(const std::string& name, const std::string& bytes) const {
  const fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

}  // namespace shunt::harness
