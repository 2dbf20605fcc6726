// Puts calls into their streams. Those that are launched together also make progress together.
#pragma once

#include <vector>

#include "nccl/call.hpp"

namespace manygpu::nccl {

void launch(const std::vector<Call>& calls, bool is_a_group);

}  // namespace manygpu::nccl
