// One-sided copies, which a GPU thread starts and which arrive some time later.
//
// Each stream has a courier for each route: an agent that makes the copies' accesses. Nobody is
// ordered after those until a thread completes the transfers, or a signal vouches for them.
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
  void fence();
  void complete();
  // Adds to what a signal at `address` releases.
  void vouch(std::uintptr_t address, const Vouched& vouched);

 private:
  struct Courier {
    Agent agent;
    Tick fenced_until = 0;
    std::uint32_t copies = 0;
  };

  Courier& courier_for(int route);
  ActivityId activity_for(const char* call);
  // The copies that `stream` has started before this tick come before the running thread.
  Tick started_before(Agent stream) const;
  void add_fenced(Clock& clock, int route) const;

  Executor& executor_;
  Journal& journal_;
  std::map<std::pair<int, Agent>, Courier> couriers_;  // By route and stream.
  std::map<std::pair<ActivityId, std::string_view>, ActivityId> activities_;  // Of one kernel.
};

}  // namespace manygpu::sim
