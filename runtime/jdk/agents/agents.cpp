#include "runtime/jdk/agents/agents.h"

#include <fmt/core.h>

#include <array>
#include <stdexcept>
#include <string>
#include <vector>

#include "runtime/jdk/agents/transformers.h"
#include "runtime/jdk/known_members.h"
#include "runtime/linker/boot_loader.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/throwables.h"
#include "runtime/linker/throwing.h"
#include "runtime/support/text.h"

namespace shunt {
namespace {

constexpr const char* kFile = "java/io/File";
constexpr const char* kJarFile = "java/util/jar/JarFile";
constexpr const char* kBuiltinLoader = "jdk/internal/loader/BuiltinClassLoader";
constexpr const char* kTakesString = "(Ljava/lang/String;)V";
constexpr const char* kTakesTwoStrings = "(Ljava/lang/String;Ljava/lang/String;)V";
constexpr const char* kGivesString = "()Ljava/lang/String;";
constexpr const char* kMapsString = "(Ljava/lang/String;)Ljava/lang/String;";

constinit KnownMethod openJar{kJarFile, "<init>", "(Ljava/lang/String;Z)V"};
constinit KnownMethod getManifest{kJarFile, "getManifest", "()Ljava/util/jar/Manifest;"};
constinit KnownMethod closeJar{"java/util/zip/ZipFile", "close", "()V"};
constinit KnownMethod getMainAttributes{"java/util/jar/Manifest", "getMainAttributes", "()Ljava/util/jar/Attributes;"};
constinit KnownMethod getAttribute{"java/util/jar/Attributes", "getValue", kMapsString};
constinit KnownMethod trim{"java/lang/String", "trim", kGivesString};
constinit KnownMethod getBytes{"java/lang/String", "getBytes", "(Ljava/lang/String;)[B"};
constinit KnownMethod newFile{kFile, "<init>", kTakesString};
constinit KnownMethod getCanonicalPath{kFile, "getCanonicalPath", kGivesString};
constinit KnownMethod decodeEscapes{"sun/net/www/ParseUtil", "decode", kMapsString};
constinit KnownMethod getBootResourceLoader{"jdk/internal/loader/ClassLoaders", "bootLoader",
                                            "()Ljdk/internal/loader/BuiltinClassLoader;"};
constinit KnownMethod hasClassPath{kBuiltinLoader, "hasClassPath", "()Z"};
constinit KnownMethod appendClassPath{kBuiltinLoader, "appendClassPath", kTakesString};
constinit KnownMethod callPremain{kInstrumentation, "loadClassAndCallPremain", kTakesTwoStrings};
constinit KnownMethod callAgentmain{kInstrumentation, "loadClassAndCallAgentmain", kTakesTwoStrings};
constinit KnownMethod printStackTrace{"java/lang/Throwable", "printStackTrace", "()V"};
constinit KnownField invocationTarget{"java/lang/reflect/InvocationTargetException", "target", "Ljava/lang/Throwable;"};

Handle stringOf(Thread& thread, std::string_view text) {
  return {thread, newString(thread, text)};
}

// Not the modified kind, which the file system would not understand.
std::string toUtf8(Thread& thread, Handle string) {
  const std::span<char> bytes =
      callForHandle(thread, getBytes, {string, stringOf(thread, "UTF-8")}).array()->elements<char>();
  return {bytes.begin(), bytes.end()};
}

// The main section of an agent's manifest.
class AgentManifest {
 public:
  AgentManifest(Thread& thread, Handle jarPath) : thread_(thread), jarPath_(jarPath) {
    const Handle jar = construct(thread, openJar, {jarPath, /*verify=*/false});
    const Handle manifest = callForHandle(thread, getManifest, {jar});
    callKnown(thread, closeJar, {jar});
    if (manifest.isNull()) {
      throwNew(thread, kIllegalArgumentException, "the jar has no manifest");
    }
    attributes_ = callForHandle(thread, getMainAttributes, {manifest});
  }

  Handle jarPath() const { return jarPath_; }

  Handle require(std::string_view name) const {
    const Handle value = find(name);
    if (value.isNull()) {
      throwNew(thread_, kIllegalArgumentException, fmt::format("the jar's manifest has no {}", name));
    }
    return value;
  }

  // Boot-Class-Path has the paths of URIs, between spaces and relative to the jar's folder.
  void extendBootClassPath() const {
    const Handle value = find("Boot-Class-Path");
    const std::string list = value.isNull() ? "" : toUtf8(thread_, value);
    const std::string jar =
        toUtf8(thread_, callForHandle(thread_, getCanonicalPath, {construct(thread_, newFile, {jarPath_})}));
    for (const std::string_view uri : splitWords(list)) {
      const std::string path = toUtf8(thread_, callForHandle(thread_, decodeEscapes, {stringOf(thread_, uri)}));
      addBootEntry(stringOf(thread_, path.starts_with('/') ? path : jar.substr(0, jar.rfind('/') + 1) + path));
    }
  }

 private:
  Handle find(std::string_view name) const {
    const Handle value = callForHandle(thread_, getAttribute, {attributes_, stringOf(thread_, name)});
    return value.isNull() ? value : callForHandle(thread_, trim, {value});
  }

  // The VM finds the boot loader's classes, and the class library its resources.
  void addBootEntry(Handle path) const {
    appendToBootClassPath(thread_, path);
    const Handle loader = callForHandle(thread_, getBootResourceLoader, {});
    if (callKnown(thread_, hasClassPath, {loader}).asInt() != 0) {
      callKnown(thread_, appendClassPath, {loader, path});
    } else {
      callKnown(thread_, known::setClassPath,
                {loader, construct(thread_, known::newClassPath, {path, /*skipEmpty=*/true})});
    }
  }

  Thread& thread_;
  Handle jarPath_;
  Handle attributes_;
};

// Turns what the step throws into the error that ends the launch.
template <typename Step>
void forAgent(Thread& thread, const AgentOption& agent, Step step) {
  try {
    step();
  } catch (const JavaThrow&) {
    Handle exception(thread, takeException(thread));
    // The agent's own code has thrown, so its author will want to see where.
    if (exception->klass().isBootClass(invocationTarget.className)) {
      exception = Handle(thread, invocationTarget.objectOf(exception.get()));
      catchJava(thread, [&] { callKnown(thread, printStackTrace, {exception}); });
    }
    throw std::runtime_error(
        fmt::format("The agent {} could not start: {}", agent.jar, describeThrowable(exception.get())));
  }
}

}  // namespace

void startAgents(Thread& thread, std::span<const AgentOption> agents) {
  const HandleScope scope(thread);
  // No agent runs unless all are in order, and each sees the boot classes of all.
  std::vector<AgentManifest> manifests;
  for (const AgentOption& agent : agents) {
    forAgent(thread, agent, [&] {
      const AgentManifest& manifest = manifests.emplace_back(thread, stringOf(thread, agent.jar));
      manifest.require("Premain-Class");
      manifest.extendBootClassPath();
    });
  }
  auto manifest = manifests.begin();
  for (const AgentOption& agent : agents) {
    forAgent(thread, agent, [&] {
      appendToSystemClassPath(thread, manifest->jarPath());
      const Handle argument = agent.argument ? stringOf(thread, *agent.argument) : Handle();
      callKnown(thread, callPremain, {newInstrumentation(thread), manifest->require("Premain-Class"), argument});
    });
    ++manifest;
  }
}

void startLauncherAgent(Thread& thread, Handle jarPath) {
  const AgentManifest manifest(thread, jarPath);
  manifest.extendBootClassPath();
  callKnown(thread, callAgentmain,
            {newInstrumentation(thread), manifest.require("Launcher-Agent-Class"), stringOf(thread, "")});
}

void appendToSystemClassPath(Thread& thread, Handle path) {
  constexpr const char* kName = "appendToClassPathForInstrumentation";
  const Handle loader = callForHandle(thread, known::getSystemLoader, {});
  for (const Class* klass = &loader->klass(); klass != nullptr; klass = klass->super) {
    Method* append = klass->findMethod(Symbol::intern(kName), Symbol::intern(kTakesString));
    if (append != nullptr && !append->access.isStatic()) {
      callMethod(thread, *append, std::array{loader.slot(), path.slot()});
      return;
    }
  }
  throwNew(thread, "java/lang/UnsupportedOperationException", fmt::format("the system class loader has no {}", kName));
}

void appendToBootClassPath(Thread& thread, Handle path) {
  try {
    extendBootClassPath(thread, toUtf8(thread, path));
  } catch (const FileError& error) {
    throwNew(thread, kIllegalArgumentException, error.what());
  }
}

}  // namespace shunt
