// The calling thread's group. A call outside one is a group of its own.
#pragma once

#include <functional>

#include "nccl/call.hpp"

namespace manygpu::nccl {

void start_group();
void end_group();

// What `add` adds takes effect at once outside a group. Inside, its failure is also the group's.
void in_group(const std::function<void()>& add);
void add_call(Call call);
void add_founding(Founding founding);

}  // namespace manygpu::nccl
