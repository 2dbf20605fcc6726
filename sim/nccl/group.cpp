#include "nccl/group.hpp"

#include <algorithm>
#include <optional>
#include <thread>
#include <utility>

#include "library/text.hpp"
#include "nccl/launch.hpp"
#include "nccl/overlaps.hpp"

namespace manygpu::nccl {
namespace {

using sim::Outlook;
using sim::text;

struct Group {
  int depth = 0;
  std::vector<Call> calls;
  std::vector<Founding> foundings;
  std::optional<Failure> failure;
};

// By thread. A thread's own storage would be gone before the static destructors.
Group& own_group() {
  static auto* const groups = new std::map<std::thread::id, Group>;
  return (*groups)[std::this_thread::get_id()];
}

// ---- Missing groups ----

struct Caller {
  std::thread::id thread;
  std::uint64_t group;
  int rank;
  sim::Moment call;
};

int callers_in_this_process(const Call& call) {
  const Communicator& comm = *call.comm;
  if (!call.terms.is_collective()) return comm.is_local(call.terms.other) ? 2 : 1;
  int callers = 0;
  for (int rank = 0; rank < comm.size(); ++rank) callers += comm.is_local(rank) ? 1 : 0;
  return callers;
}

// The first use of a route connects the ranks, and then the call does block.
void report_missing_group(const Caller& earlier, const Caller& later, bool is_first_use) {
  sim::report_between(
      is_first_use ? "deadlock" : "missing-group",
      text("one thread makes both sides of an NCCL call without a group, which ",
           is_first_use ? "hangs" : "can deadlock"),
      "A call may block until the other ranks have made theirs, and this thread cannot make those "
      "meanwhile. Put the calls between one ncclGroupStart and ncclGroupEnd, or give each rank a "
      "thread of its own.",
      {{"blocks", earlier.call, text("rank ", earlier.rank)},
       {"too late", later.call, text("rank ", later.rank)}});
}

// A call that is only captured blocks nobody.
void check_for_missing_group(const std::vector<Call>& calls) {
  static auto* const callers_by_name = new std::map<std::string, std::vector<Caller>>;
  static std::uint64_t groups = 0;
  ++groups;
  for (const Call& call : calls) {
    const std::string name = call.next_name(call.comm->calls);
    const Caller caller{std::this_thread::get_id(), groups, call.comm->rank, call.made};
    std::vector<Caller>& callers = (*callers_by_name)[name];
    const auto earlier = std::find_if(callers.begin(), callers.end(), [&](const Caller& other) {
      return other.thread == caller.thread && other.group != caller.group;
    });
    if (earlier != callers.end() && !sim::is_captured(call.stream))
      report_missing_group(*earlier, caller, name.substr(name.rfind('#')) == "#0");
    callers.push_back(caller);
    if (static_cast<int>(callers.size()) == callers_in_this_process(call))
      callers_by_name->erase(name);
  }
}

// ---- The end of a group ----

void found_all(std::vector<Founding>& foundings) {
  const Founding* unfinished = nullptr;
  std::optional<Failure> failure;
  const auto ask = [&] {
    Outlook outlook = Outlook::over;
    for (Founding& founding : foundings) founding.greet();
    for (const Founding& founding : foundings) {
      const Outlook own = founding.outlook();
      if (own != Outlook::over) unfinished = &founding;
      outlook = std::max(outlook, own);
    }
    return outlook;
  };
  sim::wait_until(ask, [&] { return unfinished->waiting(); });
  for (Founding& founding : foundings) {
    try {
      founding.finish();
    } catch (const Failure& own) {
      failure = own;
    }
  }
  if (failure) throw Failure{*failure};
}

void carry_out(Group group, bool is_explicit) {
  sim::forget_held_work();
  if (group.failure) throw Failure{*group.failure};
  if (!group.foundings.empty()) found_all(group.foundings);
  check_for_missing_group(group.calls);
  launch(group.calls, is_explicit);
}

}  // namespace

void start_group() { ++own_group().depth; }

void end_group() {
  Group& group = own_group();
  require(group.depth > 0, ncclInvalidUsage, "No group is open: ncclGroupStart is missing.");
  if (--group.depth == 0) carry_out(std::exchange(group, {}), /*is_explicit=*/true);
}

void in_group(const std::function<void()>& add) {
  Group& group = own_group();
  try {
    add();
  } catch (const Failure& failure) {
    if (group.depth == 0) group = {};
    if (group.depth > 0) group.failure = failure;
    sim::forget_held_work();
    throw;
  }
  if (group.depth == 0) carry_out(std::exchange(group, {}), /*is_explicit=*/false);
}

void add_call(Call call) {
  check_for_overlaps(call, own_group().calls);
  // Work in the group may still prepare the input of a call in place.
  const sim::Span result = overlap(call.source(), call.target()) ? sim::Span{} : call.target();
  sim::note_held_work(call.comm->gpu, call.stream, result, call.made);
  own_group().calls.push_back(std::move(call));
}

void add_founding(Founding founding) { own_group().foundings.push_back(std::move(founding)); }

}  // namespace manygpu::nccl
