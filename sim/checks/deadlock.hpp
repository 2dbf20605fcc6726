// Waits that can never end.
#pragma once

#include <optional>
#include <vector>

#include "findings/findings.hpp"

namespace manygpu::sim {

// Who waits, when nothing can get any further.
struct Standstill {
  std::vector<Side> running;  // Work that has started.
  std::vector<Side> queued;   // The next kernel of each stream.
  std::vector<Side> hosts;
  bool lacks_room = false;  // Some blocks cannot start before others end.
  std::optional<int> failed_gpu;
  std::vector<int> ended_processes;
};

[[noreturn]] void report_deadlock(Findings& findings, const Standstill& standstill);

}  // namespace manygpu::sim
