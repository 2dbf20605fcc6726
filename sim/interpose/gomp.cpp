// The calls into which g++ turns OpenMP's directives, and the locks and the clock of its library.
#include <algorithm>
#include <cstddef>
#include <cstring>
#include <utility>

#include "host/team.hpp"
#include "interpose/interpose.hpp"

using namespace manygpu::sim;

namespace {

using Body = void (*)(void*);

thread_local Team* current_team = nullptr;

struct ParallelRegion {
  ParallelRegion(Body function, void* argument) : body(function), data(argument) {}
  ~ParallelRegion() { team.join(); }
  ParallelRegion(const ParallelRegion&) = delete;
  ParallelRegion& operator=(const ParallelRegion&) = delete;

  static void run(void* region) { static_cast<ParallelRegion*>(region)->run_as_member(); }

  void run_as_member() {
    static const auto team_size =
        reinterpret_cast<int (*)()>(find_real_function("omp_get_num_threads"));
    // The thread stays in the team after the body, to run its tasks at the closing barrier.
    current_team = &team;
    team.enter(team_size());
    body(data);
    team.arrive();
  }

  // With task reductions, libgomp reads a pointer from the start of the body's argument.
  void* reductions = nullptr;
  Body body;
  void* data;
  Team team{machine().hosts};
};

// Restores the forking thread's team when a nested region ends.
class Fork {
 public:
  Fork(Body body, void* data) : region_(body, data) {}
  ~Fork() { current_team = outer_; }
  Fork(const Fork&) = delete;
  Fork& operator=(const Fork&) = delete;

  ParallelRegion* region() { return &region_; }

 private:
  Team* outer_ = current_team;
  ParallelRegion region_;
};

// Open while the thread is in a barrier, if it is in a team at all.
class Barrier {
 public:
  Barrier() : generation_(team_ != nullptr ? team_->arrive() : 0) {}
  ~Barrier() {
    if (team_ != nullptr) team_->pass(generation_);
  }
  Barrier(const Barrier&) = delete;
  Barrier& operator=(const Barrier&) = delete;

 private:
  Team* team_ = current_team;
  int generation_;
};

void give() {
  if (current_team != nullptr) current_team->give();
}

void take() {
  if (current_team != nullptr) current_team->take();
}

// Goes in front of a task's own arguments.
struct TaskHeader {
  Body body;
  void (*copy)(void*, void*);
  void* arguments;
  std::size_t bytes;
  std::size_t offset;  // Of the task's own arguments, in a copy.
  Task* task;

  static void make_copy(void* to, void* from) {
    const TaskHeader header = *static_cast<TaskHeader*>(from);
    std::memcpy(to, &header, sizeof header);
    std::byte* arguments = static_cast<std::byte*>(to) + header.offset;
    if (header.copy != nullptr) {
      header.copy(arguments, header.arguments);
    } else if (header.bytes > 0) {
      std::memcpy(arguments, header.arguments, header.bytes);
    }
  }

  static void run(void* copied) {
    const TaskHeader& header = *static_cast<TaskHeader*>(copied);
    const std::unique_ptr<Task> task(header.task);
    task->begin();
    header.body(static_cast<std::byte*>(copied) + header.offset);
    task->end();
  }
};

// Names for the locks that have no address of their own.
const char unnamed_critical = 0;
const char unnamed_atomic = 0;
const char unnamed_ordered = 0;

}  // namespace

// ---- Parallel regions ----

MANYGPU_EXPORT void GOMP_parallel(Body body, void* data, unsigned threads, unsigned flags) {
  Fork fork(body, data);
  MANYGPU_REAL(GOMP_parallel)(ParallelRegion::run, fork.region(), threads, flags);
}

MANYGPU_EXPORT unsigned GOMP_parallel_reductions(Body body, void* data, unsigned threads,
                                                 unsigned flags) {
  Fork fork(body, data);
  fork.region()->reductions = *static_cast<void**>(data);
  return MANYGPU_REAL(GOMP_parallel_reductions)(ParallelRegion::run, fork.region(), threads, flags);
}

MANYGPU_EXPORT void GOMP_parallel_sections(Body body, void* data, unsigned threads, unsigned count,
                                           unsigned flags) {
  Fork fork(body, data);
  MANYGPU_REAL(GOMP_parallel_sections)(ParallelRegion::run, fork.region(), threads, count, flags);
}

#define MANYGPU_LOOP(name)                                                                \
  MANYGPU_EXPORT void name(Body body, void* data, unsigned threads, long start, long end, \
                           long step, long chunk, unsigned flags) {                       \
    Fork fork(body, data);                                                                \
    MANYGPU_REAL(name)                                                                    \
    (ParallelRegion::run, fork.region(), threads, start, end, step, chunk, flags);        \
  }
MANYGPU_LOOP(GOMP_parallel_loop_static)
MANYGPU_LOOP(GOMP_parallel_loop_dynamic)
MANYGPU_LOOP(GOMP_parallel_loop_guided)
MANYGPU_LOOP(GOMP_parallel_loop_nonmonotonic_dynamic)
MANYGPU_LOOP(GOMP_parallel_loop_nonmonotonic_guided)

#define MANYGPU_RUNTIME_LOOP(name)                                                            \
  MANYGPU_EXPORT void name(Body body, void* data, unsigned threads, long start, long end,     \
                           long step, unsigned flags) {                                       \
    Fork fork(body, data);                                                                    \
    MANYGPU_REAL(name)(ParallelRegion::run, fork.region(), threads, start, end, step, flags); \
  }
MANYGPU_RUNTIME_LOOP(GOMP_parallel_loop_runtime)
MANYGPU_RUNTIME_LOOP(GOMP_parallel_loop_nonmonotonic_runtime)
MANYGPU_RUNTIME_LOOP(GOMP_parallel_loop_maybe_nonmonotonic_runtime)

// ---- Barriers ----

#define MANYGPU_BARRIER(Result, name) \
  MANYGPU_EXPORT Result name() {      \
    const Barrier barrier;            \
    return MANYGPU_REAL(name)();      \
  }
MANYGPU_BARRIER(void, GOMP_barrier)
MANYGPU_BARRIER(void, GOMP_loop_end)
MANYGPU_BARRIER(void, GOMP_sections_end)
MANYGPU_BARRIER(bool, GOMP_barrier_cancel)
MANYGPU_BARRIER(bool, GOMP_loop_end_cancel)
MANYGPU_BARRIER(bool, GOMP_sections_end_cancel)

MANYGPU_EXPORT void* GOMP_single_copy_start() {
  void* data = MANYGPU_REAL(GOMP_single_copy_start)();
  if (data != nullptr) take();
  return data;
}

MANYGPU_EXPORT void GOMP_single_copy_end(void* data) {
  give();
  MANYGPU_REAL(GOMP_single_copy_end)(data);
}

// ---- Tasks ----

MANYGPU_EXPORT void GOMP_task(Body body, void* data, void (*copy)(void*, void*), long bytes,
                              long alignment, bool deferred, unsigned flags, void** dependences,
                              int priority, void* detach) {
  const auto create = MANYGPU_REAL(GOMP_task);
  if (current_team == nullptr) {
    create(body, data, copy, bytes, alignment, deferred, flags, dependences, priority, detach);
    return;
  }
  if (detach != nullptr) manygpu::abi::refuse("a detached OpenMP task");
  alignment = std::max<long>(alignment, alignof(TaskHeader));
  const long offset = (static_cast<long>(sizeof(TaskHeader)) / alignment + 1) * alignment;
  TaskHeader header{body,
                    copy,
                    data,
                    static_cast<std::size_t>(bytes),
                    static_cast<std::size_t>(offset),
                    new Task(*current_team, dependences != nullptr)};
  create(TaskHeader::run, &header, TaskHeader::make_copy, offset + bytes, alignment, deferred,
         flags, dependences, priority, nullptr);
}

// libgomp writes each task's bounds where the header would be, so the creator runs these tasks
// itself. OpenMP allows that.
#define MANYGPU_TASK_LOOP(name, Index)                                                          \
  MANYGPU_EXPORT void name(Body body, void* data, void (*copy)(void*, void*), long bytes,       \
                           long alignment, unsigned flags, unsigned long tasks, int priority,   \
                           Index start, Index end, Index step) {                                \
    constexpr unsigned deferred = 1U << 10;                                                     \
    MANYGPU_REAL(name)                                                                          \
    (body, data, copy, bytes, alignment, flags & ~deferred, tasks, priority, start, end, step); \
  }
MANYGPU_TASK_LOOP(GOMP_taskloop, long)
MANYGPU_TASK_LOOP(GOMP_taskloop_ull, unsigned long long)

MANYGPU_EXPORT void GOMP_taskwait() {
  MANYGPU_REAL(GOMP_taskwait)();
  take();
}

MANYGPU_EXPORT void GOMP_taskwait_depend(void** dependences) {
  MANYGPU_REAL(GOMP_taskwait_depend)(dependences);
  take();
}

MANYGPU_EXPORT void GOMP_taskgroup_end() {
  MANYGPU_REAL(GOMP_taskgroup_end)();
  take();
}

// ---- Locks ----

#define MANYGPU_UNNAMED_LOCK(start, end, lock) \
  MANYGPU_EXPORT void start() {                \
    MANYGPU_REAL(start)();                     \
    lock_at(&(lock));                          \
  }                                            \
  MANYGPU_EXPORT void end() {                  \
    unlock_at(&(lock));                        \
    MANYGPU_REAL(end)();                       \
  }
MANYGPU_UNNAMED_LOCK(GOMP_critical_start, GOMP_critical_end, unnamed_critical)
MANYGPU_UNNAMED_LOCK(GOMP_atomic_start, GOMP_atomic_end, unnamed_atomic)
MANYGPU_UNNAMED_LOCK(GOMP_ordered_start, GOMP_ordered_end, unnamed_ordered)

#define MANYGPU_NAMED_LOCK(start, end)    \
  MANYGPU_EXPORT void start(void* lock) { \
    MANYGPU_REAL(start)(lock);            \
    lock_at(lock);                        \
  }                                       \
  MANYGPU_EXPORT void end(void* lock) {   \
    unlock_at(lock);                      \
    MANYGPU_REAL(end)(lock);              \
  }
MANYGPU_NAMED_LOCK(GOMP_critical_name_start, GOMP_critical_name_end)
MANYGPU_NAMED_LOCK(omp_set_lock, omp_unset_lock)
MANYGPU_NAMED_LOCK(omp_set_nest_lock, omp_unset_nest_lock)

#define MANYGPU_TEST_LOCK(name)                 \
  MANYGPU_EXPORT int name(void* lock) {         \
    const int taken = MANYGPU_REAL(name)(lock); \
    if (taken != 0) lock_at(lock);              \
    return taken;                               \
  }
MANYGPU_TEST_LOCK(omp_test_lock)
MANYGPU_TEST_LOCK(omp_test_nest_lock)

// ---- The clock ----

// The wall clock by the cost model.
MANYGPU_EXPORT double omp_get_wtime() {
  constexpr double seconds_to_read_the_clock = 30e-9;
  const Entry entry(machine().hosts);
  return entry.thread().now() += seconds_to_read_the_clock;
}
