// Lesson 08, edition 2: prefetches and advice for managed memory.
//
// Without hints, a page migrates when it is touched: one page fault at a time, and back and forth
// if two GPUs both use it. This program has both problems. Each sweep blends every value with its
// two neighbors, which crosses the boundaries between slices, with weights from a table that all
// GPUs read. Each variant adds one hint to those before it. Hints never change the answer.
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp solutions/08_managed_hints/main.cu

#include <algorithm>
#include <set>
#include <vector>

#include "common/compat.h"  // gives CUDA 12 the signatures of CUDA 13
#include "common/lesson.h"
#include "common/managed.h"
#include "common/peer.h"
#include "common/sample.h"
#include "support/link_test.h"

using namespace manygpu;

constexpr int kBlockSize = 256;
constexpr size_t kTableSize = by_backend(1 << 20, 1 << 12);
constexpr size_t kTableBytes = kTableSize * sizeof(float);
constexpr double kTolerance = 1e-5;

// The values form a ring.
template <typename T>
__host__ __device__ T blended(const T* old, const float* table, size_t i, size_t n) {
  const T weight = table[i % kTableSize];
  const T left = old[i == 0 ? n - 1 : i - 1];
  const T right = old[i + 1 == n ? 0 : i + 1];
  return weight * left + (1 - weight) * right;
}

__global__ void blend(const float* old, float* next, const float* table, Range slice, size_t n) {
  const size_t thread = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t threads = size_t{gridDim.x} * blockDim.x;
  for (size_t i = slice.begin + thread; i < slice.end; i += threads) {
    next[i] = blended(old, table, i, n);
  }
}

// All three arrays are in managed memory.
struct Data {
  size_t n = 0;
  float* table = nullptr;
  float* values[2] = {};  // Double buffering: sweep s reads values[s % 2] and writes the other.
};

struct Rank {
  int device;
  Range slice;  // of both arrays of values; never empty
  int blocks;
  Stream stream{};
};

// cudaMemPrefetchAsync and cudaMemAdvise name a GPU in this form.
cudaMemLocation on_gpu(int device) {
  cudaMemLocation location{};
  location.type = cudaMemLocationTypeDevice;
  location.id = device;
  return location;
}

void sweep_all(const Data& data, const std::vector<Rank>& ranks, size_t sweeps) {
  // EXERCISE 1: Run sweeps 0 … sweeps-1. In each, all ranks blend their slices at the same time, in
  // their own streams. A sweep reads what other ranks wrote in the one before. Return when all have
  // finished. (about 10 lines)
  for (size_t sweep = 0; sweep < sweeps; ++sweep) {
    const float* const old = data.values[sweep % 2];
    float* const next = data.values[1 - sweep % 2];
    for (const Rank& rank : ranks) {
      CHECK(cudaSetDevice(rank.device));
      blend<<<rank.blocks, kBlockSize, 0, rank.stream>>>(old, next, data.table, rank.slice, data.n);
      CHECK(cudaGetLastError());
    }
    for (const Rank& rank : ranks) CHECK(cudaStreamSynchronize(rank.stream));
  }
  // END EXERCISE
}

// A prefetch migrates pages in bulk, in stream order, before a kernel can fault on them.
void prefetch_all(const Data& data, const std::vector<Rank>& ranks) {
  // EXERCISE 2: In each rank's stream, queue the migration of its slices of both arrays, and of the
  // table, to its GPU. The host must not wait. (about 9 lines)
  for (const Rank& rank : ranks) {
    const cudaMemLocation gpu = on_gpu(rank.device);
    const size_t bytes = rank.slice.size() * sizeof(float);
    CHECK(cudaSetDevice(rank.device));
    for (const float* values : data.values) {
      CHECK(cudaMemPrefetchAsync(values + rank.slice.begin, bytes, gpu, 0, rank.stream));
    }
    CHECK(cudaMemPrefetchAsync(data.table, kTableBytes, gpu, 0, rank.stream));
  }
  // END EXERCISE
}

// Even after a prefetch, the GPUs take the table's pages from each other in every sweep.
void share_table(const Data& data, const std::vector<Rank>& ranks) {
  // EXERCISE 3: Give the advice that lets every GPU keep its own copy of the table. (about 2 lines)
  const cudaMemLocation ignored = on_gpu(ranks[0].device);
  CHECK(cudaMemAdvise(data.table, kTableBytes, cudaMemAdviseSetReadMostly, ignored));
  // END EXERCISE
}

// A rank that reads one value beyond its slice takes a whole page from its neighbor.
void keep_slices_home(const Data& data, const std::vector<Rank>& ranks) {
  // EXERCISE 4: Give the advice that keeps each slice of both arrays on its rank's GPU, even when
  // another GPU touches it. (about 7 lines)
  for (const Rank& rank : ranks) {
    const size_t bytes = rank.slice.size() * sizeof(float);
    for (const float* values : data.values) {
      CHECK(cudaMemAdvise(values + rank.slice.begin, bytes, cudaMemAdviseSetPreferredLocation,
                          on_gpu(rank.device)));
    }
  }
  // END EXERCISE
}

// The first read of a neighbor's page is still a page fault, which only maps the page.
void map_in_advance(const Data& data, const std::vector<Rank>& ranks) {
  // EXERCISE 5: Give the advice that lets every rank's GPU read its neighbors' values, in both
  // arrays, without a page fault. (about 6 lines)
  const size_t bytes = data.n * sizeof(float);
  for (const Rank& rank : ranks) {
    for (const float* values : data.values) {
      CHECK(cudaMemAdvise(values, bytes, cudaMemAdviseSetAccessedBy, on_gpu(rank.device)));
    }
  }
  // END EXERCISE
}

enum Hints { kNone, kPrefetch, kReadMostly, kPreferredLocation, kAccessedBy };

// Advice moves nothing, but it changes what a prefetch does, so it comes first.
void give_hints(Hints hints, const Data& data, const std::vector<Rank>& ranks) {
  if (hints >= kReadMostly) share_table(data, ranks);
  if (hints >= kPreferredLocation) keep_slices_home(data, ranks);
  if (hints >= kAccessedBy) map_in_advance(data, ranks);
  if (hints >= kPrefetch) prefetch_all(data, ranks);
  for (const Rank& rank : ranks) CHECK(cudaStreamSynchronize(rank.stream));
}

template <typename T>
void fill_noise(T* values, size_t n, size_t seed) {
#pragma omp parallel for
  for (size_t i = 0; i < n; ++i) values[i] = noise(seed + i);
}

// Each run gets new arrays, with no advice yet and all pages on the host.
Data create_data(size_t n) {
  Data data{n};
  CHECK(cudaMallocManaged(&data.table, kTableBytes));
  fill_noise(data.table, kTableSize, 0);
  for (float*& values : data.values) {
    CHECK(cudaMallocManaged(&values, n * sizeof(float)));
    fill_noise(values, n, kTableSize);
  }
  return data;
}

void free_data(const Data& data) {
  for (float* array : {data.table, data.values[0], data.values[1]}) CHECK(cudaFree(array));
}

// Over PCIe, a GPU can map another's pages only with peer access, as in lesson 06. Without it, they
// migrate regardless of the advice.
void allow_mappings(const std::vector<int>& devices) {
  if (test_links(devices).broken > 0) stop(kFailed, "pages could be mapped over a bad link");
  const std::set<int> gpus(devices.begin(), devices.end());
  for (const int from : gpus) {
    for (const int to : gpus) try_peer_access(from, to);
  }
}

std::vector<Rank> make_ranks(const std::vector<int>& devices, size_t n) {
  std::vector<Rank> ranks;
  for (size_t r = 0; r < devices.size(); ++r) {
    const Range slice = split(n, devices.size(), r);
    CHECK(cudaSetDevice(devices[r]));
    int multiprocessors = 0, blocks_each = 0;
    CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, devices[r]));
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, blend, kBlockSize, 0));
    const int full_grid = multiprocessors * blocks_each;
    const size_t blocks = std::min<size_t>(full_grid, divide_up(slice.size(), kBlockSize));
    ranks.push_back({devices[r], slice, static_cast<int>(blocks)});
  }
  return ranks;
}

// The same sweeps on the host, in double precision.
std::vector<double> reference(size_t n, size_t sweeps) {
  std::vector<float> table(kTableSize);
  std::vector<double> old(n), next(n);
  fill_noise(table.data(), kTableSize, 0);
  fill_noise(old.data(), n, kTableSize);
  for (size_t sweep = 0; sweep < sweeps; ++sweep) {
#pragma omp parallel for
    for (size_t i = 0; i < n; ++i) next[i] = blended(old.data(), table.data(), i, n);
    old.swap(next);
  }
  return old;
}

double max_error(const float* values, const std::vector<double>& expected) {
  double error = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    error = std::max(error, absolute_error(values[i], expected[i]));
  }
  return error;
}

int main(int argc, char** argv) {
  const Lesson lesson{"08_managed_hints",
                      "Sweeps over managed memory with no hints, then with one more at a time.",
                      "floats in the ring",
                      by_backend<size_t>(1 << 26, 3 << 17),
                      by_backend<size_t>(3, 1),
                      {"none", "prefetch", "read-mostly", "preferred-location", "accessed-by"}};
  size_t sweeps = by_backend(20, 4);
  Flags flags;
  flags.add_count("--iterations", "sweeps in a run", &sweeps, 1, 1000);
  Options options = read_options(lesson, {argv + 1, argv + argc}, flags);
  require_managed_memory();
  place_ranks(&options);
  require_concurrent_managed_access(options.devices);

  const size_t n = options.size;
  const double bytes = 2.0 * sizeof(float) * n;
  std::vector<int> devices = options.devices;
  devices.resize(std::min(devices.size(), n));  // A hint for zero bytes is an error.
  require_memory(devices, bytes, 3 * bytes);
  Report report(options);
  report.add_count("iterations", sweeps);

  allow_mappings(devices);
  const std::vector<Rank> ranks = make_ranks(devices, n);
  const std::vector<double> expected = reference(n, sweeps);

  double worst = 0;
  for (const Hints hints : {kNone, kPrefetch, kReadMostly, kPreferredLocation, kAccessedBy}) {
    const char* const name = lesson.variants[hints].c_str();
    if (!options.runs(name)) continue;
    double error = 0;
    const double seconds = median_of(options.repeat, [&] {
      const Data data = create_data(n);
      // Hints take time too, so they are timed with the sweeps.
      const double run_seconds = seconds_of(name, [&] {
        give_hints(hints, data, ranks);
        sweep_all(data, ranks, sweeps);
      });
      error = std::max(error, max_error(data.values[sweeps % 2], expected));
      free_data(data);
      return run_seconds;
    });
    report.add_variant(name, {error <= kTolerance, seconds, bytes * sweeps});
    worst = std::max(worst, error);
  }
  report.add("max_error", worst);
  return report.finish();
}
