#include "tests/harness/scratch_folder.h"

namespace shunt::harness {
namespace {

lab::Path scratchRoot() {
  lab::Path root = SHUNT_BUILD_DIR "/scratch";
  create_directories(root);
  return root;
}

}  // namespace

ScratchFolder::ScratchFolder(const std::string& stem) : folder_(scratchRoot(), stem) {}

std::string ScratchFolder::write(const std::string& name, const std::string& bytes) const {
  const lab::Path file = folder_ / name;
  create_directories(file.parent_path());
  lab::writeFile(file, bytes);
  return file;
}

}  // namespace shunt::harness
