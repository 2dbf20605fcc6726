// Lays the journal out in lanes. docs/trace.md describes the format.
#include "report/trace.hpp"

#include <algorithm>
#include <cerrno>
#include <unordered_map>

#include "checks/libraries.hpp"
#include "findings/diagnosis.hpp"
#include "report/advice.hpp"
#include "report/trace_events.hpp"
#include "report/trace_pages.hpp"
#include "report/trace_places.hpp"
#include "support/text.hpp"

namespace manygpu::sim {
namespace {

constexpr int format_version = 1;

using Kind = Activity::Kind;
using Lane = TraceEvents::Lane;

std::string place_name(int place) { return place == on_host ? "host" : text("GPU ", place); }

Lane host_lane(int thread) { return {{0, "Host"}, {thread, text("thread ", thread)}}; }

Lane stream_lane(int gpu, int stream) {
  return {{1 + gpu, place_name(gpu)},
          {stream, stream == 0 ? "default stream" : text("stream ", stream)}};
}

// The host's links come first, one direction after the other.
Lane link_lane(const Transfer& transfer) {
  const int rank = transfer.to == on_host     ? transfer.from - max_gpus
                   : transfer.from == on_host ? transfer.to - 2 * max_gpus
                                              : transfer.from * max_gpus + transfer.to;
  return {{1 + max_gpus, "Links"},
          {rank, text(place_name(transfer.from), " → ", place_name(transfer.to))}};
}

Lane message_lane(const Library& library) {
  return {{2 + max_gpus, "Messages"}, {library.message_lane.value_or(0), library.name}};
}

const char* category_of(const Activity& work) {
  switch (work.kind) {
    case Kind::kernel:
      return "kernel";
    case Kind::copy:
      if ((work.copied.from == on_host) == (work.copied.to == on_host)) return "copy";
      return work.copied.from == on_host ? "copy_in" : "copy_out";
    case Kind::fill:
      return "fill";
    case Kind::prefetch:
      return "prefetch";
    case Kind::graph_launch:
      return "graph";
    default:
      return "other";
  }
}

void add_count(Json& args, const char* key, std::uint64_t count) {
  if (count > 0) args[key] = count;
}

void add_flag(Json& args, const char* key, bool set) {
  if (set) args[key] = true;
}

void add_figures(Json& args, const Activity& work) {
  add_count(args, "blocks", work.blocks);
  add_count(args, "threads_per_block", work.threads_per_block);
  add_flag(args, "cooperative", work.cooperative);
  add_count(args, "loaded_bytes", work.loaded_bytes);
  add_count(args, "stored_bytes", work.stored_bytes);
  add_count(args, "atomics", work.atomics);
  add_count(args, "system_atomics", work.system_atomics);
  add_count(args, "grid_barriers", work.grid_barriers);
  add_count(args, "multi_grid_barriers", work.multi_grid_barriers);
  add_count(args, "nodes", work.nodes);
  add_flag(args, "in_graph", work.in_graph());
  add_count(args, "bytes", work.copied.bytes);
  if (work.kind == Kind::copy && work.done) {
    args["from"] = place_name(work.copied.from);
    args["to"] = place_name(work.copied.to);
  }
  add_flag(args, "pageable", work.pageable);
  add_flag(args, "through_host", work.through_host);
  if (work.paging.faults + work.paging.migrations > 0) add_paging(args, work.paging);
  add_flag(args, "unfinished", !work.done);
}

// When the thread that made the call went on.
double end_of_call(const Activity& activity, const Latencies& latencies) {
  if (activity.kind == Kind::host_wait) return activity.end;
  return activity.issued + latencies.to_issue(activity.nodes);
}

// How long a copy took to start. It depends on the route, as in CostModel::copy.
double setup_of(const Activity& copy, const Latencies& latencies) {
  const auto [from, to, bytes] = copy.copied;
  const bool between_gpus = from != to && from != on_host && to != on_host;
  const double setup = !between_gpus       ? latencies.copy
                       : copy.through_host ? latencies.staged_copy
                                           : latencies.peer_copy;
  return std::clamp(copy.end - copy.start, 0.0, setup);
}

// Just after the last thing that is known, so that what was unfinished then has a length.
double end_of_run(const Journal& journal, const Latencies& latencies) {
  double end = 0;
  for (const auto& [id, activity] : journal.activities()) {
    if (!activity.traced) continue;
    end = std::max({end,
                    activity.issued + latencies.launch_node * static_cast<double>(activity.nodes),
                    activity.start, activity.end});
  }
  // A range may last beyond the point at which the trace is cut.
  for (const auto& [id, range] : journal.ranges()) {
    if (!journal.trace_is_cut()) end = std::max(end, range.end);
  }
  for (const PageEvent& event : journal.page_events()) end = std::max(end, event.time);
  for (const ExchangeEvent& event : journal.exchanges()) end = std::max(end, event.exchange.end);
  return end + latencies.issue + latencies.kernel;
}

Json json_of(const Diagnosis& words, const std::string& label,
             const std::vector<Finding>& findings) {
  Json list = Json::array();
  for (const Finding& finding : findings) {
    list.push_back({{"kind", words.said(finding.kind)},
                    {"message", words.said(finding.message)},
                    {"diagnosis", words.of(label, finding)}});
  }
  return list;
}

class Tracer {
 public:
  explicit Tracer(const Run& run) : run_(run) {}

  std::string trace() && {
    for (const Finding& mistake : run_.findings.mistakes()) add_mistake(mistake);
    add_ranges();
    for (const auto& [id, activity] : run_.journal().activities()) {
      if (activity.traced) add_activity(activity, id);
    }
    for (const ExchangeEvent& event : run_.journal().exchanges()) add_exchange(event);
    return std::move(events_).finish(other_data());
  }

 private:
  void add_mistake(const Finding& mistake) {
    for (const Side& side : mistake.sides) {
      blame_[side.activity] = mistake.kind;
      add_blamed_call(side, mistake.kind);
    }
    events_.add_instant(mistake.kind, "mistake", end_,
                        {{"message", run_.words().said(mistake.message)}});
  }

  // A library's call gets its slice when it ends, which one at fault never does.
  void add_blamed_call(const Side& side, const std::string& kind) {
    const std::string call = run_.words().what_is(side);
    const Library& library = library_of(call);
    if (!library.message_lane || run_.journal()[side.activity].stranger) return;
    Json args = places_.args_for(side.site);
    args.update({{"mistake", kind}, {"unfinished", true}});
    events_.add(message_lane(library),
                {call, "call", end_ - latencies_.kernel, end_, std::move(args)});
  }

  // A range that was never popped has no length in the journal. Here it covers what it holds.
  void add_ranges() {
    const Journal& journal = run_.journal();
    // Those of the trace are the first, with no gap in their numbers.
    std::vector<double> ends(1 + std::ranges::count_if(journal.ranges(), [](const auto& entry) {
                               return entry.second.traced;
                             }));
    for (const auto& [id, activity] : journal.activities()) {
      if (!activity.traced) continue;
      ends[activity.range] = std::max(ends[activity.range], end_of_call(activity, latencies_));
    }
    for (std::size_t id = ends.size() - 1; id > 0; --id) {
      const NamedRange& range = journal.ranges().at(id);
      ends[id] = std::max(ends[id], std::min(range.end, end_));
      ends[range.parent] = std::max(ends[range.parent], ends[id]);
    }

    for (std::size_t id = 1; id < ends.size(); ++id) {
      const NamedRange& range = journal.ranges().at(id);
      Json args = places_.args_for(range.site);
      if (range.host_paging.faults > 0) add_paging(args, range.host_paging);
      add_flag(args, "unfinished", range.end == range.start && ends[id] > range.start);
      events_.add(host_lane(range.host_thread),
                  {range.name, "range", range.start, ends[id], std::move(args), /*encloses=*/true});
    }
  }

  void add_activity(const Activity& activity, ActivityId id) {
    if (activity.kind == Kind::host_thread) return;
    const std::string name =
        activity.kind == Kind::kernel ? activity.name : run_.words().said(activity.name);
    Json args = places_.args_for(activity.site);
    if (activity.kind == Kind::host_wait) {
      events_.add(host_lane(activity.host_thread),
                  {name, "wait", activity.start, activity.end, std::move(args)});
      return;
    }

    // Work starts after its call, so a start of 0 is none.
    const bool started = activity.start > 0;
    if (blame_.contains(id)) args["mistake"] = blame_[id];
    add_flag(args, "never_started", !started);
    // A launch's nodes follow it in the journal, and share its call.
    if (!activity.in_graph()) {
      last_call_ = events_.add(host_lane(activity.host_thread),
                               {activity.kind == Kind::kernel ? "launch " + name : name, "call",
                                activity.issued, end_of_call(activity, latencies_), args});
    }
    if (!started) return;

    add_figures(args, activity);
    const bool is_graph = activity.kind == Kind::graph_launch;
    const TraceEvents::Slice work{
        is_graph ? "graph" : name,           category_of(activity), activity.start,
        activity.done ? activity.end : end_, std::move(args),       /*encloses=*/is_graph};
    events_.add_flow(last_call_, events_.add(stream_lane(activity.gpu, activity.stream), work));
    add_transfers(activity, work);
  }

  // A kernel's transfers may fall anywhere in its time. A copy's come one after another, once the
  // copy engine has started.
  void add_transfers(const Activity& activity, TraceEvents::Slice slice) {
    const bool in_turn = activity.kind == Kind::copy;
    if (in_turn) slice.start += setup_of(activity, latencies_);
    if (activity.kind == Kind::kernel) slice.category = "remote_access";
    const double seconds = slice.end - slice.start;
    for (const Transfer& transfer : activity.transfers) {
      if (in_turn) slice.end = slice.start + seconds / activity.transfers.size();
      slice.args = places_.args_for(activity.site);
      slice.args["bytes"] = transfer.bytes;
      slice.args["gpu"] = activity.gpu;
      slice.args["stream"] = activity.stream;
      events_.add(link_lane(transfer), slice);
      if (in_turn) slice.start = slice.end;
    }
  }

  void add_exchange(const ExchangeEvent& event) {
    const Exchange& exchange = event.exchange;
    Json args = places_.args_for(event.site);
    args["id"] = exchange.id;
    args["bytes"] = exchange.bytes;
    if (exchange.peer >= 0) args["peer"] = exchange.peer;
    events_.add(message_lane(library_of(event.call)),
                {event.call, exchange.role, exchange.start, exchange.end, std::move(args)});
  }

  Json other_data() {
    const Diagnosis& words = run_.words();
    std::vector<Finding> advice = advice_on(run_, run_.journal().ledger());
    if (run_.journal().trace_is_cut()) advice.insert(advice.begin(), note_on_cut_trace());
    Json data{{"format", "manygpu-trace"},
              {"version", format_version},
              {"times", "modelled"},
              {"program", program_invocation_short_name},
              {"machine", run_.topology.preset().name},
              {"gpus", run_.gpus.size()},
              {"end", trace_time(end_)},
              {"mistakes", json_of(words, "error", run_.findings.mistakes())},
              {"advice", json_of(words, "advice", advice)},
              {"managed", traced_managed_memory(run_, places_, end_)}};
    if (const auto& job = run_.journal().job)
      data["job"] = {{"id", job->id}, {"process", job->process}, {"processes", job->processes}};

    data["source"] = places_.quotes();
    return data;
  }

  const Run& run_;
  const Latencies& latencies_ = run_.topology.preset().latencies;
  const double end_ = end_of_run(run_.journal(), latencies_);
  TraceEvents events_;
  TracePlaces places_{run_};
  TraceEvents::SliceId last_call_ = 0;
  std::unordered_map<ActivityId, std::string> blame_;  // The kind of mistake it is a party to.
};

}  // namespace

std::string json_trace(const Run& run) { return Tracer(run).trace(); }

Finding note_on_cut_trace() {
  return {
      "trace-cut",
      text("the trace holds only the first ", Journal::most_traced_entries, " entries of this run"),
      "Trace a shorter run to see all of it. The report still counts everything."};
}

}  // namespace manygpu::sim
