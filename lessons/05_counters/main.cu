// Lesson 05, edition 2: why a small launch is slow, according to each GPU's hardware counters.
//
// One sum is launched in three ways, and each differs from the one before in a single change. A
// clock says which is slow. The counters say why.
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp lessons/05_counters/main.cu

#include <algorithm>
#include <string>
#include <vector>

#include "common/lesson.h"
#include "common/sample.h"
#include "support/counters/counters.h"

using namespace manygpu;

constexpr int kBlockSize = 256;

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

using Kernel = void (*)(const float* values, size_t n, double* block_sums);

// The textbook sum: each thread loads a float, waits for it, and adds it.
__global__ void sum_floats(const float* values, size_t n, double* block_sums) {
  const size_t thread = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t threads = size_t{gridDim.x} * blockDim.x;
  double sum = 0;
#pragma unroll 1
  for (size_t i = thread; i < n; i += threads) sum += values[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0) block_sums[blockIdx.x] = sum;
}

// `values` begins at a multiple of 16 bytes.
__global__ void sum_quads(const float* values, size_t n, double* block_sums) {
  // EXERCISE 1: Compute block sums with the same total as sum_floats, with about a quarter of its
  // loads. All threads must share the work, as they do there. (about 13 lines)
  todo(1);
  // END EXERCISE
}

// Create it with its GPU current.
struct Plan {
  Plan(int its_device, const float* its_values, size_t n) : device(its_device), values(n) {
    const size_t bytes = values.bytes();
    CHECK(cudaMemcpyAsync(values.data(), its_values, bytes, cudaMemcpyHostToDevice, stream));
    CHECK(cudaStreamSynchronize(stream));
  }

  int device;
  Stream stream;
  DeviceArray<float> values;

  // The launch that is being tried.
  Kernel kernel = nullptr;
  int blocks = 0;
  PinnedArray<double> block_sums;
};

// The plan's GPU must be current.
void run(const Plan& plan) {
  plan.kernel<<<plan.blocks, kBlockSize, 0, plan.stream>>>(plan.values.data(), plan.values.size(),
                                                           plan.block_sums.data());
  CHECK(cudaGetLastError());
  CHECK(cudaStreamSynchronize(plan.stream));
}

// A GPU can watch only a few counters at once, so a kernel may have to run in several passes. The
// plan's GPU is current.
Readings count(const Plan& plan, const CounterChoice& choice) {
  // EXERCISE 2: Return what Counters, made from `choice`, read for one run of the plan.
  // (about 7 lines)
  todo(2);
  // END EXERCISE
}

std::vector<Readings> count_all(const std::vector<Plan>& plans, const CounterChoice& choice) {
  // EXERCISE 3: Return the readings of every plan, in order, each from its own GPU. Ranks may share
  // a GPU, and must not count each other's kernels. (about 6 lines)
  todo(3);
  // END EXERCISE
}

// GPU `device` is current.
int blocks_to_fill(Kernel kernel, int device) {
  // EXERCISE 4: Return exactly as many blocks of this kernel as this GPU holds at once.
  // (about 4 lines)
  todo(4);
  // END EXERCISE
}

// small: a fixed grid. filled: the same kernel on a full GPU. tuned: wide loads as well.
void choose_launch(const std::string& variant, int small_blocks, Plan* plan) {
  CHECK(cudaSetDevice(plan->device));
  plan->kernel = variant == "tuned" ? sum_quads : sum_floats;
  plan->blocks = small_blocks;
  if (variant != "small") {
    const size_t with_work = plan->values.size() / kBlockSize + 1;
    plan->blocks =
        static_cast<int>(std::min<size_t>(blocks_to_fill(plan->kernel, plan->device), with_work));
  }
  plan->block_sums = PinnedArray<double>(plan->blocks);
}

double join_sums(const std::vector<Plan>& plans) {
  double total = 0;
  for (const Plan& plan : plans) {
    for (const double sum : plan.block_sums) total += sum;
  }
  return total;
}

int main(int argc, char** argv) {
  const Lesson lesson{"05_counters",
                      "Reads each GPU's counters for three launches of a sum.",
                      "floats to sum",
                      by_backend<size_t>(1 << 28, 1 << 21),
                      by_backend<size_t>(10, 1),
                      {"small", "filled", "tuned"}};
  CounterChoice choice;
  size_t small_blocks = 32;
  Flags flags;
  choice.add_flags(&flags);
  flags.add_count("--blocks", "blocks of the small launch", &small_blocks, 1, 1 << 20);
  const Options options = parse_options(lesson, argc, argv, flags);
  if (choice.list && options.json) stop(kBadInput, "--list-metrics prints text: leave out --json");
  for (const int device : options.devices) {
    CHECK(cudaSetDevice(device));
    require_counters(choice);
  }
  const size_t n = options.size;
  const double bytes = static_cast<double>(n) * sizeof(float);
  require_memory(options.devices, bytes, bytes);
  Report report(options);
  report.add_text("source", choice.source);

  const HostArray<float> values(n);
  const double expected = fill_summands(values.data(), n);

  std::vector<Plan> plans;
  for (int rank = 0; rank < options.ranks(); ++rank) {
    const Range slice = split(n, options.ranks(), rank);
    CHECK(cudaSetDevice(options.devices[rank]));
    plans.emplace_back(options.devices[rank], values.data() + slice.begin, slice.size());
  }

  CounterTable table;
  double worst_error = 0;
  for (const std::string& variant : lesson.variants) {
    if (!options.runs(variant)) continue;
    for (Plan& plan : plans) choose_launch(variant, static_cast<int>(small_blocks), &plan);

    // Counting slows a launch, so the timed runs are separate.
    const double seconds = median_seconds(variant.c_str(), options.repeat, [&] {
      for_each_rank(options.devices, [&](int rank) { run(plans[rank]); });
    });
    {
      const NvtxRange range("count");
      table.add(variant, count_all(plans, choice));
    }

    const double error = relative_error(join_sums(plans), expected);
    worst_error = std::max(worst_error, error);
    report.add_variant(variant, {error < kSumTolerance, seconds, bytes});
  }
  table.print(options, &report);
  report.add("relative_error", worst_error);
  return report.finish();
}
