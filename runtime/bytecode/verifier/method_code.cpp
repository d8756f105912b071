#include "runtime/bytecode/verifier/method_code.h"

namespace shunt::verifier {

MethodCode::MethodCode(TypeSystem& types, const Method& method, Workspace& workspace)
    : method_(method),
      instructions_(&workspace),
      places_(workspace.makeArray<Place>(method.bytecode.size() + 1)),
      regions_(1, &workspace) {
  decode();
  if (!method.handlers.empty()) {
    divideIntoRegions();
  }
  for (const BytecodeHandler& handler : method.handlers) {
    const CatchClause clause{.handlerBci = handler.handlerBci, .caught = caughtType(types, handler)};
    for (size_t region = places_[handler.startBci].region; region <= places_[handler.endBci - 1].region; region++) {
      regions_[region].push_back(clause);
    }
  }
}

void MethodCode::decode() {
  instructions_.reserve(method_.bytecode.size());
  uint32_t bci = 0;
  try {
    for (; bci < method_.bytecode.size(); bci = instructions_.back().next) {
      instructions_.push_back(decodeBytecode(method_.bytecode, bci));
      places_[bci].ordinal = instructions_.size();
    }
  } catch (const MalformedBytecode& error) {
    refuse("Bad instruction at {}: {}", bci, error.what());
  }
}

// A new region starts wherever the range of a handler starts or ends.
void MethodCode::divideIntoRegions() {
  for (const BytecodeHandler& handler : method_.handlers) {
    places_[handler.startBci].region = 1;
    places_[handler.endBci].region = 1;
  }
  uint16_t region = 0;
  for (Place& place : places_.first(method_.bytecode.size())) {
    region += place.region;
    place.region = region;
  }
  regions_.resize(region + 1);
}

Type MethodCode::caughtType(TypeSystem& types, const BytecodeHandler& handler) const {
  for (const uint16_t bci : {handler.startBci, handler.endBci, handler.handlerBci}) {
    if (!isBoundary(bci)) {
      refuseFormat("Illegal exception table: {} is in the middle of an instruction", bci);
    }
  }
  const Type caught = handler.catchTypeIndex == 0 ? kThrowable : types.classAt(handler.catchTypeIndex);
  if (!types.isAssignable(caught, kThrowable)) {
    refuse("Catch type is not a subclass of Throwable: the handler at {} catches {}", handler.handlerBci,
           types.describe(caught));
  }
  return caught;
}

}  // namespace shunt::verifier
