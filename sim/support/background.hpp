// A thread of the simulator's own.
#pragma once

#include <csignal>
#include <thread>
#include <utility>

namespace manygpu::sim {

// It takes no signal, since the program may be keeping one for `sigwait`.
template <class Body>
void start_in_background(Body body) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread(std::move(body)).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace manygpu::sim
