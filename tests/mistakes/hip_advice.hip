// Advice that differs in HIP by more than its names.
#include "../hip/porting.h"
// The frame needs the names above.
#include "catalogue.hpp"

using scene::bytes;
using scene::n;

namespace device_atomics_from_two_gpus {
__global__ void count(int* total, bool system_scope) {
  system_scope ? atomicAdd_system(total, 1) : atomicAdd(total, 1);  // HERE
}
// SAYS atomicAdd_system and the other _system functions, or __HIP_MEMORY_SCOPE_SYSTEM
// AVOIDS loads and stores only
bool run(bool mended) {
  int* total = scene::pinned();
  for (int gpu : {0, 1}) {
    const scene::Visit visit(gpu);
    count<<<1, n>>>(total, mended);
  }
  return scene::result(total) == 2 * n;
}
}  // namespace device_atomics_from_two_gpus
MISTAKE(device_atomics_from_two_gpus, "atomic-scope");

namespace flag_set_by_a_plain_store {
__global__ void await(const volatile int* flag) {
  while (*flag == 0) continue;  // HERE
}
__global__ void raise(int* flag, bool mended) {
  if (mended) return __hip_atomic_store(flag, 1, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT);
  *flag = 1;  // HERE
}
// SAYS through __hip_atomic_store
bool run(bool mended) {
  int* flag = scene::on_gpu(0);
  await<<<1, 1, 0, scene::stream_on(0)>>>(flag);
  raise<<<1, 1, 0, scene::stream_on(0)>>>(flag, mended);
  return scene::result(flag) == 1;
}
}  // namespace flag_set_by_a_plain_store
MISTAKE(flag_set_by_a_plain_store, "stream-race");

namespace peer_copy_passes_a_nonblocking_stream {
__global__ void produce(int* values) { values[threadIdx.x] = 1; }  // HERE
// SAYS AMD's documentation says that hipMemcpyPeer
// AVOIDS on hardware
bool run(bool mended) {
  int* source = scene::on_gpu(0);
  int* target = scene::on_gpu(1);
  produce<<<1, n, 0, scene::stream_on(0, mended ? hipStreamDefault : hipStreamNonBlocking)>>>(
      source);
  CHECK(hipMemcpyPeer(target, 1, source, 0, bytes));  // HERE
  return scene::result(target) == 1;
}
}  // namespace peer_copy_passes_a_nonblocking_stream
MISTAKE(peer_copy_passes_a_nonblocking_stream, "stream-race");

int main(int argc, char** argv) { return catalogue::main(argc, argv); }
