// Exit statuses, and the one way to end a program early.
#pragma once

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace manygpu {

enum Status : int {
  kPassed = 0,
  kFailed = 1,     // a wrong answer or a failed call
  kBadInput = 2,   // the command line asks for something impossible
  kCannotRun = 77  // this machine lacks something; CTest shows the test as skipped
};

inline const char* heading_of(Status status) {
  return status == kCannotRun ? "cannot run here: " : "error: ";
}

// If set, stop() passes its message here. In a job of many processes, it decides who prints.
inline void (*stop_handler)(Status status, const char* message) = nullptr;

// Prints a message as printf does, and ends the program. Any thread may call it.
// NOLINTNEXTLINE(modernize-avoid-variadic-functions): the compiler checks the format.
[[noreturn, gnu::format(printf, 2, 3)]] inline void stop(Status status, const char* format, ...) {
  std::fflush(stdout);
  flockfile(stderr);  // Never unlocked: when several threads fail at once, only the first prints.
  char message[4096];
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  if (stop_handler != nullptr) {
    stop_handler(status, message);
  } else {
    std::fprintf(stderr, "%s%s\n", heading_of(status), message);
  }
  // std::exit would tear the CUDA runtime down under threads that are still inside it.
  std::quick_exit(status);
}

}  // namespace manygpu
