// The GPUs that HIP sees, and the ranks on them.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "common/command_line.h"
#include "support/hip/check.h"

namespace manygpu {

// The number of visible GPUs. Ends the program, with the reason, if there is none.
inline int require_gpus() {
  int count = 0;
  const hipError_t result = hipGetDeviceCount(&count);
  if (result == hipSuccess && count > 0) return count;
  std::string cause = hipGetErrorString(result == hipSuccess ? hipErrorNoDevice : result);
  for (const char* name : {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"}) {
    if (const char* visible = std::getenv(name)) cause += text(", and %s is \"%s\"", name, visible);
  }
  stop(kCannotRun, "no GPU: HIP finds no AMD GPU (%s)", cause.c_str());
}

// Ends the program unless one cooperative launch can cover all these ranks.
inline void require_multi_device_launch(const std::vector<int>& devices) {
  for (const int device : devices) {
    const auto ranks = static_cast<int>(std::count(devices.begin(), devices.end(), device));
    if (ranks > 1) {
      stop(kCannotRun,
           "%d ranks would share GPU %d, but a multi-device launch can use each GPU only once. Ask "
           "for one rank per GPU, of which there are %d",
           ranks, device, require_gpus());
    }
    int able = 0;
    CHECK(hipDeviceGetAttribute(&able, hipDeviceAttributeCooperativeMultiDeviceLaunch, device));
    if (able == 0) stop(kCannotRun, "GPU %d cannot take part in a multi-device launch", device);
  }
}

// Reads the command line, places the ranks, and makes the first rank's GPU current.
inline Options parse_options(const Lesson& lesson, int argc, char** argv) {
  Options options = read_options(lesson, Words(argv + 1, argv + argc));
  options.devices = deal_ranks(options, require_gpus());
  CHECK(hipSetDevice(options.devices[0]));
  return options;
}

}  // namespace manygpu
