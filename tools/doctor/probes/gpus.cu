// Tries one thing on every GPU, and says in one line how it went.
// usage: gpus kernel|peers|cooperative|managed
#include <cooperative_groups.h>

#include <cstdio>
#include <string>
#include <vector>

#include "common/managed.h"
#include "common/memory.h"
#include "support/link_test.h"

using namespace manygpu;

namespace {

constexpr int kBlocks = 2, kThreads = 32;

__global__ void count_threads(int* count) { atomicAdd_system(count, 1); }

// The sum is right only if the barrier held.
__global__ void count_then_double(int* count) {
  const auto grid = cooperative_groups::this_grid();
  atomicAdd(count, 1);
  grid.sync();
  if (grid.thread_rank() == 0) *count *= 2;
}

// Calls launch(count) on each GPU, with a counter in its memory that must go from 0 to `expected`.
template <typename Launch>
void count_on_each(const std::vector<int>& devices, int expected, const Launch& launch) {
  for (const int device : devices) {
    const DeviceScope scope(device);
    const DeviceArray<int> count(1);
    CHECK(cudaMemset(count.data(), 0, count.bytes()));
    launch(count.data());
    CHECK(cudaGetLastError());
    int found = 0;
    CHECK(cudaMemcpy(&found, count.data(), sizeof found, cudaMemcpyDeviceToHost));
    if (found != expected) stop(kFailed, "GPU %d counted %d, not %d", device, found, expected);
  }
}

void try_kernel(const std::vector<int>& devices) {
  count_on_each(devices, kBlocks * kThreads,
                [](int* count) { count_threads<<<kBlocks, kThreads>>>(count); });
  std::puts("one ran on each GPU");
}

void try_cooperative_launch(const std::vector<int>& devices) {
  for (const int device : devices) {
    if (attribute(cudaDevAttrCooperativeLaunch, device) == 0) {
      stop(kCannotRun, "GPU %d cannot launch a cooperative kernel", device);
    }
  }
  count_on_each(devices, 2 * kBlocks * kThreads, [](int* count) {
    void* arguments[] = {static_cast<void*>(&count)};
    CHECK(cudaLaunchCooperativeKernel(count_then_double, kBlocks, kThreads, arguments));
  });
  std::puts("a grid synchronized at a barrier on each GPU");
}

void try_peers(const std::vector<int>& devices) {
  const size_t pairs = devices.size() * (devices.size() - 1);
  const LinkCounts links = test_links(devices);
  if (links.broken > 0) stop(kFailed, "%d of %d links lose data", links.broken, links.tested);
  if (pairs == 0) {
    std::puts("none is needed: ranks will share the one GPU");
  } else {
    const bool all = static_cast<size_t>(links.tested) == pairs;
    std::printf("a transfer arrived over %d of %zu%s\n", links.tested, pairs,
                all ? "" : "; the others have no peer access, so their copies go through the host");
  }
}

void try_managed_memory(const std::vector<int>& devices) {
  require_managed_memory();
  require_concurrent_managed_access(devices);
  const ManagedArray<int> count(1);
  count[0] = 0;
  for (const int device : devices) {
    const DeviceScope scope(device);
    count_threads<<<kBlocks, kThreads>>>(count.data());
    CHECK(cudaGetLastError());
  }
  synchronize(devices);
  const int expected = static_cast<int>(devices.size()) * kBlocks * kThreads;
  if (count[0] != expected) stop(kFailed, "the GPUs counted %d, not %d", count[0], expected);
  std::puts("the host and each GPU shared a counter");
}

}  // namespace

int main(int argc, char** argv) {
  const std::string what = argc == 2 ? argv[1] : "";
  const auto probe = what == "kernel"        ? try_kernel
                     : what == "peers"       ? try_peers
                     : what == "cooperative" ? try_cooperative_launch
                     : what == "managed"     ? try_managed_memory
                                             : nullptr;
  if (probe == nullptr) stop(kBadInput, "usage: gpus kernel|peers|cooperative|managed");
  const std::vector<int> devices = usable_gpus();
  CHECK(cudaSetDevice(devices[0]));
  probe(devices);
  return kPassed;
}
