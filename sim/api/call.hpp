// What every CUDA entry point shares: the lock, handles, errors, queueing and waiting.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "cuda_runtime_api.h"
#include "machine/machine.hpp"
#include "support/text.hpp"

namespace manygpu::sim {

// Ends a call with an error. `cause` becomes the note that the user reads.
struct Failure {
  cudaError_t error;
  std::string cause;
  std::vector<Side> others{};  // Earlier calls that have a part in it.
};

inline void require(bool condition, cudaError_t error, const char* cause) {
  if (!condition) throw Failure{error, cause};
}

// Where a call returns a value.
template <class T>
T& result(T* pointer) {
  require(pointer != nullptr, cudaErrorInvalidValue, "The pointer for the result is null.");
  return *pointer;
}

// What a call takes by address.
template <class T>
const T& given(const T* pointer) {
  require(pointer != nullptr, cudaErrorInvalidValue, "The pointer to the parameters is null.");
  return *pointer;
}

inline void require_flags(unsigned flags, unsigned known) {
  require((flags & ~known) == 0, cudaErrorInvalidValue, "The call does not accept this flag.");
}

// While one lives, stream 0 means the calling thread's own stream, and not the legacy stream.
class PerThreadDefault {
 public:
  PerThreadDefault() : was_on_(std::exchange(is_on_, true)) {}
  ~PerThreadDefault() { is_on_ = was_on_; }
  PerThreadDefault(const PerThreadDefault&) = delete;
  PerThreadDefault& operator=(const PerThreadDefault&) = delete;

  static bool is_on() { return is_on_; }

 private:
  static inline thread_local bool is_on_ = false;
  bool was_on_;
};

class Call {
 public:
  explicit Call(const char* name);

  Machine& sim() const { return sim_; }
  const Rules& rules() const { return sim_.settings.rules; }
  Entry& entry() { return entry_; }
  HostThread& thread() const { return entry_.thread(); }
  const char* name() const { return name_; }
  Site site();
  Side side(const char* action);

  // Throws a Failure where no CUDA call can be made.
  void require_runtime() const;

  // These throw a Failure for a GPU, a stream or an event that does not exist.
  Gpu& gpu(int number) const;
  // It must not have failed.
  Gpu& healthy(int number) const;
  // The same, for a call that needs the GPU's context, and so makes one if there is none.
  Gpu& open(int number) const;
  Gpu& gpu() const { return open(thread().device); }
  // Only that, whether or not it has failed.
  void make_context(Gpu& gpu) const;
  // For use. A default stream also fails while it would wait for a capture.
  Stream& stream(cudaStream_t handle);
  Stream& find_stream(cudaStream_t handle);
  // What stream 0 means to this call on that GPU.
  Stream& default_stream(Gpu& gpu);
  Event& event(cudaEvent_t handle) const;

  cudaStream_t create_stream(Gpu& gpu, unsigned flags, int priority);

  template <class Handle>
  Handle new_handle() {
    return reinterpret_cast<Handle>(pointer_to(sim_.next_handle += alignof(std::max_align_t)));
  }

  // Queues work that follows `also_after` and what the stream's rules say. Returns its end.
  std::shared_ptr<const Completion> queue(Stream& stream, std::unique_ptr<Operation> operation,
                                          Activity activity, Completions also_after = {});
  // The same for an operation that does nothing.
  std::shared_ptr<const Completion> mark(Stream& stream, Completions also_after = {});
  // For work that a graph can hold: it becomes a node if the stream is being captured.
  void queue_or_capture(Stream& stream, Work work);

  // The two halves of `queue`: the entry in the journal, and the operation that goes with it.
  ActivityId enter(const Stream& stream, Activity activity);
  std::shared_ptr<const Completion> submit(Stream& stream, std::unique_ptr<Operation> operation,
                                           ActivityId activity, Completions after);

  // Blocks, and orders the work before what the thread does next.
  void wait(const Completions& work);
  // Before a wait for that stream, or with none for the whole GPU.
  void check_for_held_work(int gpu, std::optional<cudaStream_t> stream);
  // Whether the work is done by the thread's modelled clock. This orders nothing.
  bool has_ended(const Completions& work);
  // `wait` if the work has ended; else gives cudaErrorNotReady.
  cudaError_t query(const Completions& work);
  // Keeps the thread in this call for some modelled time.
  void spend(double seconds, const char* purpose);

  cudaError_t fail(const Failure& failure);

 private:
  Stream& per_thread_stream(Gpu& gpu);
  Activity placed(Activity activity, const Stream& stream, bool captured);
  void hear_from_partners() const;
  HostCounts& counts() const { return sim_.journal.range(thread().range).host; }

  Machine& sim_ = machine();
  Entry entry_{sim_.hosts};
  const char* name_;
  std::optional<Site> site_;
};

// Kernels cannot call the CUDA API.
void refuse_in_kernel(const char* name);

// Runs the body of an entry point. It returns nothing or a status, and may throw a Failure.
template <class Body>
cudaError_t api(const char* name, Body body) {
  refuse_in_kernel(name);
  Call call(name);
  try {
    call.require_runtime();
    if constexpr (std::is_void_v<decltype(body(call))>) {
      body(call);
      call.sim().scheduler.limit_backlog(call.entry());
      return cudaSuccess;
    } else {
      return body(call);
    }
  } catch (const Failure& failure) {
    return call.fail(failure);
  }
}

}  // namespace manygpu::sim
