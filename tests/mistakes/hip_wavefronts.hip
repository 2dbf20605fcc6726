// Code that counts on 32 lanes, on CUDA's rules for masks, or on lockstep.
#include <hip/hip_runtime.h>

#include "../hip/porting.h"
// The frame needs the names above.
#include "catalogue.hpp"

using namespace scene;

namespace mask_of_32_lanes {
__global__ void count(int* out, bool mended) {
  // SAYS 0x00000000ffffffff
  // SAYS Write ~0ull
  out[threadIdx.x] = __popcll(__ballot_sync(mended ? ~0ull : 0xffffffffull, 1));  // HERE
}

bool run(bool mended) {
  int* out = on_gpu(0);
  count<<<1, 64>>>(out, mended);
  return result(out) == 64;
}
}  // namespace mask_of_32_lanes
MISTAKE(mask_of_32_lanes, "warp-mask");

namespace full_mask_in_a_partial_wavefront {
__global__ void count(int* out, bool mended) {
  // SAYS names lane 48
  out[threadIdx.x] = __reduce_add_sync(mended ? __activemask() : ~0ull, 1);  // HERE
}

bool run(bool mended) {
  int* out = on_gpu(0);
  count<<<1, 48>>>(out, mended);
  return result(out) == 48;
}
}  // namespace full_mask_in_a_partial_wavefront
MISTAKE(full_mask_in_a_partial_wavefront, "warp-mask");

namespace full_mask_after_a_return {
__global__ void count(int* out, bool mended) {
  const unsigned long long staying = __ballot(threadIdx.x != 63);
  if (threadIdx.x == 63) return;
  // SAYS names lane 63
  out[threadIdx.x] = __reduce_add_sync(mended ? staying : ~0ull, 1);  // HERE
}

bool run(bool mended) {
  int* out = on_gpu(0);
  count<<<1, 64>>>(out, mended);
  return result(out) == 63;
}
}  // namespace full_mask_after_a_return
MISTAKE(full_mask_after_a_return, "warp-mask");

// NVIDIA's GPUs allow it.
namespace one_mask_in_two_branches {
__global__ void exchange(int* out, bool mended) {
  const int own = threadIdx.x;
  if (mended || own % 2 == 0) {
    out[own] = __shfl_xor_sync(~0ull, own, 1);  // HERE
  } else {
    out[own] = -__shfl_xor_sync(~0ull, own, 1);  // HERE
  }
}

bool run(bool mended) {
  int* out = on_gpu(0);
  exchange<<<1, 64>>>(out, mended);
  return result(out) == 1;
}
}  // namespace one_mask_in_two_branches
MISTAKE(one_mask_in_two_branches, "warp-mask");

namespace shuffle_in_a_branch {
__global__ void last_of(int* out, bool mended) {
  int last = 0;
  // SAYS give 0 for such a lane
  if (mended || threadIdx.x < 32) last = __shfl(threadIdx.x, 63);  // HERE
  out[threadIdx.x] = last;
}

bool run(bool mended) {
  int* out = on_gpu(0);
  last_of<<<1, 64>>>(out, mended);
  return result(out) == (mended ? 63 : 0);
}
}  // namespace shuffle_in_a_branch
WARNING(shuffle_in_a_branch, "absent-lane");

namespace lockstep_without_volatile {
__global__ void reverse(int* out, bool mended) {
  __shared__ int slots[64];
  slots[threadIdx.x] = threadIdx.x;  // HERE
  if (mended) __syncwarp();
  // SAYS run in lockstep on this GPU, but the compiler may
  out[threadIdx.x] = slots[threadIdx.x ^ 32];  // HERE
}

bool run(bool mended) {
  int* out = on_gpu(0);
  reverse<<<1, 64>>>(out, mended);
  return result(out) == 32;
}
}  // namespace lockstep_without_volatile
MISTAKE(lockstep_without_volatile, "shared-race");

namespace lockstep_on_nvidias_gpus {
__global__ void reverse(int* out, bool mended) {
  __shared__ volatile int slots[32];
  slots[threadIdx.x] = threadIdx.x;  // HERE
  if (mended) __syncwarp();
  // SAYS do not run in lockstep
  out[threadIdx.x] = slots[threadIdx.x ^ 1];  // HERE
}

bool run(bool mended) {
  int* out = on_gpu(0);
  reverse<<<1, 32>>>(out, mended);
  return result(out) == 1;
}
}  // namespace lockstep_on_nvidias_gpus
MISTAKE_UNDER("machine=nvlink", lockstep_on_nvidias_gpus, "shared-race");

namespace syncwarp_for_64_threads {
__global__ void reverse(int* out, bool mended) {
  __shared__ int slots[64];
  slots[threadIdx.x] = threadIdx.x;  // HERE
  mended ? __syncthreads() : __syncwarp();
  // AVOIDS __syncwarp
  out[threadIdx.x] = slots[threadIdx.x ^ 32];  // HERE
}

bool run(bool mended) {
  int* out = on_gpu(0);
  reverse<<<1, 64>>>(out, mended);
  return result(out) == 32;
}
}  // namespace syncwarp_for_64_threads
MISTAKE_UNDER("machine=nvlink", syncwarp_for_64_threads, "shared-race");

// The lane that has the lock cannot leave the loop while others of its wavefront spin in it.
namespace lock_within_a_wavefront {
__global__ void count(int* lock, int* out, bool mended) {
  if (mended && __lane_id() != 0) return;
  // SAYS other lanes of its wavefront cannot go on
  while (atomicCAS(lock, 0, 1) != 0) {  // HERE
  }
  atomicAdd(out, __any(1));
  atomicExch(lock, 0);
}

bool run(bool mended) {
  int* out = on_gpu(0);
  count<<<1, 2>>>(on_gpu(0), out, mended);
  return result(out) == 1;
}
}  // namespace lock_within_a_wavefront
MISTAKE(lock_within_a_wavefront, "deadlock");

int main(int argc, char** argv) { return catalogue::main(argc, argv); }
