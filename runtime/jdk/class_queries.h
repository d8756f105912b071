#pragma once

#include "runtime/model/class.h"
#include "runtime/threads/thread.h"

namespace shunt {

// The string that Class.getName gives, which the mirror remembers. Throws JavaThrow.
Object* nameObjectOf(Thread& thread, Class& klass);

// As the source declared them.
int32_t modifiersOf(const Class& klass);

// The row of the class's InnerClasses attribute that describes the class itself, or null.
const InnerClass* findOwnInnerClassRow(const Class& klass);

}  // namespace shunt
