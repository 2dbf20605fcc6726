// Lesson 02, edition 2: lesson 01 again, with one OpenMP thread per GPU.
//
// A thread that has a GPU to itself may wait for it, so each thread runs plain single-GPU code.
// The current device belongs to the thread, so each must choose its own.
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp lessons/02_vadd_openmp/main.cu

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

// Lesson 01's kernel.
__global__ void add(Vectors v) {
  const size_t first = kFloatsPerThread * (size_t{blockIdx.x} * blockDim.x + threadIdx.x);
  if (first + kFloatsPerThread <= v.size) {
    const float4 a = *reinterpret_cast<const float4*>(v.a + first);
    const float4 b = *reinterpret_cast<const float4*>(v.b + first);
    *reinterpret_cast<float4*>(v.c + first) = {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
  } else {
    for (size_t i = first; i < v.size; ++i) v.c[i] = v.a[i] + v.b[i];
  }
}

// Queues c = a + b on the current GPU. Each vector must begin at a multiple of 16 bytes.
void launch_add(const Vectors& v, cudaStream_t stream) {
  if (v.size == 0) return;  // A grid with no blocks is an error.
  const auto blocks = static_cast<unsigned>(divide_up(v.size, kFloatsPerThread * kBlockSize));
  add<<<blocks, kBlockSize, 0, stream>>>(v);
  CHECK(cudaGetLastError());
}

struct Rank {
  int device = 0;
  Vectors host{};  // this rank's slice on the host
  Vectors gpu{};   // what its kernel works on: device memory, or with managed memory `host` itself
  cudaStream_t stream = nullptr;
  cudaEvent_t started = nullptr;
  cudaEvent_t finished = nullptr;
};

// Plain single-GPU code: all that it creates belongs to the calling thread's current device.
Rank create_rank(const Vectors& host, bool managed) {
  Rank rank{0, host, host};
  CHECK(cudaGetDevice(&rank.device));
  CHECK(cudaStreamCreate(&rank.stream));
  CHECK(cudaEventCreate(&rank.started));
  CHECK(cudaEventCreate(&rank.finished));
  if (managed) return rank;
  for (float** vector : {&rank.gpu.a, &rank.gpu.b, &rank.gpu.c}) {
    CHECK(cudaMalloc(vector, host.bytes_each()));
  }
  return rank;
}

void destroy_rank(const Rank& rank, bool managed) {
  CHECK(cudaStreamDestroy(rank.stream));
  CHECK(cudaEventDestroy(rank.started));
  CHECK(cudaEventDestroy(rank.finished));
  if (managed) return;
  for (float* vector : {rank.gpu.a, rank.gpu.b, rank.gpu.c}) CHECK(cudaFree(vector));
}

// The pattern of this lesson. num_threads is only a request, and OpenMP may grant fewer. A loop
// over the ranks serves them all even then, where "rank = omp_get_thread_num()" would not.
void copy_out(const std::vector<Rank>& ranks) {
  const int count = static_cast<int>(ranks.size());
#pragma omp parallel for num_threads(count) schedule(static)
  for (int r = 0; r < count; ++r) {
    const Rank& rank = ranks[r];
    const size_t bytes = rank.host.bytes_each();
    CHECK(cudaSetDevice(rank.device));
    CHECK(cudaMemcpyAsync(rank.host.c, rank.gpu.c, bytes, cudaMemcpyDeviceToHost, rank.stream));
    CHECK(cudaStreamSynchronize(rank.stream));
  }
}

// split(n, parts, part, kFloatsPerThread) does what lesson 01's slice_of did.
std::vector<Rank> create_ranks(const std::vector<int>& devices, const Vectors& host, bool managed) {
  // EXERCISE 1: Return one Rank for each entry of `devices`, in that order, each on its GPU and
  // with its slice of `host`. Each is created by a thread of its own. (about 8 lines)
  todo(1);
  // END EXERCISE
}

// The host's vectors are pageable, and a copy from such memory keeps the calling thread busy.
// With one thread per GPU, the copies to different GPUs still run at the same time.
void copy_in(const std::vector<Rank>& ranks) {
  // EXERCISE 2: Afterwards, each rank's a and b must be on its GPU. Each rank has its own thread,
  // and uses its own stream. (about 10 lines)
  todo(2);
  // END EXERCISE
}

double add_all(const std::vector<Rank>& ranks) {
  // EXERCISE 3: Add on all ranks at the same time, each from its own thread, in its own stream and
  // between its two events. Return the seconds of the slowest rank's kernel. (about 15 lines)
  todo(3);
  // END EXERCISE
}

// The CPUs on which the calling thread may run. OMP_PLACES and OMP_PROC_BIND decide that.
std::string allowed_cpus() {
  const int place = omp_get_place_num();
  if (place < 0) return "any";
  std::vector<int> cpus(omp_get_place_num_procs(place));
  omp_get_place_proc_ids(place, cpus.data());
  return join(cpus, ",");
}

// Compare this with the column "CPU Affinity" of nvidia-smi topo -m.
void show_binding(const std::vector<int>& devices, const Report& report) {
  const int count = static_cast<int>(devices.size());
  std::vector<std::string> lines(count);
#pragma omp parallel for num_threads(count) schedule(static)
  for (int r = 0; r < count; ++r) {
    char bus[32] = "";
    CHECK(cudaDeviceGetPCIBusId(bus, sizeof bus, devices[r]));
    lines[r] = text("  rank %d: GPU %d at %s, thread %d, CPUs: %s", r, devices[r], bus,
                    omp_get_thread_num(), allowed_cpus().c_str());
  }
  for (const std::string& line : lines) report.say(line);
}

struct Times {
  double add = 0;     // one add on all ranks, by the host's clock
  double kernel = 0;  // the slowest rank's kernel, by its events
  double copies = 0;  // in and out, by the host's clock
};

Times run_on_gpus(const Options& options, const Vectors& host, bool managed) {
  const std::vector<Rank> ranks = create_ranks(options.devices, host, managed);
  Times times;
  if (!managed) times.copies += seconds_of("copy in", [&] { copy_in(ranks); });
  times.add = median_seconds("add", options.repeat, [&] { times.kernel = add_all(ranks); });
  if (!managed) times.copies += seconds_of("copy out", [&] { copy_out(ranks); });
  for (const Rank& rank : ranks) destroy_rank(rank, managed);
  return times;
}

Times run_on_cpu(const Options& options, const Vectors& v) {
  return {median_seconds("add", options.repeat, [&] {
#pragma omp parallel for
    for (size_t i = 0; i < v.size; ++i) v.c[i] = v.a[i] + v.b[i];
  })};
}

// Since a[i] = i and b[i] = i + 1, c sums to n². It starts as NaN, so a missed element is detected.
// This is the first touch, which puts each page of pageable memory near the thread that writes it.
void fill_vectors(const Vectors& v) {
#pragma omp parallel for schedule(static)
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
      "02_vadd_openmp",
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
  if (on_gpus) show_binding(options.devices, report);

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
