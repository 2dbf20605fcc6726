// The machine's GPUs, and the ranks on them. `devices` is always a list with one entry per rank.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "common/backend.h"
#include "common/check.h"
#include "common/text.h"

namespace manygpu {

// The number of visible GPUs. Ends the program, with the reason, if there is none.
inline int require_gpus() {
  int count = 0;
  const cudaError_t result = cudaGetDeviceCount(&count);
  if (result == cudaSuccess && count > 0) return count;
  if (result == cudaErrorInsufficientDriver) {
    stop(kCannotRun, "no GPU: the NVIDIA driver is missing, or too old for CUDA %d",
         CUDART_VERSION / 1000);
  }
  const char* cause = cudaGetErrorString(result == cudaSuccess ? cudaErrorNoDevice : result);
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) {
    stop(kCannotRun, "no GPU: %s (CUDA_VISIBLE_DEVICES is \"%s\")", cause, visible);
  }
  stop(kCannotRun, "no GPU: %s", cause);
}

inline int current_device() {
  int device = 0;
  CHECK(cudaGetDevice(&device));
  return device;
}

inline int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  CHECK(cudaDeviceGetAttribute(&value, which, device));
  return value;
}

inline int capability_of(int device) {  // 90 for compute capability 9.0
  return 10 * attribute(cudaDevAttrComputeCapabilityMajor, device) +
         attribute(cudaDevAttrComputeCapabilityMinor, device);
}

// The visible GPUs, without those that are too old for the toolkit. This creates no context.
inline std::vector<int> usable_gpus() {
  constexpr int kOldest = CUDART_VERSION >= 13000 ? by_backend(75, 70) : 60;  // 70: a V100
  std::vector<int> usable;
  for (int device = 0, visible = require_gpus(); device < visible; ++device) {
    if (capability_of(device) >= kOldest) {
      usable.push_back(device);
    } else {
      std::fprintf(stderr, "note: GPU %d is left out: it is older than sm_%d\n", device, kOldest);
    }
  }
  if (usable.empty()) stop(kCannotRun, "all GPUs are too old for CUDA %d", CUDART_VERSION / 1000);
  return usable;
}

inline int ranks_on(int device, const std::vector<int>& devices) {
  return static_cast<int>(std::count(devices.begin(), devices.end(), device));
}

// Makes a GPU current for a scope. If the thread had set none, restoring it would open GPU 0.
class DeviceScope {
 public:
  explicit DeviceScope(int device) { CHECK(cudaSetDevice(device)); }
  ~DeviceScope() { CHECK(cudaSetDevice(previous_)); }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;

 private:
  int previous_ = current_device();
};

// Calls work(rank) for all ranks, one OpenMP thread each, with the rank's GPU current: the loop of
// lesson 02. OpenMP may give fewer threads than ranks, so no call may wait for another one.
template <typename Work>
void for_each_rank(const std::vector<int>& devices, const Work& work) {
  const int ranks = static_cast<int>(devices.size());
#pragma omp parallel for num_threads(ranks)
  for (int rank = 0; rank < ranks; ++rank) {
    CHECK(cudaSetDevice(devices[rank]));
    work(rank);
  }
}

// Waits for all work on all the ranks' GPUs.
inline void synchronize(const std::vector<int>& devices) {
  for (const int device : devices) {
    const DeviceScope scope(device);
    CHECK(cudaDeviceSynchronize());
  }
}

}  // namespace manygpu
