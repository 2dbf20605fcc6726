// Threads, locks, condition variables and sleeps of the C library, and so those of C++ too.
#include <cxxabi.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>
#include <ctime>
#include <memory>

#include "interpose/interpose.hpp"

using namespace manygpu::sim;

namespace {

struct Start {
  void* (*routine)(void*);
  void* argument;
  HostThread* thread;
};

void* run_thread(void* packed) {
  const Start start = *std::unique_ptr<Start>(static_cast<Start*>(packed));
  {
    const Entry entry(machine().hosts, Entry::Unlisted{});
    machine().hosts.attach(*start.thread);
    machine().hosts.by_handle[pthread_self()] = start.thread;
  }
  return start.routine(start.argument);
}

// The threads of the simulator, and of a system library that it calls, are none of the program's.
void* run_unobserved(void* packed) {
  locals.inside = true;
  const Start start = *std::unique_ptr<Start>(static_cast<Start*>(packed));
  return start.routine(start.argument);
}

// A parent that waits for its children cannot help them out of a deadlock.
template <class Wait>
pid_t awaiting_children(Wait wait) {
  if (!called_by_program() || !machine().partners.job.is_open()) return wait();
  std::atomic<bool>& awaits = machine().partners.job.own().profile().awaits_children;
  awaits = true;
  const pid_t child = wait();
  awaits = false;
  return child;
}

void after_join(Machine& sim, HostThread& joined, bool succeeded) {
  Entry entry(sim.hosts);
  HostThread& self = entry.thread();
  HostThreads::set_running(self);
  self.acquire(joined.end);
  if (!succeeded || joined.state != HostThread::State::gone) return;
  self.backlog.insert(self.backlog.end(), joined.backlog.begin(), joined.backlog.end());
  sim.hosts.forget(joined);
  sim.scheduler.limit_backlog(entry);
}

int acquired_if_zero(int result, const volatile void* lock) {
  if (result == 0) acquire_at(lock);
  return result;
}

int locked_if_zero(int result, const pthread_mutex_t* mutex) {
  if (result == 0) lock_at(mutex);
  return result;
}

// Runs a wait that ends by itself. The GPUs need not wait for such a thread, nor despair of it.
template <class Wait>
auto asleep(Wait wait) {
  if (!called_by_program()) return wait();
  {
    const Entry entry(machine().hosts);
    entry.thread().sleeping = true;
  }
  const auto result = wait();
  const int error = errno;
  {
    const Entry entry(machine().hosts);
    entry.thread().sleeping = false;
  }
  errno = error;
  return result;
}

// While a thread sleeps, the GPUs get on with their work.
template <class Wait>
auto sleep_for(double seconds, Wait wait) {
  if (called_by_program()) {
    Entry entry(machine().hosts);
    machine().scheduler.run_ahead(entry, all_work(machine().gpus));
    entry.thread().now() += seconds;
  }
  return asleep(wait);
}

double seconds_in(const timespec* time) {
  if (time == nullptr) return 0;
  return static_cast<double>(time->tv_sec) + 1e-9 * static_cast<double>(time->tv_nsec);
}

template <class Wait>
int unlocked_during(pthread_mutex_t* mutex, Wait wait) {
  release_at(mutex);
  const int result = wait();
  acquire_at(mutex);
  return result;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define MANYGPU_LOCKS(name, Lock) \
  MANYGPU_EXPORT int name(Lock* lock) { return acquired_if_zero(MANYGPU_REAL(name)(lock), lock); }
#define MANYGPU_UNLOCKS(name, Lock)     \
  MANYGPU_EXPORT int name(Lock* lock) { \
    release_at(lock);                   \
    return MANYGPU_REAL(name)(lock);    \
  }
// NOLINTEND(bugprone-macro-parentheses)

MANYGPU_LOCKS(pthread_rwlock_rdlock, pthread_rwlock_t)
MANYGPU_LOCKS(pthread_rwlock_wrlock, pthread_rwlock_t)
MANYGPU_LOCKS(pthread_rwlock_tryrdlock, pthread_rwlock_t)
MANYGPU_LOCKS(pthread_rwlock_trywrlock, pthread_rwlock_t)
MANYGPU_UNLOCKS(pthread_rwlock_unlock, pthread_rwlock_t)
MANYGPU_LOCKS(pthread_spin_lock, pthread_spinlock_t)
MANYGPU_LOCKS(pthread_spin_trylock, pthread_spinlock_t)
MANYGPU_UNLOCKS(pthread_spin_unlock, pthread_spinlock_t)
MANYGPU_LOCKS(sem_wait, sem_t)
MANYGPU_LOCKS(sem_trywait, sem_t)
MANYGPU_UNLOCKS(sem_post, sem_t)

MANYGPU_EXPORT int pthread_mutex_lock(pthread_mutex_t* mutex) {
  return locked_if_zero(MANYGPU_REAL(pthread_mutex_lock)(mutex), mutex);
}

MANYGPU_EXPORT int pthread_mutex_trylock(pthread_mutex_t* mutex) {
  return locked_if_zero(MANYGPU_REAL(pthread_mutex_trylock)(mutex), mutex);
}

MANYGPU_EXPORT int pthread_mutex_unlock(pthread_mutex_t* mutex) {
  unlock_at(mutex);
  return MANYGPU_REAL(pthread_mutex_unlock)(mutex);
}

MANYGPU_EXPORT int pthread_mutex_timedlock(pthread_mutex_t* mutex, const timespec* until) {
  return locked_if_zero(MANYGPU_REAL(pthread_mutex_timedlock)(mutex, until), mutex);
}

MANYGPU_EXPORT int pthread_mutex_clocklock(pthread_mutex_t* mutex, clockid_t clock,
                                           const timespec* until) {
  return locked_if_zero(MANYGPU_REAL(pthread_mutex_clocklock)(mutex, clock, until), mutex);
}

MANYGPU_EXPORT int pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  return unlocked_during(mutex, [&] { return MANYGPU_REAL(pthread_cond_wait)(condition, mutex); });
}

MANYGPU_EXPORT int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                          const timespec* until) {
  const auto wait = [&] { return MANYGPU_REAL(pthread_cond_timedwait)(condition, mutex, until); };
  return unlocked_during(mutex, [&] { return asleep(wait); });
}

MANYGPU_EXPORT int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                          clockid_t clock, const timespec* until) {
  const auto wait = [&] {
    return MANYGPU_REAL(pthread_cond_clockwait)(condition, mutex, clock, until);
  };
  return unlocked_during(mutex, [&] { return asleep(wait); });
}

MANYGPU_EXPORT int pthread_barrier_wait(pthread_barrier_t* barrier) {
  release_at(barrier);
  const int result = MANYGPU_REAL(pthread_barrier_wait)(barrier);
  acquire_at(barrier);
  return result;
}

// Whoever returns has either run the routine or comes after the thread that did.
MANYGPU_EXPORT int pthread_once(pthread_once_t* once, void (*routine)()) {
  static thread_local pthread_once_t* current_once;
  static thread_local void (*current_routine)();
  current_once = once;
  current_routine = routine;
  const auto run_and_release = [] {
    const pthread_once_t* mine = current_once;
    current_routine();
    release_at(mine);
  };
  return acquired_if_zero(MANYGPU_REAL(pthread_once)(once, run_and_release), once);
}

// The guards of function-local statics.
namespace __cxxabiv1 {

MANYGPU_EXPORT int __cxa_guard_acquire(__guard* guard) {
  return acquired_if_zero(MANYGPU_REAL(__cxa_guard_acquire)(guard), guard);
}

MANYGPU_EXPORT void __cxa_guard_release(__guard* guard) noexcept {
  release_at(guard);
  MANYGPU_REAL(__cxa_guard_release)(guard);
}

}  // namespace __cxxabiv1

MANYGPU_EXPORT int pthread_create(pthread_t* handle, const pthread_attr_t* attributes,
                                  void* (*routine)(void*), void* argument) {
  const auto create = MANYGPU_REAL(pthread_create);
  const auto start_with = [&](void* (*first)(void*), HostThread* thread) {
    auto packed = std::make_unique<Start>(Start{routine, argument, thread});
    const int result = create(handle, attributes, first, packed.get());
    // NOLINTNEXTLINE(bugprone-unused-return-value): it is the thread's now.
    if (result == 0) static_cast<void>(packed.release());
    return result;
  };
  if (locals.inside) return start_with(run_unobserved, nullptr);
  if (!called_by_program()) return create(handle, attributes, routine, argument);

  const Entry entry(machine().hosts);
  Meeting start;
  entry.thread().release(start);
  HostThread& thread = machine().hosts.announce(start);
  thread.range = entry.thread().range;
  const int result = start_with(run_thread, &thread);
  if (result == 0) {
    machine().hosts.by_handle[*handle] = &thread;
  } else {
    machine().hosts.finish(thread);
  }
  return result;
}

MANYGPU_EXPORT int pthread_join(pthread_t handle, void** value) {
  HostThread* joined = nullptr;
  if (called_by_program()) {
    const Entry entry(machine().hosts);
    joined = machine().hosts.by_handle[handle];
    if (joined != nullptr && joined->state != HostThread::State::gone) {
      joined->joiner = &entry.thread();
      machine().hosts.set_waiting(entry.thread());
    }
  }
  const int result = MANYGPU_REAL(pthread_join)(handle, value);
  if (joined != nullptr) after_join(machine(), *joined, /*succeeded=*/result == 0);
  return result;
}

MANYGPU_EXPORT pid_t wait(int* status) {
  return awaiting_children([&] { return MANYGPU_REAL(wait)(status); });
}

MANYGPU_EXPORT pid_t waitpid(pid_t child, int* status, int options) {
  return awaiting_children([&] { return MANYGPU_REAL(waitpid)(child, status, options); });
}

MANYGPU_EXPORT int nanosleep(const timespec* time, timespec* left) {
  return sleep_for(seconds_in(time), [&] { return MANYGPU_REAL(nanosleep)(time, left); });
}

MANYGPU_EXPORT int clock_nanosleep(clockid_t clock, int flags, const timespec* time,
                                   timespec* left) {
  return sleep_for(flags == TIMER_ABSTIME ? 0 : seconds_in(time),
                   [&] { return MANYGPU_REAL(clock_nanosleep)(clock, flags, time, left); });
}

MANYGPU_EXPORT int usleep(useconds_t microseconds) {
  return sleep_for(1e-6 * microseconds, [&] { return MANYGPU_REAL(usleep)(microseconds); });
}

MANYGPU_EXPORT unsigned sleep(unsigned seconds) {
  return sleep_for(seconds, [&] { return MANYGPU_REAL(sleep)(seconds); });
}
