// Accesses that nothing orders.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_set>
#include <utility>

#include "checks/race_words.hpp"
#include "findings/findings.hpp"
#include "memory/access.hpp"
#include "memory/allocation.hpp"
#include "order/viewpoint.hpp"

namespace manygpu::sim {

inline const char* verb(const Access& access) { return verb_of(access.style, access.writes); }

class RaceCheck {
 public:
  RaceCheck(Findings& findings, History& history, const Preset& preset)
      : findings_(findings), history_(history), preset_(preset) {}

  // Records the access, and reports a race. Returns whether any of its bytes was written before.
  //
  // A loop of compare-and-swap commonly starts from a plain read, which does no harm however stale
  // it is. So an `atomic` that compares excuses the instruction with which its thread read the
  // word.
  bool check(Allocation& allocation, const Access& access, Site site, const Viewpoint& view,
             const AtomicOperation* atomic = nullptr);

  // Of each access to another process's memory.
  using TellOwner = std::function<void(const Allocation&, const Access&, Stamp, const Viewpoint&)>;
  void tell_owners_through(TellOwner tell) { tell_owner_ = std::move(tell); }

  // Freeing is a write of everything.
  void check_free(const Allocation& allocation, const Side& side, const Viewpoint& view);

  // Whoever is at `view`, as a side.
  Side side_in(const Viewpoint& view, const std::string& action, Site site) const;
  Side side_from(Stamp stamp) const;

 private:
  Stamp stamp_at(const Viewpoint& view, Site site, Style style, bool writes);
  // None if it is one of narrow atomics, which this reports itself.
  std::optional<Finding> race(const Allocation& allocation, Stamp conflict, Stamp access,
                              const Viewpoint& view);
  void judge(const Allocation& allocation, Stamp conflict, Stamp access, const Viewpoint& view);
  void excuse_guess(Stamp own_read, const Viewpoint& view);

  Findings& findings_;
  History& history_;
  const Preset& preset_;
  std::unordered_set<Site> guessing_reads_;
  TellOwner tell_owner_;
};

}  // namespace manygpu::sim
