// Wall-clock timing, and named ranges for a profiler's timeline.
#pragma once

#include <nvtx3/nvToolsExt.h>
#include <omp.h>

#include <algorithm>
#include <vector>

namespace manygpu {

// Names the calling thread's work, until the end of the scope.
class NvtxRange {
 public:
  explicit NvtxRange(const char* name) { nvtxRangePushA(name); }
  ~NvtxRange() { nvtxRangePop(); }
  NvtxRange(const NvtxRange&) = delete;
  NvtxRange& operator=(const NvtxRange&) = delete;
};

inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// Launches and copies return early, so `work` must wait for what it starts.
template <typename Work>
double seconds_of(const char* name, const Work& work) {
  const NvtxRange range(name);
  const double start = omp_get_wtime();
  work();
  return omp_get_wtime() - start;
}

// The median of `repeat` results of `measure`, after a warm-up run that loads the kernels.
template <typename Measure>
double median_of(size_t repeat, const Measure& measure) {
  measure();
  std::vector<double> results(repeat);
  for (double& result : results) result = measure();
  return median(results);
}

template <typename Work>
double median_seconds(const char* name, size_t repeat, const Work& work) {
  return median_of(repeat, [&] { return seconds_of(name, work); });
}

}  // namespace manygpu
