#pragma once

#include <jni.h>

#include "runtime/jdk/entry.h"

// JNI's invocation interface: attaching and detaching threads, and ending the VM.
namespace shunt {

JavaVM* javaVm();

SHUNT_EXPORT jboolean JVM_IsSupportedJNIVersion(jint version);

// Makes the calling OS thread one that can use JNI. It is in state InJava, and has no java.lang.Thread yet.
// Null if memory has run out.
Thread* attachForeignThread();

// Makes the thread groups and this thread's java.lang.Thread. Throws JavaThrow.
void createMainThread(Thread& thread);
// In its place, for the main thread of a snapshot.
void resumeMainThread(Thread& thread, Object* javaThread);

// From the end of createMainThread to the end of DestroyJavaVM.
bool isVmAlive();

}  // namespace shunt
