// What the scheduler does when nothing moves: it waits, then gives up hope, then names a deadlock.
#include <algorithm>
#include <iterator>

#include "checks/deadlock.hpp"
#include "runtime/kernel.hpp"
#include "runtime/scheduler.hpp"

namespace manygpu::sim {
namespace {

using namespace std::chrono_literals;

// After the harmless ones, each round doubles the spinners' patience and the time that their clocks
// show, up to a million polls a round and two seconds in all.
constexpr std::uint32_t last_hopeless_round = 20;
constexpr double first_stall_seconds = 1e-6;

// While the scheduler sleeps between rounds, the spinners get only this many polls each time.
constexpr std::uint32_t patience_while_idle = 1024;

}  // namespace

// Sleeps a little, unless the whole job is stuck. How long the others take is no part of the
// model, so the clocks of waiting kernels stand still.
bool Scheduler::awaits_other_processes(Entry& entry) {
  Job& job = platform_.partners.job;
  if (!job.is_open()) return false;
  const auto under_way = [](const Waiter* waiter) { return waiter->outlook == Outlook::under_way; };
  std::chrono::microseconds longest_nap = 10ms;
  if ((library_work_ && library_work_() == Outlook::under_way) ||
      std::ranges::any_of(waiters_, under_way)) {
    job.note_move();
    longest_nap = 1ms;
  } else {
    job.note_stall();
    if (job.is_stuck()) return false;
  }
  patience_ = hopeless_rounds_ = 0;
  entry.sleep_for(std::min<std::chrono::microseconds>(50us * (idle_rounds_ - harmless_idle_rounds),
                                                      longest_nap));
  return true;
}

void Scheduler::bear_with_stall(Entry& entry, const Describe& poller) {
  if (++idle_rounds_ <= harmless_idle_rounds) {
    hoped_at_ = RealTime::now();
    return;
  }
  const Job& job = platform_.partners.job;
  const HostThreads::Help help = hosts_.help();
  if (help == HostThreads::Help::coming) hoped_at_ = RealTime::now();
  if (help != HostThreads::Help::impossible && RealTime::now() - hoped_at_ < 1500ms) {
    patience_ = patience_while_idle;
    stalled_seconds_ += 1e-3;
    job.note_move();
    entry.sleep_for(1ms);
    return;
  }
  if (awaits_other_processes(entry)) return;

  if (hopeless_rounds_ < last_hopeless_round) {
    if (hopeless_rounds_ == 0) {
      despaired_at_ = RealTime::now();
      spins_at_despair_ = platform_.executor.spins;
    }
    patience_ = 1U << ++hopeless_rounds_;
    stalled_seconds_ += patience_ * first_stall_seconds;
    return;
  }
  // A loop with a bound on its count may yet end.
  const bool has_loops = !job.is_open() || poller || platform_.executor.spins != spins_at_despair_;
  if (platform_.findings.checking() && has_loops && RealTime::now() - despaired_at_ < 2s) return;
  if (platform_.findings.checking()) report_standstill(poller);

  // Hardware would wait on, until a bound of the program's own ends it.
  patience_ = patience_while_idle;
  if (!platform_.findings.checking()) stalled_seconds_ += 1;
  entry.sleep_for(1ms);
}

// Returns only while other processes have yet to give up.
void Scheduler::report_standstill(const Describe& poller) const {
  Standstill found;
  for (const Stream* stream : active_) {
    for (const auto& operation : stream->queue) {
      const auto* kernel = dynamic_cast<const Kernel*>(operation.get());
      if (operation->started()) {
        if (const auto side = operation->waiting_side()) found.running.push_back(*side);
        found.lacks_room = found.lacks_room || (kernel != nullptr && kernel->waits_for_room());
      } else if (kernel != nullptr) {
        found.queued.push_back({"queued", kernel->activity().site, kernel->actor().activity});
        break;
      }
    }
  }
  const auto add_host = [&found](const Describe& side) {
    if (side) std::ranges::move(side(), std::back_inserter(found.hosts));
  };
  for (const Waiter* waiter : waiters_) add_host(waiter->side);
  add_host(poller);
  for (const Gpu& gpu : platform_.gpus) {
    if (gpu.sticky_error != cudaSuccess) found.failed_gpu = gpu.number;
  }
  if (const auto whole = platform_.partners.ending.gather(found))
    report_deadlock(platform_.findings, *whole);
}

}  // namespace manygpu::sim
