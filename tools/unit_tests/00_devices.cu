#include "tools/unit_tests/harness.h"

namespace unit {

// What the kernel was last launched with.
struct Launch {
  const size_t* stamps;
  size_t n;
  int rank;
  unsigned block_size;
};
Launch last_launch;

// A kernel calls this, so the simulator must not see these writes to host memory.
[[gnu::no_sanitize_thread]] void note_launch(const size_t* stamps, size_t n, int rank,
                                             unsigned block_size) {
  last_launch.stamps = stamps;
  last_launch.n = n;
  last_launch.rank = rank;
  last_launch.block_size = block_size;
}

}  // namespace unit

// The right number of GPUs, with blank properties.
#define STUB_1 return std::vector<cudaDeviceProp>(require_gpus())
#define STUB_3 return unit::note_launch(stamps, n, rank, blockDim.x)
#define ENTER_3 \
  if (unit::sits_out(blockIdx.x, threadIdx.x)) return

#include LESSON_FILE

UNIT_TEST(1) {
  CHECK(cudaSetDevice(require_gpus() - 1));
  const std::vector<cudaDeviceProp> listed = list_gpus();
  expect_value("The number of GPUs in the list", listed.size(), require_gpus(), 0,
               "Machines differ, so ask the runtime for the number, and add one entry per GPU.");
  for (const int gpu : gpus()) {
    expect(
        properties_are_right(listed[gpu], gpu),
        text("Entry %d has PCI bus %d and %d multiprocessors, but GPU %d has bus %d and %d.", gpu,
             listed[gpu].pciBusID, listed[gpu].multiProcessorCount, gpu,
             attribute(cudaDevAttrPciBusId, gpu), attribute(cudaDevAttrMultiProcessorCount, gpu)));
  }
}

UNIT_TEST(2) {
  const int count = require_gpus();
  for (const int gpu : gpus()) {
    CHECK(cudaSetDevice((gpu + 2) % count));
    const std::vector<int> found = peers_of(gpu, count);
    expect(peers_are_right(found, gpu, count),
           text("On a machine with %d GPUs, GPU %d does not have the peers [%s].", count, gpu,
                join(found, ",").c_str()));
  }
}

UNIT_TEST(3) {
  constexpr int kRank = 7;
  const auto launch = [](const DeviceArray<size_t>& array) {
    const auto grid = static_cast<unsigned>(divide_up(array.size(), kBlockSize));
    const Watched call([&] { stamp<<<grid, kBlockSize>>>(array.data(), array.size(), kRank); });
    finish_all_gpus();
    return call.figure("total/stored_bytes") / sizeof(size_t);
  };
  for (const size_t n : {256, 1024, 1003, 1}) {
    const DeviceArray<size_t> array = to_gpu(std::vector<size_t>(n));
    const double written = launch(array);
    expect_elements(text("With n = %zu, stamps", n), from_gpu(array.data(), n),
                    [](size_t i) { return stamp_of(kRank, i); });
    expect_value("The number of writes", written, n, 0, "Give each thread its own element.");
  }

  lone_block = lone_thread = 0;
  expect_value("The number of elements that the first thread writes",
               launch(DeviceArray<size_t>(1024)), 1, 0,
               "A GPU is fast only if all its threads share the work.");
}

UNIT_TEST(4) {
  for (const int device : gpus()) {
    const size_t n = 1003 + 5000 * static_cast<size_t>(device);
    CHECK(cudaSetDevice((device + 1) % require_gpus()));
    size_t* const array = allocate_on(device, n);
    const cudaPointerAttributes where = attributes_of(array);
    expect(where.type == cudaMemoryTypeDevice, "The pointer does not point to device memory.",
           "Allocate with cudaMalloc, and return the pointer. The caller frees the array.");
    expect(where.device == device,
           text("The array for GPU %d is in the memory of GPU %d.", device, where.device),
           "An allocation goes to the current device, so choose the GPU first.");
    // The simulator reports an array that is too short for this.
    CHECK(cudaMemset(array, 0, sizeof(*array) * n));
    finish_all_gpus();
    CHECK(cudaFree(array));
  }
}

UNIT_TEST(5) {
  int rank = 0;
  for (const size_t n : {1003, 100'000, 1, 512}) {
    const int device = gpus().at(rank);
    const DeviceScope owner(device);
    const DeviceArray<size_t> array(n);
    const DeviceScope another((device + 2) % require_gpus());
    const Watched call([&] { stamp_on(device, array.data(), n, rank); });

    expect(call.on_gpu(device, "kernels") == 1 && call.figure("total/kernels") == 1,
           text("For rank %d on GPU %d, there were %.0f launches on that GPU and %.0f in all.",
                rank, device, call.on_gpu(device, "kernels"), call.figure("total/kernels")),
           "Launch once, with GPU `device` current. A rank's number is not its GPU's.");
    expect(call.figure("host/unawaited") == 0, "It returned without waiting for the kernel.",
           "A launch returns at once. Wait while the kernel's GPU is still current.");
    expect(last_launch.stamps == array.data() && last_launch.n == n && last_launch.rank == rank,
           "The kernel did not get the arguments `stamps`, `n` and `rank`.");
    expect_value("The number of threads per block", last_launch.block_size, kBlockSize, 0,
                 "In <<< >>>, the number of blocks comes first, and then the threads per block.");
    const double threads = call.figure("total/threads");
    expect(threads >= n && threads <= n + kBlockSize,
           text("With n = %zu, the launch has %.0f threads.", n, threads),
           "The kernel needs one thread per element. Divide n by the block size, and round up.");
    ++rank;
  }
}
