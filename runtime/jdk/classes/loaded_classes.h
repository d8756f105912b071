#pragma once

#include "runtime/model/class.h"
#include "runtime/model/realm.h"

namespace shunt {

// Every class, interface and array class that a program can see. The visitor must not reach a safepoint.
template <typename Visitor>
void forEachLoadedClass(Visitor visit) {
  Realm::forEach([&](const Realm& realm) {
    realm.forEachDefinedClass([&](Class& klass) {
      if (!klass.isPrimitive() && klass.mirror() != nullptr) {
        visit(klass);
      }
    });
  });
}

}  // namespace shunt
