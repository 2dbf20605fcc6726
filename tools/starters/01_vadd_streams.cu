// Lesson 01, edition 2: c = a + b on several GPUs, all driven by one host thread.
//
// A launch returns at once. So one thread can keep every GPU busy, if it starts work on all of
// them before it waits for any. Read the worked example above each exercise first.
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp lessons/01_vadd_streams/main.cu

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "common/lesson.h"
#include "common/managed.h"
#include "support/classic_flags.h"

using namespace manygpu;

constexpr unsigned kBlockSize = 256;
constexpr size_t kFloatsPerThread = 4;

// Points to three vectors, but does not own them.
struct Vectors {
  Vectors slice(Range range) const {
    return {a + range.begin, b + range.begin, c + range.begin, range.size()};
  }
  size_t bytes_each() const { return size * sizeof(float); }

  float* a;
  float* b;
  float* c;
  size_t size;
};

// Example for exercise 1. It fills c with NaN, so that old data is never mistaken for a result.
// Memory is fastest with 16 bytes per access, so a thread handles four floats as one float4. The
// last thread with work handles the one to three floats that may be left.
__global__ void poison(Vectors v) {
  const size_t first = kFloatsPerThread * (size_t{blockIdx.x} * blockDim.x + threadIdx.x);
  if (first + kFloatsPerThread <= v.size) {
    *reinterpret_cast<float4*>(v.c + first) = {NAN, NAN, NAN, NAN};
  } else {
    for (size_t i = first; i < v.size; ++i) v.c[i] = NAN;
  }
}

__global__ void add(Vectors v) {
  // EXERCISE 1: Afterwards, c[i] must be a[i] + b[i] for every i below v.size. The kernel has the
  // same grid as `poison`. (about 8 lines)
  todo(1);
  // END EXERCISE
}

// A grid with no blocks is an error, so even an empty slice gets one.
unsigned blocks_for(size_t n) {
  return static_cast<unsigned>(std::max<size_t>(1, divide_up(n, kFloatsPerThread * kBlockSize)));
}

// Example for exercise 2. The shares cover 0 … n-1 in order, and differ in size by one at most.
Range share_of(size_t n, size_t parts, size_t part) {
  return {n * part / parts, n * (part + 1) / parts};
}

// A float4 must be aligned to 16 bytes, also where the ranks work on one managed array.
Range slice_of(size_t n, size_t ranks, size_t rank) {
  // EXERCISE 2: Return this rank's slice. The slices must cover 0 … n-1 in order, be nearly equal,
  // and each that is not empty must begin at a multiple of kFloatsPerThread. (about 2 lines)
  todo(2);
  // END EXERCISE
}

// A stream, an event and device memory belong to the GPU that is current when they are created.
struct Rank {
  int device;
  Vectors host;  // this rank's slice on the host
  Vectors gpu;   // what its kernels work on: device memory, or with managed memory `host` itself
  cudaStream_t stream = nullptr;
  cudaEvent_t started = nullptr;
  cudaEvent_t finished = nullptr;
};

// Example for exercise 3: it undoes each step of create_rank.
void destroy_rank(const Rank& rank, bool managed) {
  CHECK(cudaSetDevice(rank.device));
  CHECK(cudaStreamDestroy(rank.stream));
  CHECK(cudaEventDestroy(rank.started));
  CHECK(cudaEventDestroy(rank.finished));
  if (managed) return;
  for (float* vector : {rank.gpu.a, rank.gpu.b, rank.gpu.c}) CHECK(cudaFree(vector));
}

Rank create_rank(int device, const Vectors& host, bool managed) {
  // EXERCISE 3: Return a Rank that has a stream and two events on GPU `device`. Unless `managed`,
  // its `gpu` must be three new arrays on that GPU, each as long as the slice. (about 10 lines)
  todo(3);
  // END EXERCISE
}

// Example for exercise 4.
void copy_in(const std::vector<Rank>& ranks) {
  for (const Rank& rank : ranks) {
    const size_t bytes = rank.host.bytes_each();
    CHECK(cudaSetDevice(rank.device));
    CHECK(cudaMemcpyAsync(rank.gpu.a, rank.host.a, bytes, cudaMemcpyHostToDevice, rank.stream));
    CHECK(cudaMemcpyAsync(rank.gpu.b, rank.host.b, bytes, cudaMemcpyHostToDevice, rank.stream));
  }
  for (const Rank& rank : ranks) CHECK(cudaStreamSynchronize(rank.stream));
}

void copy_out(const std::vector<Rank>& ranks) {
  // EXERCISE 4: Afterwards, each rank's c must be in its slice on the host. Each copy goes into its
  // rank's stream. (about 6 lines)
  todo(4);
  // END EXERCISE
}

// Example for exercise 5. One loop launches and another waits, so the GPUs work at the same time.
void poison_all(const std::vector<Rank>& ranks) {
  for (const Rank& rank : ranks) {
    CHECK(cudaSetDevice(rank.device));
    poison<<<blocks_for(rank.gpu.size), kBlockSize, 0, rank.stream>>>(rank.gpu);
    CHECK(cudaGetLastError());
  }
  for (const Rank& rank : ranks) CHECK(cudaStreamSynchronize(rank.stream));
}

void add_all(const std::vector<Rank>& ranks) {
  // EXERCISE 5: Run `add` on all ranks at the same time, each in its stream, with its events
  // `started` and `finished` around the kernel. Return when all have finished. (about 8 lines)
  todo(5);
  // END EXERCISE
}

struct Times {
  double add = 0;     // one add on all ranks, by the host's clock
  double kernel = 0;  // the slowest rank's kernel, by its events
  double copies = 0;  // in and out, by the host's clock
};

Times run_on_gpus(const Options& options, const Vectors& host, bool managed) {
  std::vector<Rank> ranks;
  for (int rank = 0; rank < options.ranks(); ++rank) {
    const Range slice = slice_of(host.size, options.ranks(), rank);
    ranks.push_back(create_rank(options.devices[rank], host.slice(slice), managed));
  }
  poison_all(ranks);

  Times times;
  if (!managed) times.copies += seconds_of("copy in", [&] { copy_in(ranks); });
  times.add = median_seconds("add", options.repeat, [&] { add_all(ranks); });
  if (!managed) times.copies += seconds_of("copy out", [&] { copy_out(ranks); });

  // GPUs share no clock, so two events can time one GPU only.
  for (const Rank& rank : ranks) {
    float milliseconds = 0;
    CHECK(cudaEventElapsedTime(&milliseconds, rank.started, rank.finished));
    times.kernel = std::max(times.kernel, milliseconds / 1e3);
    destroy_rank(rank, managed);
  }
  return times;
}

Times run_on_cpu(const Options& options, const Vectors& v) {
  return {median_seconds("add", options.repeat, [&] {
#pragma omp parallel
    {
      const Range share = share_of(v.size, omp_get_num_threads(), omp_get_thread_num());
      for (size_t i = share.begin; i < share.end; ++i) v.c[i] = v.a[i] + v.b[i];
    }
  })};
}

// Since a[i] = i and b[i] = i + 1, c sums to n². It starts as NaN, so a missed element is detected.
void fill_vectors(const Vectors& v) {
#pragma omp parallel for
  for (size_t i = 0; i < v.size; ++i) {
    v.a[i] = static_cast<float>(i);
    v.b[i] = static_cast<float>(i + 1);
    v.c[i] = NAN;
  }
}

// Returns the number of wrong elements, and the sum of all.
std::pair<size_t, double> check_result(const Vectors& v) {
  size_t wrong = 0;
  double sum = 0;
#pragma omp parallel for reduction(+ : wrong, sum)
  for (size_t i = 0; i < v.size; ++i) {
    if (v.c[i] != static_cast<float>(i) + static_cast<float>(i + 1)) ++wrong;
    sum += v.c[i];
  }
  return {wrong, sum};
}

int main(int argc, char** argv) {
  const Lesson lesson{
      "01_vadd_streams",
      "Adds two vectors, split over the GPUs, or with --variant cpu on the CPU.\n"
      "The classic form works too: [-gpu|-cpu] [-hdm|-um] NGPU N LOOP (1 1000 1000).",
      "floats in each vector",
      by_backend<size_t>(1 << 28, 1 << 20),
      by_backend<size_t>(20, 1),
      {"gpu", "cpu"}};
  std::string memory = "device";
  Flags flags;
  flags.add_choice("--memory", "where the vectors live", &memory, {"device", "managed"});
  Options options = read_options(lesson, translate_classic({argv + 1, argv + argc}), flags);
  const bool on_gpus = options.runs("gpu");
  const bool managed = on_gpus && memory == "managed";
  if (managed) require_managed_memory();
  if (on_gpus) {
    place_ranks(&options);
  } else {
    options.devices.clear();
  }
  const size_t n = options.size;
  const double bytes = 3.0 * sizeof(float) * n;
  require_memory(options.devices, bytes, bytes);
  Report report(options);

  // GPUs can use managed memory where it is, with no copies. Lesson 07 explains it.
  const Memory kind = managed ? Memory::kManaged : Memory::kHost;
  const Array<float> a(n, kind), b(n, kind), c(n, kind);
  const Vectors host{a.data(), b.data(), c.data(), n};
  fill_vectors(host);

  const Times times = on_gpus ? run_on_gpus(options, host, managed) : run_on_cpu(options, host);

  const auto [wrong, sum] = check_result(host);
  report.add_count("wrong_elements", wrong);
  report.add("sum", sum);
  report.add("size_squared", static_cast<double>(n) * n);
  if (on_gpus) report.add_seconds("kernel_seconds", times.kernel);
  if (on_gpus && !managed) report.add_seconds("copy_seconds", times.copies);
  return report.finish({wrong == 0, times.add, bytes});
}
