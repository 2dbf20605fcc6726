// What the simulator's diagnoses say about NVSHMEM.
#include "library/library.hpp"

namespace manygpu::nvshmem {
namespace {

sim::Library description() {
  sim::Library library{"NVSHMEM", "nvshmem"};
  library.out_of_bounds_cure =
      "Compare the offset and the count with the size of the allocation. A typed call counts "
      "elements, and only the `mem` calls count bytes.";
  library.unwritten_read_cure =
      "nvshmem_malloc does not clear memory. Use nvshmem_calloc, especially for signals, or write "
      "it before a barrier.";
  library.process_race_cure =
      "Put an NVSHMEM barrier between the two, or a signal and its wait. On the host, a barrier "
      "does not wait for kernels: synchronize first, or use nvshmemx_barrier_all_on_stream.";
  library.message_lane = 2;
  return library;
}

const sim::Introduction introduction(description());

}  // namespace
}  // namespace manygpu::nvshmem
