// What a source of counters must offer. Programs use it through support/counters/counters.h.
#pragma once

#include <string>
#include <vector>

#include "common/flags.h"
#include "common/status.h"

namespace manygpu {

// A metric's full names are `base` followed by one of `endings`, such as ".sum".
struct Metric {
  std::string base;
  std::string meaning;
  Words endings = {""};
};

// It counts on the GPU that was current when it was made, and that GPU stays current. The calls
// come in this order: select, then pairs of begin_pass and end_pass until the last one, then read.
class CounterSource {
 public:
  CounterSource() = default;
  virtual ~CounterSource() = default;
  CounterSource(const CounterSource&) = delete;
  CounterSource& operator=(const CounterSource&) = delete;

  virtual Words usual_metrics() const = 0;
  virtual std::vector<Metric> catalogue() const = 0;

  // Whether it takes this spelling, which its catalogue may lack.
  virtual bool takes(const std::string& /*name*/) const { return false; }

  // What to say of an unknown name, where the nearest spellings would not help. Otherwise empty.
  virtual std::string advice_on(const std::string& /*name*/) const { return {}; }

  // The names are ones that it lists or takes, and there is at least one.
  virtual void select(const Words& metrics) = 0;

  virtual void begin_pass() = 0;
  // The GPU is idle by then. Returns whether that was the last pass.
  virtual bool end_pass() = 0;

  // One value for each selected metric.
  virtual std::vector<double> read() = 0;
};

// Instructions, instructions a warp, elapsed cycles, bytes from memory, and warps.
inline Words usual_gpu_metrics() {
  return {"smsp__inst_executed.sum", "smsp__average_inst_executed_per_warp.ratio",
          "sm__cycles_elapsed.sum", "dram__bytes_read.sum", "smsp__warps_launched.sum"};
}

// Values from different passes belong together only if each pass ran the same one kernel.
inline void require_one_kernel(size_t kernels) {
  if (kernels == 1) return;
  stop(kFailed, "a pass must hold one kernel of the counted GPU, but one held %s",
       kernels == 0 ? "none: launch between begin_pass and end_pass" : "several");
}

// What NVIDIA's driver asks of a user who wants counters.
constexpr const char* kPermissionRemedy =
    "Run as root (in a container, with --cap-add=SYS_ADMIN), or ask the administrator to load the "
    "nvidia module with NVreg_RestrictProfilingToAdminUsers=0. To go on without counters, use "
    "--source none or BACKEND=sim";

}  // namespace manygpu
