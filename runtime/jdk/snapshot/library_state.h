#pragma once

#include <string_view>

#include "runtime/threads/thread.h"

// What the class library notes about its process while it boots, and how it is made to note that again.
// Both throw JavaThrow.
namespace shunt::snapshot {

// Afterwards no Java code may run.
void forgetProcess(Thread& thread);
// In a restored VM, takes the place of the library's boot. False if the module system has refused an option.
bool meetProcess(Thread& thread);

// Whether meetProcess gives this system property all the effect that it has in a plain boot.
bool isReadAgain(std::string_view property);

}  // namespace shunt::snapshot
