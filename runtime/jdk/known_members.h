#pragma once

#include "runtime/model/known.h"

// The members of the class library that several files need.
namespace shunt::known {

inline constinit KnownClass thread{"java/lang/Thread"};
inline constinit KnownField threadAddress{"java/lang/Thread", "eetop", "J"};  // the Thread, for as long as it is alive
inline constinit KnownField threadId{"java/lang/Thread", "tid", "J"};
inline constinit KnownField threadDaemon{"java/lang/Thread", "daemon", "Z"};
inline constinit KnownField threadPriority{"java/lang/Thread", "priority", "I"};
inline constinit KnownField threadGroup{"java/lang/Thread", "group", "Ljava/lang/ThreadGroup;"};
inline constinit KnownMethod newNamedThread{"java/lang/Thread", "<init>",
                                            "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"};
inline constinit KnownMethod addToGroup{"java/lang/ThreadGroup", "add", "(Ljava/lang/Thread;)V"};

inline constinit KnownField loaderName{"java/lang/ClassLoader", "name", "Ljava/lang/String;"};
inline constinit KnownMethod getSystemLoader{"java/lang/ClassLoader", "getSystemClassLoader",
                                             "()Ljava/lang/ClassLoader;"};
// Takes the paths, and whether an empty one is skipped or else means the working directory.
inline constinit KnownMethod newClassPath{"jdk/internal/loader/URLClassPath", "<init>", "(Ljava/lang/String;Z)V"};
inline constinit KnownMethod setClassPath{"jdk/internal/loader/BuiltinClassLoader", "setClassPath",
                                          "(Ljdk/internal/loader/URLClassPath;)V"};

// The phases of the library's boot.
inline constinit KnownMethod startCoreLibrary{"java/lang/System", "initPhase1", "()V"};
inline constinit KnownMethod startModuleSystem{"java/lang/System", "initPhase2", "(ZZ)I"};
inline constinit KnownMethod startSystemLoader{"java/lang/System", "initPhase3", "()V"};

}  // namespace shunt::known
