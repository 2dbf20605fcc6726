// What a vector clock is made of, over a hierarchy: streams and host threads, blocks, threads.
//
// The simulator runs one thing at a time, so one counter, the tick, dates every access. A fact
// says: "all that this party did before that tick is ordered before me". One fact about a block
// stands for all its threads, and one about a stream for all its blocks, so few are needed.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace manygpu::sim {

// 0 means never.
using Tick = std::uint32_t;

// A stream or a host thread.
using Agent = std::uint32_t;

// Those of other processes come above this one's own, in a range for each such stranger. Their
// facts are in that process's ticks.
inline constexpr Agent first_strangers_agent = Agent{1} << 19;
inline constexpr Agent agents_per_stranger = 2048;
inline bool is_strangers(Agent agent) { return agent >= first_strangers_agent; }
inline Agent stranger_of(Agent agent) {
  return (agent - first_strangers_agent) / agents_per_stranger;
}
inline Agent agent_of_stranger(Agent stranger, Agent at_home) {
  return first_strangers_agent + stranger * agents_per_stranger + at_home % agents_per_stranger;
}

// An agent, one block of its kernels, or one thread of such a block. A party sorts right before
// those that it contains.
class Party {
 public:
  explicit Party(Agent agent) : key_(std::uint64_t{agent} << agent_shift) {}
  Party(Agent agent, std::uint32_t block)
      : key_(Party(agent).key_ | (std::uint64_t{block} + 1) << block_shift) {}
  Party(Agent agent, std::uint32_t block, std::uint32_t thread)
      : key_(Party(agent, block).key_ | (thread + 1)) {}

  Agent agent() const { return static_cast<Agent>(key_ >> agent_shift); }
  Party whole_agent() const { return truncated(agent_shift); }
  Party whole_block() const { return truncated(block_shift); }
  // The same block and thread.
  Party of_agent(Agent other) const {
    Party party(other);
    party.key_ |= key_ - whole_agent().key_;
    return party;
  }
  bool contains(Party other) const {
    return *this == other || *this == other.whole_block() || *this == other.whole_agent();
  }

  bool operator==(const Party& other) const { return key_ == other.key_; }
  bool operator<(const Party& other) const { return key_ < other.key_; }

 private:
  static constexpr int block_shift = 11;
  static constexpr int agent_shift = block_shift + 33;

  Party truncated(int shift) const {
    Party party = *this;
    party.key_ = key_ >> shift << shift;
    return party;
  }

  std::uint64_t key_;
};

class Facts {
 public:
  void learn(Party party, Tick until);
  void join(const Facts& other);
  // The same, without what `other` knows of `agent`.
  void join_others(const Facts& other, Agent agent);

  Tick until(Party party) const;

  // Raises each entry to the `until` of the whole agent with its index.
  void raise(std::span<Tick> by_agent) const;

  // Split by agent: the facts of each group that has any, with its number.
  std::vector<std::pair<Agent, Facts>> in_groups_of(Agent agents) const;

  // Drops those that `wider` implies.
  template <class Wider>
  void drop_known_to(const Wider& wider) {
    std::erase_if(facts_, [&](const Fact& fact) { return fact.until <= wider.until(fact.party); });
  }

  template <class Use>
  void for_each(const Use& use) const {
    for (const Fact& fact : facts_) use(fact.party, fact.until);
  }

  std::size_t size() const { return facts_.size(); }
  bool operator==(const Facts&) const = default;

 private:
  struct Fact {
    bool operator==(const Fact&) const = default;

    Party party;
    Tick until;
  };

  std::size_t position(Party party) const;
  Tick exactly(Party party) const;
  void drop_implied();
  void coarsen();

  std::vector<Fact> facts_;  // Sorted by party.
};

}  // namespace manygpu::sim
