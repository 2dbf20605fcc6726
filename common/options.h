// From the command line to the GPU of each rank.
#pragma once

#include "common/command_line.h"
#include "common/devices.h"

namespace manygpu {

// Fills in options->devices. This is a program's first CUDA call. It makes the first rank's GPU
// current, since nearly any other call would open a context on GPU 0, which may be someone else's.
inline void place_ranks(Options* options) {
  // A GPU's streams share 8 hardware queues, where one can block another, and ranks that wait
  // for each other need one each. More queues slow the start, so they are not always asked for.
  if (std::max(options->gpus, options->devices.size()) > 4) {
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", /*overwrite=*/0);
  }
  const std::vector<int> usable = usable_gpus();
  const bool listed = !options->devices.empty();
  options->devices = deal_ranks(*options, listed ? require_gpus() : int(usable.size()));
  for (int& device : options->devices) {
    if (!listed) device = usable[device];
    if (ranks_on(device, usable) == 0) stop(kCannotRun, "GPU %d is too old", device);
  }
  CHECK(cudaSetDevice(options->devices[0]));
  for (const int device : usable) {
    const int ranks = ranks_on(device, options->devices);
    if (ranks > 1) std::fprintf(stderr, "note: %d ranks share GPU %d\n", ranks, device);
  }
}

inline Options parse_options(const Lesson& lesson, int argc, char** argv, const Flags& own = {}) {
  Options options = read_options(lesson, Words(argv + 1, argv + argc), own);
  place_ranks(&options);
  return options;
}

}  // namespace manygpu
