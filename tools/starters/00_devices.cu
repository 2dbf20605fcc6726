// Lesson 00, edition 2: which GPUs there are, which can access which, and a kernel on each.
//
// An allocation or a launch names no GPU. It goes to the current device, which starts as GPU 0.
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp lessons/00_devices/main.cu

#include <string>
#include <vector>

#include "common/lesson.h"
#include "support/link_test.h"

using namespace manygpu;

inline constexpr unsigned kBlockSize = 256;

// GPUs are numbered from 0, among those that CUDA_VISIBLE_DEVICES lets this program see.
std::vector<cudaDeviceProp> list_gpus() {
  // EXERCISE 1: Return the properties of every GPU, in the order of their numbers. (about 5 lines)
  todo(1);
  // END EXERCISE
}

// Peer-to-peer (P2P) access has a direction, and a machine may have it for some pairs only.
std::vector<int> peers_of(int gpu, int gpu_count) {
  // EXERCISE 2: Return the other GPUs whose memory `gpu` could access, in ascending order.
  // (about 8 lines)
  todo(2);
  // END EXERCISE
}

// Differs from rank to rank, and from element to element.
__host__ __device__ size_t stamp_of(int rank, size_t i) { return (i + 1) * 100 + rank; }

// Runs with one thread per element. The last block may have more threads than it needs.
__global__ void stamp(size_t* stamps, size_t n, int rank) {
  // EXERCISE 3: Afterwards, stamps[i] must be stamp_of(rank, i) for every i below n.
  // (about 2 lines)
  todo(3);
  // END EXERCISE
}

size_t* allocate_on(int device, size_t n) {
  // EXERCISE 4: Return an array of n elements in the memory of GPU `device`. (about 4 lines)
  todo(4);
  // END EXERCISE
}

// `stamps` is on GPU `device`, but any GPU may be current when this is called.
void stamp_on(int device, size_t* stamps, size_t n, int rank) {
  // EXERCISE 5: Run the kernel on GPU `device`, in blocks of kBlockSize threads. When this returns,
  // the kernel must have finished. (about 5 lines)
  todo(5);
  // END EXERCISE
}

// Each check asks the runtime the same question in another way.
bool properties_are_right(const cudaDeviceProp& properties, int gpu) {
  int bus = 0, multiprocessors = 0;
  CHECK(cudaDeviceGetAttribute(&bus, cudaDevAttrPciBusId, gpu));
  CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, gpu));
  return properties.pciBusID == bus && properties.multiProcessorCount == multiprocessors;
}

bool peers_are_right(const std::vector<int>& peers, int gpu, int gpu_count) {
  std::vector<int> expected;
  for (int other = 0; other < gpu_count; ++other) {
    if (other == gpu) continue;
    int supported = 0;
    CHECK(cudaDeviceGetP2PAttribute(&supported, cudaDevP2PAttrAccessSupported, gpu, other));
    if (supported != 0) expected.push_back(other);
  }
  return peers == expected;
}

bool stamps_are_right(const size_t* stamps, size_t n, int rank, int device) {
  std::vector<size_t> copy(n);
  CHECK(cudaMemcpy(copy.data(), stamps, n * sizeof(size_t), cudaMemcpyDeviceToHost));
  cudaPointerAttributes where{};
  CHECK(cudaPointerGetAttributes(&where, stamps));
  bool right = where.device == device;
  for (size_t i = 0; i < n; ++i) right &= copy[i] == stamp_of(rank, i);
  return right;
}

int main(int argc, char** argv) {
  const Lesson lesson{"00_devices", "Lists the GPUs and their peers, and runs a kernel on each.",
                      "numbers that each rank writes", by_backend<size_t>(1 << 24, 1 << 14),
                      by_backend<size_t>(10, 1)};
  const Options options = parse_options(lesson, argc, argv);
  const size_t n = options.size;
  const double bytes = static_cast<double>(n) * sizeof(size_t);
  for (const int device : options.devices) require_memory({device}, bytes, bytes);
  Report report(options);

  const std::vector<cudaDeviceProp> gpus = list_gpus();
  const int count = static_cast<int>(gpus.size());
  report.add_count("gpus", count);
  int wrong_properties = 0, wrong_peers = 0;
  for (int gpu = 0; gpu < count; ++gpu) {
    const cudaDeviceProp& properties = gpus[gpu];
    const std::vector<int> peers = peers_of(gpu, count);
    report.say(
        text("  GPU %d: %s, compute capability %d.%d, %d multiprocessors, %zu MiB, peers [%s]", gpu,
             properties.name, properties.major, properties.minor, properties.multiProcessorCount,
             properties.totalGlobalMem >> 20, join(peers, ",").c_str()));
    wrong_properties += !properties_are_right(properties, gpu);
    wrong_peers += !peers_are_right(peers, gpu, count);
  }
  report.add_count("wrong_properties", wrong_properties);
  report.add_count("wrong_peers", wrong_peers);

  // Some machines report links that do not work, so this sends real data over each.
  const auto [tested_links, broken_links] = test_links(options.devices);
  report.add_count("tested_links", tested_links);
  report.add_count("broken_links", broken_links);
  bool pass = count == require_gpus() && wrong_properties + wrong_peers + broken_links == 0;

  // A rank is one share of the work. Here they run one after another; lesson 01 runs them at once.
  double seconds = 0;
  for (int rank = 0; rank < options.ranks(); ++rank) {
    const int device = options.devices[rank];
    size_t* const stamps = allocate_on(device, n);
    seconds += median_seconds("stamp", options.repeat, [&] { stamp_on(device, stamps, n, rank); });
    const bool right = stamps_are_right(stamps, n, rank, device);
    CHECK(cudaFree(stamps));
    report.say(text("  rank %d on GPU %d: %s", rank, device, right ? "right" : "WRONG"));
    pass &= right;
  }
  return report.finish({pass, seconds, bytes * options.ranks()});
}
