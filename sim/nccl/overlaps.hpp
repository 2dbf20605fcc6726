// Buffers that overlap, within one call or one group.
#pragma once

#include <vector>

#include "nccl/call.hpp"

namespace manygpu::nccl {

bool overlap(const sim::Span& one, const sim::Span& other);

// `earlier` are those of the same group.
void check_for_overlaps(const Call& call, const std::vector<Call>& earlier);

}  // namespace manygpu::nccl
