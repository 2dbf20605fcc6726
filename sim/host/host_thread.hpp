// One of the program's own threads, as the simulator sees it.
#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <ctime>
#include <deque>
#include <memory>
#include <vector>

#include "driver_types.h"
#include "findings/finding.hpp"
#include "journal/activity.hpp"
#include "order/channel.hpp"
#include "order/clock.hpp"
#include "order/completion.hpp"
#include "order/history.hpp"
#include "order/viewpoint.hpp"
#include "settings/preset.hpp"
#include "support/cycle.hpp"

namespace manygpu::sim {

// Where host threads meet: a mutex, a barrier, the start or the end of a thread.
struct Meeting {
  Clock clock;
  double time = 0;
};

struct HostThread {
  enum class State : std::uint8_t {
    running,  // May issue more work at any moment.
    waiting,  // For other host threads, in a call that the simulator sees.
    absent,   // Blocked, or long busy, in code that it does not see.
    gone,
  };

  HostThread(const History& of_ticks, const Rates& of_machine)
      : history(of_ticks), rates(of_machine) {}

  // Returns all that is ordered before this moment of the thread, its own accesses included.
  const Clock& release();
  void release(Meeting& meeting);
  void acquire(const Meeting& meeting);
  // Only the order that a flag passes on, and not the time.
  void acquire(const Channel& channel);

  void note_unlock() {
    if (locks_held > 0) --locks_held;
    if (locks_held == 0) queued_under_lock = false;
  }

  // The modelled time, with the thread's own work so far. Only for the calling thread.
  double& now();

  Viewpoint viewpoint() { return {.actor = actor, .tick = &tick, .clocks = {&clock}}; }

  const History& history;
  const Rates& rates;

  int number = 0;  // The main thread is 0.
  Actor actor;
  Clock clock;
  Tick tick = 0;
  double time = 0;

  // CUDA's state for each thread.
  int device = 0;
  cudaError_t last_error = cudaSuccess;
  bool stopped_at_failure = false;  // A call has failed, and it has queued nothing since.
  std::array<cudaStream_t, max_gpus> own_streams{};
  std::uint32_t streams_created = 0;
  bool runs_host_function = false;
  const char* library_call = nullptr;
  RangeId range = 0;
  int open_ranges = 0;
  RangeId last_wait_range = 0;
  std::uint64_t waits_since_work = 0;  // In that range.
  int locks_held = 0;                  // Mutexes, critical sections and OpenMP's locks.
  bool queued_under_lock = false;      // And has held a lock ever since.

  // The calls of an NCCL group that it has yet to end.
  struct HeldWork {
    int gpu;
    cudaStream_t stream;
    Span result;
    Side call;
  };
  std::vector<HeldWork> held_work;

  // What it has queued and may not have run yet, oldest first.
  std::deque<std::shared_ptr<const Completion>> backlog;

  // The places of its last accesses to CUDA's memory, which a loop need not find again.
  struct RecentSite {
    std::uintptr_t code = 0;
    Tick tick = 0;
    Site site = 0;
  };
  std::array<RecentSite, 61> recent_sites{};

  bool is_running() const { return state == State::running && !awaits_gpus; }

  State state = State::running;
  bool awaits_gpus = false;  // Whatever its state: it may run a task while it waits at a barrier.
  std::atomic<bool> entering = false;  // Queues for the simulator's lock.
  bool sleeping = false;               // Will wake by itself.
  bool polling = false;
  // How often it asks about another process is chance, and must not show in modelled time.
  int free_calls = 0;
  std::uint64_t bytes_since_poll = 0;  // That its own code has touched.
  bool spins_in_openmp = false;        // For a lock, or for the tasks of other threads.
  bool seen_blocked = false;
  double cpu_seconds_when_first_awaited = -1;
  std::condition_variable wake;
  HostThread* joiner = nullptr;
  Meeting end;

  pid_t system_id = 0;
  clockid_t cpu_clock = 0;
  std::uintptr_t stack_top = 0;
};

// What the hooks need of the calling thread without taking the lock.
struct ThreadLocals {
  HostThread* thread = nullptr;
  bool inside = false;           // The simulator's own code is running.
  class Entry* entry = nullptr;  // The outermost.
  bool has_fenced = false;
  std::uint64_t bytes_touched = 0;
  std::uint64_t loads = 0;  // Since its last Entry.
  CycleDetector polls;
  std::uint32_t repeated_polls = 0;  // Since the last CUDA call.
};

[[gnu::tls_model("initial-exec")]] extern constinit thread_local ThreadLocals locals;

}  // namespace manygpu::sim
