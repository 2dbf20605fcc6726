// Project sort: sort 32-bit keys, on several GPUs. Write the whole program here. README.md is its
// specification. It is started as: sort INPUT OUTPUT RANKS
//
// This is a sample sort. Each rank sorts a slice of the keys, and takes samples from it. From the
// samples, the host chooses splitters that divide all keys into nearly equal buckets, one per rank.
// In an all-to-all exchange, each rank fetches its bucket's part of every slice, and merges them.
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp solutions/projects/sort/main.cu

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "common/grid.h"
#include "common/peer.h"
#include "common/stream.h"
#include "support/output_file.h"
#include "support/project.h"

using namespace manygpu;

using Key = uint32_t;

constexpr unsigned kBlockSize = 128;
constexpr size_t kKeysPerThread = 8;
// The samples per slice and bucket. A bucket exceeds its share by about 1/16 at most.
constexpr size_t kOversampling = 16;

// A key, and its position in the sorted slices laid end to end. No two are equal, so a splitter can
// fall between two copies of one key. Otherwise a frequent key would overload one rank.
struct PlacedKey {
  Key key;
  size_t position;

  __host__ __device__ bool operator<(const PlacedKey& other) const {
    return key != other.key ? key < other.key : position < other.position;
  }
};

__device__ size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

// The first index from `low` up to `high` that is not too low, or `high`: a binary search.
template <typename Predicate>
__device__ size_t partition_point(size_t low, size_t high, Predicate is_too_low) {
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (is_too_low(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// Each thread makes a run, which is a sorted stretch, of kKeysPerThread keys. With loops of fixed
// length, the keys stay in registers.
__global__ void make_runs(Key* keys, size_t n) {
  const size_t first = thread_index() * kKeysPerThread;
  if (first >= n) return;
  Key run[kKeysPerThread];
  for (size_t i = 0; i < kKeysPerThread; ++i) {
    Key key = first + i < n ? keys[first + i] : UINT32_MAX;  // The padding ends up last.
    for (size_t j = 0; j < i; ++j) {
      const Key other = run[j];
      run[j] = key < other ? key : other;
      key = key < other ? other : key;
    }
    run[i] = key;
  }
  for (size_t i = 0; i < kKeysPerThread; ++i) {
    if (first + i < n) keys[first + i] = run[i];
  }
}

// Merges pairs of runs. A pair has `pair_size` keys, of which its left run has `left_size`; the
// last pair may be cut short. Each thread writes kKeysPerThread keys, which must be of one pair.
__global__ void merge_pairs(const Key* __restrict__ keys, Key* __restrict__ merged, size_t n,
                            size_t left_size, size_t pair_size) {
  const size_t first = thread_index() * kKeysPerThread;
  if (first >= n) return;
  const size_t skipped = first % pair_size;  // What other threads write of this pair, before it.
  const size_t pair_begin = first - skipped;
  const size_t total = smaller(pair_size, n - pair_begin);
  const size_t left_count = smaller(left_size, total);
  const size_t right_count = total - left_count;
  const Key* const left = keys + pair_begin;
  const Key* const right = left + left_count;

  // The merge path: how many of the skipped keys come from the left run, which wins ties?
  size_t l = partition_point(skipped - smaller(skipped, right_count), smaller(skipped, left_count),
                             [&](size_t i) { return left[i] <= right[skipped - 1 - i]; });
  size_t r = skipped - l;
  const size_t end = smaller(first + kKeysPerThread, n);
  for (size_t i = first; i < end; ++i) {
    const bool from_left = r == right_count || (l < left_count && left[l] <= right[r]);
    merged[i] = from_left ? left[l++] : right[r++];
  }
}

// Takes `count` evenly spaced samples of a sorted slice.
__global__ void take_samples(const Key* keys, size_t n, size_t first_position, PlacedKey* samples,
                             size_t count) {
  const size_t sample = thread_index();
  if (sample >= count) return;
  const size_t i = (2 * sample + 1) * n / (2 * count);
  samples[sample] = {keys[i], first_position + i};
}

// Thread b finds where bucket b begins in a sorted slice.
__global__ void find_cuts(const Key* keys, size_t n, size_t first_position,
                          const PlacedKey* splitters, size_t* cuts) {
  const PlacedKey splitter = splitters[threadIdx.x];
  cuts[threadIdx.x] = partition_point(0, n, [&](size_t i) {
    return PlacedKey{keys[i], first_position + i} < splitter;
  });
}

// Double buffering: a pass of merging reads `keys` and writes `spare`, and then they swap.
struct Buffers {
  Buffers() = default;
  explicit Buffers(size_t n) : keys(n), spare(n) {}
  DeviceArray<Key> keys, spare;
};

// Its GPU is current when it is made, and in every function that works for it.
struct Rank {
  Rank(int its_device, Range its_slice, size_t buckets)
      : device(its_device), slice(its_slice), own(slice.size()), cuts(buckets + 1) {}

  // The keys of the sorted slice that belong to a bucket.
  Range part(size_t b) const { return {cuts[b], cuts[b + 1]}; }

  int device;
  Range slice;
  Buffers own, bucket;
  PinnedArray<size_t> cuts;  // Kernels store small results directly in pinned memory.
  Stream stream;
};

unsigned blocks_for_keys(size_t n) { return divide_up(n, kBlockSize * kKeysPerThread); }

// Merges the pairs of runs within `range`, from keys to spare.
void launch_merge(const Buffers& buffers, Range range, size_t left_size, size_t pair_size,
                  cudaStream_t stream) {
  if (range.empty()) return;
  merge_pairs<<<blocks_for_keys(range.size()), kBlockSize, 0, stream>>>(
      buffers.keys.data() + range.begin, buffers.spare.data() + range.begin, range.size(),
      left_size, pair_size);
  CHECK(cudaGetLastError());
}

void sort_and_sample(Rank& rank, const Key* all_keys, PlacedKey* samples, size_t sample_count) {
  const size_t n = rank.slice.size();
  CHECK(cudaMemcpyAsync(rank.own.keys.data(), all_keys + rank.slice.begin, n * sizeof(Key),
                        cudaMemcpyHostToDevice, rank.stream));
  make_runs<<<blocks_for_keys(n), kBlockSize, 0, rank.stream>>>(rank.own.keys.data(), n);
  CHECK(cudaGetLastError());
  for (size_t run_size = kKeysPerThread; run_size < n; run_size *= 2) {
    launch_merge(rank.own, {0, n}, run_size, 2 * run_size, rank.stream);
    std::swap(rank.own.keys, rank.own.spare);
  }
  take_samples<<<divide_up(sample_count, kBlockSize), kBlockSize, 0, rank.stream>>>(
      rank.own.keys.data(), n, rank.slice.begin, samples, sample_count);
  CHECK(cudaGetLastError());
  CHECK(cudaStreamSynchronize(rank.stream));
  rank.own.spare = {};  // The bucket will need the room.
}

// Bucket b has the keys from splitter b up to, but not including, splitter b + 1.
PinnedArray<PlacedKey> choose_splitters(PinnedArray<PlacedKey> samples, size_t buckets) {
  std::sort(samples.begin(), samples.end());
  PinnedArray<PlacedKey> splitters(buckets + 1);
  splitters[0] = {0, 0};
  for (size_t b = 1; b < buckets; ++b) splitters[b] = samples[b * samples.size() / buckets];
  splitters[buckets] = {UINT32_MAX, SIZE_MAX};
  return splitters;
}

void cut_slice(const Rank& rank, const PinnedArray<PlacedKey>& splitters) {
  find_cuts<<<1, splitters.size(), 0, rank.stream>>>(rank.own.keys.data(), rank.slice.size(),
                                                     rank.slice.begin, splitters.data(),
                                                     rank.cuts.data());
  CHECK(cudaGetLastError());
  CHECK(cudaStreamSynchronize(rank.stream));
}

// Fetches the parts of bucket b. Returns where each begins in the bucket, and where the last ends.
std::vector<size_t> fetch_bucket(std::vector<Rank>& ranks, size_t b) {
  // Each rank starts with its own slice, so that they do not all read from one GPU at once.
  const auto source = [&](size_t k) -> const Rank& { return ranks[(b + k) % ranks.size()]; };
  std::vector<size_t> bounds{0};
  for (size_t k = 0; k < ranks.size(); ++k) bounds.push_back(bounds[k] + source(k).part(b).size());

  Rank& rank = ranks[b];
  rank.bucket = Buffers(bounds.back());
  for (size_t k = 0; k < ranks.size(); ++k) {
    const Range part = source(k).part(b);
    if (part.empty()) continue;
    CHECK(cudaMemcpyPeerAsync(rank.bucket.keys.data() + bounds[k], rank.device,
                              source(k).own.keys.data() + part.begin, source(k).device,
                              part.size() * sizeof(Key), rank.stream));
  }
  return bounds;
}

// Each pass halves the number of runs. A run without a partner is merged with an empty one.
void merge_bucket(Rank& rank, const std::vector<size_t>& bounds) {
  const size_t parts = bounds.size() - 1;
  for (size_t width = 1; width < parts; width *= 2) {
    for (size_t k = 0; k < parts; k += 2 * width) {
      const Range pair{bounds[k], bounds[std::min(k + 2 * width, parts)]};
      const size_t left_size = bounds[std::min(k + width, parts)] - pair.begin;
      launch_merge(rank.bucket, pair, left_size, pair.size(), rank.stream);
    }
    std::swap(rank.bucket.keys, rank.bucket.spare);
  }
}

// Every rank has finished one phase before any begins the next, since each phase ends with a wait.
void sort_on_gpus(PinnedArray<Key>& keys, std::vector<int> devices) {
  if (keys.size() == 0) return;
  devices.resize(std::min(devices.size(), keys.size()));  // A rank with no key takes no part.
  const size_t buckets = devices.size();
  std::vector<Rank> ranks;
  for (size_t r = 0; r < buckets; ++r) {
    CHECK(cudaSetDevice(devices[r]));
    ranks.emplace_back(devices[r], split(keys.size(), buckets, r), buckets);
  }
  try_peer_access(devices);  // Without it, the driver stages the same copies through the host.

  const size_t samples_per_rank = kOversampling * buckets;
  PinnedArray<PlacedKey> samples(samples_per_rank * buckets);
  for_each_rank(devices, [&](int r) {
    sort_and_sample(ranks[r], keys.data(), &samples[r * samples_per_rank], samples_per_rank);
  });

  const PinnedArray<PlacedKey> splitters = choose_splitters(std::move(samples), buckets);
  for_each_rank(devices, [&](int r) { cut_slice(ranks[r], splitters); });

  for_each_rank(devices, [&](int r) {
    Rank& rank = ranks[r];
    merge_bucket(rank, fetch_bucket(ranks, r));
    size_t keys_before = 0;
    for (const Rank& source : ranks) keys_before += source.cuts[r];
    CHECK(cudaMemcpyAsync(keys.data() + keys_before, rank.bucket.keys.data(),
                          rank.bucket.keys.bytes(), cudaMemcpyDeviceToHost, rank.stream));
    CHECK(cudaStreamSynchronize(rank.stream));
  });
}

int main(int argc, char** argv) {
  const ProjectArguments arguments = parse_project_arguments(argc, argv);
  InputFile input(arguments.input);
  const size_t n = input.read_one<uint64_t>("the header");
  PinnedArray<Key> keys = input.read_array<Key>(n, "the keys");
  input.require_end();
  OutputFile output(arguments.output, keys.bytes());

  sort_on_gpus(keys, arguments.devices);

  output.write(keys.data(), keys.bytes());
  output.commit();
}
