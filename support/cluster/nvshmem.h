// NVSHMEM's headers, CHECK for its calls, and what a job checks before it starts NVSHMEM.
#pragma once

#include <nvshmem.h>
#include <nvshmemx.h>

#include <cstdlib>
#include <vector>

#include "common/check.h"
#include "common/text.h"
#include "support/cluster/placement.h"

namespace manygpu {

// NVSHMEM's calls return an int, which is 0 for success.
inline void check(int status, const char* call, const char* file, int line) {
  if (status != 0) call_failed(text("NVSHMEM's status %d", status).c_str(), call, file, line);
}

// Makes this process's GPU current, as lesson 14 chooses it, and fills in the GPUs of all
// processes. All must call it.
inline Placement place_pes(Options* options) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int local_rank = 0;
  MPI_Comm_rank(node, &local_rank);
  MPI_Comm_free(&node);
  together([&] {
    const std::vector<int> gpus = usable_gpus();
    const bool listed = !options->devices.empty();
    CHECK(cudaSetDevice(listed ? listed_device(*options, require_gpus())
                               : gpus[local_rank % gpus.size()]));
    if (capability_of(current_device()) < 70) {
      stop(kCannotRun, "GPU %d is too old for NVSHMEM, which needs sm_70", current_device());
    }
  });
  Placement placement = find_placement();
  options->devices = placement.devices;
  // NVSHMEM starts NCCL for its larger collectives, and NCCL refuses processes that share a GPU.
  if (placement.any_gpu_shared) setenv("NVSHMEM_DISABLE_NCCL", "1", /*overwrite=*/0);
  return placement;
}

}  // namespace manygpu
