// A party to a possible mistake, in a form that needs no journal and so can wait or travel.
#pragma once

#include "findings/finding.hpp"
#include "journal/activity.hpp"
#include "library/job.hpp"
#include "order/clock.hpp"

namespace manygpu::sim {

struct Witness {
  // What a diagnosis says of an activity.
  struct Doing {
    Activity::Kind kind = Activity::Kind::host_thread;
    int gpu = on_host;
    int stream = -1;
    int host_thread = 0;
    std::uint32_t threads_per_block = 0;
    bool in_per_thread_stream = false;
  };

  Side side;  // Its `activity` means nothing.
  Doing doing;
  std::string name;
  Site issued_at = 0;
  Process process = 0;  // 0 is this one.
};

struct MomentOfRun {
  Clock clock;
  double time;
  Witness witness;
};

}  // namespace manygpu::sim
