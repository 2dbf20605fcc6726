// Lesson 20, edition 1: lesson 09's sum of 0 … n-1, ported to HIP for AMD's GPUs.
//
// The sum passes through ever larger groups of threads: wavefront, block, grid, and the grids of
// all GPUs. HIP has a barrier across GPUs too, if one call launches all the grids.
//
//   hipcc -O3 -std=c++17 --offload-arch=gfx90a -I. -x hip solutions/20_hip/main.cu

#include <hip/hip_runtime.h>
// HIP 5 does not compile this header unless the runtime's comes first.
#include <hip/hip_cooperative_groups.h>

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include "support/hip/lesson.h"

using namespace manygpu;
namespace cg = cooperative_groups;

using Sum = unsigned long long;

inline constexpr int kMinBlockSize = 64, kMaxBlockSize = 256;
inline constexpr int kFewestLanes = 32;  // No GPU has narrower wavefronts.

// All lanes of a wavefront call it together. A wavefront is what CUDA calls a warp.
__device__ Sum sum_over_wavefront(Sum value) {
  // EXERCISE 1: In lane 0, return the sum of all lanes' values. Use shuffles. It must be right on
  // GPUs with 64 lanes, and on those with 32. (about 4 lines)
  for (int distance = warpSize / 2; distance > 0; distance /= 2) {
    value += __shfl_down(value, distance);
  }
  return value;
  // END EXERCISE
}

// All threads of a block call it together, and may call it again at once. A block has 64, 128 or
// 256 threads.
__device__ Sum sum_over_block(Sum value) {
  // EXERCISE 2: In thread 0, return the sum of all threads' values. Use sum_over_wavefront, and
  // shared memory that is large enough for either width. (about 10 lines)
  __shared__ Sum wavefront_sums[kMaxBlockSize / kFewestLanes];
  const unsigned lanes = warpSize;
  value = sum_over_wavefront(value);
  if (threadIdx.x % lanes == 0) wavefront_sums[threadIdx.x / lanes] = value;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (unsigned w = 1; w < blockDim.x / lanes; ++w) value += wavefront_sums[w];
  }
  __syncthreads();  // The next call writes wavefront_sums again.
  return value;
  // END EXERCISE
}

// What one rank's kernel works on. Rank r has grid r of the launch.
struct Job {
  unsigned* values;   // this rank's slice, on its GPU
  size_t size;        // of the slice, which may be 0
  Sum* block_sums;    // on its GPU, one per block
  Sum* partial_sums;  // in pinned host memory, one per rank
  Sum* total;         // in pinned host memory
};

// This thread's share of the slice. The loop is lesson 09's, and needs no change.
__device__ Sum sum_of_own_values(const Job& job) {
  const size_t thread = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t threads = size_t{gridDim.x} * blockDim.x;
  const auto* quads = reinterpret_cast<const uint4*>(job.values);
  Sum sum = 0;
#pragma unroll 4
  for (size_t i = thread; i < job.size / 4; i += threads) {
    const uint4 quad = quads[i];
    sum += Sum{quad.x} + quad.y + quad.z + quad.w;
  }
  const size_t leftover = job.size / 4 * 4 + thread;
  return leftover < job.size ? sum + job.values[leftover] : sum;
}

// One launch starts it on all GPUs. Nothing but `values` is initialized.
__global__ void sum_everywhere(Job job) {
  // EXERCISE 3: Afterwards, each grid's entry of partial_sums must hold the sum of its slice, and
  // *total the sum of those, added by one thread of the first grid. (about 15 lines)
  cg::multi_grid_group grids = cg::this_multi_grid();  // Not all its methods are const.
  Sum sum = sum_over_block(sum_of_own_values(job));
  if (threadIdx.x == 0) job.block_sums[blockIdx.x] = sum;
  cg::this_grid().sync();

  if (blockIdx.x == 0) {
    Sum share = 0;
    for (unsigned b = threadIdx.x; b < gridDim.x; b += blockDim.x) share += job.block_sums[b];
    sum = sum_over_block(share);
    if (threadIdx.x == 0) job.partial_sums[grids.grid_rank()] = sum;
  }
  grids.sync();

  if (grids.thread_rank() != 0) return;
  Sum total = 0;
  for (unsigned r = 0; r < grids.num_grids(); ++r) total += job.partial_sums[r];
  *job.total = total;
  // END EXERCISE
}

// A barrier needs all its blocks to be resident at once. Not every GPU accepts a launch whose grids
// differ in size, so all get the same.
int most_blocks(const std::vector<int>& devices, int block_size) {
  // EXERCISE 4: Return the largest grid of sum_everywhere that fits on every one of these GPUs.
  // They need not be identical. (about 9 lines)
  int most = std::numeric_limits<int>::max();
  for (const int device : devices) {
    int units = 0, each = 0;
    CHECK(hipSetDevice(device));
    CHECK(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, device));
    CHECK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&each, sum_everywhere, block_size, 0));
    most = std::min(most, units * each);
  }
  return most;
  // END EXERCISE
}

// Every thread has to pass both barriers, so it is not worth starting one for a few values.
int blocks_for(const std::vector<int>& devices, size_t n, int block_size) {
  constexpr size_t kValuesPerThread = 128;
  const size_t useful = divide_up(n, devices.size() * block_size * kValuesPerThread);
  return static_cast<int>(std::min<size_t>(useful, most_blocks(devices, block_size)));
}

struct Rank {
  int device;
  hipStream_t stream;  // of that GPU
  Job job;
};

// Each rank has a GPU of its own.
void sum_on_all(std::vector<Rank>& ranks, int blocks, int block_size) {
  // EXERCISE 5: With one launch, run sum_everywhere on every rank, with its job and in its stream.
  // Return when all have finished. (about 14 lines)
  std::vector<void*> arguments(ranks.size());  // one per rank, since the kernel has only one
  std::vector<hipLaunchParams> launches(ranks.size());
  for (size_t r = 0; r < ranks.size(); ++r) {
    arguments[r] = &ranks[r].job;
    launches[r].func = reinterpret_cast<void*>(sum_everywhere);
    launches[r].gridDim = dim3(blocks);
    launches[r].blockDim = dim3(block_size);
    launches[r].args = &arguments[r];
    launches[r].sharedMem = 0;
    launches[r].stream = ranks[r].stream;
  }
  const int count = static_cast<int>(ranks.size());
  CHECK(hipLaunchCooperativeKernelMultiDevice(launches.data(), count, 0));
  for (const Rank& rank : ranks) CHECK(hipStreamSynchronize(rank.stream));
  // END EXERCISE
}

__global__ void count_from(size_t first, unsigned* values, size_t size) {
  const size_t thread = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t threads = size_t{gridDim.x} * blockDim.x;
  for (size_t i = thread; i < size; i += threads) values[i] = static_cast<unsigned>(first + i);
}

Rank make_rank(int device, Range slice, int blocks, Sum* partial_sums, Sum* total) {
  Rank rank{device, nullptr, {nullptr, slice.size(), nullptr, partial_sums, total}};
  Job& job = rank.job;
  CHECK(hipSetDevice(device));
  CHECK(hipStreamCreateWithFlags(&rank.stream, hipStreamNonBlocking));
  CHECK(hipMalloc(&job.values, job.size * sizeof(unsigned)));
  CHECK(hipMalloc(&job.block_sums, blocks * sizeof(Sum)));
  count_from<<<blocks, kMinBlockSize, 0, rank.stream>>>(slice.begin, job.values, job.size);
  CHECK(hipGetLastError());
  CHECK(hipStreamSynchronize(rank.stream));
  return rank;
}

void free_rank(const Rank& rank) {
  CHECK(hipSetDevice(rank.device));
  CHECK(hipFree(rank.job.values));
  CHECK(hipFree(rank.job.block_sums));
  CHECK(hipStreamDestroy(rank.stream));
}

// Host memory that every GPU can address. It must be coherent, or "fine-grained": what a kernel
// writes to any other kind is guaranteed to be visible to other GPUs only when that kernel ends.
Sum* allocate_pinned(size_t count) {
  Sum* sums = nullptr;
  CHECK(hipHostMalloc(&sums, count * sizeof(Sum), hipHostMallocPortable | hipHostMallocCoherent));
  return sums;
}

int main(int argc, char** argv) {
  const Lesson lesson{
      "20_hip",
      "Sums 0 … n-1 in one cooperative launch over all GPUs, at three block sizes.\n"
      "Each rank needs a GPU of its own.",
      "32-bit values to sum",
      by_backend<size_t>(1 << 28, 1 << 24),
      by_backend<size_t>(20, 1),
      {"64", "128", "256"},
      size_t{1} << 32};
  const Options options = parse_options(lesson, argc, argv);
  const std::vector<int>& devices = options.devices;
  require_multi_device_launch(devices);
  const Sum n = options.size, expected = n * (n - 1) / 2;
  Report report(options);

  Sum* const partial_sums = allocate_pinned(devices.size());
  Sum* const total = allocate_pinned(1);
  const int largest_grid = blocks_for(devices, n, kMinBlockSize);
  std::vector<Rank> ranks(devices.size());
  for (size_t r = 0; r < ranks.size(); ++r) {
    ranks[r] = make_rank(devices[r], split(n, ranks.size(), r), largest_grid, partial_sums, total);
  }

  for (const std::string& name : lesson.variants) {
    if (!options.runs(name)) continue;
    const int block_size = std::stoi(name), blocks = blocks_for(devices, n, block_size);
    bool right = true;
    CHECK(hipSetDevice(ranks[0].device));
    const double seconds = median_seconds(ranks[0].stream, options.repeat, [&] {
      std::fill_n(partial_sums, ranks.size(), 1);  // An earlier run's results must not pass.
      *total = expected + 1;
      sum_on_all(ranks, blocks, block_size);
      right &= *total == expected;
    });
    report.add_variant(name, {right, seconds, static_cast<double>(n) * sizeof(unsigned)});
  }
  report.add_count("sum", *total);
  for (const Rank& rank : ranks) free_rank(rank);
  CHECK(hipHostFree(partial_sums));
  CHECK(hipHostFree(total));
  return report.finish();
}
