#include "checks/deadlock.hpp"

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <set>
#include <tuple>

#include "support/text.hpp"

namespace manygpu::sim {
namespace {

// Where several processes or a library's ranks wait, the calls themselves know best what is wrong.
[[noreturn]] void report_waiting_partners(Findings& findings, const Standstill& standstill) {
  std::vector<Side> sides = standstill.running;
  sides.insert(sides.end(), standstill.hosts.begin(), standstill.hosts.end());
  const Diagnosis& words = findings.words();
  // A call that starts work and waits for it is there twice.
  std::set<std::tuple<std::optional<int>, int, std::string, std::string>> listed;
  words.prepare_places({{.kind = "", .message = "", .cure = "", .sides = sides}});
  std::erase_if(sides, [&](const Side& side) {
    const bool is_new =
        listed
            .emplace(words.process_of(side), words.journal()[side.activity].host_thread,
                     words.place_of(side.site).text(), side.call)
            .second;
    return !is_new && side.detail.empty();
  });
  std::ranges::stable_sort(sides, {}, [&](const Side& side) { return words.process_of(side); });

  std::vector<std::string> advice;
  advice.reserve(standstill.ended_processes.size() + sides.size());
  for (const int process : standstill.ended_processes)
    advice.push_back(text("Process ", process, " has ended."));
  const bool cause_is_known = std::ranges::any_of(sides, &Side::is_the_cause);
  for (const Side& side : sides) {
    if (!side.advice.empty() && side.is_the_cause == cause_is_known &&
        std::ranges::count(advice, side.advice) == 0)
      advice.push_back(side.advice);
  }
  if (advice.size() == standstill.ended_processes.size()) {
    advice.emplace_back(
        "No process will write the awaited value. Check that each signal or event goes to the "
        "right process, with the value that it expects, and that all make the same collective "
        "calls.");
  }
  findings.report_fatal({"deadlock",
                         text("the ", findings.journal().job ? "processes" : "ranks",
                              " wait for something that will never happen"),
                         boost::algorithm::join(advice, " "), sides});
}

}  // namespace

void report_deadlock(Findings& findings, const Standstill& standstill) {
  const auto& [running, queued, hosts, lacks_room, failed_gpu, ended_processes] = standstill;
  const auto advises = [](const Side& side) { return !side.advice.empty(); };
  const bool among_partners = findings.journal().job || std::ranges::any_of(running, advises) ||
                              std::ranges::any_of(hosts, advises);
  if (among_partners && !lacks_room && !failed_gpu) report_waiting_partners(findings, standstill);

  std::vector<Side> sides = running;
  const bool on_gpus = !sides.empty();
  std::string cure = "Nothing that is running will write the awaited value. ";
  if (!on_gpus) {
    cure += "Launch the work that sets the flag before polling it, and check that it does set it.";
  } else if (running.size() + queued.size() == 1) {
    cure +=
        "This is the only work on the GPUs. If its own threads or the host should end the wait, "
        "check that they do so on every path, the release of a lock included. If other work "
        "should, queue that before the host waits.";
  } else {
    cure +=
        "If a kernel waits for a partner, launch all partners before the first synchronizing "
        "call, and check that each sets its flag.";
  }
  if (lacks_room) {
    cure =
        "Waiting blocks stay resident on the GPU, so the blocks that they wait for never start. "
        "All must be resident at once: size the grids from the occupancy.";
  } else if (!queued.empty()) {
    cure += " A kernel that is queued behind a waiting one cannot help it: give it its own stream.";
  }
  if (failed_gpu) {
    cure =
        text("GPU ", *failed_gpu, " has failed, and will never write the awaited value. To detect ",
             "that at once, wait for each GPU in a host thread of its own.");
  }
  sides.insert(sides.end(), queued.begin(), queued.end());
  sides.insert(sides.end(), hosts.begin(), hosts.end());
  findings.report_fatal({"deadlock",
                         on_gpus ? "the GPUs wait for something that will never happen"
                                 : "the host waits for a flag that no queued work will set",
                         cure, sides});
}

}  // namespace manygpu::sim
