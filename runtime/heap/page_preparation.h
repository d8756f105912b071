#pragma once

#include <cstddef>

namespace shunt {

// While a heap grows, most of the collector's time goes to the kernel, which zeroes each page at its first touch. This
// has another core touch what eden and the next collection are about to fill. It is told what the last one promoted.
void prepareFreshPages(size_t promotedBytes);

}  // namespace shunt
