#include "machine/collector.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "machine/machine.hpp"

namespace manygpu::sim {
namespace {

ActivityId oldest_unfinished_work(const Journal& journal) {
  for (const auto& [id, activity] : journal.activities()) {
    if (activity.stream >= 0 && !activity.done) return id;
  }
  return journal.next_id();
}

// A stale pointer is named however late it is used, so freed allocations are never forgotten. But
// one record serves for all that a diagnosis would describe alike.
void merge_freed_allocations(AddressSpace& memory, const Journal& journal, bool for_a_trace) {
  // A call that is waiting may still hold one that another thread has just freed.
  constexpr std::uint32_t grace = 1024;
  const ActivityId unfinished = oldest_unfinished_work(journal);
  const auto is_forgettable = [&](const Allocation& allocation) {
    const auto is_reported = [=](const ManagedPage& page) {
      return for_a_trace || page.bounces() || page.is_advised();
    };
    return allocation.freed && !allocation.in_a_graph && allocation.sharing == nullptr &&
           allocation.freed->next_activity <= unfinished &&
           allocation.number + grace < memory.allocations().back().number &&
           std::ranges::none_of(allocation.pages, is_reported);
  };
  const auto description = [&](const Allocation& allocation) {
    const Activity& by = journal[allocation.freed->by];
    return std::tuple(allocation.kind, allocation.gpu, allocation.site, allocation.bytes,
                      allocation.freed->site, by.host_thread, by.gpu, by.stream);
  };

  std::map<decltype(description(memory.allocations().front())), Allocation*> twins;
  for (auto each = memory.allocations().begin(); each != memory.allocations().end();) {
    if (!is_forgettable(*each)) {
      ++each;
      continue;
    }
    const auto [twin, is_first] = twins.try_emplace(description(*each), &*each);
    each =
        is_first || each->stands_for_many ? std::next(each) : memory.replace(each, *twin->second);
  }
}

// What a later finding may name, apart from accesses.
std::set<ActivityId> named_activities(Machine& sim) {
  const std::vector<ActivityId> in_findings = sim.findings.activities();
  std::set<ActivityId> named(in_findings.begin(), in_findings.end());
  named.insert(sim.makers_of_library_handles.begin(), sim.makers_of_library_handles.end());
  for (const HostThread* thread : sim.hosts.living()) named.insert(thread->actor.activity);
  for (const Allocation& allocation : sim.memory.allocations()) {
    if (allocation.freed) named.insert(allocation.freed->by);
    if (allocation.pool != nullptr) named.insert(allocation.allocator.activity);
    if (const Variable* variable = allocation.variable; variable != nullptr && variable->change)
      named.insert(variable->change->call.activity);
  }
  for (const Gpu& gpu : sim.gpus) {
    for (const auto& [serial, stream] : gpu.streams()) {
      named.insert(stream->created.activity);
      if (stream->last_kernel) named.insert(stream->last_kernel->activity);
    }
  }
  for (const auto& [handle, event] : sim.events) {
    named.insert(event.created.activity);
    if (event.captured) named.insert(event.captured->call.activity);
  }
  for (const Capture& capture : sim.captures.all()) {
    named.insert(capture.beginning().call.activity);
    if (const auto& culprit = capture.invalidated_by()) named.insert(culprit->activity);
  }
  return named;
}

}  // namespace

void Collector::collect_if_due() {
  // A thread that has yet to enter its team will take on a range.
  if (weight() >= due_at_ && !sim_.hosts.expects_any()) collect();
}

std::size_t Collector::weight() const {
  return sim_.history.ticks_since_census() * sizeof(Actor) +
         sim_.journal.size() * sizeof(Activity) +
         sim_.memory.allocations().size() * sizeof(Allocation);
}

void Collector::collect() {
  merge_freed_allocations(sim_.memory, sim_.journal, !sim_.settings.trace.empty());

  History::Census census(sim_.history);
  std::set<RangeId> ranges;
  sim_.scheduler.add_ticks(census);
  for (const Allocation& allocation : sim_.memory.allocations())
    allocation.shadow.add_ticks(census);
  for (const HostThread* thread : sim_.hosts.living()) {
    census.add(thread->tick);
    ranges.insert(thread->range);
  }
  std::set<ActivityId> activities = named_activities(sim_);
  for (const ActivityId id : sim_.history.keep_only(census)) activities.insert(id);
  sim_.journal.keep_only(std::move(activities), std::move(ranges));

  // Garbage may grow to a part of what has been looked through, which keeps the time linear.
  const std::size_t looked_through = weight() + census.size() * sizeof(Stamp) +
                                     sim_.streams.size() * sizeof(Stream) +
                                     sim_.events.size() * sizeof(Event);
  due_at_ = weight() + std::max(least_garbage, looked_through / 4);
}

}  // namespace manygpu::sim
