// Lesson 04, edition 2: the sum of many floats, at the speed of the GPUs' memory.
//
// A reduction shrinks the data in stages: in each thread, in each warp, in each block, and at last
// on the host, which adds the blocks' sums of all GPUs.
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp lessons/04_reduce/main.cu

#include <algorithm>
#include <numeric>
#include <vector>

#include "common/lesson.h"
#include "common/sample.h"

using namespace manygpu;

constexpr int kBlockSize = 1024;
inline constexpr int kWarpsPerBlock = kBlockSize / kWarpSize;
constexpr double kTolerance = 1e-5;

// The running sums are doubles: a float that has reached 2^24 no longer changes when 1 is added.
// `values` begins at a multiple of 16 bytes.
__device__ double thread_sum(const float* __restrict__ values, size_t n) {
  // EXERCISE 1: Return the sum of this thread's share of the n values. The shares must be nearly
  // equal and cover each value once, for any number of blocks. Neighboring threads must read
  // neighboring addresses. (about 12 lines)
  todo(1);
  // END EXERCISE
}

// All 32 lanes of a warp call it together.
__device__ double warp_sum(double value) {
  // EXERCISE 2: In lane 0, return the sum of all lanes' values. Use no memory. (about 4 lines)
  todo(2);
  // END EXERCISE
}

// All kBlockSize threads of a block call it together, once per kernel.
__device__ double block_sum(double value) {
  // EXERCISE 3: In thread 0, return the sum of all threads' values. Each warp must first reduce its
  // own values with warp_sum. (about 8 lines)
  todo(3);
  // END EXERCISE
}

__global__ void sum_blocks(const float* __restrict__ values, size_t n, double* block_sums) {
  const double sum = block_sum(thread_sum(values, n));
  if (threadIdx.x == 0) block_sums[blockIdx.x] = sum;
}

// Too few threads leave the memory idle. A few times more blocks than the GPU holds at once keep
// all multiprocessors busy to the end. Many more would only leave the host more sums to add.
// GPU `device` is current.
int blocks_for(size_t n, int device) {
  // EXERCISE 4: Return the size of the grid for sum_blocks. A large n must fill this GPU one to
  // eight times over. A small n gets at least one block, but no further blocks that would have
  // nothing to add. (about 7 lines)
  todo(4);
  // END EXERCISE
}

// Everything that one rank needs. It is created once, with its GPU current, since that is slow.
struct Plan {
  int device;
  int blocks;
  DeviceArray<float> values;
  Stream stream{};
  // One per block, in pinned host memory. Kernels can store there, which saves a copy.
  double* block_sums = nullptr;
};

Plan make_plan(int device, const float* values, size_t n) {
  CHECK(cudaSetDevice(device));
  Plan plan{device, blocks_for(n, device), DeviceArray<float>(n)};
  CHECK(cudaMallocHost(&plan.block_sums, plan.blocks * sizeof(double)));
  CHECK(cudaMemcpyAsync(plan.values.data(), values, plan.values.bytes(), cudaMemcpyHostToDevice,
                        plan.stream));
  CHECK(cudaStreamSynchronize(plan.stream));
  return plan;
}

double sum_on_all(const std::vector<Plan>& plans) {
  // EXERCISE 5: Return the sum of all plans' values. All GPUs must work at the same time, each with
  // its planned grid and stream. Add in a fixed order, so that every run gives the same bits.
  // (about 13 lines)
  todo(5);
  // END EXERCISE
}

// Fills in the values, and returns their sum, computed on the host. They increase, so no two slices
// have the same sum. The last one is large, so leaving out the tail is detected at any size.
double fill_values(float* values, size_t n) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (size_t i = 0; i < n; ++i) {
    values[i] = noise(i) + (i + 1 < n ? static_cast<float>(i) / n : 1 + n / 1024.0f);
    sum += values[i];
  }
  return sum;
}

int main(int argc, char** argv) {
  const Lesson lesson{"04_reduce", "Sums an array of floats, split over the GPUs.", "floats to sum",
                      by_backend<size_t>(1 << 28, 1 << 20), by_backend<size_t>(20, 1)};
  const Options options = parse_options(lesson, argc, argv);
  const size_t n = options.size;
  const double bytes = static_cast<double>(n) * sizeof(float);
  require_memory(options.devices, bytes, bytes);
  Report report(options);

  const HostArray<float> values(n);
  const double expected = fill_values(values.data(), n);

  std::vector<Plan> plans;
  for (int rank = 0; rank < options.ranks(); ++rank) {
    const Range slice = split(n, options.ranks(), rank);
    plans.push_back(make_plan(options.devices[rank], values.data() + slice.begin, slice.size()));
  }

  double total = 0;
  const double seconds = median_seconds("sum", options.repeat, [&] { total = sum_on_all(plans); });
  for (const Plan& plan : plans) CHECK(cudaFreeHost(plan.block_sums));

  const double error = relative_error(total, expected);
  report.add("sum", total);
  report.add("relative_error", error);
  return report.finish({error < kTolerance, seconds, bytes});
}
