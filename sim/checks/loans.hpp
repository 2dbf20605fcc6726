// The buffers that MPI holds, from a call until its request is complete.
//
// For CUDA's memory a loan is an agent of its own, which only its end puts behind the host.
// Pageable memory has no shadow, so there the open loans are looked through at each access.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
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

  // `call` is made by a thread that has `clock`.
  Loan open(const Side& call, const Clock& clock);
  // The span lies within `allocation`, or that is null.
  void add(Loan loan, Allocation* allocation, const Span& span, bool writes, const Clock& clock);
  // Its pageable spans are checked from now on.
  void watch(Loan loan);
  void close(Loan loan, Clock& clock);

  bool watches_any() const { return watched_.load(std::memory_order_relaxed) > 0; }
  // Of the access to pageable memory by `side()`.
  template <class Who>
  void check(std::uintptr_t address, std::size_t bytes, bool writes, const Who& side) {
    for (const auto& [loan, open] : open_) {
      if (const char* action = open.conflict(address, bytes, writes)) report(loan, action, side());
    }
  }

 private:
  struct Open {
    // What the loan does with those bytes, if that races; or null.
    const char* conflict(std::uintptr_t address, std::size_t bytes, bool writes) const;

    Agent agent;
    Tick tick = 0;
    bool watched = false;
    // From the end of each pageable span to its start.
    std::map<std::uintptr_t, std::uintptr_t> reads{};
    std::map<std::uintptr_t, std::uintptr_t> writes{};
  };

  void report(Loan loan, const char* action, const Side& use);

  History& history_;
  Journal& journal_;
  AddressSpace& memory_;
  Findings& findings_;
  RaceCheck& races_;
  std::map<Loan, Open> open_;  // By their activities.
  std::atomic<int> watched_ = 0;
};

}  // namespace manygpu::sim
