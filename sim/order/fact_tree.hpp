// Facts about thousands of agents, in a tree that never changes, so that clocks can share its
// parts.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <utility>

#include "order/facts.hpp"

namespace manygpu::sim {

class FactTree {
 public:
  FactTree() = default;
  explicit FactTree(const Facts& facts);

  // Takes as long as the two differ.
  void join(const FactTree& other) { root_ = joined(root_, other.root_); }

  Tick until(Party party) const {
    const Node* node = find(party.agent() / agents_per_node);
    return node != nullptr ? node->facts.until(party) : 0;
  }
  // As Facts::raise.
  void raise(std::span<Tick> by_agent) const;

  template <class Use>
  void for_each(const Use& use) const {
    visit(root_, use);
  }

 private:
  static constexpr Agent agents_per_node = 32;
  static constexpr Agent branches = 8;

  // The root holds the first group of agents. Each digit of a later group's number picks a child.
  struct Node {
    bool operator==(const Node&) const = default;

    Facts facts;
    std::array<std::shared_ptr<const Node>, branches> children;
  };
  using Link = std::shared_ptr<const Node>;

  const Node* find(Agent group) const {
    const Node* node = root_.get();
    for (; group > 0 && node != nullptr; group = (group - 1) / branches) {
      node = node->children[(group - 1) % branches].get();
    }
    return node;
  }
  template <class Use>
  static void visit(const Link& node, const Use& use) {
    if (node == nullptr) return;
    node->facts.for_each(use);
    for (const Link& child : node->children) visit(child, use);
  }
  static Link with(const Link& node, Agent group, Facts facts);
  static Link joined(const Link& one, const Link& other);

  Link root_;
};

}  // namespace manygpu::sim
