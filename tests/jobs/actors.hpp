// What the processes of a test job do, and how cases.sh directs them: they print their ids once
// they have met, and go on when the file `go` appears.
#pragma once

#include <unistd.h>

#include <cstdio>

#include "../mistakes/nccl_scene.hpp"

namespace scene {

inline void say_ready() {
  alarm(200);  // If the test fails, this process must not stay for ever.
  std::printf("ready %d\n", getpid());
  std::fflush(stdout);
}

inline bool may_go() { return access("go", F_OK) == 0; }

// The mistake is a host-access.
inline void make_a_mistake_when_told(const Member& me) {
  while (!may_go()) usleep(10'000);
  *me.in = 1;
}

inline void wait_in_nccl(const Member& me, int sender) {
  CHECK(ncclRecv(me.out, n, ncclInt, sender, me.comm, me.stream));
  CHECK(cudaStreamSynchronize(me.stream));
}

}  // namespace scene
