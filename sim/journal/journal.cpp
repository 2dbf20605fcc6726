#include "journal/journal.hpp"

#include <algorithm>
#include <utility>

namespace manygpu::sim {
namespace {

bool is_queued_work(const Activity& activity) { return activity.stream >= 0; }

bool has_awaited(const Clock& clock, Agent agent, Tick end) {
  return clock.until(Party(agent)) >= end;
}

}  // namespace

bool Journal::takes_traced_entry() {
  if (tracing_ && ++traced_entries_ > most_traced_entries) {
    tracing_ = false;
    trace_is_cut_ = true;
  }
  return tracing_;
}

ActivityId Journal::add(Activity activity) {
  activity.traced = takes_traced_entry();
  activities_.emplace_hint(activities_.end(), next_activity_, std::move(activity));
  return next_activity_++;
}

ActivityId Journal::add_uncounted(Activity activity) {
  activity.tallied = true;
  activities_.emplace_hint(activities_.end(), next_activity_, std::move(activity));
  return next_activity_++;
}

void Journal::add(ExchangeEvent event) {
  if (takes_traced_entry()) exchanges_.push_back(std::move(event));
}

void Journal::add(const PageEvent& event) {
  if (tracing_ && !page_events_.empty()) {
    PageEvent& last = page_events_.back();
    if (last.allocation == event.allocation && last.holders == event.holders &&
        last.time == event.time && last.first_page + last.pages == event.first_page) {
      last.pages += event.pages;
      return;
    }
  }
  if (takes_traced_entry()) page_events_.push_back(event);
}

const Activity& Journal::as_issued(ActivityId id) const {
  const Activity& activity = (*this)[id];
  return activity.in_graph() ? (*this)[activity.graph_launch] : activity;
}

// ---- Ranges ----

RangeId Journal::open_range(NamedRange range) {
  range.first_activity = next_activity_;
  range.traced = takes_traced_entry();
  ranges_.emplace_hint(ranges_.end(), next_range_, std::move(range));
  return next_range_++;
}

void Journal::close_range(RangeId id, double time) {
  NamedRange& closed = range(id);
  closed.end = time;
  const Clock& awaited = *std::exchange(closed.awaited, nullptr);
  for (const auto& [agent, backlog] : std::exchange(closed.backlog, {})) {
    if (!has_awaited(awaited, agent, backlog.end)) closed.host.unawaited += backlog.work;
  }
  const auto unawaited = [&](const auto& entry) {
    const Activity& work = entry.second;
    if (work.tallied || !is_queued_work(work) || !issued_inside(work, id)) return false;
    return !work.done || !has_awaited(awaited, work.agent, work.end_tick);
  };
  closed.host.unawaited +=
      std::count_if(activities_.lower_bound(closed.first_activity), activities_.end(), unawaited);
}

bool Journal::issued_inside(const Activity& activity, RangeId id) const {
  RangeId around = activity.range;
  while (around > id) around = ranges_.at(around).parent;
  return around == id;
}

// The names of a range and of those around it, each once.
std::set<std::string> Journal::names_around(RangeId id) const {
  std::set<std::string> names;
  for (; id != 0; id = ranges_.at(id).parent) names.insert(ranges_.at(id).name);
  return names;
}

void Journal::add_to_backlogs(const Activity& work) {
  for (RangeId id = work.range; id != 0; id = range(id).parent) {
    const Clock* awaited = range(id).awaited;
    if (awaited == nullptr || has_awaited(*awaited, work.agent, work.end_tick)) continue;
    NamedRange::Backlog& backlog = range(id).backlog[work.agent];
    if (has_awaited(*awaited, work.agent, backlog.end)) backlog.work = 0;
    backlog = {backlog.work + 1, std::max(backlog.end, work.end_tick)};
  }
}

// ---- Adding up, and forgetting ----

void Journal::enter(Ledger& ledger, ActivityId id, const Activity& activity) const {
  ledger.end = std::max(ledger.end, activity.end);
  if (activity.kind == Activity::Kind::host_thread) ledger.host_paging += activity.paging;
  if (!is_queued_work(activity)) return;
  ledger.work.add(activity);
  for (const std::string& name : names_around(activity.range))
    ledger.ranges[name].work.add(activity);

  // The driver sends a small copy along with its commands, and nothing is lost.
  constexpr std::uint64_t small_bytes = std::uint64_t{64} * 1024;
  if (activity.pageable && activity.asynchronous && activity.copied.bytes > small_bytes) {
    ledger.pageable_copies.try_emplace(activity.site, id);
  }
}

void Journal::enter(Ledger& ledger, RangeId id, const NamedRange& range) const {
  if (id == 0) return;
  RangeTally& own = ledger.ranges[range.name];
  ++own.count;
  own.seconds += range.end - range.start;
  own.host.unawaited += range.host.unawaited;
  for (const std::string& name : names_around(id)) {
    RangeTally& around = ledger.ranges[name];
    around.host_paging += range.host_paging;
    around.host.waits += range.host.waits;
    around.host.early_waits += range.host.early_waits;
    around.host.locked_waits += range.host.locked_waits;
    around.host.default_stream_calls += range.host.default_stream_calls;
  }
}

Ledger Journal::ledger() const {
  Ledger whole = ledger_;
  for (const auto& [id, activity] : activities_) {
    if (!activity.tallied) enter(whole, id, activity);
  }
  for (const auto& [id, range] : ranges_) enter(whole, id, range);
  return whole;
}

void Journal::keep_only(std::set<ActivityId> activities, std::set<RangeId> ranges) {
  for (auto& [id, activity] : activities_) {
    if (!activity.done) ranges.insert(activity.range);
    if (!activity.done || std::exchange(activity.tallied, true)) continue;
    enter(ledger_, id, activity);
    if (is_queued_work(activity)) add_to_backlogs(activity);
  }
  for (const auto& [site, id] : ledger_.pageable_copies) activities.insert(id);

  // Newest first, since an entry refers only to older ones.
  for (auto entry = activities_.end(); entry != activities_.begin();) {
    const auto& [id, activity] = *--entry;
    if (activity.done && !activity.traced && !activities.contains(id)) {
      entry = activities_.erase(entry);
    } else {
      activities.insert(activity.graph_launch);
    }
  }
  for (auto entry = std::prev(ranges_.end()); entry != ranges_.begin(); --entry) {
    const auto& [id, range] = *entry;
    if (range.awaited == nullptr && !range.traced && !ranges.contains(id)) {
      enter(ledger_, id, range);
      entry = ranges_.erase(entry);
    } else {
      ranges.insert(range.parent);
    }
  }
}

}  // namespace manygpu::sim
