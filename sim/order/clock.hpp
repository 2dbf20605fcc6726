// Happens-before, as a vector clock: all that is ordered before its holder.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "order/fact_tree.hpp"

namespace manygpu::sim {

class Clock {
 public:
  // Adds: all that `party` did before `until` is ordered before the holder of this clock.
  void learn(Party party, Tick until) { own_.learn(party, until); }
  void join(const Clock& other);
  // The same for many, in a time that does not grow with their product.
  void join(std::span<const Clock* const> others);
  // The same as the first, but it may leave out what `other` knows of `agent`.
  void join_others(const Clock& other, Agent agent);

  bool covers(Party party, Tick tick) const { return tick < until(party); }
  Tick until(Party party) const {
    return std::max(own_.until(party), bulk_ != nullptr ? bulk_->facts.until(party) : 0);
  }

  // Raises each entry to the `until` of the whole agent with its index.
  void raise(std::span<Tick> by_agent) const;

  // Calls `use` with the party and the `until` of each fact.
  template <class Use>
  void for_each(const Use& use) const {
    if (bulk_ != nullptr) bulk_->facts.for_each(use);
    own_.for_each(use);
  }

  // The facts that a copy has to copy.
  std::size_t size() const { return own_.size(); }
  // Keeps those few, however many streams there are. A host thread keeps them fewer, so that the
  // work that it issues can add some and still share its bulk.
  static constexpr std::size_t few_for_a_thread = 32;
  void compact(std::size_t few = 2 * few_for_a_thread);

 private:
  // Facts that many clocks share. A later generation of a lineage includes the earlier ones.
  struct Bulk {
    FactTree facts;
    std::shared_ptr<std::uint64_t> lineage;  // Holds its newest generation.
    std::uint64_t generation;
  };

  static Facts own_facts_of(std::span<const Clock* const> clocks);
  void join_bulk(const std::shared_ptr<const Bulk>& other);
  void add_to_bulk(const FactTree& facts);

  Facts own_;
  std::shared_ptr<const Bulk> bulk_;
};

// A clock that is cheap to hand on, since most holders never change it.
class SharedClock {
 public:
  const Clock* get() const { return clock_.get(); }
  explicit operator bool() const { return clock_ != nullptr; }

  Clock& edit();
  void join(const SharedClock& other);

 private:
  std::shared_ptr<Clock> clock_;
};

}  // namespace manygpu::sim
