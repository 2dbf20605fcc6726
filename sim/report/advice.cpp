#include "report/advice.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "findings/diagnosis.hpp"
#include "support/text.hpp"

namespace manygpu::sim {
namespace {

void advise_on_idle_gpus(const Tally& work, int gpus, std::vector<Finding>& advice) {
  std::string idle;
  for (int gpu = 0; gpu < gpus; ++gpu) {
    if (work.of_gpu(gpu).totals.kernels == 0) idle += text(idle.empty() ? "" : ", ", "GPU ", gpu);
  }
  if (idle.empty() || work.totals().kernels == 0) return;
  advice.push_back(
      {"idle-gpus", text("no kernel ran on ", idle),
       "Split the work over all GPUs, and call cudaSetDevice before each one's share."});
}

void advise_on_serial_gpus(const Tally& work, int gpus, std::vector<Finding>& advice) {
  int working = 0;
  double busy = 0;
  double together = 0;
  for (int gpu = 0; gpu < gpus; ++gpu) {
    if (work.of_gpu(gpu).totals.kernels > 0) ++working;
    const Durations durations = work.durations(gpu);
    busy += durations.busy;
    together += durations.parallel;
  }
  if (working < 2 || together > busy / 10) return;
  advice.push_back(
      {"serial-gpus", "the GPUs ran one after another",
       "Queue the work of every GPU before waiting for any, with asynchronous copies of pinned "
       "memory; or give each GPU a host thread. Work of a few microseconds is over before the next "
       "launch in any case."});
}

void advise_on_pageable_copies(const Diagnosis& words, const Ledger& ledger,
                               std::vector<Finding>& advice) {
  std::map<ActivityId, Site> in_order;
  for (const auto& [site, id] : ledger.pageable_copies) in_order[id] = site;
  std::set<std::string> places;
  for (const auto& [id, site] : in_order) {
    if (!places.insert(words.place_of(site).text()).second) continue;
    advice.push_back({"pageable-copy",
                      "an asynchronous copy of pageable memory blocks the host",
                      "The driver has to stage it. Allocate the host buffer with cudaMallocHost.",
                      {{"copy", site, id}}});
  }
}

void advise_on_bouncing_pages(const Run& run, std::vector<Finding>& advice) {
  std::set<std::string> places;
  for (const Allocation& allocation : run.memory.allocations()) {
    const auto bouncing = std::count_if(allocation.pages.begin(), allocation.pages.end(),
                                        [](const ManagedPage& page) { return page.bounces(); });
    if (bouncing == 0 || !places.insert(run.words().place_of(describe(allocation)).text()).second)
      continue;
    advice.push_back(
        {"bouncing-pages",
         text("faults moved ", count_of(bouncing, "page"), " of managed memory ",
              ManagedPage::bouncing_moves, " times or more"),
         "Use cudaMemAdvise: mark read-only data as read-mostly, and give shared data a preferred "
         "location, with accessed-by advice for the other GPUs. Prefetch the rest.",
         {},
         describe(allocation)});
  }
}

}  // namespace

std::vector<Finding> advice_on(const Run& run, const Ledger& ledger) {
  std::vector<Finding> advice;
  // In a job, the other GPUs are for the other processes.
  if (!run.journal().job) advise_on_idle_gpus(ledger.work, run.topology.gpus(), advice);
  advise_on_serial_gpus(ledger.work, run.topology.gpus(), advice);
  advise_on_pageable_copies(run.words(), ledger, advice);
  advise_on_bouncing_pages(run, advice);
  return advice;
}

}  // namespace manygpu::sim
