// The `shunt` command. The JDK's libjli reads the command line, as it does for `java`, and starts the VM of the home
// at ../jre from this program. That is a link to ../jdk, whose only VM is Shunt.

#include <dlfcn.h>
#include <fcntl.h>
#include <jni.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string>
#include <string_view>

namespace shunt {
namespace {

[[noreturn]] void fail(const std::string& message) {
  std::fprintf(stderr, "Error: %s\n", message.c_str());
  std::exit(EXIT_FAILURE);
}

std::string findHome() {
  std::array<char, PATH_MAX> executable{};
  if (realpath("/proc/self/exe", executable.data()) == nullptr) {
    fail("Shunt cannot find its own path in /proc/self/exe.");
  }
  const std::string path = executable.data();
  const std::string root = path.substr(0, path.rfind("/bin/"));
  std::string home = root + "/jre";
  // Without one of these, libjli would go on to the JDK's own VM.
  for (const char* part : {"/lib/modules", "/lib/libjava.so"}) {
    if (access((home + part).c_str(), R_OK) != 0) {
      const bool isInstalled = access((root + "/use-jdk").c_str(), X_OK) == 0;
      fail("Shunt needs JDK 17, but " + home + part + " is missing. Install JDK 17 and run " +
           (isInstalled ? root + "/use-jdk with its folder." : "scripts/build."));
    }
  }
  return home;
}

// libjli would take a byte order mark for part of the first option, so it gets a copy of such a file without one.
std::string readableArgumentFile(const std::string& path) {
  constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
    return path;
  }
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  std::array<char, kUtf8Mark.size()> bytes{};
  const std::string_view start(bytes.data(), std::max<ssize_t>(read(file, bytes.data(), bytes.size()), 0));
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    fail("The argument file " + path + " is UTF-16; save it as UTF-8.");
  }
  const int copy = start == kUtf8Mark ? memfd_create("arguments", MFD_CLOEXEC) : -1;
  const bool isCopied = copy >= 0 && sendfile(copy, file, nullptr, status.st_size) >= 0;
  close(file);
  return isCopied ? "/proc/self/fd/" + std::to_string(copy) : path;
}

// libjli's list of strings.
struct ArgumentList {
  char** elements;
  size_t size;
  size_t capacity;
};

class LauncherLibrary {
 public:
  explicit LauncherLibrary(const std::string& home) : handle_(dlopen((home + "/lib/libjli.so").c_str(), RTLD_LAZY)) {
    if (handle_ == nullptr) {
      fail(std::string("Shunt needs JDK 17: ") + dlerror());
    }
  }

  // Adds the options of JDK_JAVA_OPTIONS and expands each @file.
  ArgumentList& expand(std::span<char*> arguments) const {
    const auto add = function<void(ArgumentList*, char*)>("JLI_List_add");
    const auto expandFile = function<ArgumentList*(const char*, jboolean)>("JLI_PreprocessArg");
    const auto mainClassIndex = function<int()>("JLI_GetAppArgIndex");
    function<void(jboolean, jboolean)>("JLI_InitArgProcessing")(/*hasJavaArguments=*/JNI_FALSE,
                                                                /*disableFiles=*/JNI_FALSE);
    ArgumentList* list = function<ArgumentList*(size_t)>("JLI_List_new")(arguments.size() + 1);
    add(list, arguments.front());
    function<jboolean(ArgumentList*, const char*)>("JLI_AddArgsFromEnvVar")(list, "JDK_JAVA_OPTIONS");
    for (char* argument : arguments.subspan(1)) {
      const bool isFile = argument[0] == '@' && argument[1] != '@' && mainClassIndex() < 0;
      const std::string readable = isFile ? '@' + readableArgumentFile(argument + 1) : argument;
      const ArgumentList* expansion = expandFile(readable.c_str(), /*expandSourceOption=*/JNI_TRUE);
      for (char* element :
           expansion != nullptr ? std::span(expansion->elements, expansion->size) : std::span(&argument, 1)) {
        add(list, element);
      }
    }
    add(list, nullptr);
    return *list;
  }

  int launch(const ArgumentList& arguments) const {
    using Launch = int(int, char**, int, const char**, int, const char**, const char*, const char*, const char*,
                       const char*, jboolean, jboolean, jboolean, jint);
    return function<Launch>("JLI_Launch")(static_cast<int>(arguments.size - 1), arguments.elements,
                                          /*javaArgumentCount=*/0, nullptr, /*classPathCount=*/0, nullptr,
                                          /*fullVersion=*/"17", /*dotVersion=*/"17", /*programName=*/"shunt",
                                          /*launcherName=*/"shunt", /*hasJavaArguments=*/JNI_FALSE,
                                          /*expandWildcards=*/JNI_TRUE, /*javaw=*/JNI_FALSE, /*ergonomics=*/0);
  }

 private:
  template <typename Signature>
  Signature* function(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) {
      fail(std::string("Shunt needs JDK 17: ") + dlerror());
    }
    return reinterpret_cast<Signature*>(address);
  }

  void* handle_;
};

}  // namespace
}  // namespace shunt

int main(int argc, char** argv) {
  const shunt::LauncherLibrary library(shunt::findHome());
  return library.launch(library.expand({argv, static_cast<size_t>(argc)}));
}
