#pragma once

#include "runtime/model/class.h"
#include "runtime/threads/thread.h"

namespace shunt {

// The string that Class.getName gives, which the mirror remembers. Throws JavaThrow.
Object* nameObjectOf(Thread& thread, Class& klass);

}  // namespace shunt
