#include "runtime/support/options.h"

namespace shunt {

Options options;

}  // namespace shunt
