#include <manygpu/counters.h>

#include "tools/unit_tests/harness.h"

namespace unit {

inline int warp_sum_calls = 0;
[[gnu::no_sanitize_thread]] inline void count_warp_sum_call() { ++warp_sum_calls; }

}  // namespace unit

// Thread 0 adds all of its block's values, so the block has nothing left to reduce.
#define STUB_1                                                                             \
  double all = 0;                                                                          \
  for (size_t i = blockIdx.x; threadIdx.x == 0 && i < n; i += gridDim.x) all += values[i]; \
  return all
#define STUB_3 return value
// It reads the lanes one by one. Only lane 0 gets the result, as the exercise promises no more.
#define STUB_2                                                                \
  unit::count_warp_sum_call();                                                \
  double all = 0;                                                             \
  for (int from = 0; from < 32; ++from) all += __shfl_sync(~0u, value, from); \
  return threadIdx.x % 32 == 0 ? all : NAN
#define STUB_4 return (2 + device)

#include LESSON_FILE

namespace unit {

template <typename At>
std::vector<float> floats(size_t n, const At& at) {
  std::vector<float> all(n);
  for (size_t i = 0; i < n; ++i) all[i] = static_cast<float>(at(i));
  return all;
}

// Small whole numbers, which any order of additions sums exactly.
float whole_number(size_t i) { return 1 + std::floor(1000 * noise(i)); }

// Each has more digits than a float holds.
__host__ __device__ double long_number(size_t i) { return 1e9 + static_cast<double>(i * i); }

__global__ void call_thread_sum(const float* values, size_t n, double* results) {
  results[blockIdx.x * kBlockSize + threadIdx.x] = thread_sum(values, n);
}

// One result for each `group` threads, from the first of them.
__global__ void call_group_sum(unsigned group, double* results) {
  const unsigned i = blockIdx.x * kBlockSize + threadIdx.x;
  const double result = group == kWarpSize ? warp_sum(long_number(i)) : block_sum(long_number(i));
  if (i % group == 0) results[i / group] = result;
}

std::vector<double> thread_sums(int blocks, const std::vector<float>& values) {
  const DeviceArray<float> input = to_gpu(values);
  const DeviceArray<double> results(size_t{kBlockSize} * blocks);
  call_thread_sum<<<blocks, kBlockSize>>>(input.data(), values.size(), results.data());
  return from_gpu(results.data(), results.size());
}

void expect_group_sums(const char* name, unsigned group) {
  constexpr size_t kBlocks = 2;
  const DeviceArray<double> results(kBlocks * kBlockSize / group);
  call_group_sum<<<kBlocks, kBlockSize>>>(group, results.data());
  const std::vector<double> sums = from_gpu(results.data(), results.size());
  for (size_t g = 0; g < sums.size(); ++g) {
    double wanted = 0;
    for (size_t i = 0; i < group; ++i) wanted += long_number(g * group + i);
    const std::string fact =
        text("The sum of %s %zu is %.0f, but should be %.0f.", name, g, sums[g], wanted);
    const bool rounded = std::fabs(sums[g] - wanted) < 1e-6 * wanted;
    expect(sums[g] == wanted, fact,
           rounded ? "The last digits are lost. Accumulate in a double." : "");
  }
}

// One plan per array, on the GPUs in turn.
struct Team {
  explicit Team(const std::vector<std::vector<float>>& arrays) {
    const std::vector<int> devices = gpus();
    for (const std::vector<float>& values : arrays) {
      const int device = devices[plans.size() % devices.size()];
      const Plan& plan = plans.emplace_back(make_plan(device, values.data(), values.size()));
      std::fill_n(plan.block_sums, plan.blocks, NAN);
      expected += sum_of(values);
    }
  }
  ~Team() {
    for (const Plan& plan : plans) CHECK(cudaFreeHost(plan.block_sums));
  }

  // Queues copies that change nothing. A kernel in any other stream would race with them.
  void delay(size_t rank, int copies) {
    const Plan& plan = plans[rank];
    const DeviceScope scope(plan.device);
    float* const spare = spares.emplace_back(plan.values.size()).data();
    float* const values = plan.values.data();
    for (int copy = 0; copy < copies; ++copy) {
      CHECK(cudaMemcpyAsync(spare, values, plan.values.bytes(), cudaMemcpyDefault, plan.stream));
      CHECK(cudaMemcpyAsync(values, spare, plan.values.bytes(), cudaMemcpyDefault, plan.stream));
    }
  }

  std::vector<Plan> plans;
  std::vector<DeviceArray<float>> spares;
  double expected = 0;
};

}  // namespace unit

UNIT_TEST(1) {
  for (const int blocks : {1, 3}) {
    for (const size_t n : {1024, 40000, 4001, 30003, 2, 0}) {
      const std::vector<float> values = floats(n, whole_number);
      expect_value(text("With n = %zu and gridDim.x = %d, the total of all threads", n, blocks),
                   sum_of(thread_sums(blocks, values)), sum_of(values));
    }
  }

  constexpr size_t kThreads = size_t{2} * kBlockSize, kShare = 64, kSize = kThreads * kShare;
  const std::vector<double> counts = thread_sums(2, std::vector(kSize, 1.0f));
  const double most = *std::max_element(counts.begin(), counts.end());
  expect(most < 2 * kShare,
         text("One of %zu threads adds %.0f of the %zu values.", kThreads, most, kSize),
         "A GPU is fast only if all threads of all blocks share the work.");

  // Where each value is its own index, a thread's sum tells where it has read.
  const std::vector<double> places = thread_sums(2, floats(kSize, [](size_t i) { return i; }));
  const double gap = std::fabs(places[2] / counts[2] - places[1] / counts[1]);
  expect(gap <= 16, text("Neighboring threads read values that are %.0f floats apart.", gap),
         "Such loads are not coalesced. Use a grid-stride loop: consecutive threads read "
         "consecutive values, and then advance by the size of the grid.");

  constexpr size_t kLarge = 4 * kThreads, kOnes = kSize - kLarge;
  const auto large_then_ones = [](size_t i) { return i < kLarge ? 0x1p26 : 1; };
  const double ones = sum_of(thread_sums(2, floats(kSize, large_then_ones))) - kLarge * 0x1p26;
  expect(ones > 0.5 * kOnes,
         text("After some large values, %.0f of %zu ones were lost.", kOnes - ones, kOnes),
         "A large float does not change when 1 is added. Keep the running sum in a double.");
}

UNIT_TEST(2) {
  expect_group_sums("warp", kWarpSize);
  sim::KernelCounts counts;
  CHECK(sim::read_kernel_counts(&counts));
  const size_t accesses = counts.shared_accesses + counts.loads;
  expect(accesses == 0, text("The warps accessed memory %zu times.", accesses),
         "A shuffle reads another lane's register, with no memory in between.");
}

UNIT_TEST(3) {
  expect_group_sums("block", kBlockSize);
  expect(warp_sum_calls >= 2 * kBlockSize,
         text("In a block of %d threads, warp_sum was called %d times.", kBlockSize,
              warp_sum_calls / 2),
         "Every thread must call warp_sum first. Then only one value per warp has to pass through "
         "shared memory.");
}

UNIT_TEST(4) {
  for (const int device : gpus()) {
    const DeviceScope scope(device);
    const int full = attribute(cudaDevAttrMaxThreadsPerMultiProcessor, device) / kBlockSize *
                     attribute(cudaDevAttrMultiProcessorCount, device);
    for (const size_t n : {(size_t{1} << 26) + 1, size_t{1} << 34}) {
      const int blocks = blocks_for(n, device);
      expect(full <= blocks && blocks <= 8 * full,
             text("With n = %zu, the grid size is %d, but GPU %d holds %d blocks at once.", n,
                  blocks, device, full));
    }
    for (const int n : {20000, 1000, 3, 0}) {
      const int blocks = blocks_for(n, device);
      const std::string fact = text("With n = %d, the grid size is %d.", n, blocks);
      expect(blocks >= 1, fact, "A launch of no blocks is an error.");
      expect(blocks <= n / kBlockSize + 1, fact,
             "Some of these blocks would have no value to add. Limit the grid by n too.");
    }
  }
}

UNIT_TEST(5) {
  const auto array = [](size_t n) {
    return floats(n, [](size_t i) { return whole_number(i) + 0.125; });
  };
  // The stubs give GPU d a grid of 2 + d blocks. With equal work per block, all take equally long.
  std::vector<std::vector<float>> arrays;
  for (const int device : gpus()) arrays.push_back(array(size_t{40001} * (2 + device)));
  const Team team(arrays);
  double total = 0;
  const Watched call([&] { total = sum_on_all(team.plans); });
  finish_all_gpus();  // If the host has read too early, the simulator now names the lines.
  call.expect_no_default_stream();
  call.expect_all_finished();
  for (const Plan& plan : team.plans) {
    expect_value(text("The number of threads launched on GPU %d", plan.device),
                 call.on_gpu(plan.device, "threads"), 1.0 * plan.blocks * kBlockSize, 0,
                 "Launch sum_blocks once per plan, with plan.blocks blocks of kBlockSize threads.");
  }
  expect_value("The sum", total, team.expected, 0,
               "Add every one of the block_sums of every plan, in a double.");
  call.expect_gpus_overlap();

  Team shared({array(1000), array(0), array(1), array(77), array(2000)});
  for (size_t rank = 0; rank < shared.plans.size(); ++rank) shared.delay(rank, 1);
  expect_value("With an empty plan, and two plans on one GPU, the sum", sum_on_all(shared.plans),
               shared.expected);
  finish_all_gpus();

  // The total of these depends on the order of the additions.
  Team ordered({{0x1p60f}, {-0x1p60f}, {1}, {2}});
  ordered.delay(0, 20);
  const double first = sum_on_all(ordered.plans);
  ordered.delay(3, 20);
  const double second = sum_on_all(ordered.plans);
  expect(
      first == second,
      text("The same values gave %g, and then %g when another GPU finished last.", first, second),
      "Rounding depends on the order of additions. Let one thread add the plans in their order.");
}
