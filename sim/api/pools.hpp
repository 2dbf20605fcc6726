// Finds the pool that a call means.
#pragma once

#include <memory>

#include "api/call.hpp"

namespace manygpu::sim {

// Gives it a handle.
std::shared_ptr<Pool> add_pool(Call& call, Pool::Source source);

// Throws a Failure for a pool that does not exist.
std::shared_ptr<Pool> pool_at(Call& call, cudaMemPool_t handle);

// The one from which cudaMallocAsync allocates.
std::shared_ptr<Pool> current_pool(Call& call, Gpu& gpu);

bool names_a_gpu(Call& call, cudaMemLocation location);

// Which processors can access the pool's memory once `access` has been changed so.
Places access_after(Call& call, const Pool& pool, Places access, const cudaMemAccessDesc& change);

}  // namespace manygpu::sim
