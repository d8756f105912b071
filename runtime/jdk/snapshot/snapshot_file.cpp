#include "runtime/jdk/snapshot/snapshot_file.h"

#include <elf.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <libdeflate.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <ctime>

#include "runtime/support/lazy_memory.h"

// The linker's name for the start of the file that holds the VM.
extern "C" const Elf64_Ehdr elfHeader asm("__ehdr_start");

namespace shunt::snapshot {
namespace {

std::span<const uint8_t> findBuildId() {
  const uintptr_t base = addressOf(&elfHeader);
  for (const Elf64_Phdr& segment : std::span(pointerAt<Elf64_Phdr>(base + elfHeader.e_phoff), elfHeader.e_phnum)) {
    const uintptr_t begin = base + segment.p_offset;
    for (uintptr_t next = begin; segment.p_type == PT_NOTE && next < begin + segment.p_filesz;) {
      const Elf64_Nhdr& note = *pointerAt<Elf64_Nhdr>(next);
      const uintptr_t contents = alignUp(next + sizeof(note) + note.n_namesz, segment.p_align);
      if (note.n_type == NT_GNU_BUILD_ID) {
        return {pointerAt<uint8_t>(contents), note.n_descsz};
      }
      next = alignUp(contents + note.n_descsz, segment.p_align);
    }
  }
  throw FileError("The VM was linked without a build id.");
}

uint64_t checksumOf(const void* file, size_t size) {
  constexpr size_t kStart = sizeof(Header::checksum);
  return libdeflate_crc32(0, static_cast<const std::byte*>(file) + kStart, size - kStart);
}

std::vector<std::byte> layOut(Header header, const BySection<std::span<const std::byte>>& sections) {
  std::vector<std::byte> file(sizeof(Header));
  for (size_t index = 0; index < sections.size(); index++) {
    file.resize(alignUp(file.size(), pageSize()));
    header.sections[index] = {.offset = file.size(), .size = sections[index].size()};
    file.insert(file.end(), sections[index].begin(), sections[index].end());
  }
  std::memcpy(file.data(), &header, sizeof(header));
  header.checksum = checksumOf(file.data(), file.size());
  std::memcpy(file.data(), &header, sizeof(header));
  return file;
}

// The data reaches the disk before the time stamp that vouches for it.
bool writeSealed(const std::string& path, std::span<const std::byte> bytes, int64_t seconds) {
  std::FILE* file = std::fopen(path.c_str(), "wbe");
  if (file == nullptr) {
    return false;
  }
  const std::array times{timespec{.tv_sec = seconds, .tv_nsec = 0}, timespec{.tv_sec = seconds, .tv_nsec = 0}};
  const bool isWritten = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() && std::fflush(file) == 0 &&
                         fsync(fileno(file)) == 0 && futimens(fileno(file), times.data()) == 0;
  return std::fclose(file) == 0 && isWritten;
}

}  // namespace

Provenance Provenance::ofThisVm(const std::string& javaHome) {
  const InputFile image(javaHome + "/lib/modules");
  Provenance provenance{.imageSize = image.size(),
                        .imageSeconds = duration_cast<std::chrono::seconds>(image.modificationTime()).count(),
                        .pageSize = shunt::pageSize()};
  const std::span buildId = findBuildId();
  std::copy_n(buildId.begin(), std::min(buildId.size(), provenance.buildId.size()), provenance.buildId.begin());
  return provenance;
}

void writeSnapshotFile(const std::string& path, const std::string& javaHome,
                       const BySection<std::span<const std::byte>>& sections) {
  // Renaming would replace even a device.
  if (struct stat status{}; stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    throw FileError(fmt::format("Cannot write {}: it is not a regular file", path));
  }
  // In the past, so that no later write can leave this time on the file.
  const int64_t seal = std::time(nullptr) - 1;
  const Header header{
      .checksum = 0, .sealedSeconds = seal, .provenance = Provenance::ofThisVm(javaHome), .sections = {}};
  const std::string draft = fmt::format("{}.{}", path, getpid());
  if (!writeSealed(draft, layOut(header, sections), seal) || std::rename(draft.c_str(), path.c_str()) != 0) {
    const std::string cause = std::strerror(errno);
    std::remove(draft.c_str());
    throw FileError(fmt::format("Cannot write {}: {}", path, cause));
  }
}

// Reading the whole file would take as long as the rest of a start, so one that nothing has written to is trusted.
SnapshotFile::SnapshotFile(const std::string& path, const std::string& javaHome) : file_(path) {
  std::memcpy(&header_, file_.read(0, sizeof(header_)).data(), sizeof(header_));
  const Header::Extent last = header_.sections.back();
  const bool isSealed = file_.modificationTime() == std::chrono::seconds(header_.sealedSeconds);
  if (last.offset + last.size != file_.size() ||
      (!isSealed && checksumOf(file_.mapStart(file_.size()).get(), file_.size()) != header_.checksum)) {
    file_.fail("the file is damaged");
  }
  if (header_.provenance != Provenance::ofThisVm(javaHome)) {
    file_.fail("it was made by another build of Shunt, or on another JDK");
  }
}

std::vector<uint8_t> SnapshotFile::read(Section section) const {
  return file_.read(header_.sections.of(section).offset, sizeOf(section));
}

void SnapshotFile::mapAt(Section section, uintptr_t address) const {
  file_.mapOver({.begin = address, .size = sizeOf(section)}, header_.sections.of(section).offset);
}

}  // namespace shunt::snapshot
