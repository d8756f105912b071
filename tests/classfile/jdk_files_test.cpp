// Reads the installed JDK's own files, whole and damaged.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>

#include "runtime/classfile/boot_class_path.h"
#include "runtime/classfile/class_file.h"
#include "runtime/classfile/jar.h"
#include "tests/classfile/class_sketch.h"

namespace shunt {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* kImagePath = SHUNT_HOST_JDK "/lib/modules";
constexpr const char* kJarPath = SHUNT_HOST_JDK "/lib/jrt-fs.jar";
constexpr const char* kClassInJar = "jdk/internal/jrtfs/JrtPath";

Buffer baseClass(std::string_view name) {
  return ModuleImage(kImagePath).readClass("java.base", name).value();
}

Buffer contentsOf(const std::string& path) {
  const InputFile file(path);
  return file.read(0, file.size());
}

void mutate(std::span<uint8_t> bytes, std::mt19937& random) {
  for (size_t count = 1 + random() % 3; count > 0; count--) {
    uint8_t& byte = bytes[random() % bytes.size()];
    byte = random() % 2 == 0 ? random() : byte + 1;
  }
}

class Files : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder_.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::string write(const std::string& name, const Buffer& bytes) const {
    const std::filesystem::path path = folder_ + "/" + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path).write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    return path;
  }

  std::string folder_ = testing::TempDir() + "shunt-XXXXXX";
};

TEST(ModuleImage, FindsAClassOnlyInItsOwnModule) {
  const ModuleImage image(kImagePath);
  EXPECT_NE(image.readClass("java.logging", "java/util/logging/Logger"), std::nullopt);
  EXPECT_EQ(image.readClass("java.logging", "java/lang/Object"), std::nullopt);
}

TEST(JdkClasses, PassEveryCheck) {
  const ModuleImage image(kImagePath);
  std::ifstream list(SHUNT_HOST_JDK "/lib/classlist");
  int parsed = 0;
  for (std::string name; std::getline(list, name);) {
    if (const std::optional<Buffer> bytes = image.readClass("java.base", name)) {
      EXPECT_EQ(parseClassFile(*bytes).name, name);
      parsed++;
    }
  }
  EXPECT_GT(parsed, 500);
}

TEST(JdkClasses, HaveTheirAttributes) {
  const Buffer sealedBytes = baseClass("java/lang/reflect/Executable");
  const ClassFile sealed = parseClassFile(sealedBytes);
  EXPECT_EQ(sealed.text(sealed.sourceFileIndex), "Executable.java");
  EXPECT_EQ(sealed.permittedSubclassIndices.value().size(), 2U);

  const Buffer nestedBytes = baseClass("java/util/Map$Entry");
  const ClassFile nested = parseClassFile(nestedBytes);
  EXPECT_EQ(nested.text(nested.nestHostIndex), "java/util/Map");
  EXPECT_EQ(nested.text(nested.innerClasses.at(0).nameIndex), "Entry");
  EXPECT_EQ(nested.bootstrapMethods.size(), 4U);

  const Buffer recordBytes = ModuleImage(kImagePath).readClass("jdk.net", "jdk/net/UnixDomainPrincipal").value();
  EXPECT_EQ(parseClassFile(recordBytes).recordComponents.value().at(1).name, "group");
}

// What the rest of the VM relies on without checking.
void expectSound(const ClassFile& file) {
  const auto tagAt = [&](uint16_t index) { return file.constants.at(index).tag; };
  EXPECT_EQ(tagAt(file.thisIndex), ConstantTag::Class);
  for (const ParsedConstant& constant : file.constants) {
    if (constant.tag == ConstantTag::Method || constant.tag == ConstantTag::Field) {
      EXPECT_TRUE(tagAt(constant.first) == ConstantTag::Class && tagAt(constant.second) == ConstantTag::NameAndType);
    } else if (constant.tag == ConstantTag::InvokeDynamic) {
      EXPECT_EQ(tagAt(file.bootstrapMethods.at(constant.first).methodHandleIndex), ConstantTag::MethodHandle);
    }
  }
  for (const ParsedMethod& method : file.methods) {
    EXPECT_TRUE(method.code.empty() || method.argumentSlots <= method.maxLocals);
    for (const ParsedHandler& handler : method.handlers) {
      EXPECT_TRUE(handler.end <= method.code.size() && handler.handler < method.code.size());
    }
  }
}

TEST(JdkClasses, AreRefusedOrSoundWhenMutated) {
  constexpr int kTrials = 3000;
  std::mt19937 random(1);
  for (const char* name : {"java/util/Map$Entry", "java/lang/Object", "java/util/concurrent/FutureTask"}) {
    const Buffer original = baseClass(name);
    int refused = 0;
    for (int trial = 0; trial < kTrials; trial++) {
      Buffer bytes = original;
      mutate(bytes, random);
      try {
        expectSound(parseClassFile(bytes, {.expectedName = name, .trusted = trial % 2 == 0, .privileged = true}));
      } catch (const ClassFileError&) {
        refused++;
      }
    }
    EXPECT_GT(refused, kTrials / 10) << name;
    EXPECT_LT(refused, kTrials) << name;
  }
}

TEST_F(Files, AJarMayFollowOtherData) {
  const Jar jar(write("script.jar", join({Buffer(100, '#'), contentsOf(kJarPath)})));
  const Buffer bytes = jar.read(std::string(kClassInJar) + ".class").value();
  EXPECT_EQ(parseClassFile(bytes).name, kClassInJar);
  EXPECT_EQ(jar.read("Absent.class"), std::nullopt);
}

TEST_F(Files, ADamagedJarNeverGivesWrongBytes) {
  const std::string entry = std::string(kClassInJar) + ".class";
  const Buffer expected = Jar(kJarPath).read(entry).value();
  const Buffer original = contentsOf(kJarPath);
  std::mt19937 random(2);
  int refused = 0;
  for (int trial = 0; trial < 300; trial++) {
    Buffer bytes = original;
    // Half of the damage goes to the end, where the directory is.
    mutate(std::span(bytes).last(trial % 2 == 0 ? bytes.size() : 500), random);
    try {
      EXPECT_TRUE(Jar(write("damaged.jar", bytes)).read(entry).value_or(expected) == expected);
    } catch (const FileError& error) {
      EXPECT_THAT(error.what(), HasSubstr("damaged.jar"));
      refused++;
    }
  }
  EXPECT_GT(refused, 10);
}

TEST_F(Files, ErrorsNameTheFileAndTheCause) {
  const std::string text = write("text", Buffer(100, 'x'));
  const std::string cut = write("cut", InputFile(kImagePath).read(0, 1000));
  EXPECT_THAT([&] { return Jar(text); }, ThrowsMessage<FileError>(HasSubstr("text: it is not a zip archive")));
  EXPECT_THAT([&] { return ModuleImage(text); }, ThrowsMessage<FileError>(HasSubstr("text: it is not a module image")));
  EXPECT_THAT([&] { return ModuleImage(cut); }, ThrowsMessage<FileError>(HasSubstr("cut: the file is truncated")));
  EXPECT_THAT([&] { return BootClassPath(folder_); }, ThrowsMessage<FileError>(HasSubstr("modules: No such file")));
}

TEST_F(Files, TheBootClassPathPrefersPatchesAndKeepsAppendedClassesApart) {
  write("patch/java/lang/Void.class", {1});
  write("extra/a/B.class", {2});
  BootClassPath path(SHUNT_HOST_JDK);
  path.patchModule("java.base", folder_ + "/patch");
  path.append(folder_ + "/absent::" + folder_ + "/extra:" + kJarPath);

  EXPECT_THAT(path.findInModule("java.base", "java/lang/Void").value(),
              testing::FieldsAre(Buffer{1}, folder_ + "/patch", false));
  EXPECT_EQ(path.findInModule("java.base", "java/lang/Long").value().source, "jrt:/java.base");
  EXPECT_EQ(path.findAppended("a/B").value().bytes, Buffer{2});
  EXPECT_EQ(path.findAppended(kClassInJar).value().source, kJarPath);
  EXPECT_FALSE(path.findInModule("java.base", "a/B"));
  EXPECT_FALSE(path.findAppended("java/lang/Void"));
  EXPECT_FALSE(path.findAppended("../patch/java/lang/Void"));
}

}  // namespace
}  // namespace shunt
