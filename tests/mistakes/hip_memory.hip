// Who sees which memory when, on AMD's terms.
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_runtime.h>

#include <vector>

#include "../hip/porting.h"
// The frame needs the names above.
#include "catalogue.hpp"

namespace cg = cooperative_groups;
using scene::bytes;
using scene::n;

// Zeroed, and released after the case.
int* pinned_with(unsigned flags) {
  int* memory = nullptr;
  CHECK(hipHostMalloc(&memory, bytes, flags));
  scene::owned.push_back({memory, hipHostFree});
  return static_cast<int*>(std::memset(memory, 0, bytes));
}

int* on_gpu_0_with(unsigned flags) {
  void* memory = nullptr;
  CHECK(hipExtMallocWithFlags(&memory, bytes, flags));
  CHECK(hipMemset(memory, 0, bytes));
  CHECK(hipDeviceSynchronize());
  scene::owned.push_back({memory, hipFree});
  scene::enable_peer(1, 0);
  return static_cast<int*>(memory);
}

template <typename Kernel, typename... Arguments>
void launch_on_two_gpus(Kernel kernel, Arguments... arguments) {
  void* addresses[] = {static_cast<void*>(&arguments)...};
  std::vector<hipLaunchParams> grids;
  for (int gpu : {0, 1})
    grids.push_back(
        {reinterpret_cast<void*>(kernel), 1, n / 2, addresses, 0, scene::stream_on(gpu)});
  CHECK(hipLaunchCooperativeKernelMultiDevice(grids.data(), 2, 0));
}

__global__ void count_once(int* total) { atomicAdd_system(total, 1); }

bool two_gpus_count(int* total) {
  for (int gpu : {0, 1}) {
    const scene::Visit visit(gpu);
    count_once<<<1, n>>>(total);
  }
  return scene::result(total) == 2 * n;
}

// The first grid has gone over the array before, so that nothing about it is new to the checks.
namespace partial_sums_in_device_memory {
__global__ void add_up(int* parts, int* total) {
  const cg::multi_grid_group all = cg::this_multi_grid();
  const bool adds = all.thread_rank() == 0;
  for (int i = 0; adds && i < n / 2; ++i) *total += parts[i];
  all.sync();
  parts[all.thread_rank()] = 1;  // HERE
  all.sync();
  for (int i = 0; adds && i < n; ++i) *total += parts[i];  // HERE
}
// SAYS GPU 1 and GPU 0 share coarse-grained memory while a kernel runs [coarse-grained]
// SAYS hipDeviceMallocFinegrained
bool run(bool mended) {
  int* parts = on_gpu_0_with(mended ? hipDeviceMallocFinegrained : hipDeviceMallocDefault);
  int* total = scene::on_gpu(0);
  launch_on_two_gpus(add_up, parts, total);
  return scene::result(total) == n;
}
}  // namespace partial_sums_in_device_memory
MISTAKE(partial_sums_in_device_memory, "coarse-grained");

namespace partial_sums_in_portable_memory {
__global__ void add_up(int* parts, int* total) {
  const cg::multi_grid_group all = cg::this_multi_grid();
  parts[all.thread_rank()] = 1;  // HERE
  all.sync();
  for (int i = 0; all.thread_rank() == 0 && i < n; ++i) *total += parts[i];  // HERE
}
// SAYS hipHostMallocPortable alone
bool run(bool mended) {
  int* parts = pinned_with(hipHostMallocPortable | (mended ? hipHostMallocCoherent : 0));
  int* total = scene::on_gpu(0);
  launch_on_two_gpus(add_up, parts, total);
  return scene::result(total) == n;
}
}  // namespace partial_sums_in_portable_memory
MISTAKE(partial_sums_in_portable_memory, "coarse-grained");

namespace system_atomics_in_device_memory {
__global__ void count(int* total) { atomicAdd_system(total, 1); }  // HERE
bool run(bool mended) {
  int* total = mended ? on_gpu_0_with(hipDeviceMallocUncached) : scene::on_gpu(0);
  if (!mended) scene::enable_peer(1, 0);
  launch_on_two_gpus(count, total);
  return scene::result(total) == n;
}
}  // namespace system_atomics_in_device_memory
MISTAKE(system_atomics_in_device_memory, "coarse-grained");

namespace managed_memory_advised_to_be_coarse {
__global__ void count(int* total) { atomicAdd_system(total, 1); }  // HERE
// SAYS Leave out hipMemAdviseSetCoarseGrain
bool run(bool mended) {
  int* total = scene::managed();
  CHECK(hipMemAdvise(total, bytes, hipMemAdviseSetCoarseGrain, 0));
  if (mended) CHECK(hipMemAdvise(total, bytes, hipMemAdviseUnsetCoarseGrain, 0));
  launch_on_two_gpus(count, total);
  return scene::result(total) == n;
}
}  // namespace managed_memory_advised_to_be_coarse
MISTAKE(managed_memory_advised_to_be_coarse, "coarse-grained");

namespace host_polls_noncoherent_memory {
__global__ void raise(volatile int* flag) { *flag = 1; }  // HERE
// SAYS GPU 0 and the host
bool run(bool mended) {
  volatile int* flag = pinned_with(mended ? hipHostMallocDefault : hipHostMallocNonCoherent);
  raise<<<1, 1>>>(flag);
  while (*flag == 0) continue;  // HERE
  return true;
}
}  // namespace host_polls_noncoherent_memory
MISTAKE(host_polls_noncoherent_memory, "coarse-grained");

namespace kernel_polls_memory_registered_as_coarse {
__global__ void await(const volatile int* flag) {
  while (*flag == 0) continue;  // HERE
}
// SAYS without hipExtHostRegisterCoarseGrained
bool run(bool mended) {
  static int words[n];
  CHECK(hipHostRegister(words, bytes, mended ? 0 : hipExtHostRegisterCoarseGrained));
  await<<<1, 1>>>(words);
  *static_cast<volatile int*>(words) = 1;  // HERE
  CHECK(hipHostUnregister(words));
  return true;
}
}  // namespace kernel_polls_memory_registered_as_coarse
MISTAKE(kernel_polls_memory_registered_as_coarse, "coarse-grained");

namespace coarse_memory_passed_on_between_kernels {
bool run() {
  int* on_gpu = on_gpu_0_with(hipDeviceMallocDefault);
  int* on_host = pinned_with(hipHostMallocNonCoherent);
  hipEvent_t counted = scene::event_on(0);
  count_once<<<1, n>>>(on_gpu);
  count_once<<<1, n>>>(on_host);
  CHECK(hipEventRecord(counted));
  const scene::Visit visit(1);
  CHECK(hipStreamWaitEvent(nullptr, counted));
  count_once<<<1, n>>>(on_gpu);
  CHECK(hipDeviceSynchronize());
  count_once<<<1, n>>>(on_host);
  CHECK(hipDeviceSynchronize());
  return *on_host == 2 * n && scene::result(on_gpu) == 2 * n;
}
}  // namespace coarse_memory_passed_on_between_kernels
IDIOM_UNDER("machine=mi250x", coarse_memory_passed_on_between_kernels);

namespace atomics_on_coherent_pinned_memory {
bool run() {
  return two_gpus_count(pinned_with(hipHostMallocDefault)) &&
         two_gpus_count(pinned_with(hipHostMallocPortable | hipHostMallocMapped)) &&
         two_gpus_count(pinned_with(hipHostMallocNumaUser));
}
}  // namespace atomics_on_coherent_pinned_memory
IDIOM_UNDER("machine=mi250x", atomics_on_coherent_pinned_memory);

// The host may read it, but like any other memory only after a wait.
namespace host_reads_device_memory_too_soon {
__global__ void set(int* value) { *value = 7; }  // HERE
bool run(bool mended) {
  int* value = scene::on_gpu(0);
  set<<<1, 1>>>(value);
  if (mended) CHECK(hipDeviceSynchronize());
  return *value == 7;  // HERE
}
}  // namespace host_reads_device_memory_too_soon
MISTAKE(host_reads_device_memory_too_soon, "host-race");

namespace host_reads_memory_of_an_nvidia_gpu {
bool run(bool mended) {
  const int* value = scene::on_gpu(0);
  return (mended ? scene::result(value) : *value) == 0;  // HERE
}
}  // namespace host_reads_memory_of_an_nvidia_gpu
MISTAKE_UNDER("machine=nvlink", host_reads_memory_of_an_nvidia_gpu, "host-access");

namespace kernel_writes_to_a_vector {
__global__ void set(int* value) { *value = 7; }  // HERE
// SAYS unless HSA_XNACK is 1
bool run(bool mended) {
  std::vector<int> pageable(n);
  int* value = mended ? scene::managed() : pageable.data();
  set<<<1, 1>>>(value);
  CHECK(hipDeviceSynchronize());
  return *value == 7;
}
}  // namespace kernel_writes_to_a_vector
MISTAKE(kernel_writes_to_a_vector, "pageable-access");

int main(int argc, char** argv) { return catalogue::main(argc, argv); }
