#include "tools/unit_tests/harness.h"

// One thread adds everything.
#define STUB_1                                   \
  if (blockIdx.x + threadIdx.x > 0) return;      \
  double all = 0;                                \
  for (size_t i = n; i-- > 0;) all += values[i]; \
  atomicAdd_system(total, all);                  \
  return
// The other threads cannot leave, since block_sum needs them. They get nothing to add.
#define ENTER_1 \
  if (unit::sits_out(blockIdx.x, threadIdx.x)) n = 0
// Neither way of summing can stand in for the other.
#define STUB_4 return NAN
#define STUB_5 return NAN

#include LESSON_FILE

namespace unit {

// Ranks with slices of the given sizes, on the GPUs in turn. The values are small whole numbers,
// which any order of additions sums exactly.
struct Team {
  explicit Team(const std::vector<size_t>& sizes) : total(1) {
    const std::vector<int> devices = gpus();
    for (const size_t size : sizes) {
      const int device = devices[ranks.size() % devices.size()];
      const DeviceScope scope(device);
      const ManagedArray<float>& slice = slices.emplace_back(size);
      for (size_t i = 0; i < size; ++i)
        expected += slice[i] = static_cast<float>(1 + (size + i) % 97);
      ranks.push_back({device, slice.data(), size, 2 + device});
    }
    total[0] = kEarlier;
  }

  // Queues copies that change nothing. A kernel in any other stream would race with them.
  void delay() {
    for (size_t r = 0; r < ranks.size(); ++r) {
      const DeviceScope scope(ranks[r].device);
      float* const spare = spares.emplace_back(slices[r].size()).data();
      float* const slice = slices[r].data();
      CHECK(cudaMemcpyAsync(spare, slice, slices[r].bytes(), cudaMemcpyDefault, ranks[r].stream));
      CHECK(cudaMemcpyAsync(slice, spare, slices[r].bytes(), cudaMemcpyDefault, ranks[r].stream));
    }
  }

  static constexpr double kEarlier = 1e9;  // what the total holds at first
  ManagedArray<double> total;
  std::vector<ManagedArray<float>> slices;
  std::vector<DeviceArray<float>> spares;
  std::vector<Rank> ranks;
  double expected = 0;
};

template <typename T>
void expect_managed(size_t count) {
  T* const memory = allocate_managed<T>(count);
  expect(attributes_of(memory).type == cudaMemoryTypeManaged, "The result is not managed memory.",
         "Only managed memory migrates to the processor that accesses it. Device memory stays on "
         "one GPU, and pinned memory on the host.");
  CHECK(cudaMemset(memory, 0, count * sizeof(T)));
  finish_all_gpus();
  memory[count - 1] = 1;
  CHECK(cudaFree(memory));
}

void expect_ranks(const std::vector<int>& devices, size_t n) {
  const ManagedArray<float> array(n);
  const std::vector<Rank> ranks = make_ranks(devices, array.data(), n);
  expect_value("The number of ranks", ranks.size(), devices.size());
  std::map<size_t, size_t> sizes;  // by the start of the slice
  for (size_t r = 0; r < ranks.size(); ++r) {
    const Rank& rank = ranks[r];
    expect_value(text("The device of rank %zu", r), rank.device, devices[r], 0,
                 "A rank's number is not its GPU's. Take the GPU from `devices`.");
    int stream_device = -1;
    CHECK(cudaStreamGetDevice(rank.stream, &stream_device));
    expect_value(
        text("The GPU of the stream of rank %zu", r), stream_device, rank.device, 0,
        "A Rank creates its stream on the current GPU, so make the rank's GPU current first.");

    const DeviceScope scope(rank.device);
    const int wanted = blocks_for(rank.size, rank.device);
    expect(wanted <= rank.blocks && rank.blocks <= blocks_for(n, rank.device),
           text("The grid size of rank %zu is %d, but should be %d.", r, rank.blocks, wanted),
           "Call blocks_for with the slice's size and the rank's GPU, while that GPU is current.");

    if (rank.size == 0) continue;
    const auto begin = static_cast<size_t>(rank.values - array.data());
    const std::string fact =
        text("With n = %zu and %zu ranks, rank %zu has %zu values from %zu on.", n, ranks.size(), r,
             rank.size, begin);
    expect(begin % 4 == 0, fact,
           "thread_sum loads float4, so a slice must begin at a multiple of four.");
    expect(rank.size <= n / ranks.size() + 4 * ranks.size(), fact,
           "The slices must be nearly equal, or all GPUs wait for the busiest.");
    expect(sizes.emplace(begin, rank.size).second, fact, "Another rank's slice begins there too.");
  }
  size_t covered = 0;
  for (const auto& [begin, size] : sizes) {
    expect_value(text("With n = %zu, the start of a slice", n), begin, covered);
    covered += size;
  }
  expect_value(text("With n = %zu, the end of the last slice", n), covered, n);
}

void expect_sum(double (*sum_all)(const std::vector<Rank>&, double*), int host_threads,
                const char* about_threads) {
  const Team team({40001, 40002, 40003, 40004});
  double sum = 0;
  const Watched call([&] { sum = sum_all(team.ranks, team.total.data()); });
  finish_all_gpus();  // If the host has read too early, the simulator now names the lines.
  call.expect_all_finished();
  for (const Rank& rank : team.ranks) {
    expect_value(text("The number of threads launched on GPU %d", rank.device),
                 call.on_gpu(rank.device, "threads"), 1.0 * rank.blocks * kBlockSize, 0,
                 "Launch add_to_total once for every rank, with rank.blocks blocks of kBlockSize "
                 "threads, even if OpenMP gives fewer threads than ranks.");
  }
  expect_value(
      "The sum", sum, team.expected, 0,
      sum > Team::kEarlier ? "The total still held the last run's result. Clear it first." : "");
  expect_value("The number of host threads that launched", call.figure("total/host_threads"),
               host_threads, 0, about_threads);
  call.expect_gpus_overlap();

  Team shared({1000, 0, 1, 77, 2000});
  shared.delay();
  expect_value("With an empty rank, and two ranks on one GPU, the sum",
               sum_all(shared.ranks, shared.total.data()), shared.expected);
  finish_all_gpus();
}

}  // namespace unit

UNIT_TEST(1) {
  const Team team({30003, 1000, 0, 2});
  const Watched launches([&] {
    for (const Rank& one : team.ranks) {
      const DeviceScope scope(one.device);
      add_to_total<<<one.blocks, kBlockSize>>>(one.values, one.size, team.total.data());
    }
  });
  finish_all_gpus();
  expect_value("What four GPUs have added to the total", team.total[0] - Team::kEarlier,
               team.expected);
  for (const Rank& one : team.ranks) {
    const double atomics = launches.on_gpu(one.device, "atomics");
    expect(atomics <= one.blocks,
           text("A grid of %d blocks made %.0f atomics.", one.blocks, atomics),
           "Atomics on one address run one after another. Sum within the block first.");
  }

  constexpr size_t kThreads = size_t{2} * kBlockSize, kShare = 32;
  const DeviceArray<float> ones = to_gpu(std::vector(kThreads * kShare, 1.0f));
  team.total[0] = 0;
  lone_block = lone_thread = 0;
  add_to_total<<<2, kBlockSize>>>(ones.data(), ones.size(), team.total.data());
  finish_all_gpus();
  expect(
      team.total[0] < 2 * kShare,
      text("One of %zu threads adds %.0f of the %zu values.", kThreads, team.total[0], ones.size()),
      "A GPU is fast only if all threads share the work. thread_sum divides it among them.");
}

UNIT_TEST(2) {
  expect_managed<float>(1001);
  expect_managed<double>(1001);
  expect_managed<double>(1);
}

UNIT_TEST(3) {
  for (const size_t n : {1'000'003, 4000, 18, 3}) {
    expect_ranks({2, 0, 1}, n);
    expect_ranks({1, 0, 1, 0, 2, 2, 1}, n);
  }
}

UNIT_TEST(4) {
  expect_sum(sum_from_one_thread, 1,
             "Here one thread drives every GPU. Exercise 5 adds more threads.");
}

UNIT_TEST(5) {
  expect_sum(sum_from_openmp, std::min(4, omp_get_thread_limit()),
             "Ask OpenMP for as many threads as there are ranks, with num_threads.");
}
