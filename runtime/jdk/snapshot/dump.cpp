#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "runtime/heap/heap.h"
#include "runtime/heap/heap_image.h"
#include "runtime/heap/roots.h"
#include "runtime/heap/string_table.h"
#include "runtime/jdk/builtins/fast_math.h"
#include "runtime/jdk/known_members.h"
#include "runtime/jdk/snapshot/contents.h"
#include "runtime/jdk/snapshot/library_state.h"
#include "runtime/jdk/snapshot/snapshot.h"
#include "runtime/jdk/snapshot/snapshot_file.h"
#include "runtime/jdk/snapshot/startup_list.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/handle_linkers.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/strings.h"
#include "runtime/linker/throwables.h"
#include "runtime/linker/throwing.h"
#include "runtime/support/statistics.h"

namespace shunt::snapshot {
namespace {

constinit KnownMethod platformLoader{"jdk/internal/loader/ClassLoaders", "platformClassLoader",
                                     "()Ljava/lang/ClassLoader;"};
constinit KnownMethod newBuiltinLoader{
    "jdk/internal/loader/BuiltinClassLoader", "<init>",
    "(Ljava/lang/String;Ljdk/internal/loader/BuiltinClassLoader;Ljdk/internal/loader/URLClassPath;)V"};
constinit KnownMethod processPending{"java/lang/ref/Reference", "processPendingReferences", "()V"};
constinit KnownMethod commonCleaner{"jdk/internal/ref/CleanerFactory", "cleaner", "()Ljava/lang/ref/Cleaner;"};
constinit KnownField cleanerImplementation{"java/lang/ref/Cleaner", "impl", "Ljdk/internal/ref/CleanerImpl;"};
constinit KnownField cleanerQueue{"jdk/internal/ref/CleanerImpl", "queue", "Ljava/lang/ref/ReferenceQueue;"};
constinit KnownMethod pollQueue{"java/lang/ref/ReferenceQueue", "poll", "()Ljava/lang/ref/Reference;"};
constinit KnownMethod clean{"jdk/internal/ref/PhantomCleanable", "clean", "()V"};
constinit KnownMethod findMethodType{"java/lang/invoke/MethodType", "methodType",
                                     "(Ljava/lang/Class;)Ljava/lang/invoke/MethodType;"};

// In a loader of its own, so that only what it did to the library outlasts it. A URLClassLoader would read the
// security settings and open the file system.
void runWarmUp(Thread& thread, const std::string& folder) {
  const HandleScope scope(thread);
  const Handle path(thread, newString(thread, folder));
  const Handle classPath = construct(thread, known::newClassPath, {path, /*skipEmpty=*/false});
  const Handle parent = callForHandle(thread, platformLoader, {});
  const Handle loader = construct(thread, newBuiltinLoader, {nullptr, parent, classPath});
  initializeClass(thread, loadClass(thread, loaderOf(loader.get()), "WarmUp"));
  if (Loader::boot().findClass("jdk/internal/loader/NativeLibraries$NativeLibraryImpl") != nullptr) {
    throwNew(thread, "java/lang/InternalError", "a snapshot cannot hold a native library");
  }
}

void runCleaners(Thread& thread) {
  const HandleScope scope(thread);
  Object* cleaner = callKnown(thread, commonCleaner, {}).asObject();
  const Handle queue(thread, cleanerQueue.objectOf(cleanerImplementation.objectOf(cleaner)));
  while (Object* cleanable = callKnown(thread, pollQueue, {queue}).asObject()) {
    callKnown(thread, clean, {Handle(thread, cleanable)});
  }
}

// Does what the postponed threads would have done, so that no start has to.
void disposeOfGarbage(Thread& thread) {
  for (collectFully(thread); hasPendingReferences(); collectFully(thread)) {
    callKnown(thread, processPending, {});
    runCleaners(thread);
    // A look-up rids the table of method types of its dead entries.
    callKnown(thread, findMethodType, {Handle(known::object.get().mirrorCell)});
  }
}

// These lead to the interpreter's code and to libraries, which a restored VM has yet to make and to load.
void clearEntries(Method& method) {
  method.interpretedEntry.set(0);
  method.nativeBinding.set(0);
}

void clearAllEntries() {
  Realm::forEach([](const Realm& realm) {
    realm.forEachDefinedClass([](Class& klass) { std::ranges::for_each(klass.methods, clearEntries); });
  });
  forEachHandleLinker(&clearEntries);
  for (Method* twin : fastMathTwins()) {
    clearEntries(*twin);
  }
}

// Code reads a property by a constant name, and so interns it. Other constants with a dot do no harm here.
std::string listPropertyNames(std::span<const InternedString> strings) {
  std::string lines = "\n";
  for (const InternedString& entry : strings) {
    const std::string text = toModifiedUtf8(decode(entry.string));
    if (text.find('.') != std::string::npos && text.find_first_of(" \n") == std::string::npos) {
      lines += text + '\n';
    }
  }
  return lines;
}

std::string listModuleNames() {
  std::string lines = "\n";
  Loader::forEach([&](const Loader& loader) {
    for (const Module* module = loader.namedModules; module != nullptr; module = module->nextOfLoader) {
      lines.append(module->name->view()).push_back('\n');
    }
  });
  return lines;
}

std::span<const std::byte> bytesIn(AddressRange range) {
  return {pointerAt<std::byte>(range.begin), range.size};
}

void write(const Launch& launch) {
  const HeapImage heap = captureHeapImage();
  const std::vector<InternedString> strings = listInternedStrings();
  const std::string propertyNames = listPropertyNames(strings);
  const std::string moduleNames = listModuleNames();
  BySection<std::span<const std::byte>> sections;
  sections.of(Section::Metadata) = bytesIn(Arena::usedRange());
  sections.of(Section::Objects) = bytesIn(heap.objects);
  sections.of(Section::CardOwners) = std::as_bytes(heap.cardOwners);
  sections.of(Section::InternedStrings) = std::as_bytes(std::span(strings));
  sections.of(Section::Globals) = savedGlobals();
  sections.of(Section::PropertyNames) = std::as_bytes(std::span(propertyNames));
  sections.of(Section::ModuleNames) = std::as_bytes(std::span(moduleNames));
  writeSnapshotFile(snapshotPath(launch), launch.javaHome, sections);
}

}  // namespace

CommandLine prepareForDump(const CommandLine& requested) {
  // Options only view their texts.
  static std::string file;
  if (const std::string_view chosen = requested.options.snapshotFile; !chosen.empty()) {
    file = std::filesystem::absolute(chosen);
  }
  std::filesystem::current_path("/");
  setenv("LC_ALL", "C.UTF-8", /*replace=*/1);
  const std::vector<std::string> arguments{
      "-Xshare:dump",
      "-Xint",
      "-XX:Dispatch=tables",
      "-Xbatch",  // fixes the seed of Set.of
      "-Xmx64m",
      "-XX:ActiveProcessorCount=1",
      "-Dsun.stdout.encoding=UTF-8",  // as for a terminal
      "-Dsun.stderr.encoding=UTF-8",
  };
  CommandLine line = parseCommandLine(arguments);
  line.options.snapshotFile = file;
  return line;
}

void dump(Thread& thread) {
  const Launch& launch = currentLaunch();
  const std::string trainingFolder = launch.javaHome + "/lib/server/training";
  catchJava(thread, [&] {
    runWarmUp(thread, trainingFolder);
    disposeOfGarbage(thread);
    forgetProcess(thread);
    // The kernel maps the neighbours of each page that is read, so the compiler's classes are kept out of the way.
    prebuildListedClasses(trainingFolder + "/library.list");
    prebuildListedClasses(trainingFolder + "/compiler.list");
    collectFully(thread);
  });
  if (thread.hasPendingException()) {
    throw std::runtime_error("The start-up snapshot could not be made: " + describeThrowable(takeException(thread)));
  }
  clearAllEntries();
  known::threadAddress.of<Thread*>(thread.javaThread()) = nullptr;
  progress = {.mainThread = Loader::boot().newCell(thread.javaThread()),
              .hashState = thread.hashState,
              .classesLoaded = statistics.classesLoaded.value() - statistics.classesUnloaded.value()};
  write(launch);
}

}  // namespace shunt::snapshot
