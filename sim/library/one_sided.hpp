// What a library needs whose calls are made by GPU threads and reach into other processes' memory,
// as NVSHMEM's do. That memory is mapped through CUDA IPC.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "library/job.hpp"
#include "manygpu/abi.h"

#pragma GCC visibility push(default)

namespace manygpu::sim {

// Queues a kernel of one thread, so that the host's form of a call can share the device's code.
cudaError_t launch_library_thread(cudaStream_t stream, const std::string& name,
                                  std::function<void()> body);

// Only `call` may free this allocation.
void reserve_free(const void* pointer, const char* call);

// ---- For a running GPU thread ----

struct Caller {
  const char* call;
  const void* code;  // A return address in the program, or null for the line of the launch.
};

// A copy that the thread only starts. Its bytes move at once, but for the checks it is under way
// until `complete_transfers`, or until a signal vouches for it.
struct OneSidedCopy {
  void* to;
  const void* from;
  std::size_t bytes;
  int route;          // Where it goes. A fence orders the copies of each route.
  bool holds_source;  // If not, the source is free again at once.
  bool may_be_a_flag = false;
  bool is_immediate = false;  // It is over with the call, like the thread's own stores.
};

// Stands for the arrival of one copy, and of those that its thread has made at the same line.
struct Receipt {
  std::uint32_t agent;
  std::uint32_t block;
  std::uint32_t thread;
  std::uint32_t until;
};

// Gives none for a copy that needs none.
std::optional<Receipt> start_transfer(const Caller& caller, const OneSidedCopy& copy);
// Both concern the copies of this process whose starts are ordered before the call.
void fence_transfers();
void complete_transfers();

// An ordinary access by the thread, which it then makes itself.
void check_thread_access(const Caller& caller, const Span& span, bool writes);

// What has arrived before a signal, beside the thread's own accesses.
struct Vouched {
  std::optional<int> fenced_route{};
  std::optional<Receipt> receipt{};
};

// Atomics at system scope, which need no support from the link. Both return the old value.
// Without an `update`, the word is set to the operand.
std::uint64_t acquire_word(const Caller& caller, const void* address, unsigned bytes);
std::uint64_t update_word(const Caller& caller, void* address, unsigned bytes,
                          __manygpu::abi::Update update, std::uint64_t operand,
                          std::uint64_t second_operand, const Vouched& vouched);

// For the diagnosis of a deadlock, before the thread polls.
void describe_wait(const Caller& caller, const Waiting& waiting);

Moment moment_in_kernel(const Caller& caller);
void warn_in_kernel(const Caller& caller, const char* kind, const std::string& message,
                    const std::string& cure);
// Ends the kernel with a sticky error, if the mistake does not end the program.
[[noreturn]] void fail_in_kernel(const Caller& caller, const char* kind, const std::string& message,
                                 const std::string& cure);

}  // namespace manygpu::sim

#pragma GCC visibility pop
