#include "checks/loans.hpp"

#include <algorithm>

#include "checks/communication.hpp"
#include "checks/stream_order.hpp"
#include "checks/unwritten_reads.hpp"

namespace manygpu::sim {

Loan Loans::open(const Side& call, bool outlasts_call) {
  const Loan loan = journal_.add_uncounted({.kind = Activity::Kind::message,
                                            .name = call.call,
                                            .site = call.site,
                                            .host_thread = journal_[call.activity].host_thread});
  open_.emplace(loan, Open{outlasts_call});
  return loan;
}

Actor Loans::actor_of(Loan loan) {
  if (!agent_) agent_ = history_.new_agent({});
  std::optional<std::uint32_t>& slot = open_.at(loan).slot;
  if (!slot)
    slot = free_slots_.empty() ? slots_++ : free_slots_.extract(free_slots_.begin()).value();
  return {*agent_, loan, *slot, in_library};
}

void Loans::add(Loan loan, Allocation* allocation, const Span& span, bool writes,
                const Clock& clock) {
  Open& open = open_.at(loan);
  const Access access{address_of(span.start), span.bytes, writes, Style::plain, 0};
  const Site site = journal_[loan].site;
  const auto side = [&] { return Side{verb(access), site, loan}; };
  if (allocation != nullptr) {
    const Viewpoint view{.actor = actor_of(loan), .tick = &open.tick, .clocks = {&clock}};
    if (precedes_allocation(*allocation, view))
      report_use_before_allocation(findings_, *allocation, side());
    const bool written = races_.check(*allocation, access, site, view);
    if (!written && !writes && allocation->kind == MemoryKind::device)
      suspect_unwritten_read(findings_, *allocation, access.address, side());
    return;
  }

  check(access.address, access.bytes, writes, side, loan);
  if (!open.outlasts_call) return;
  open.pageables.push_back(
      pageables_.emplace(access.address, Pageable{access.bytes, loan, writes}));
  longest_pageable_ = std::max(longest_pageable_, access.bytes);
  memory_.watch(access.address, access.bytes);
  watches_any_ = true;
}

void Loans::close(Loan loan, Clock& clock) {
  const Open open = std::move(open_.extract(loan).mapped());
  journal_[loan].done = true;
  if (agent_ && open.slot) {
    free_slots_.insert(*open.slot);
    const bool was_the_last = free_slots_.size() == slots_;
    clock.learn(was_the_last ? Party(*agent_) : Party(*agent_, *open.slot), history_.now());
  }
  for (const auto& pageable : open.pageables) {
    memory_.unwatch(pageable->first, pageable->second.bytes);
    pageables_.erase(pageable);
  }
  watches_any_ = !pageables_.empty();
  if (pageables_.empty()) longest_pageable_ = 0;
}

const Loans::Pageable* Loans::conflict(std::uintptr_t address, std::size_t bytes, bool writes,
                                       std::optional<Loan> own) const {
  for (auto each = pageables_.upper_bound(address - std::min(address, longest_pageable_));
       each != pageables_.end() && each->first < address + bytes; ++each) {
    const auto& [start, lent] = *each;
    if (address < start + lent.bytes && (writes || lent.writes) && lent.loan != own) return &lent;
  }
  return nullptr;
}

void Loans::report(const Pageable& lent, const Side& use) {
  const Side message{lent.writes ? "write" : "read", journal_[lent.loan].site, lent.loan};
  findings_.report_mistake(race_with_open_message(findings_.words(), message, use));
}

}  // namespace manygpu::sim
