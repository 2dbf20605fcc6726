// Where AMD's runtime differs from NVIDIA's. docs/simulator-hip.md gives the source of each rule.
#pragma once

#include <climits>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "driver_types.h"
#include "manygpu/hip/coherence.h"
#include "settings/preset.hpp"

namespace manygpu::sim {

// The defaults are CUDA's.
struct Rules {
  // ---- Launches ----
  cudaError_t error_beyond_gpu_limits = cudaErrorInvalidValue;
  cudaError_t error_beyond_launch_bounds = cudaErrorInvalidValue;
  unsigned most_threads_in_z = 64;
  unsigned most_blocks_in_y_and_z = 65535;
  std::uint64_t most_threads_along_grid = UINT64_MAX;  // In each dimension.
  bool shared_memory_needs_opt_in = true;
  bool loading_can_wait = true;  // For the kernels that are running.

  // ---- Who waits for what ----
  bool all_frees_wait = false;  // And not only those of device memory.
  bool pageable_copies_finish = false;
  bool copies_between_gpus_finish = false;  // Those of cudaMemcpy.
  // Otherwise cudaMemset, and cudaMemcpy between two GPUs, are in the current GPU's order only.
  bool default_streams_of_peers_join = true;

  // ---- Memory ----
  bool has_coarse_grained_memory = false;
  bool pinned_memory_is_coherent = true;  // Where its flags leave that open.
  bool host_reaches_device_memory = false;
  bool kernels_reach_pageable_memory = false;
  bool kernels_move_managed_pages = true;

  // ---- The rest ----
  unsigned more_host_flags = 0;
  bool reports_all_host_flags = false;
  unsigned more_event_flags = 0;
  int least_priority = 0;
  int greatest_priority = -5;
  cudaError_t error_for_no_peer = cudaErrorPeerAccessUnsupported;
  bool shuts_down_before_statics = true;
};

// On a GPU of NVIDIA's, the hardware still decides which GPU can access which memory.
inline Rules amds_rules(const GpuShape& gpu) {
  const auto is_on = [](const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && std::string_view(value) == "1";
  };
  const bool amds_gpu = gpu.amd_architecture != nullptr;
  const bool retries_faults = is_on("HSA_XNACK");
  return {
      .error_beyond_gpu_limits = cudaErrorInvalidConfiguration,
      .error_beyond_launch_bounds = cudaErrorLaunchFailure,
      .most_threads_in_z = 1024,
      .most_blocks_in_y_and_z = INT_MAX,
      .most_threads_along_grid = UINT32_MAX,
      .shared_memory_needs_opt_in = false,
      .loading_can_wait = false,
      .all_frees_wait = true,
      .pageable_copies_finish = true,
      .copies_between_gpus_finish = true,
      .default_streams_of_peers_join = false,
      .has_coarse_grained_memory = true,
      .pinned_memory_is_coherent = is_on("HIP_HOST_COHERENT"),
      .host_reaches_device_memory = amds_gpu,
      .kernels_reach_pageable_memory = amds_gpu && retries_faults,
      .kernels_move_managed_pages = !amds_gpu || retries_faults,
      .more_host_flags = hipHostMallocNumaUser | hipHostMallocCoherent | hipHostMallocNonCoherent,
      .reports_all_host_flags = true,
      .more_event_flags =
          hipEventDisableSystemFence | hipEventReleaseToDevice | hipEventReleaseToSystem,
      .least_priority = 1,
      .greatest_priority = -1,
      .error_for_no_peer = cudaErrorInvalidDevice,
      .shuts_down_before_statics = false};
}

}  // namespace manygpu::sim
