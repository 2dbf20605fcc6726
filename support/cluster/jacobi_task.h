// What surrounds a Jacobi iteration by several processes: flags, the variants that can run, the
// grid as it starts, and the host's result.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "common/capacity.h"
#include "common/sample.h"
#include "support/cluster/placement.h"
#include "support/cooperative.h"

namespace manygpu {

struct JacobiSettings {
  static constexpr size_t kNone = SIZE_MAX;

  size_t steps = by_backend(50, 10);
  size_t absent_pe = kNone;

  bool is_absent() const { return absent_pe == static_cast<size_t>(job_rank()); }

  // The flags write to this object.
  Flags flags() {
    Flags own;
    own.add_count("--iterations", "Jacobi steps", &steps, 1, 1'000'000);
    own.add_count("--absent", "this PE sends no signal, so that its neighbors time out", &absent_pe,
                  0, job_size() - 1);
    return own;
  }
};

// Sets options->variant where only one can run, and checks that the grid fits. All must call it,
// each with its GPU current.
inline void settle_jacobi_job(Options* options, const JacobiSettings& settings,
                              const Placement& placement) {
  together([&] {
    if (settings.absent_pe != JacobiSettings::kNone) {
      if (options->variant == "barrier") stop(kBadInput, "--absent is for the variant signals");
      options->variant = "signals";
    }
    if (placement.any_gpu_shared && options->runs("signals")) {
      const char* const reason = "NVSHMEM does not support waits in kernels where PEs share a GPU";
      if (!options->variant.empty()) {
        stop(kCannotRun, "%s. Start one process per GPU, or use --variant barrier", reason);
      }
      if (job_rank() == 0) std::fprintf(stderr, "note: %s, so signals is left out\n", reason);
      options->variant = "barrier";
    }
    if (options->runs("signals")) warn_of_watchdogs({current_device()});

    // The host keeps the band twice, and twice more with the rows around it.
    const double row_bytes = (options->size + 2.0) * sizeof(float);
    const double rows = divide_up(options->size, job_size()) + 2.0;
    const double window = std::min(rows + 2.0 * settings.steps, options->size + 2.0);
    require_memory({current_device()}, 2 * rows * row_bytes * placement.on_my_gpu,
                   2 * (rows + window) * row_bytes * placement.on_my_node);
  });
}

// These rows of the whole grid as it starts. Its outermost points are a fixed border.
inline std::vector<float> starting_rows(Range rows, size_t width) {
  std::vector<float> values(rows.size() * width);
  for (size_t i = 0; i < values.size(); ++i) values[i] = noise(rows.begin * width + i);
  return values;
}

// The inner rows `own`, counted from 0, after all steps. They depend only on rows that are at most
// `steps` away, so each process finds them by itself, with no exchange that could be wrong too.
inline std::vector<float> rows_on_host(Range own, size_t width, size_t steps) {
  const Range window{own.begin + 1 - std::min(own.begin + 1, steps),
                     std::min(own.end + 1 + steps, width)};
  std::vector<float> old = starting_rows(window, width), next = old;
  for (size_t step = 0; step < steps; ++step, old.swap(next)) {
    for (size_t row = 1; row + 1 < window.size(); ++row) {
      for (size_t i = row * width + 1; i < (row + 1) * width - 1; ++i) {
        next[i] = 0.25f * (old[i - width] + old[i + width] + old[i - 1] + old[i + 1]);
      }
    }
  }
  const float* const first = old.data() + (own.begin + 1 - window.begin) * width;
  return {first, first + own.size() * width};
}

}  // namespace manygpu
