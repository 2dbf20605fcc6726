#include "order/facts.hpp"

#include <algorithm>
#include <iterator>

namespace manygpu::sim {
namespace {

// Below this, inserting facts one by one beats merging two lists.
constexpr std::size_t few_facts = 16;

// Above this, facts about threads become facts about their blocks. That can hide a race behind a
// lock that thousands of threads have taken, and never invents one.
constexpr std::size_t many_facts = 1024;

}  // namespace

std::size_t Facts::position(Party party) const {
  const auto before = [](const Fact& fact, Party other) { return fact.party < other; };
  return std::lower_bound(facts_.begin(), facts_.end(), party, before) - facts_.begin();
}

Tick Facts::exactly(Party party) const {
  const std::size_t index = position(party);
  return index < facts_.size() && facts_[index].party == party ? facts_[index].until : 0;
}

Tick Facts::until(Party party) const {
  Tick latest = exactly(party.whole_agent());
  if (party == party.whole_agent()) return latest;
  latest = std::max(latest, exactly(party.whole_block()));
  return party == party.whole_block() ? latest : std::max(latest, exactly(party));
}

void Facts::learn(Party party, Tick until) {
  if (until <= this->until(party)) return;
  const auto first = facts_.begin() + static_cast<std::ptrdiff_t>(position(party));
  const auto last = std::find_if(first, facts_.end(),
                                 [party](const Fact& fact) { return !party.contains(fact.party); });
  const auto implied = [until](const Fact& fact) { return fact.until <= until; };
  const auto index = first - facts_.begin();
  facts_.erase(std::remove_if(first, last, implied), last);
  facts_.insert(facts_.begin() + index, Fact{party, until});
}

void Facts::join(const Facts& other) {
  if (&other == this) return;
  if (other.facts_.size() <= few_facts && !facts_.empty()) {
    for (const Fact& fact : other.facts_) learn(fact.party, fact.until);
    return;
  }
  std::vector<Fact> merged;
  merged.reserve(facts_.size() + other.facts_.size());
  std::merge(facts_.begin(), facts_.end(), other.facts_.begin(), other.facts_.end(),
             std::back_inserter(merged), [](const Fact& left, const Fact& right) {
               return left.party == right.party ? left.until > right.until
                                                : left.party < right.party;
             });
  facts_ = std::move(merged);
  drop_implied();
  if (facts_.size() > many_facts) coarsen();
}

void Facts::join_others(const Facts& other, Agent agent) {
  const std::size_t own_begin = other.position(Party(agent));
  const std::size_t own_end = other.position(Party(agent + 1));
  const auto copy = [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) learn(other.facts_[i].party, other.facts_[i].until);
  };
  copy(0, own_begin);
  copy(own_end, other.facts_.size());
  if (facts_.size() > many_facts) coarsen();
}

void Facts::drop_implied() {
  std::size_t kept = 0;
  const Fact* agent = nullptr;
  const Fact* block = nullptr;
  for (const Fact fact : facts_) {
    const auto implies = [&fact](const Fact* other) {
      return other != nullptr && other->party.contains(fact.party) && other->until >= fact.until;
    };
    if (implies(agent) || implies(block) || (kept > 0 && implies(&facts_[kept - 1]))) continue;
    const Fact* placed = &(facts_[kept++] = fact);
    if (fact.party == fact.party.whole_agent()) {
      agent = placed;
    } else if (fact.party == fact.party.whole_block()) {
      block = placed;
    }
  }
  facts_.erase(facts_.begin() + static_cast<std::ptrdiff_t>(kept), facts_.end());
}

void Facts::coarsen() {
  std::size_t kept = 0;
  for (const Fact fact : facts_) {
    const Party block = fact.party.whole_block();
    if (kept > 0 && facts_[kept - 1].party == block) {
      facts_[kept - 1].until = std::max(facts_[kept - 1].until, fact.until);
    } else {
      facts_[kept++] = Fact{block, fact.until};
    }
  }
  facts_.erase(facts_.begin() + static_cast<std::ptrdiff_t>(kept), facts_.end());
}

void Facts::raise(std::span<Tick> by_agent) const {
  for (const Fact& fact : facts_) {
    const Agent agent = fact.party.agent();
    if (agent >= by_agent.size()) return;
    if (fact.party == Party(agent)) by_agent[agent] = std::max(by_agent[agent], fact.until);
  }
}

std::vector<std::pair<Agent, Facts>> Facts::in_groups_of(Agent agents) const {
  std::vector<std::pair<Agent, Facts>> groups;
  for (const Fact& fact : facts_) {
    const Agent group = fact.party.agent() / agents;
    if (groups.empty() || groups.back().first != group) groups.emplace_back(group, Facts());
    groups.back().second.facts_.push_back(fact);
  }
  return groups;
}

}  // namespace manygpu::sim
