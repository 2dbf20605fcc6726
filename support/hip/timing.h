// Timing by HIP's events.
#pragma once

#include <algorithm>
#include <vector>

#include "support/hip/check.h"

namespace manygpu {

// The median time of `repeat` calls of `work`, after a warm-up run that loads the kernels.
// `work` must wait for what it starts. The clock is that of the current GPU, which owns `stream`.
template <typename Work>
double median_seconds(hipStream_t stream, size_t repeat, const Work& work) {
  hipEvent_t start = nullptr, end = nullptr;
  CHECK(hipEventCreate(&start));
  CHECK(hipEventCreate(&end));
  work();
  std::vector<float> milliseconds(repeat);
  for (float& time : milliseconds) {
    CHECK(hipEventRecord(start, stream));
    CHECK(hipEventSynchronize(start));
    work();
    CHECK(hipEventRecord(end, stream));
    CHECK(hipEventSynchronize(end));
    CHECK(hipEventElapsedTime(&time, start, end));
  }
  CHECK(hipEventDestroy(start));
  CHECK(hipEventDestroy(end));
  std::sort(milliseconds.begin(), milliseconds.end());
  return (milliseconds[(repeat - 1) / 2] + milliseconds[repeat / 2]) / 2e3;
}

}  // namespace manygpu
