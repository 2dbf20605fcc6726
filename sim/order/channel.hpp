// What travels through a flag, a counter or a lock, from those who release to those who acquire.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "order/clock.hpp"
#include "order/history.hpp"

namespace manygpu::sim {

inline constexpr std::array all_reaches{Reach::block, Reach::device, Reach::system};

class ClockByReach {
 public:
  SharedClock& operator[](Reach reach) { return clocks_[static_cast<std::size_t>(reach)]; }
  const SharedClock& operator[](Reach reach) const {
    return clocks_[static_cast<std::size_t>(reach)];
  }

  void join(const ClockByReach& other) {
    for (const Reach reach : all_reaches) (*this)[reach].join(other[reach]);
  }

 private:
  std::array<SharedClock, all_reaches.size()> clocks_;
};

// What a thread, a block or a grid has learnt through atomics and fences.
struct Knowledge {
  SharedClock acquired;
  ClockByReach observed;  // Seen by relaxed loads: acquired at the next fence of that reach.
  ClockByReach fenced;    // Behind a fence of that reach: released by the next relaxed store.

  void join(const Knowledge& other) {
    acquired.join(other.acquired);
    observed.join(other.observed);
    fenced.join(other.fenced);
  }
};

// One address. Releases add up, as they do along a chain of read-modify-writes.
class Channel {
 public:
  struct Release {
    Actor by;
    Reach reach;
    SharedClock clock;
    bool only_that_block = true;
  };

  void release(const Actor& by, Reach reach, const SharedClock& clock) {
    const auto same = [&](const Release& release) {
      return release.reach == reach && release.by.gpu == by.gpu &&
             is_strangers(release.by.agent) == is_strangers(by.agent);
    };
    auto found = std::find_if(releases_.begin(), releases_.end(), same);
    if (found == releases_.end()) found = releases_.insert(found, Release{by, reach, {}});
    if (reach_between(found->by, by) > reach) *found = Release{by, reach, {}};
    found->only_that_block = found->only_that_block && reach_between(found->by, by) == Reach::block;
    found->clock.join(clock);
  }

  // What `reader` can acquire, each part under the reach that acquiring it takes.
  ClockByReach offer(const Actor& reader) const {
    ClockByReach offered;
    for (const Release& release : releases_) {
      Reach needed = reach_between(release.by, reader);
      if (needed > release.reach) continue;
      if (!release.only_that_block) {
        needed = std::max(needed, reader.gpu < 0 ? Reach::system : Reach::device);
      }
      offered[needed].join(release.clock);
    }
    return offered;
  }

  const std::vector<Release>& releases() const { return releases_; }

  // For the cost model: who last signalled to other kernels or to the host here, and when.
  struct Signal {
    ActivityId by = 0;
    double time = 0;
  };
  Signal signal;

 private:
  std::vector<Release> releases_;
};

}  // namespace manygpu::sim
