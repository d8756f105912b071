#pragma once

#include <cstdint>

#include "runtime/model/class.h"
#include "runtime/threads/handles.h"

// The library links an invokedynamic by composing method handles, at a millisecond or more a site. For the bootstrap
// methods that javac uses, the VM writes a small class that does the same. It leaves to the library whatever is unusual
// or would fail, so every error is the library's own.
namespace shunt::bootstraps {

struct Link {
  Method* target = nullptr;  // static; takes the site's arguments and then the appendix. Null leaves it to the library.
  Handle appendix{};
};

// `index` is that of an InvokeDynamic constant. Throws JavaThrow if a class that the site names cannot be resolved.
Link linkWellKnown(Thread& thread, Class& caller, uint16_t index);

}  // namespace shunt::bootstraps
