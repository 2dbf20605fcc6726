// What to say about a race, and how to fix it.
#pragma once

#include <string>

#include "findings/finding.hpp"
#include "journal/journal.hpp"
#include "memory/allocation.hpp"
#include "order/warp_shape.hpp"

namespace manygpu::sim {

// "read", "write" or "atomic".
const char* verb_of(Style style, bool writes);

// "reads"; "reading".
std::string does(const Side& side);
std::string doing(const Side& side);

// "stream 2", "the default stream".
std::string stream_of(const Activity& activity);

// Between two threads of one kernel.
Finding race_in_kernel(const Allocation& allocation, const Side& earlier, const Side& later,
                       Reach apart, WarpShape warps);

// Between two different activities, of which the host may be one.
Finding missing_order(const Journal& journal, const Allocation& allocation, Side one, Side other);

// For a race of that `kind` in which a plain store meets a volatile or an atomic load. That is
// likely a flag, and waiting for its reader would never end.
std::string flag_cure(const std::string& kind);

}  // namespace manygpu::sim
