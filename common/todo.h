// todo(n) marks where exercise n is still to be written, in host or in device code.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "common/backend.h"
#include "common/status.h"

#define todo(n) ::manygpu::reach_todo((MANYGPU_KEEP_ON_HOST(::manygpu::kTodoListed<n>), n))

#define MANYGPU_TODO_MESSAGE "exercise %d is open: write it in place of todo(%d)\n"

namespace manygpu {

// Simulated kernels call it too, and the attribute lets them read the host's `stdout`.
[[noreturn, gnu::no_sanitize_thread]] inline void todo_on_host(int exercise) {
  std::fflush(stdout);
  dprintf(2, MANYGPU_TODO_MESSAGE, exercise, exercise);
  std::_Exit(kFailed);
}

// The first thread to arrive prints and ends the kernel, which fails the host's next CHECK. The
// others must neither run on without the missing code nor end the kernel before it has printed.
inline __device__ void todo_on_device(int exercise) {
  static int arrived = 0;
  if (atomicExch(&arrived, 1) == 0) {
    printf(MANYGPU_TODO_MESSAGE, exercise, exercise);
  } else {
    constexpr long long kPatience = 20'000'000'000;  // clock ticks
    const long long start = clock64();
    while (clock64() - start < kPatience) {
    }
  }
  __trap();
}

// It does not return, so a function that lacks its `return` still compiles without a warning.
[[noreturn]] inline __host__ __device__ void reach_todo(int exercise) {
  MANYGPU_HOST_OR_DEVICE(todo_on_host(exercise), todo_on_device(exercise));
  __builtin_unreachable();
}

// A run ends at the first todo that it reaches. So that a check can name the others too, the
// program lists them as it starts, if asked.
inline bool list_todo(int exercise) {
  if (std::getenv("MANYGPU_LIST_TODOS") == nullptr) return false;
  return dprintf(2, "todo(%d) is in the program\n", exercise) > 0;
}

template <int kExercise>
inline const bool kTodoListed = list_todo(kExercise);

}  // namespace manygpu
