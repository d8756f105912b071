#include "interp/fusion.h"

namespace shunt::interp {

void setHandler(Step& step, StepHandler handler) {
  step.handler.set(handler);
}

}  // namespace shunt::interp
