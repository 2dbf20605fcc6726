// Lesson 03, edition 2: a vector add from host memory to host memory, where the copies are nearly
// all of the cost. It runs in three ways: from pageable memory, from pinned memory, and as a
// pipeline of chunks.
//
// A GPU can copy in, compute and copy out at the same time, if the host memory is pinned and the
// three kinds of work are in different streams.
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp lessons/03_overlap/main.cu

#include <cmath>
#include <vector>

#include "common/lesson.h"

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

struct Chunk {
  Range range;  // within the rank's slice
  Event copied_in, added;
};

// Create it with its GPU current. DeviceArray, Stream and Event own what lessons 01 and 02 created
// and destroyed by hand. A Stream or an Event can be passed wherever CUDA takes the handle.
struct Rank {
  Rank(int its_device, Range its_slice, size_t chunk_count)
      : device(its_device), slice(its_slice), a(slice.size()), b(slice.size()), c(slice.size()) {
    for (size_t i = 0; i < chunk_count; ++i) {
      const Range range = split(slice.size(), chunk_count, i, kFloatsPerThread);
      if (!range.empty()) chunks.emplace_back().range = range;
    }
  }

  Vectors gpu() const { return {a.data(), b.data(), c.data(), slice.size()}; }

  int device;
  Range slice;
  DeviceArray<float> a, b, c;
  Stream inbound, compute, outbound;  // the pipeline's copies in, adds and copies out
  std::vector<Chunk> chunks;
};

// The operating system may move pageable memory, so CUDA first copies it to a pinned buffer of its
// own. Memory that is pinned from the start saves that copy, and can be copied asynchronously.
float* allocate_pinned(size_t count) {
  // EXERCISE 1: Return `count` floats of pinned host memory, which the caller will release with
  // cudaFreeHost. (about 3 lines)
  todo(1);
  // END EXERCISE
}

// In both queue functions, `host` is the rank's slice on the host, and the rank's GPU is current.
void queue_serially(const Rank& rank, const Vectors& host) {
  // EXERCISE 2: Queue all the work that is needed to fill host.c, in the compute stream. The host
  // must not wait. (about 6 lines)
  todo(2);
  // END EXERCISE
}

void queue_pipeline(const Rank& rank, const Vectors& host) {
  // EXERCISE 3: Queue the same work chunk by chunk, with each kind of work in its own stream. Order
  // the three stages of each chunk and nothing else, so that one chunk can be copied out while the
  // next is copied in. The host must not wait. (about 13 lines)
  todo(3);
  // END EXERCISE
}

using Queue = void (*)(const Rank& rank, const Vectors& host);

// Here `host` is the whole of the vectors, and `queue` is either of the two functions above.
void add_on_all(const std::vector<Rank>& ranks, const Vectors& host, Queue queue) {
  // EXERCISE 4: Afterwards, host.c must be complete. Each rank queues its slice from a thread of
  // its own, since a copy of pageable memory keeps the calling thread busy. (about 9 lines)
  todo(4);
  // END EXERCISE
}

// The last run's data would hide a stage that starts too early.
void wipe_gpus(const std::vector<Rank>& ranks) {
  for (const Rank& rank : ranks) {
    const Vectors gpu = rank.gpu();
    CHECK(cudaSetDevice(rank.device));
    for (float* vector : {gpu.a, gpu.b, gpu.c}) {
      CHECK(cudaMemsetAsync(vector, 0, gpu.bytes_each(), rank.compute));
    }
  }
  for (const Rank& rank : ranks) CHECK(cudaStreamSynchronize(rank.compute));
}

// c starts as NaN, so a missed element is detected.
void fill_vectors(const Vectors& v) {
#pragma omp parallel for
  for (size_t i = 0; i < v.size; ++i) {
    v.a[i] = static_cast<float>(i);
    v.b[i] = static_cast<float>(i + 1);
    v.c[i] = NAN;
  }
}

size_t count_wrong(const Vectors& v) {
  size_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
  for (size_t i = 0; i < v.size; ++i) {
    if (v.c[i] != static_cast<float>(i) + static_cast<float>(i + 1)) ++wrong;
  }
  return wrong;
}

int main(int argc, char** argv) {
  const Lesson lesson{"03_overlap",
                      "Adds two vectors from host memory to host memory, in three ways.",
                      "floats in each vector",
                      by_backend<size_t>(1 << 26, 1 << 20),
                      by_backend<size_t>(5, 1),
                      {"pageable", "pinned", "pipeline"}};
  size_t chunks = by_backend(16, 4);
  Flags flags;
  flags.add_count("--chunks", "chunks per rank in the pipeline", &chunks, 1, 4096);
  const Options options = parse_options(lesson, argc, argv, flags);
  const size_t n = options.size;
  const double bytes = 3.0 * sizeof(float) * n;
  require_memory(options.devices, bytes, bytes);
  Report report(options);
  report.add_count("chunks", chunks);

  std::vector<Rank> ranks;
  for (int r = 0; r < options.ranks(); ++r) {
    CHECK(cudaSetDevice(options.devices[r]));
    ranks.emplace_back(options.devices[r], split(n, options.ranks(), r), chunks);
  }

  // `memory` has room for all three vectors.
  size_t all_wrong = 0;
  const auto measure = [&](const char* name, Queue queue, float* memory) {
    const Vectors host{memory, memory + n, memory + 2 * n, n};
    fill_vectors(host);
    const double seconds = median_of(options.repeat, [&] {
      wipe_gpus(ranks);
      return seconds_of(name, [&] { add_on_all(ranks, host, queue); });
    });
    const size_t wrong = count_wrong(host);
    report.add_variant(name, {wrong == 0, seconds, bytes});
    all_wrong += wrong;
  };
  if (options.runs("pageable")) {
    measure("pageable", queue_serially, HostArray<float>(3 * n).data());
  }
  if (options.runs("pinned") || options.runs("pipeline")) {
    float* const pinned = allocate_pinned(3 * n);
    if (options.runs("pinned")) measure("pinned", queue_serially, pinned);
    if (options.runs("pipeline")) measure("pipeline", queue_pipeline, pinned);
    CHECK(cudaFreeHost(pinned));
  }
  report.add_count("wrong_elements", all_wrong);
  return report.finish();
}
