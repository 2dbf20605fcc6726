// A mutex in memory that processes share. If its holder dies, the next one gets it.
#pragma once

#include <pthread.h>

#include <cerrno>
#include <ctime>

namespace manygpu::sim {

class SharedMutex {
 public:
  SharedMutex() {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&mutex_, &attributes);
    pthread_mutexattr_destroy(&attributes);
  }

  void lock() { taken(pthread_mutex_lock(&mutex_)); }
  void unlock() { pthread_mutex_unlock(&mutex_); }

  // Gives up after a tenth of a second at most.
  bool try_lock_briefly() {
    constexpr long tenth = 100'000'000;
    timespec until{};
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += tenth;
    until.tv_sec += until.tv_nsec / (10 * tenth);
    until.tv_nsec %= 10 * tenth;
    return taken(pthread_mutex_timedlock(&mutex_, &until));
  }

 private:
  bool taken(int result) {
    return (result == EOWNERDEAD ? pthread_mutex_consistent(&mutex_) : result) == 0;
  }

  pthread_mutex_t mutex_{};
};

}  // namespace manygpu::sim
