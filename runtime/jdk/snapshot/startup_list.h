#pragma once

#include <string>

// The JDK's classes and methods that a training run used. A line names a class, or after a space a method of the class
// above it. Both functions throw FileError.
namespace shunt::snapshot {

// Into the file that -XX:RecordStartupList names.
void writeStartupListAtExit();

// Makes the classes dormant unless they are loaded, and translates the methods. It skips what this JDK lacks.
void prebuildListedClasses(const std::string& path);

}  // namespace shunt::snapshot
