#include "runtime/support/machine.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace shunt {
namespace {

class ControlGroup : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(root); }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  }

  const std::filesystem::path root = testing::TempDir() + "shunt-cgroup-" + std::to_string(getpid());
  const ControlGroups groups{.root = root, .membership = root / "membership"};
  const size_t allMemory = availableMemory(groups);
  const uint32_t allProcessors = availableProcessors(groups);
};

TEST_F(ControlGroup, Version2Limits) {
  write("memory.max", "1048576");
  write("cpu.max", "50000 100000");
  EXPECT_EQ(availableMemory(groups), 1048576);
  EXPECT_EQ(availableProcessors(groups), 1);
  write("cpu.max", "100001 100000");
  EXPECT_EQ(availableProcessors(groups), std::min(allProcessors, 2U));
}

TEST_F(ControlGroup, Version1Limits) {
  write("membership", "5:cpuset:/\n4:cpu,cpuacct:/docker/1f\n3:memory:/docker/1f\n0::/");
  write("memory/memory.limit_in_bytes", "2097152");
  write("cpu/cpu.cfs_quota_us", "100000");
  write("cpu/cpu.cfs_period_us", "100000");
  EXPECT_EQ(availableMemory(groups), 2097152);
  EXPECT_EQ(availableProcessors(groups), 1);
}

TEST_F(ControlGroup, TheTightestGroupAroundTheProcessCounts) {
  write("membership", "0::/system.slice/app.service");
  write("system.slice/memory.max", "4194304");
  write("system.slice/app.service/memory.max", "max");
  write("system.slice/app.service/cpu.max", "10000 100000");
  write("user.slice/memory.max", "1048576");
  EXPECT_EQ(availableMemory(groups), 4194304);
  EXPECT_EQ(availableProcessors(groups), 1);
}

TEST_F(ControlGroup, NoLimits) {
  write("memory.max", "max");
  write("cpu.max", "max 100000");
  write("cpu/cpu.cfs_quota_us", "-1");
  write("cpu/cpu.cfs_period_us", "100000");
  EXPECT_EQ(availableMemory(groups), allMemory);
  EXPECT_EQ(availableProcessors(groups), allProcessors);
}

}  // namespace
}  // namespace shunt
