// The common flags where each rank is a process, and which processes have the same GPU.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include "common/options.h"
#include "support/cluster/job.h"

namespace manygpu {

// How many processes, this one included, give the same text. All must call it.
inline int count_alike(const std::string& mine) {
  const size_t key = std::hash<std::string>()(mine);
  std::vector<size_t> keys(job_size());
  MPI_Allgather(&key, sizeof key, MPI_BYTE, keys.data(), sizeof key, MPI_BYTE, MPI_COMM_WORLD);
  return static_cast<int>(std::count(keys.begin(), keys.end(), key));
}

// Explains a GPU that could not be opened, if processes had to share it and its mode forbids that.
// With enough GPUs, the program has chosen the wrong one. The mode alone does not tell beforehand,
// since under the Multi-Process Service (MPS) processes can share such a GPU.
inline std::string exclusive_mode_obstacle(const std::vector<int>& listed, int on_my_node) {
  if (cudaPeekAtLastError() != cudaErrorDevicesUnavailable) return "";
  const std::vector<int> gpus = usable_gpus();
  const bool must_share = listed.empty() ? on_my_node > static_cast<int>(gpus.size())
                                         : ranks_on(listed[job_rank()], listed) > 1;
  const bool exclusive = std::any_of(gpus.begin(), gpus.end(), [](int device) {
    return attribute(cudaDevAttrComputeMode, device) == cudaComputeModeExclusiveProcess;
  });
  if (!must_share || !exclusive) return "";
  return "processes would share a GPU, which exclusive-process mode forbids. Each needs its own";
}

// The launcher decides how many ranks there are, so --gpus and --devices can only agree with it.
inline Options read_job_options(const Lesson& lesson, const Words& words, const Flags& own) {
  if (std::count(words.begin(), words.end(), "--help") > 0) {
    const bool speaks = job_rank() == 0;
    Job::leave();
    if (!speaks) std::exit(kPassed);
    return read_options(lesson, {"--help"}, own);
  }
  Options options;
  together([&] {
    options = read_options(lesson, words, own);
    const int asked = std::max(static_cast<int>(options.gpus), options.ranks());
    if (asked != 0 && asked != job_size()) {
      stop(kBadInput,
           "each rank is a process, and the job has %d. For %d, start it with mpirun -n %d",
           job_size(), asked, asked);
    }
  });
  find_obstacle = [listed = options.devices, on_my_node = count_alike(node_name())] {
    return exclusive_mode_obstacle(listed, on_my_node);
  };
  return options;
}

// This process's entry of --devices. The other entries may name GPUs that only their nodes have.
inline int listed_device(Options options, int visible) {
  options.devices = {options.devices[job_rank()]};
  return deal_ranks(options, visible).front();
}

// Where the processes are, once each has made its GPU current.
struct Placement {
  std::vector<int> devices;  // each process's GPU, by the number under which it sees it
  int on_my_node = 0;        // processes, this one included
  int on_my_gpu = 0;
  bool any_gpu_shared = false;
};

// A scheduler may show every process its GPU as number 0, and MIG instances of one card share a bus
// id. Only the UUID tells GPUs apart. Simulated nodes repeat theirs, so the node is added.
inline std::string gpu_name() {
  cudaDeviceProp properties{};
  CHECK(cudaGetDeviceProperties(&properties, current_device()));
  std::string name = node_name() + " ";
  for (const unsigned char byte : properties.uuid.bytes) name += text("%02x", byte);
  return name;
}

inline std::string card_name() {
  char bus[32] = "";
  CHECK(cudaDeviceGetPCIBusId(bus, sizeof bus, current_device()));
  return node_name() + " " + bus;
}

inline Placement find_placement() {
  Placement placement;
  const int device = current_device();
  placement.devices.resize(job_size());
  MPI_Allgather(&device, 1, MPI_INT, placement.devices.data(), 1, MPI_INT, MPI_COMM_WORLD);
  placement.on_my_node = count_alike(node_name());
  placement.on_my_gpu = count_alike(gpu_name());
  placement.any_gpu_shared = over_all(MPI_MAX, placement.on_my_gpu) > 1;
  return placement;
}

// NCCL refuses two ranks on one card, even on different MIG instances, unless NCCL_HOSTID tells it
// that they are on different nodes.
inline bool nccl_accepts_placement() {
  const char* const host = std::getenv("NCCL_HOSTID");
  return over_all(MPI_MAX, count_alike(card_name() + " " + (host != nullptr ? host : ""))) == 1;
}

}  // namespace manygpu
