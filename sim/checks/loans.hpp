// The buffers that MPI holds, from a call until its request is complete.
//
// For CUDA's memory a loan is like a block of a kernel, which only its end puts behind the host.
// Pageable memory has no shadow, so there each access is looked up among the open loans.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "checks/races.hpp"
#include "library/job.hpp"
#include "memory/address_space.hpp"

namespace manygpu::sim {

class Loans {
 public:
  Loans(History& history, Journal& journal, AddressSpace& memory, Findings& findings,
        RaceCheck& races)
      : history_(history), journal_(journal), memory_(memory), findings_(findings), races_(races) {}

  // Unless it `outlasts_call`, nothing can touch its pageable memory but the call itself.
  Loan open(const Side& call, bool outlasts_call);
  // The span lies within `allocation`, or that is null. The caller has `clock`.
  void add(Loan loan, Allocation* allocation, const Span& span, bool writes, const Clock& clock);
  void close(Loan loan, Clock& clock);

  bool watches_any() const { return watches_any_.load(std::memory_order_relaxed); }
  // Of an access to pageable memory by `side()`.
  template <class Who>
  void check(std::uintptr_t address, std::size_t bytes, bool writes, const Who& side,
             std::optional<Loan> own = std::nullopt) {
    if (const Pageable* lent = conflict(address, bytes, writes, own)) report(*lent, side());
  }

 private:
  struct Pageable {
    std::size_t bytes;
    Loan loan;
    bool writes;
  };
  using Pageables = std::multimap<std::uintptr_t, Pageable>;

  struct Open {
    bool outlasts_call;
    std::optional<std::uint32_t> slot{};  // Once it has some of CUDA's memory.
    Tick tick = 0;
    std::vector<Pageables::iterator> pageables{};
  };

  const Pageable* conflict(std::uintptr_t address, std::size_t bytes, bool writes,
                           std::optional<Loan> own) const;
  void report(const Pageable& lent, const Side& use);
  Actor actor_of(Loan loan);

  History& history_;
  Journal& journal_;
  AddressSpace& memory_;
  Findings& findings_;
  RaceCheck& races_;
  std::map<Loan, Open> open_;  // By their activities.

  // Slots are used again, so that clocks stay small.
  std::optional<Agent> agent_;
  std::uint32_t slots_ = 0;
  std::set<std::uint32_t> free_slots_;

  Pageables pageables_;
  std::size_t longest_pageable_ = 0;
  std::atomic<bool> watches_any_ = false;
};

}  // namespace manygpu::sim
