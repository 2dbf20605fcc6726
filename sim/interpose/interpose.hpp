// The simulator stands in for some functions of the C and OpenMP libraries, to see how host threads
// order each other. Each stand-in calls the real function.
#pragma once

#include <dlfcn.h>

#include <atomic>
#include <cstdint>

#include "host/host_threads.hpp"
#include "machine/machine.hpp"
#include "support/export.hpp"

// The function that `name` stands in for. No guarded static, since guards are interposed too.
#define MANYGPU_REAL(name)                                                        \
  ([] {                                                                           \
    static std::atomic<void*> real = nullptr;                                     \
    if (real.load() == nullptr) real = ::manygpu::sim::find_real_function(#name); \
    return reinterpret_cast<decltype(&(name))>(real.load());                      \
  }())

namespace manygpu::sim {

void* find_real_function(const char* name);

// Whether a stand-in was called by the program, and not by the simulator.
inline bool called_by_program() { return the_machine.is_made && !locals.inside; }

// The calling thread has just taken, or is about to give up, the lock or flag at `address`. A lock
// passes on no modelled time, since it is chance who gets it first.
void acquire_at(const volatile void* address);
void release_at(const volatile void* address);

// The same for a lock that one thread holds at a time.
void lock_at(const volatile void* address);
void unlock_at(const volatile void* address);

}  // namespace manygpu::sim
