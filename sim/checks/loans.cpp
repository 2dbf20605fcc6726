#include "checks/loans.hpp"

#include "checks/communication.hpp"
#include "checks/unwritten_reads.hpp"

namespace manygpu::sim {

const char* Loans::Open::conflict(std::uintptr_t address, std::size_t bytes,
                                  bool access_writes) const {
  const auto overlaps = [=](const std::map<std::uintptr_t, std::uintptr_t>& spans) {
    const auto next = spans.upper_bound(address);
    return next != spans.end() && next->second < address + bytes;
  };
  if (!watched) return nullptr;
  if (overlaps(writes)) return "write";
  return access_writes && overlaps(reads) ? "read" : nullptr;
}

Loan Loans::open(const Side& call, const Clock& clock) {
  const Loan loan = journal_.add_uncounted({.kind = Activity::Kind::message,
                                            .name = call.call,
                                            .site = call.site,
                                            .host_thread = journal_[call.activity].host_thread});
  open_.emplace(loan, Open{history_.new_agent(clock)});
  return loan;
}

void Loans::add(Loan loan, Allocation* allocation, const Span& span, bool writes,
                const Clock& clock) {
  Open& open = open_.at(loan);
  const Access access{address_of(span.start), span.bytes, writes, Style::plain, 0};
  const Side side{verb(access), journal_[loan].site, loan};
  if (allocation == nullptr) {
    check(access.address, access.bytes, writes, [&] { return side; });
    (writes ? open.writes : open.reads)[access.address + access.bytes] = access.address;
    return;
  }
  const Viewpoint view{.actor = {.agent = open.agent, .activity = loan, .gpu = in_library},
                       .tick = &open.tick,
                       .clocks = {&clock}};
  const bool written = races_.check(*allocation, access, side.site, view);
  if (!written && !writes && allocation->kind == MemoryKind::device)
    suspect_unwritten_read(findings_, *allocation, access.address, side);
}

void Loans::watch(Loan loan) {
  Open& open = open_.at(loan);
  open.watched = !open.reads.empty() || !open.writes.empty();
  if (open.watched) ++watched_;
  for (const auto* spans : {&open.reads, &open.writes}) {
    for (const auto& [end, start] : *spans) memory_.watch(start, end - start);
  }
}

void Loans::close(Loan loan, Clock& clock) {
  const Open open = std::move(open_.extract(loan).mapped());
  journal_[loan].done = true;
  clock.learn(Party(open.agent), history_.now());
  history_.retire(open.agent, history_.now());
  if (!open.watched) return;
  --watched_;
  for (const auto* spans : {&open.reads, &open.writes}) {
    for (const auto& [end, start] : *spans) memory_.unwatch(start, end - start);
  }
}

void Loans::report(Loan loan, const char* action, const Side& use) {
  findings_.report_mistake(
      race_with_open_message(findings_.words(), {action, journal_[loan].site, loan}, use));
}

}  // namespace manygpu::sim
