// Lesson 07, edition 2: lesson 04's sum again, in managed memory.
//
// One array and one total serve the host and every GPU, with no copy in the program: a page
// migrates to the processor that accesses it. You still have to order the accesses, and to choose
// the scope of an atomic.
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp solutions/07_managed_reduce/main.cu

#include <algorithm>
#include <vector>

#include "common/lesson.h"
#include "common/managed.h"
#include "common/sample.h"

using namespace manygpu;

constexpr int kBlockSize = 512;
constexpr double kTolerance = 1e-5;

// This thread's share of a grid's sum. `values` must begin at a multiple of 16 bytes.
__device__ double thread_sum(const float* __restrict__ values, size_t n) {
  const size_t thread = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t threads = size_t{gridDim.x} * blockDim.x;
  const auto* quads = reinterpret_cast<const float4*>(values);
  double sum = 0;
#pragma unroll 4
  for (size_t i = thread; i < n / 4; i += threads) {
    const float4 quad = quads[i];
    sum += (quad.x + quad.y) + (quad.z + quad.w);
  }
  const size_t leftover = n / 4 * 4 + thread;
  if (leftover < n) sum += values[leftover];
  return sum;
}

// Lesson 04's reduction. The result is in lane 0, or in thread 0.
__device__ double warp_sum(double value) {
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(0xffffffff, value, distance);
  }
  return value;
}

__device__ double block_sum(double value) {
  constexpr int kWarpsPerBlock = kBlockSize / kWarpSize;
  __shared__ double warp_sums[kWarpsPerBlock];
  const unsigned warp = threadIdx.x / kWarpSize;
  const unsigned lane = threadIdx.x % kWarpSize;
  value = warp_sum(value);
  if (lane == 0) warp_sums[warp] = value;
  __syncthreads();
  if (warp == 0) value = warp_sum(lane < kWarpsPerBlock ? warp_sums[lane] : 0);
  return value;
}

// Kernels on other GPUs add to the same total at the same time. Each atomic may have to fetch the
// total's page from another GPU.
__global__ void add_to_total(const float* __restrict__ values, size_t n, double* total) {
  // EXERCISE 1: Add the sum of the n values to *total, with at most one atomic per block. All
  // threads must share the work. (about 2 lines)
  const double sum = block_sum(thread_sum(values, n));
  if (threadIdx.x == 0) atomicAdd_system(total, sum);
  // END EXERCISE
}

template <typename T>
T* allocate_managed(size_t count) {
  // EXERCISE 2: Return `count` elements that the host and all GPUs can use, and whose pages migrate
  // on demand. (about 3 lines)
  T* memory = nullptr;
  CHECK(cudaMallocManaged(&memory, count * sizeof(T)));
  return memory;
  // END EXERCISE
}

// Unlike lesson 04's plan, it owns no memory. Create it with its GPU current, for the stream.
struct Rank {
  int device;
  const float* values;  // its slice of the one array
  size_t size;
  int blocks;
  Stream stream{};
};

// The grid that fills GPU `device` once, or a smaller one if n is small. That GPU must be current.
int blocks_for(size_t n, int device) {
  int multiprocessors = 0, blocks_each = 0;
  CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, add_to_total, kBlockSize, 0));
  const int full_grid = multiprocessors * blocks_each;
  return static_cast<int>(std::clamp<size_t>(divide_up(n / 4, kBlockSize), 1, full_grid));
}

std::vector<Rank> make_ranks(const std::vector<int>& devices, const float* values, size_t n) {
  // EXERCISE 3: Return one Rank for each entry of `devices`, with its grid. Their slices must cover
  // the n values, be nearly equal, and suit thread_sum. (about 8 lines)
  std::vector<Rank> ranks;
  for (size_t r = 0; r < devices.size(); ++r) {
    const Range slice = split(n, devices.size(), r, 4);
    CHECK(cudaSetDevice(devices[r]));
    const int blocks = blocks_for(slice.size(), devices[r]);
    ranks.push_back({devices[r], values + slice.begin, slice.size(), blocks});
  }
  return ranks;
  // END EXERCISE
}

// In both ways of summing, `total` is in managed memory and still holds the last run's result.
double sum_from_one_thread(const std::vector<Rank>& ranks, double* total) {
  // EXERCISE 4: Return the sum of all ranks' values. One host thread must keep all GPUs working at
  // the same time, each with its rank's grid and stream. (about 8 lines)
  *total = 0;
  for (const Rank& rank : ranks) {
    CHECK(cudaSetDevice(rank.device));
    add_to_total<<<rank.blocks, kBlockSize, 0, rank.stream>>>(rank.values, rank.size, total);
    CHECK(cudaGetLastError());
  }
  // With no copy back, only these waits keep the host from reading the total too early.
  for (const Rank& rank : ranks) CHECK(cudaStreamSynchronize(rank.stream));
  return *total;
  // END EXERCISE
}

double sum_from_openmp(const std::vector<Rank>& ranks, double* total) {
  // EXERCISE 5: Do the same with one OpenMP thread per rank. The sum must be right even if OpenMP
  // gives fewer threads. (about 11 lines)
  *total = 0;
  const int count = static_cast<int>(ranks.size());
#pragma omp parallel for num_threads(count) schedule(static)
  for (int r = 0; r < count; ++r) {
    const Rank& rank = ranks[r];
    CHECK(cudaSetDevice(rank.device));
    add_to_total<<<rank.blocks, kBlockSize, 0, rank.stream>>>(rank.values, rank.size, total);
    CHECK(cudaGetLastError());
    CHECK(cudaStreamSynchronize(rank.stream));
  }
  return *total;
  // END EXERCISE
}

// Lesson 04's values. Returns their sum, computed on the host.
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
  const Lesson lesson{
      "07_managed_reduce",       "Sums one managed array into one managed total, on all GPUs.",
      "floats to sum",           by_backend<size_t>(1 << 28, 1 << 20),
      by_backend<size_t>(20, 1), {"one-thread", "openmp"}};
  Options options = read_options(lesson, {argv + 1, argv + argc});
  require_managed_memory();
  place_ranks(&options);
  require_concurrent_managed_access(options.devices);
  const size_t n = options.size;
  const double bytes = static_cast<double>(n) * sizeof(float);
  require_memory(options.devices, bytes, bytes);
  Report report(options);

  // The host touches the pages first, so they start there. The warm-up run migrates each slice to
  // its GPU, where it stays.
  auto* const values = allocate_managed<float>(n);
  auto* const total = allocate_managed<double>(1);
  const double expected = fill_values(values, n);
  const std::vector<Rank> ranks = make_ranks(options.devices, values, n);

  double sum = 0, worst = 0;
  const auto measure = [&](const char* name, double (*sum_all)(const std::vector<Rank>&, double*)) {
    double error = 0;
    const double seconds = median_seconds(name, options.repeat, [&] {
      sum = sum_all(ranks, total);
      error = std::max(error, relative_error(sum, expected));
    });
    report.add_variant(name, {error < kTolerance, seconds, bytes});
    worst = std::max(worst, error);
  };
  if (options.runs("one-thread")) measure("one-thread", sum_from_one_thread);
  if (options.runs("openmp")) measure("openmp", sum_from_openmp);
  report.add("sum", sum);
  report.add("relative_error", worst);

  CHECK(cudaFree(total));
  CHECK(cudaFree(values));
  return report.finish();
}
