#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "runtime/model/method.h"
#include "runtime/support/function_ref.h"

namespace shunt {

// The chain of jsr instructions that leads to some code. Code is translated once for each context that reaches it.
using Context = uint16_t;
inline constexpr Context kOutermost = 0;

// The contexts of one method. A method without jsr has only the outermost, and costs nothing here.
class Subroutines {
 public:
  struct Call {
    Context caller;
    uint32_t returnBci;
    std::vector<uint32_t> locals;  // where its return address has been stored
  };

  explicit Subroutines(const Method& method) : method_(method) {}

  Context enter(Context caller, uint32_t returnBci);
  void noteStored(Context context, uint32_t local);
  // The call that a ret of this local ends.
  const Call& callEndedBy(Context context, uint32_t local) const;
  const Call& callOf(Context context) const { return calls_[context - 1]; }

  // The context at the target of an edge, without the calls that no ret can end any more. A subroutine that is left by
  // a jump or an exception has to end there, or all the code after it would be copied too.
  Context liveContext(Context context, uint32_t bci, FunctionRef<bool(Context)> hasAddressOnStack);

 private:
  bool canReturn(Context context, uint32_t bci);
  const std::vector<bool>& reachesRet(uint32_t local);
  void findPredecessors();

  const Method& method_;
  std::vector<Call> calls_;
  std::map<std::pair<Context, uint32_t>, Context> contexts_;
  std::vector<uint32_t> starts_;                      // of all instructions
  std::multimap<uint32_t, uint32_t> predecessors_;    // by bci, without exceptions
  std::map<uint32_t, std::vector<bool>> reachesRet_;  // by local, then by bci
};

}  // namespace shunt
