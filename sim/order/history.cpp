#include "order/history.hpp"

#include <algorithm>
#include <limits>

#include "support/exit.hpp"

namespace manygpu::sim {

Tick History::open_tick(const Actor& actor) {
  const Tick tick = now();
  if (tick == std::numeric_limits<Tick>::max()) {
    exit_with(ExitStatus::failure,
              "the run is too long for the simulator's checks; shorten it, or set check=off");
  }
  recent_.push_back(actor);
  if (!is_strangers(actor.agent)) return last_ticks_[actor.agent] = tick;
  first_strangers_tick_ = std::min(first_strangers_tick_, tick);
  return tick;
}

Agent History::new_agent(const Clock& creator) {
  constexpr std::size_t most_tries = 16;
  for (std::size_t tries = std::min(retired_.size(), most_tries); tries > 0; --tries) {
    const Retired retired = retired_.front();
    retired_.pop_front();
    if (creator.until(Party(retired.agent)) >= retired.last) return retired.agent;
    retired_.push_back(retired);
  }
  last_ticks_.push_back(0);
  return static_cast<Agent>(last_ticks_.size() - 1);
}

Tick History::horizon(std::span<const Tick> known) const {
  if (known.size() < agents()) return 1;
  Tick least = std::min(now(), first_strangers_tick_);
  for (Agent agent = 0; agent < agents(); ++agent) {
    const Tick last = last_ticks_[agent];
    if (last != 0 && last >= known[agent]) least = std::min(least, known[agent]);
  }
  return std::max<Tick>(least, 1);
}

std::size_t History::old_index(Tick tick) const {
  if (last_found_ < old_.size() && old_[last_found_].tick == tick) return last_found_;
  return last_found_ = std::ranges::lower_bound(old_, tick, {}, &OldTick::tick) - old_.begin();
}

std::vector<ActivityId> History::keep_only(const Census& census) {
  std::vector<OldTick> kept;
  auto held = census.held_.begin();
  for (const OldTick& old : old_) {
    if (*held++) kept.push_back(old);
  }
  for (const Actor& actor : recent_) {
    if (*held++) kept.push_back({first_recent_, actor});
    ++first_recent_;
  }
  recent_.clear();
  old_ = std::move(kept);

  std::vector<ActivityId> activities;
  activities.reserve(old_.size());
  for (const OldTick& old : old_) activities.push_back(old.actor.activity);
  return activities;
}

}  // namespace manygpu::sim
