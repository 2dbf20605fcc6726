// One-sided copies, which a GPU thread starts and which arrive some time later.
//
// A courier makes their accesses: an agent for each stream, route and line, with the blocks and
// threads of that stream's kernels. To complete copies is to turn what a thread knows of a stream
// into facts about its couriers. So that covers exactly the copies that are ordered before it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include "execution/executor.hpp"
#include "library/one_sided.hpp"

namespace manygpu::sim {

// All of it is for the running GPU thread.
class Transfers {
 public:
  Transfers(Executor& executor, Journal& journal) : executor_(executor), journal_(journal) {}

  std::optional<Receipt> start(const Caller& caller, const OneSidedCopy& copy);
  void fence() { cover(/*completes=*/false); }
  void complete() { cover(/*completes=*/true); }
  // Adds to what a signal at `address` releases.
  void vouch(std::uintptr_t address, const Vouched& vouched);

 private:
  // A fence makes facts about `fenced`, which has no accesses. They count as facts about `agent`
  // for whatever then takes the same route.
  struct Courier {
    Agent agent;
    Agent fenced;
    int route;
  };

  const Courier& courier_for(int route, Site site);
  ActivityId activity_for(const char* call);
  void cover(bool completes);
  // All that is before what the thread now sends on that route.
  SharedClock release_on(std::optional<int> route) const;

  Executor& executor_;
  Journal& journal_;
  std::map<Agent, std::map<std::pair<int, Site>, Courier>> couriers_;  // By stream.
  std::map<Agent, Courier> by_fenced_;
  std::map<std::pair<ActivityId, std::string_view>, ActivityId> activities_;  // Of one kernel.
};

// Finds the target of an access that a library's call makes, and counts it. Null for a local.
Allocation* reach_for_library(Executor& executor, const Caller& caller, Access& access);

}  // namespace manygpu::sim
