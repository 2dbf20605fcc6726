// What the runtime does behind a program's back: it loads kernels and variables on each GPU, keeps
// a failure, and shuts down.
#include <cuda/atomic>

#include "catalogue.hpp"

using namespace scene;

// ---- Each GPU has its own copy of a variable ----

namespace constant_set_before_the_loop {
__constant__ int weights[2];
__global__ void weigh(int* out) { *out = 10 * weights[0] + weights[1]; }  // HERE

bool run(bool mended) {
  const int values[] = {4, 2};
  CHECK(cudaMemcpyToSymbol(weights, values, sizeof values));  // HERE
  bool right = true;
  for (int gpu = 0; gpu < gpu_count(); ++gpu) {
    int* out = on_gpu(gpu);
    const Visit visit(gpu);
    if (mended) CHECK(cudaMemcpyToSymbol(weights, values, sizeof values));
    weigh<<<1, 1>>>(out);
    right = result(out) == 42 && right;
  }
  return right;
}
}  // namespace constant_set_before_the_loop
WARNING(constant_set_before_the_loop, "unset-symbol");

namespace variable_filled_through_its_address {
__device__ int mask;
__global__ void fetch(int* out) { *out = mask; }  // HERE

bool run(bool mended) {
  int* out = on_gpu(0);
  for (int gpu = mended ? 0 : 1; gpu < 2; ++gpu) {
    const Visit visit(gpu);
    void* address = nullptr;
    CHECK(cudaGetSymbolAddress(&address, mask));
    CHECK(cudaMemset(address, 1, sizeof mask));  // HERE
  }
  fetch<<<1, 1>>>(out);  // SAYS set on GPU 1 but not on GPU 0
  return result(out) == 0x01010101;
}
}  // namespace variable_filled_through_its_address
WARNING(variable_filled_through_its_address, "unset-symbol");

namespace initial_values_on_purpose {
__device__ int same = 3;
__device__ int own;
__device__ int later = 5;
__global__ void add_up(int* out) {
  own = 4;
  *out = same + own + later;
}

bool run() {
  int* out = on_gpu(1);
  const int three = 3;
  CHECK(cudaMemcpyToSymbol(same, &three, sizeof three));
  CHECK(cudaMemcpyToSymbol(own, &three, sizeof three));
  {
    const Visit visit(1);
    add_up<<<1, 1>>>(out);
  }
  CHECK(cudaMemcpyToSymbol(later, &three, sizeof three));
  return result(out) == 12;
}
}  // namespace initial_values_on_purpose
IDIOM(initial_values_on_purpose);

// ---- A kernel is loaded at its first launch ----

namespace partner_never_loaded {
using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;
__global__ void consume(int* flag) {
  while (Flag(*flag).load() == 0) continue;  // HERE
}
__global__ void produce(int* flag) { Flag(*flag).store(1); }

bool run(bool mended) {
  int* flag = on_gpu(0);
  cudaFuncAttributes attributes;
  if (mended) CHECK(cudaFuncGetAttributes(&attributes, produce));
  consume<<<1, 1, 0, stream_on(0)>>>(flag);
  produce<<<1, 1, 0, stream_on(0)>>>(flag);  // HERE
  return result(flag) == 1;
}
}  // namespace partner_never_loaded
WARNING(partner_never_loaded, "lazy-loading");

namespace partner_loaded_on_another_gpu {
__global__ void consume(int* count) {
  while (atomicAdd(count, 0) == 0) continue;  // HERE
}
__global__ void produce(int* count) { atomicAdd(count, 1); }

bool run(bool mended) {
  int* count = on_gpu(1);
  {
    const Visit visit(mended ? 1 : 0);
    produce<<<1, 1>>>(on_gpu(mended ? 1 : 0));
  }
  const Visit visit(1);
  consume<<<2, n, 0, stream_on(1)>>>(count);
  produce<<<1, 1, 0, stream_on(1)>>>(count);  // HERE
  return result(count) == 1;
}
}  // namespace partner_loaded_on_another_gpu
WARNING(partner_loaded_on_another_gpu, "lazy-loading");

namespace loaded_lazily {
__global__ void consume(const volatile int* flag) {
  while (*flag == 0) continue;  // HERE
}
__global__ void produce(volatile int* flag) { *flag = 1; }

bool run(bool mended) {
  setenv("CUDA_MODULE_LOADING", mended ? "EAGER" : "LAZY", 1);
  int* flag = on_gpu(0);
  consume<<<1, 1, 0, stream_on(0)>>>(flag);
  produce<<<1, 1, 0, stream_on(0)>>>(flag);  // HERE
  return result(flag) == 1;
}
}  // namespace loaded_lazily
WARNING(loaded_lazily, "lazy-loading");

__global__ void wait_for(const volatile int* flag) {
  while (*flag == 0) continue;
}
__global__ void set_flag(volatile int* flag) { *flag = 1; }

// Loading the waiting kernel can only wait for a kernel that ends by itself.
namespace partner_launched_first {
bool run() {
  int* flag = on_gpu(0);
  set_flag<<<1, 1, 0, stream_on(0)>>>(flag);
  wait_for<<<1, 1, 0, stream_on(0)>>>(flag);
  return result(flag) == 1;
}
}  // namespace partner_launched_first
IDIOM(partner_launched_first);

// Loading waits for its own GPU only. The third kernel is loaded late, but nothing waits for it.
namespace partner_on_another_gpu {
__global__ void mark(int* out) { *out = 1; }

bool run() {
  int* flag = pinned();
  int* out = on_gpu(0);
  cudaStream_t waiter = stream_on(0);
  cudaStream_t bystander = stream_on(0);
  wait_for<<<1, 1, 0, waiter>>>(flag);
  {
    const Visit visit(1);
    set_flag<<<1, 1>>>(flag);
  }
  mark<<<1, 1, 0, bystander>>>(out);
  return result(out) == 1;
}
}  // namespace partner_on_another_gpu
IDIOM(partner_on_another_gpu);

// A loop that polls and then gives up does not wait for the kernel that happens to start meanwhile.
namespace polling_that_ends_by_itself {
__global__ void sample(const volatile int* flag, int* sum) {
  int seen = 0;
  for (int poll = 0; poll < 32; ++poll) seen += *flag;
  *sum = seen;
}

bool run() {
  int* flag = counting_on_gpu(0) + 1;
  int* sum = on_gpu(0);
  int* unrelated = on_gpu(0);
  sample<<<1, 1, 0, stream_on(0)>>>(flag, sum);
  set_flag<<<1, 1, 0, stream_on(0)>>>(unrelated);
  return result(sum) == 32;
}
}  // namespace polling_that_ends_by_itself
IDIOM(polling_that_ends_by_itself);

// ---- Failures and the end ----

namespace reset_taken_to_cure_a_failure {
__global__ void insist(bool condition) {
  if (!condition) __trap();
}

bool run(bool mended) {
  insist<<<1, 1>>>(mended);
  CHECK(cudaDeviceReset());
  void* memory = nullptr;
  CHECK(cudaMalloc(&memory, bytes));  // HERE
  CHECK(cudaFree(memory));            // SAYS Only restarting the process
  return true;
}
}  // namespace reset_taken_to_cure_a_failure
MISTAKE(reset_taken_to_cure_a_failure, "cudaErrorDevicesUnavailable");

namespace static_owner_older_than_the_runtime {
struct Owner {
  ~Owner() { CHECK(cudaFree(memory)); }  // HERE
  void* memory = nullptr;
};

bool run(bool mended) {
  if (mended) CHECK(cudaSetDevice(0));
  static Owner owner;
  CHECK(cudaMalloc(&owner.memory, bytes));
  return true;
}
}  // namespace static_owner_older_than_the_runtime
MISTAKE(static_owner_older_than_the_runtime, "cudaErrorCudartUnloading");

// Its construction ends after the first call, so it is destroyed before the runtime.
namespace static_owner_that_starts_the_runtime {
struct Owner {
  Owner() { CHECK(cudaMalloc(&memory, bytes)); }
  ~Owner() { CHECK(cudaFree(memory)); }
  void* memory = nullptr;
};

bool run() {
  static const Owner owner;
  return owner.memory != nullptr;
}
}  // namespace static_owner_that_starts_the_runtime
IDIOM(static_owner_that_starts_the_runtime);

namespace each_gpu_found_by_its_bus_id {
bool run() {
  for (int gpu = 0; gpu < gpu_count(); ++gpu) {
    char id[16] = {};
    int found = -1;
    int found_without_domain = -1;
    CHECK(cudaDeviceGetPCIBusId(id, sizeof id, gpu));
    CHECK(cudaDeviceGetByPCIBusId(&found, id));
    CHECK(cudaDeviceGetByPCIBusId(&found_without_domain, std::strchr(id, ':') + 1));
    if (found != gpu || found_without_domain != gpu) return false;
  }
  return true;
}
}  // namespace each_gpu_found_by_its_bus_id
IDIOM(each_gpu_found_by_its_bus_id);

int main(int argc, char** argv) { return catalogue::main(argc, argv); }
