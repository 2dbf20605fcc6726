// Hands out ticks and agents, and remembers whose each tick was.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "order/clock.hpp"

namespace manygpu::sim {

// The number of an entry in the journal.
using ActivityId = std::uint32_t;

// One block of a kernel, or a copy, a host function or a host thread (whose block is 0).
struct Actor {
  // The tick under which clocks know its access at `tick`.
  Tick dates(Tick tick) const { return tick_at_home != 0 ? tick_at_home : tick; }

  Agent agent = 0;
  ActivityId activity = 0;
  std::uint32_t block = 0;
  int gpu = 0;            // Or on_host, or in_library.
  Tick tick_at_home = 0;  // Of an access that another process has made.
};

// In place of a GPU, for a library that works beside the host's threads.
inline constexpr int in_library = -2;

// How far apart two actors are, and so the least scope of an atomic or a fence between them.
enum class Reach : std::uint8_t { block, device, system };

inline Reach reach_between(const Actor& one, const Actor& other) {
  if (one.activity == other.activity && one.block == other.block) return Reach::block;
  return one.gpu == other.gpu && one.gpu >= 0 ? Reach::device : Reach::system;
}

class History {
 public:
  // An actor dates its accesses with one tick until it next releases something.
  Tick open_tick(const Actor& actor);

  // Later than every tick so far.
  Tick now() const { return first_recent_ + static_cast<Tick>(recent_.size()); }

  const Actor& actor_at(Tick tick) const {
    return tick >= first_recent_ ? recent_[tick - first_recent_] : old_[old_index(tick)].actor;
  }

  // Reuses a retired agent whose work is all behind `creator`, so that clocks do not grow with
  // every stream that a loop creates and destroys.
  Agent new_agent(const Clock& creator);
  void retire(Agent agent, Tick last) { retired_.push_back({agent, last}); }
  std::size_t agents() const { return last_ticks_.size(); }

  // A tick before which all accesses are covered by `known`, which is indexed by agent.
  Tick horizon(std::span<const Tick> known) const;

  // The ticks that something still holds.
  class Census {
   public:
    explicit Census(const History& history)
        : history_(history), held_(history.old_.size() + history.recent_.size()) {}

    void add(Tick tick) {
      ++size_;
      if (std::exchange(last_, tick) != tick && tick != 0) held_[history_.index_of(tick)] = true;
    }
    // Counting repeats.
    std::size_t size() const { return size_; }

   private:
    friend class History;

    const History& history_;
    std::vector<bool> held_;
    Tick last_ = 0;
    std::size_t size_ = 0;
  };

  // Forgets whose all other ticks were. Returns the activities of those that remain.
  std::vector<ActivityId> keep_only(const Census& census);
  std::size_t ticks_since_census() const { return recent_.size(); }

 private:
  struct Retired {
    Agent agent;
    Tick last;
  };

  struct OldTick {
    Tick tick;
    Actor actor;
  };

  std::size_t old_index(Tick tick) const;
  // Among the old ticks and then the recent ones.
  std::size_t index_of(Tick tick) const {
    return tick >= first_recent_ ? old_.size() + (tick - first_recent_) : old_index(tick);
  }

  std::vector<Actor> recent_;  // Of every tick since the last census.
  Tick first_recent_ = 1;
  std::vector<OldTick> old_;            // Sorted.
  mutable std::size_t last_found_ = 0;  // Neighboring bytes mostly have the same tick.
  std::deque<Retired> retired_;
  std::vector<Tick> last_ticks_;  // By agent.
  Tick first_strangers_tick_ = std::numeric_limits<Tick>::max();
};

}  // namespace manygpu::sim
