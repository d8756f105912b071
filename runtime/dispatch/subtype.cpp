#include "runtime/dispatch/subtype.h"

namespace shunt {

bool isSubtypeOfArray(const Class& klass, const Class& arrayClass) {
  return klass.isArray() && isSubtype(*klass.component, *arrayClass.component);
}

}  // namespace shunt
