// Lesson 15, edition 1: an all-reduce, first as a ring of peer copies and events, and then by NCCL.
//
// Every rank has an array of floats, and every rank must end up with the sum of all these arrays.
// The ring cuts the array into one chunk per rank. A reduce-scatter sums each chunk on its way
// around the ring, and an all-gather then copies the finished chunks to every rank.
//
// Where there is no NCCL, leave -DMANYGPU_NCCL and -lnccl out of this line:
// clang-format off
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp -DMANYGPU_NCCL solutions/15_collectives/main.cu -lnccl
// clang-format on

#include <algorithm>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "common/lesson.h"
#include "common/sample.h"
#include "support/transport.h"

using namespace manygpu;

constexpr size_t kBlockSize = 256;
constexpr size_t kBlocksPerMultiprocessor = 4;

// Both arrays begin at a multiple of 16 bytes, so they may be read as float4.
__global__ void add_into(float* __restrict__ sums, const float* __restrict__ terms, size_t count) {
  // EXERCISE 1: Add terms[i] to sums[i] for every i below `count`. All threads must share the work,
  // and the grid may be of any size. (about 9 lines)
  const size_t thread = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t threads = size_t{gridDim.x} * blockDim.x;
  float4* const sum_quads = reinterpret_cast<float4*>(sums);
  for (size_t i = thread; i < count / 4; i += threads) {
    const float4 a = sum_quads[i];
    const float4 b = reinterpret_cast<const float4*>(terms)[i];
    sum_quads[i] = {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
  }
  for (size_t i = count / 4 * 4 + thread; i < count; i += threads) sums[i] += terms[i];
  // END EXERCISE
}

// Chunk c of `count` floats, where c is below the number of ranks. It may be empty. It begins at a
// multiple of four floats, and no chunk is larger than chunk 0.
Range chunk_of(size_t count, size_t ranks, size_t c) { return split(count, ranks, c, 4); }

// The neighbors of rank r are ranks r - 1 and r + 1, and the last rank is a neighbor of the first.
struct Rank {
  int device;
  size_t max_blocks;          // enough to keep its GPU's memory busy
  DeviceArray<float> values;  // its own array before a collective, and the result afterwards
  DeviceArray<float> inbox;   // room for one chunk
  Stream stream{};
  Event progress{};
};

// Adds the inbox to a chunk of the values, in the rank's stream. The rank's GPU must be current.
void add_inbox(const Rank& rank, Range chunk) {
  if (chunk.empty()) return;
  const size_t blocks = std::min(divide_up(chunk.size(), 4 * kBlockSize), rank.max_blocks);
  add_into<<<blocks, kBlockSize, 0, rank.stream>>>(rank.values.data() + chunk.begin,
                                                   rank.inbox.data(), chunk.size());
  CHECK(cudaGetLastError());
}

// Afterwards, each rank's `progress` event marks the end of the work queued in its stream so far.
void record_progress(const std::vector<Rank>& ranks) {
  for (const Rank& rank : ranks) {
    CHECK(cudaSetDevice(rank.device));
    CHECK(cudaEventRecord(rank.progress, rank.stream));
  }
}

// Each collective below works on the first `count` values of every rank. It only queues work, in
// the ranks' streams, and the host never waits. Earlier work in those streams may still be writing
// the values. "Afterwards" means "as seen by the next work that is queued in a rank's stream".

void reduce_scatter(const std::vector<Rank>& ranks, size_t count) {
  // EXERCISE 2: Afterwards, chunk r of rank r must be the sum of chunk r of all ranks. Its other
  // chunks may hold anything. Data travels only between neighbors, and in each step all ranks work
  // at the same time, on one chunk each. (about 14 lines)
  const size_t n = ranks.size();
  for (size_t step = 1; step < n; ++step) {
    record_progress(ranks);
    for (size_t r = 0; r < n; ++r) {
      const Rank& rank = ranks[r];
      const Rank& left = ranks[(r + n - 1) % n];
      const Range chunk = chunk_of(count, n, (r + n - 1 - step) % n);
      CHECK(cudaSetDevice(rank.device));
      CHECK(cudaStreamWaitEvent(rank.stream, left.progress));
      CHECK(cudaMemcpyPeerAsync(rank.inbox.data(), rank.device, left.values.data() + chunk.begin,
                                left.device, chunk.size() * sizeof(float), rank.stream));
      add_inbox(rank, chunk);
    }
  }
  // END EXERCISE
}

void all_gather(const std::vector<Rank>& ranks, size_t count) {
  // EXERCISE 3: Afterwards, chunk c of every rank must be chunk c of rank c. The ring has the same
  // rules as in exercise 2. A rank's next work may overwrite its values, so by then no neighbor may
  // still be reading them. (about 18 lines)
  const size_t n = ranks.size();
  for (size_t step = 1; step < n; ++step) {
    record_progress(ranks);
    for (size_t r = 0; r < n; ++r) {
      const Rank& rank = ranks[r];
      const Rank& left = ranks[(r + n - 1) % n];
      const Range chunk = chunk_of(count, n, (r + n - step) % n);
      CHECK(cudaStreamWaitEvent(rank.stream, left.progress));
      CHECK(cudaMemcpyPeerAsync(rank.values.data() + chunk.begin, rank.device,
                                left.values.data() + chunk.begin, left.device,
                                chunk.size() * sizeof(float), rank.stream));
    }
  }
  record_progress(ranks);
  for (size_t r = 0; r < n; ++r) {
    const Rank& right = ranks[(r + 1) % n];
    CHECK(cudaStreamWaitEvent(ranks[r].stream, right.progress));
  }
  // END EXERCISE
}

void all_reduce_by_ring(const std::vector<Rank>& ranks, size_t count) {
  // EXERCISE 4: Afterwards, every rank's values must be the sums over all ranks. Build that from
  // the collectives that you have. (2 lines)
  reduce_scatter(ranks, count);
  all_gather(ranks, count);
  // END EXERCISE
}

#ifdef MANYGPU_NCCL
// comms[r] is rank r's handle of the NCCL communicator that joins all ranks.
void all_reduce_in_group(const std::vector<Rank>& ranks, const std::vector<ncclComm_t>& comms,
                         size_t count) {
  // EXERCISE 5: Get the result of exercise 4 from NCCL, with one all-reduce call per rank. This
  // thread makes all the calls. (about 6 lines)
  CHECK(ncclGroupStart());
  for (size_t r = 0; r < ranks.size(); ++r) {
    float* const values = ranks[r].values.data();
    CHECK(ncclAllReduce(values, values, count, ncclFloat, ncclSum, comms[r], ranks[r].stream));
  }
  CHECK(ncclGroupEnd());
  // END EXERCISE
}

void all_reduce_in_threads(const std::vector<Rank>& ranks, const std::vector<ncclComm_t>& comms,
                           size_t count) {
  // EXERCISE 6: Do the same with one OpenMP thread per rank. If OpenMP starts fewer threads, no
  // rank may be left out, and nothing may deadlock. (about 11 lines)
#pragma omp parallel num_threads(ranks.size())
  {
    CHECK(ncclGroupStart());  // This thread may get several ranks.
#pragma omp for schedule(static)
    for (size_t r = 0; r < ranks.size(); ++r) {
      float* const values = ranks[r].values.data();
      CHECK(cudaSetDevice(ranks[r].device));
      CHECK(ncclAllReduce(values, values, count, ncclFloat, ncclSum, comms[r], ranks[r].stream));
    }
    CHECK(ncclGroupEnd());
  }
  // END EXERCISE
}
#endif

std::vector<Rank> make_ranks(const std::vector<int>& devices, size_t count) {
  std::vector<Rank> ranks;
  for (const int device : devices) {
    CHECK(cudaSetDevice(device));
    const size_t multiprocessors = attribute(cudaDevAttrMultiProcessorCount, device);
    ranks.push_back({device, kBlocksPerMultiprocessor * multiprocessors, DeviceArray<float>(count),
                     DeviceArray<float>(chunk_of(count, devices.size(), 0).size())});
  }
  return ranks;
}

void wait_for_streams(const std::vector<Rank>& ranks) {
  for (const Rank& rank : ranks) CHECK(cudaStreamSynchronize(rank.stream));
}

// Rank r starts with the terms from number r on, so no two ranks have the same values. The terms
// are small whole numbers, whose sum is exact in any order.
class Problem {
 public:
  Problem(size_t count, size_t ranks) : terms_(count + ranks), sums_(count), result_(count) {
    for (size_t i = 0; i < count + ranks; ++i) terms_[i] = std::floor(1 + 1000 * noise(i));
    for (size_t i = 0; i < count; ++i) sums_[i] = std::reduce(&terms_[i], &terms_[i + ranks]);
  }

  void upload(const std::vector<Rank>& ranks, size_t count) const {
    for (size_t r = 0; r < ranks.size(); ++r) {
      CHECK(cudaMemcpyAsync(ranks[r].values.data(), &terms_[r], count * sizeof(float),
                            cudaMemcpyHostToDevice, ranks[r].stream));
    }
    wait_for_streams(ranks);
  }

  size_t count_wrong(const Rank& rank, size_t count) const {
    CHECK(cudaMemcpy(result_.data(), rank.values.data(), count * sizeof(float), cudaMemcpyDefault));
    return std::inner_product(result_.data(), result_.data() + count, sums_.data(), size_t{0},
                              std::plus<>(), std::not_equal_to<>());
  }

 private:
  PinnedArray<float> terms_;
  HostArray<float> sums_, result_;
};

// One all-reduce of an array of `bytes` on each rank.
struct Timing {
  double bytes, ranks, seconds;

  double algorithm_bandwidth() const { return bytes / seconds; }
  // Each rank sends one chunk in each of the ring's 2 (ranks - 1) steps.
  double bus_bandwidth() const { return algorithm_bandwidth() * 2 * (ranks - 1) / ranks; }
  // What the ring reads and writes on all GPUs together. Each phase copies ranks - 1 arrays in all,
  // and the first adds them too. A copy reads and writes, and an addition reads twice and writes.
  double memory_bytes() const { return (2 + 3 + 2) * bytes * (ranks - 1); }

  std::string line() const {
    return text("%14s in %8.1f us: algorithm %7.3f GB/s, bus %7.3f GB/s%s",
                format_bytes(bytes).c_str(), seconds * 1e6, algorithm_bandwidth() / 1e9,
                bus_bandwidth() / 1e9, kTimeLabel);
  }
};

int main(int argc, char** argv) {
  const Lesson lesson{"15_collectives",
                      "Sums an array over all ranks: by a ring of peer copies, and by NCCL.",
                      "floats on each rank",
                      by_backend<size_t>(64 << 20, 1 << 20),
                      by_backend<size_t>(10, 1),
                      {"ring", "nccl-group", "nccl-threads"}};
  std::string wish;
  bool sweep = false;
  Flags flags;
  add_transport_flag(&flags, &wish);
  flags.add_switch("--sweep", "also print the times of smaller arrays, down to 1 KiB", &sweep);
  const Options options = parse_options(lesson, argc, argv, flags);
  if (!options.variant.empty()) {
    const std::string needed = options.variant == "ring" ? "ring" : "nccl";
    if (!wish.empty() && wish != needed) {
      stop(kBadInput, "--variant %s needs --transport %s", options.variant.c_str(), needed.c_str());
    }
    wish = needed;
  }

  const std::vector<int>& devices = options.devices;
  const double bytes = static_cast<double>(options.size) * sizeof(float);
  require_memory(devices, (devices.size() + 1) * bytes, 3 * bytes);
  // If it chooses the ring, it also enables peer access, which lets copies use the direct links.
  const bool uses_nccl = set_up_transport(wish, devices) == "nccl";
  if (uses_nccl && wish.empty()) try_peer_access(devices);  // The ring runs too, for comparison.
  const std::vector<Rank> ranks = make_ranks(devices, options.size);
  const Problem problem(options.size, ranks.size());

  std::vector<size_t> counts = {options.size};
  while (sweep && counts.front() >= 1024) counts.insert(counts.begin(), counts.front() / 4);
  Report report(options);
  size_t wrong = 0;
  Timing latest{};
  const auto measure = [&](const char* variant, const auto& all_reduce) {
    if (!options.runs(variant)) return;
    const size_t wrong_before = wrong;
    Words lines;
    for (const size_t count : counts) {
      const double seconds = median_of(options.repeat, [&] {
        problem.upload(ranks, count);
        return seconds_of(variant, [&] {
          all_reduce(count);
          wait_for_streams(ranks);
        });
      });
      latest = {double(count * sizeof(float)), double(ranks.size()), seconds};
      lines.push_back(latest.line());
      for (const Rank& rank : ranks) wrong += problem.count_wrong(rank, count);
    }
    report.add_variant(variant, {wrong == wrong_before, latest.seconds, latest.memory_bytes()});
    report.say(join(lines, "\n"));
  };

  if (wish != "nccl") measure("ring", [&](size_t count) { all_reduce_by_ring(ranks, count); });
#ifdef MANYGPU_NCCL
  if (uses_nccl) {
    std::vector<ncclComm_t> comms(ranks.size());
    CHECK(ncclCommInitAll(comms.data(), options.ranks(), devices.data()));
    measure("nccl-group", [&](size_t count) { all_reduce_in_group(ranks, comms, count); });
    measure("nccl-threads", [&](size_t count) { all_reduce_in_threads(ranks, comms, count); });
    for (const ncclComm_t comm : comms) CHECK(ncclCommDestroy(comm));
  }
#endif
  report.add_count("wrong_elements", wrong);
  if (options.json) {
    report.add("algorithm_bandwidth", latest.algorithm_bandwidth());
    report.add("bus_bandwidth", latest.bus_bandwidth());
  }
  return report.finish();
}
