#include "runtime/jdk/stacks/callers.h"

#include <algorithm>
#include <vector>

#include "runtime/jdk/entry.h"
#include "runtime/jdk/object_building.h"
#include "runtime/linker/access.h"
#include "runtime/linker/injected_fields.h"
#include "runtime/linker/loading.h"

namespace shunt {
namespace {

constexpr const char* kContext = "java/security/AccessControlContext";
constexpr const char* kContextType = "Ljava/security/AccessControlContext;";
constinit KnownClass accessController{"java/security/AccessController"};
constinit KnownClass protectionDomainClass{"java/security/ProtectionDomain"};
constinit KnownClass contextClass{kContext};
constinit KnownField contextDomains{kContext, "context", "[Ljava/security/ProtectionDomain;"};
constinit KnownField contextPrivileged{kContext, "privilegedContext", kContextType};
constinit KnownField contextIsPrivileged{kContext, "isPrivileged", "Z"};
constinit KnownField contextIsAuthorized{kContext, "isAuthorized", "Z"};
constinit KnownField inheritedContext{"java/lang/Thread", "inheritedAccessControlContext", kContextType};

bool isUserCode(const Class& klass) {
  return !klass.loader->isPrivileged() && !bypassesAccessControl(klass);
}

bool isPrivilegedFrame(const Method& method) {
  return method.holder == &accessController.get() && method.name->view() == "executePrivileged";
}

// The protection domains on the stack, down to the newest doPrivileged.
class StackDomains {
 public:
  explicit StackDomains(Thread& thread) : thread_(thread) {
    forEachFrame(thread, [this](const FrameDecoder& decoder, FramePosition frame) {
      decoder.visitActivations(frame, [this](const Activation& activation) {
        isPrivileged_ = isPrivilegedFrame(*activation.method);
        addDomainOf(activation.method->holder->mirror());
        return !isPrivileged_;
      });
      if (isPrivileged_) {
        decoder.visitReferences(frame, [this](Ref& reference) { readPrivilegedArgument(decode(reference)); });
      }
      return !isPrivileged_;
    });
  }

  // Null if only the system's own code counts.
  Object* toContext() const {
    if (domains_.empty() && isPrivileged_ && privilegedContext_.isNull()) {
      return nullptr;
    }
    const Handle result = newBlankInstance(thread_, contextClass);
    if (!domains_.empty()) {
      setField(result, contextDomains, newArrayOf(thread_, protectionDomainClass.get(), domains_));
    }
    setField(result, contextPrivileged, privilegedContext_.get());
    contextIsPrivileged.of<bool>(result.get()) = isPrivileged_;
    contextIsAuthorized.of<bool>(result.get()) = true;
    return result.get();
  }

 private:
  void addDomainOf(Object* mirror) {
    Object* domain = injected::protectionDomain.objectOf(mirror);
    if (domain != nullptr && std::ranges::find(domains_, domain, &Handle::get) == domains_.end()) {
      domains_.emplace_back(thread_, domain);
    }
  }

  // The frame holds an action, a context and the calling class, and their types tell them apart.
  void readPrivilegedArgument(Object* argument) {
    if (argument == nullptr) {
      return;
    }
    if (&argument->klass() == &known::javaClass.get()) {
      addDomainOf(argument);
    } else if (argument->klass().isBootClass(kContext)) {
      privilegedContext_ = Handle(thread_, argument);
    }
  }

  Thread& thread_;
  std::vector<Handle> domains_;
  Handle privilegedContext_;
  bool isPrivileged_ = false;
};

}  // namespace

bool isGoBetween(const Method& method) {
  return method.isLambdaForm || method.handleLinker != HandleLinker::None ||
         (method.holder->isBootClass("java/lang/reflect/Method") && method.name->view() == "invoke") ||
         method.holder->extendsBootClass("jdk/internal/reflect/MethodAccessorImpl");
}

Object* findCallerMirror(Thread& thread) {
  // The newest activation is getCallerClass itself.
  constexpr int kAskerDepth = 1;
  int depth = 0;
  bool askerIsCallerSensitive = true;
  const Class* caller = nullptr;
  forEachActivation(thread, [&](const Activation& activation) {
    if (depth == kAskerDepth) {
      askerIsCallerSensitive = activation.method->isCallerSensitive;
    } else if (depth > kAskerDepth && !isGoBetween(*activation.method)) {
      caller = activation.method->holder;
    }
    depth++;
    return caller == nullptr;
  });
  if (!askerIsCallerSensitive) {
    throwNew(thread, "java/lang/InternalError", "CallerSensitive annotation expected at frame 1");
  }
  return caller == nullptr ? nullptr : caller->mirror();
}

void preparePrivilegedFrames(Thread& thread) {
  for (Method& method : loadKnown(thread, accessController).methods) {
    method.keepsOwnFrame = isPrivilegedFrame(method);
  }
}

SHUNT_EXPORT jclass JVM_GetCallerClass(JNIEnv* env) {
  return enterVm<jclass>(env, findCallerMirror);
}

SHUNT_EXPORT jobjectArray JVM_GetClassContext(JNIEnv* env) {
  return enterVm<jobjectArray>(env, [](Thread& thread) {
    std::vector<Class*> classes;
    forEachActivation(thread, [&](const Activation& activation) {
      if (!activation.method->access.isNative() && !isGoBetween(*activation.method)) {
        classes.push_back(activation.method->holder);
      }
      return true;
    });
    return newClassArray(thread, classes);
  });
}

SHUNT_EXPORT jobject JVM_LatestUserDefinedLoader(JNIEnv* env) {
  return enterVm<jobject>(env, [](Thread& thread) {
    Object* loader = nullptr;
    forEachActivation(thread, [&](const Activation& activation) {
      if (isUserCode(*activation.method->holder)) {
        loader = activation.method->holder->loader->object();
      }
      return loader == nullptr;
    });
    return loader;
  });
}

SHUNT_EXPORT jobject JVM_GetStackAccessControlContext(JNIEnv* env, jclass /*accessController*/) {
  return enterVm<jobject>(env, [](Thread& thread) { return StackDomains(thread).toContext(); });
}

SHUNT_EXPORT jobject JVM_GetInheritedAccessControlContext(JNIEnv* env, jclass /*accessController*/) {
  return enterVm<jobject>(env, [](Thread& thread) { return inheritedContext.objectOf(thread.javaThread()); });
}

}  // namespace shunt
