// Lesson 09, edition 2: the sum of 0 … n-1 in one kernel per GPU, with no help from the host.
//
// The sum passes through ever larger groups of threads: tile, block, grid, and all GPUs. CUDA has
// a barrier for all of them except the last, so you build that one from loads and stores.
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp lessons/09_cooperative_reduce/main.cu

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <algorithm>
#include <cuda/atomic>
#include <string>
#include <vector>

#include "common/lesson.h"
#include "support/cooperative.h"

using namespace manygpu;
namespace cg = cooperative_groups;

using Sum = unsigned long long;

inline constexpr int kMaxBlockSize = 256;
constexpr long long kPatience = 20'000'000'000;  // clock ticks: 10 s at 2 GHz

// All threads of a block call it together, and may call it again at once. A block has 64, 128 or
// 256 threads.
__device__ Sum sum_over_block(Sum value) {
  // EXERCISE 1: In thread 0, return the sum of all threads' values. Use cooperative groups.
  // (about 11 lines)
  todo(1);
  // END EXERCISE
}

// All threads of a grid call it together. `block_sums` has room for one sum per block.
__device__ Sum sum_over_grid(Sum value, Sum* block_sums) {
  // EXERCISE 2: In thread 0 of block 0, return the sum of all threads' values. There may be more
  // blocks than a block has threads. (about 8 lines)
  todo(2);
  // END EXERCISE
}

// Where one rank publishes its sum. It is in pinned host memory, which every GPU can access, even
// with no peers. There, only loads and stores are sure to be atomic between GPUs. So each rank has
// a flag that it alone writes, instead of a counter that all would increment.
struct alignas(128) Board {
  Sum sum;         // of this rank's slice
  unsigned ready;  // 0 at the launch, and 1 once `sum` is there
  Sum total;       // of all ranks, as this rank found it
};

struct Job {
  const unsigned* values;
  size_t size;
  Sum* block_sums;
  Board* boards;  // one per rank
  int rank;
  int ranks;           // at most 16
  long long patience;  // in ticks of clock64()
};

// A partner may have failed, or may never have been launched, so every wait needs a time limit.
__device__ void give_up(int rank, int partner) {
  printf("error: rank %d gave up waiting for rank %d at the barrier\n", rank, partner);
  __trap();
}

// The barrier across GPUs. All threads of block 0 call it, and thread 0 has this rank's sum.
__device__ Sum sum_over_ranks(const Job& job, Sum sum) {
  // EXERCISE 3: Publish this rank's sum on its board, wait until every rank has done so, and in
  // thread 0 return the sum of all. Call give_up if a wait exceeds job.patience. (about 15 lines)
  todo(3);
  // END EXERCISE
}

__global__ void sum_everywhere(Job job) {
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
  if (leftover < job.size) sum += job.values[leftover];

  sum = sum_over_grid(sum, job.block_sums);
  if (blockIdx.x != 0) return;
  sum = sum_over_ranks(job, sum);
  if (threadIdx.x == 0) job.boards[job.rank].total = sum;
}

// A barrier needs all its blocks to be resident at once. That includes the blocks of all `sharers`
// ranks on this GPU, which is current.
int most_blocks(int device, int block_size, int sharers) {
  // EXERCISE 4: Return the largest grid of sum_everywhere that each of those ranks may launch.
  // (about 4 lines)
  todo(4);
  // END EXERCISE
}

struct Rank {
  int device;
  int blocks;
  int block_size;
  DeviceArray<unsigned> values;
  DeviceArray<Sum> block_sums;
  Stream stream{};
  Job job{};
};

void sum_on_all(const std::vector<Rank>& ranks) {
  // EXERCISE 5: Run sum_everywhere on every rank, with its job, grid and stream, and return when
  // all have finished. No kernel can finish before all have started. (about 13 lines)
  todo(5);
  // END EXERCISE
}

__global__ void count_from(size_t first, unsigned* values, size_t size) {
  const size_t thread = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t threads = size_t{gridDim.x} * blockDim.x;
  for (size_t i = thread; i < size; i += threads) values[i] = static_cast<unsigned>(first + i);
}

// Allocating memory and loading a kernel can make the host wait for a GPU. Between two launches
// that would be a deadlock, so all of it happens here: the occupancy query loads the kernel.
Rank make_rank(const std::vector<int>& devices, int r, size_t n, int block_size, Board* boards) {
  const int device = devices[r];
  const int sharers = static_cast<int>(std::count(devices.begin(), devices.end(), device));
  CHECK(cudaSetDevice(device));
  const int most = most_blocks(device, block_size, sharers);
  if (most == 0) stop(kCannotRun, "GPU %d cannot hold the grids of %d ranks", device, sharers);

  const Range slice = split(n, devices.size(), r);
  const size_t size = slice.size();
  const int blocks = static_cast<int>(std::clamp<size_t>(divide_up(size / 4, block_size), 1, most));
  Rank rank{device, blocks, block_size, DeviceArray<unsigned>(size), DeviceArray<Sum>(blocks)};
  const int ranks = static_cast<int>(devices.size());
  rank.job = {rank.values.data(), size, rank.block_sums.data(), boards, r, ranks, kPatience};

  count_from<<<blocks, block_size, 0, rank.stream>>>(slice.begin, rank.values.data(), size);
  CHECK(cudaGetLastError());
  CHECK(cudaStreamSynchronize(rank.stream));
  return rank;
}

int main(int argc, char** argv) {
  const Lesson lesson{"09_cooperative_reduce",
                      "Sums 0 … n-1 in one cooperative kernel per rank, at three block sizes.",
                      "32-bit values to sum",
                      by_backend<size_t>(1 << 28, 1 << 21),
                      by_backend<size_t>(20, 1),
                      {"64", "128", "256"},
                      size_t{1} << 32};
  size_t absent = kMaxRanks;
  Flags flags;
  flags.add_count("--absent", "never launch this rank, to see the others give up", &absent, 0,
                  kMaxRanks - 1);
  const Options options = parse_options(lesson, argc, argv, flags);
  const std::vector<int>& devices = options.devices;
  if (absent != kMaxRanks && absent >= devices.size()) {
    stop(kBadInput, "--absent names rank %zu, but the last is %d", absent, options.ranks() - 1);
  }
  for (const int device : devices) {
    int cooperative = 0;
    CHECK(cudaDeviceGetAttribute(&cooperative, cudaDevAttrCooperativeLaunch, device));
    if (cooperative == 0) stop(kCannotRun, "GPU %d cannot launch a cooperative kernel", device);
  }
  warn_of_watchdogs(devices);
  const Sum n = options.size;
  const double bytes = static_cast<double>(n) * sizeof(unsigned);
  require_memory(devices, bytes, 0);
  Report report(options);

  const PinnedArray<Board> boards(devices.size());
  for (const std::string& name : lesson.variants) {
    if (!options.runs(name)) continue;
    std::vector<Rank> ranks;
    for (int r = 0; r < options.ranks(); ++r) {
      if (static_cast<size_t>(r) == absent) continue;
      ranks.push_back(make_rank(devices, r, n, std::stoi(name), boards.data()));
    }
    if (ranks.empty()) stop(kFailed, "--absent leaves no rank to launch");

    bool right = true;
    const double seconds = median_seconds("sum", options.repeat, [&] {
      for (Board& board : boards) board = Board{};
      sum_on_all(ranks);
      for (const Board& board : boards) right &= board.ready != 0 && board.total == n * (n - 1) / 2;
    });
    report.add_variant(name, {right, seconds, bytes});
  }
  report.add_count("sum", boards[0].total);
  return report.finish();
}
