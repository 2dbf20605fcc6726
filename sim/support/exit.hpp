// Ends the program from inside the simulator.
#pragma once

#include <unistd.h>
#include <csignal>
#include <cstdio>
#include <string>

namespace manygpu::sim {

enum class ExitStatus { failure = 1, bad_input = 2, mistake = 3 };

// Goes round the `stderr` stream, whose lock a failing thread of the program may hold.
inline void print_error(const std::string& message) {
  std::fflush(stdout);
  dprintf(STDERR_FILENO, "%s", message.c_str());
}

// Runs no destructor and no exit handler: other threads may be in the middle of their work.
[[noreturn]] inline void exit_now(int status) {
  std::fflush(stdout);
  _exit(status);
}

[[noreturn]] inline void crash_as_on_hardware() {
  std::raise(SIGSEGV);
  exit_now(128 + SIGSEGV);
}

[[noreturn]] inline void exit_with(ExitStatus status, const std::string& message) {
  print_error("error: " + message + "\n");
  exit_now(static_cast<int>(status));
}

}  // namespace manygpu::sim
