// Usage: host LIBJVM CLASS_PATH SCENARIO
// Embeds a VM through the invocation API alone, and prints what it sees.

#include <dlfcn.h>
#include <jni.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace {

constexpr int kStatusOfExitHook = 40;
constexpr int kStatusOfAbortHook = 50;

void* library = nullptr;
JavaVM* vm = nullptr;
JNIEnv* env = nullptr;

void report(const char* what, long result) {
  std::printf("%s %ld\n", what, result);
}

jint printHook(FILE* /*stream*/, const char* format, va_list arguments) {
  std::fputs("hooked: ", stdout);
  return std::vprintf(format, arguments);
}

void exitHook(jint status) {
  _exit(kStatusOfExitHook + status);
}

void abortHook() {
  _exit(kStatusOfAbortHook);
}

jint create(std::vector<std::string> texts) {
  const std::vector hooks{reinterpret_cast<void*>(printHook), reinterpret_cast<void*>(exitHook),
                          reinterpret_cast<void*>(abortHook)};
  texts.insert(texts.begin(), {"vfprintf", "exit", "abort"});
  std::vector<JavaVMOption> options;
  options.reserve(texts.size());
  for (size_t i = 0; i < texts.size(); i++) {
    options.push_back({.optionString = texts[i].data(), .extraInfo = i < hooks.size() ? hooks[i] : nullptr});
  }
  JavaVMInitArgs request{JNI_VERSION_10, static_cast<jint>(options.size()), options.data(), JNI_FALSE};
  const auto function = reinterpret_cast<decltype(&JNI_CreateJavaVM)>(dlsym(library, "JNI_CreateJavaVM"));
  return function(&vm, reinterpret_cast<void**>(&env), &request);
}

jsize countVms() {
  JavaVM* found = nullptr;
  jsize count = -1;
  reinterpret_cast<decltype(&JNI_GetCreatedJavaVMs)>(dlsym(library, "JNI_GetCreatedJavaVMs"))(&found, 1, &count);
  return count;
}

template <typename... Arguments>
void callStatic(JNIEnv* caller, const char* className, const char* name, const char* descriptor,
                Arguments... arguments) {
  jclass klass = caller->FindClass(className);
  caller->CallStaticVoidMethod(klass, caller->GetStaticMethodID(klass, name, descriptor), arguments...);
  caller->ExceptionDescribe();
}

// The thread leaves with a monitor, which detaching must release.
void visit(jobject lock, bool isDaemon) {
  std::string name = "visitor";
  JavaVMAttachArgs request{.version = JNI_VERSION_10, .name = name.data(), .group = nullptr};
  void* attached = nullptr;
  report("before attaching", vm->GetEnv(&attached, JNI_VERSION_10));
  report("attach", isDaemon ? vm->AttachCurrentThreadAsDaemon(&attached, &request)
                            : vm->AttachCurrentThread(&attached, &request));
  callStatic(static_cast<JNIEnv*>(attached), "natives/Hosted", "describeThread", "()V");
  report("lock", static_cast<JNIEnv*>(attached)->MonitorEnter(lock));
  report("detach", vm->DetachCurrentThread());
}

void attachThreads() {
  jobject lock = env->NewGlobalRef(env->NewStringUTF("lock"));
  std::thread(visit, lock, false).join();
  std::thread(visit, lock, true).join();
  report("unlock without the lock", env->MonitorExit(lock));
  env->ExceptionClear();
}

void inspectClasses() {
  jclass integer = env->FindClass("java/lang/Integer");
  report("same module", env->IsSameObject(env->GetModule(integer), env->GetModule(env->FindClass("[I"))));
  report("inherited constructor", env->GetMethodID(integer, "<init>", "()V") != nullptr ? 1 : 0);
  env->ExceptionClear();
}

void destroy() {
  static std::atomic<jlong> turns = 0;
  callStatic(env, "natives/Hosted", "startThreads", "(Ljava/nio/ByteBuffer;)V",
             env->NewDirectByteBuffer(&turns, sizeof(turns)));
  const jint status = vm->DestroyJavaVM();
  report("destroy", status);
  // The daemon may be between its last check and a store.
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  const jlong seen = turns;
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  report("daemon runs", turns != seen ? 1 : 0);
  report("VMs", countVms());
  void* attached = nullptr;
  report("attach", vm->AttachCurrentThread(&attached, nullptr));
}

}  // namespace

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  library = argc == 4 ? dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL) : nullptr;
  if (library == nullptr) {
    return 2;
  }
  const std::string classPath = std::string("-Djava.class.path=") + argv[2];
  const std::string_view scenario = argv[3];
  if (scenario == "life") {
    report("bad option", create({"-Xnonsense"}));
    report("VMs", countVms());
    report("create", create({classPath}));
    report("VMs", countVms());
    attachThreads();
    inspectClasses();
    destroy();
    return 0;
  }
  create({classPath, "-verbose:gc"});
  if (scenario == "abort") {
    env->FatalError("on purpose");
  }
  report("second VM", create({}));
  callStatic(env, "java/lang/System", "gc", "()V");
  callStatic(env, "java/lang/System", "exit", "(I)V", 2);
  return 1;
}
