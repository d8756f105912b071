#pragma once

#include <mutex>

#include "runtime/model/loader.h"
#include "runtime/threads/handles.h"

// The last steps in the making of any class: its mirror, and its place in a loader's tables.
namespace shunt {

// Serialises the writers of every loader's tables of classes, packages, modules and errors. Readers take no lock.
inline std::mutex loaderTableMutex;

// Throws OutOfMemoryError if unloading cannot make room for another class. May collect.
void requireRoomForClass(Thread& thread, const Loader& loader);

// Lays out the static fields and makes the java.lang.Class object; may collect. Does nothing for the few classes that
// come before java.lang.Class itself.
void createMirror(Thread& thread, Class& klass, Handle protectionDomain = {}, Handle classData = {});

// Sets Class.module in the mirror. The caller holds loaderTableMutex, since a module may get its object at any time.
void setMirrorModule(const Class& klass);

// These two throw a LinkageError if the class breaks a loader constraint.
// Enters a new class in its defining loader, unless that has a class of this name already. Returns the one that won.
Class& publishClass(Class& klass);

// Notes that `loader` has been asked for a class that another one defined. Returns the class it has for that name.
Class& recordInitiatingLoader(Loader& loader, Class& klass);

}  // namespace shunt
