// Two processes without MPI: a parent and its child, joined by pipes.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

#include "scene.hpp"

namespace scene {

// One process's ends of the two pipes. What it sends must be small enough to go in one piece.
struct Partner {
  int from;
  int to;

  template <typename T>
  void send(const T& value) const {
    CHECK(write(to, &value, sizeof value) != sizeof value);
  }

  template <typename T>
  T receive() const {
    T value{};
    CHECK(read(from, &value, sizeof value) != sizeof value);
    return value;
  }

  void tell() const { send('!'); }
  void hear() const { receive<char>(); }
};

// Calls each function in a process of its own, with its Partner and these arguments, and says
// whether both answers were right. CUDA must not have been called yet: it does not survive a fork.
template <typename Function, typename... Arguments>
bool forked(Function in_parent, Function in_child, Arguments... arguments) {
  int down[2] = {};
  int up[2] = {};
  CHECK(pipe(down));
  CHECK(pipe(up));
  const pid_t child = fork();
  CHECK(child < 0);
  close(child == 0 ? down[1] : up[1]);
  if (child == 0) {
    const bool right = in_child(Partner{down[0], up[1]}, arguments...);
    clear();
    std::exit(right ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  const bool right = in_parent(Partner{up[0], down[1]}, arguments...);
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0 && right;
}

}  // namespace scene
