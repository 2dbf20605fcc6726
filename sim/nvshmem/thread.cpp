#include "nvshmem/thread.hpp"

#include <memory>
#include <utility>

#include "library/text.hpp"

namespace manygpu::nvshmem {

using sim::text;

std::uint64_t run_for_host(const Call& call, Body body, bool gives_a_value) {
  const sim::LockedCall locked(call.name);
  prepare_heap();
  const sim::OnGpu current(world().gpu);
  cudaStream_t stream = call.has_stream ? call.stream : world().stream;
  const auto value = std::make_shared<std::uint64_t>();
  check(sim::launch_library_thread(stream, call.name, [call, value, body = std::move(body)] {
    *value = body({call.name, nullptr});
    // What follows in the stream comes after it at the target, too.
    if (call.has_stream) sim::fence_transfers();
  }));
  if (gives_a_value || !call.has_stream) check(cudaStreamSynchronize(stream));
  return *value;
}

void require_heap(const Caller& caller) {
  if (world().has_heap()) return;
  sim::fail_in_kernel(
      caller, "not-symmetric", text(caller.call, " is called while there is no symmetric heap"),
      "Start NVSHMEM, choose the GPU and call nvshmem_malloc before the launch, and "
      "nvshmem_finalize after the kernel's end.");
}

void* on_pe(const Caller& caller, const void* address, int pe, const std::string& role) {
  const World& own = world();
  if (pe < 0 || pe >= own.size()) {
    sim::fail_in_kernel(
        caller, "no-such-pe",
        text(caller.call, " names PE ", pe, ", but they are numbered from 0 to ", own.size() - 1),
        "Wrap a neighbor's number around, as in (pe + n - 1) % n, or leave the call "
        "out at the edge.");
  }
  if (void* theirs = own.translate(address, pe)) return theirs;

  const std::string message =
      text("the ", role, " of ", caller.call, " is not a symmetric address");
  const std::string cure =
      "Give this PE's own pointer from nvshmem_malloc, which has not been freed: NVSHMEM finds the "
      "other PE's copy from that. Memory from cudaMalloc, a __device__ variable and a pointer from "
      "nvshmem_ptr are not symmetric.";
  // A PE's copy to itself happens to work with any address, and programs make use of that.
  const bool is_a_copy = role == "source" || role == "destination";
  if (pe != own.pe || !is_a_copy) sim::fail_in_kernel(caller, "not-symmetric", message, cure);
  sim::warn_in_kernel(caller, "not-symmetric", message,
                      "That works only while the PE names itself. " + cure);
  return const_cast<void*>(address);
}

}  // namespace manygpu::nvshmem
