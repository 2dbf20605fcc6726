// Grid-stride kernels: how many blocks to launch, where a thread starts, and a block's sum.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <algorithm>

#include "common/devices.h"
#include "common/range.h"

namespace manygpu {

// As many blocks as the current GPU can hold at once, divided among the `sharers` whose grids must
// be resident together, but no more than `items` of work can use. The query loads the kernel.
template <typename Kernel>
int resident_blocks(Kernel kernel, int block_size, size_t items, int sharers = 1) {
  int blocks_per_sm = 0;
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, kernel, block_size, 0));
  const int device = current_device();
  const size_t room = blocks_per_sm * attribute(cudaDevAttrMultiProcessorCount, device) / sharers;
  if (room == 0) stop(kCannotRun, "GPU %d cannot hold the grids of %d ranks", device, sharers);
  return static_cast<int>(std::clamp<size_t>(divide_up(items, block_size), 1, room));
}

// Both are 64-bit, since an index may exceed 2^32.
inline __device__ size_t thread_index() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }
inline __device__ size_t thread_count() { return size_t{gridDim.x} * blockDim.x; }

// This thread's share of a grid's sum, as in lesson 04. `values` begins at a multiple of 16 bytes.
inline __device__ double thread_sum(const float* __restrict__ values, size_t n) {
  const auto* quads = reinterpret_cast<const float4*>(values);
  const size_t leftover = n / 4 * 4 + thread_index();
  double sum = leftover < n ? values[leftover] : 0;
#pragma unroll 4
  for (size_t i = thread_index(); i < n / 4; i += thread_count()) {
    const float4 quad = quads[i];
    sum += (quad.x + quad.y) + (quad.z + quad.w);
  }
  return sum;
}

// The sum of all threads' values, in thread 0, as lessons 04 and 09 teach it. Every thread of the
// block must call it, and the block must be whole warps.
template <typename T>
__device__ T block_sum(T value) {
  namespace cg = cooperative_groups;
  __shared__ T warp_sums[kWarpSize];
  const cg::thread_block block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<kWarpSize>(block);

  value = cg::reduce(warp, value, cg::plus<T>());
  if (warp.thread_rank() == 0) warp_sums[warp.meta_group_rank()] = value;
  block.sync();
  if (warp.meta_group_rank() == 0) {
    value = warp.thread_rank() < warp.meta_group_size() ? warp_sums[warp.thread_rank()] : T{};
    value = cg::reduce(warp, value, cg::plus<T>());
  }
  block.sync();  // The next call writes warp_sums again.
  return value;
}

}  // namespace manygpu
