// NCCL's types, and its arithmetic on them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "nccl.h"

namespace manygpu::nccl {

bool is_known(ncclDataType_t type);
std::size_t size_of(ncclDataType_t type);
const char* name_of(ncclDataType_t type);
const char* name_of(ncclRedOp_t op);

// Combines arrays of one length, element by element and in this order.
std::string reduce(const std::vector<std::string_view>& arrays, ncclDataType_t type,
                   ncclRedOp_t op);

}  // namespace manygpu::nccl
