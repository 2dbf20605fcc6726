// Decides when queued work runs, and in which order.
//
// Work runs as late as it may: when a host thread waits for it, on that thread. So a program that
// forgets to wait reads stale data here, as it can on hardware. Streams take turns in rounds, which
// lets kernels on different GPUs wait for each other.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "findings/findings.hpp"
#include "host/host_threads.hpp"
#include "runtime/gpu.hpp"
#include "runtime/operation.hpp"

namespace manygpu::sim {

class Scheduler {
 public:
  // `after_round` is called while no operation is in the middle of a turn.
  Scheduler(Platform& platform, HostThreads& hosts, Random& random, Sites& sites,
            std::function<void()> after_round);

  void submit(Stream& stream, std::unique_ptr<Operation> operation);
  bool idle() const { return active_.empty(); }

  // Returns once `work` is done. `side` is the waiting call, should it never be.
  void wait(Entry& entry, const Completions& work, const Side& side);
  // The same for what a library waits for. `side` is called only for the report of a deadlock.
  using Ask = std::function<Outlook()>;
  using Describe = std::function<std::vector<Side>()>;
  void wait_until(Entry& entry, const Ask& ask, const Describe& side);
  // A library's own work, without which other processes may not get on.
  void do_while_waiting(Ask work) { library_work_ = std::move(work); }
  // Returns earlier, once the work can get no further without the host.
  void run_ahead(Entry& entry, const Completions& work);
  // Holds up a thread that has queued too much, as a full queue does on hardware.
  void limit_backlog(Entry& entry);
  // Lets the GPUs take a step, for a thread that keeps asking whether they are done.
  void poll(Entry& entry, const char* what);
  void poll(Entry& entry, const Describe& side);
  // Runs what is left when the program ends.
  void drain(Entry& entry, bool must_finish);

  // Something has changed that a waiting kernel might have waited for.
  void stir();
  // Has the waiting threads look again.
  void wake_waiters();
  // In the child of a fork.
  void forget_threads();

  // Those that running operations hold.
  void add_ticks(History::Census& census) const;
  bool draining() const { return draining_; }

 private:
  using RealTime = std::chrono::steady_clock;

  // Rounds without progress that still count as a barrier's ordinary course.
  static constexpr std::uint32_t harmless_idle_rounds = 16;

  struct Waiter {
    HostThread* thread;
    const Completions& work;
    Describe side{};  // None for a waiter that gives up.
    Ask ask{};        // In place of `work`.
    Outlook outlook = Outlook::stuck;
    std::uint32_t spinning_rounds = 0;
    bool released = false;
  };

  void block(Entry& entry, Waiter& waiter);
  bool is_answered(Waiter& waiter);
  static void release(Waiter& waiter);
  void choose_sentry(const Waiter* former);
  Progress round();
  Progress advance(Stream& stream);
  void release_waiters(bool stuck, bool someone_spun);
  bool others_may_explain_suspicion() const;
  void bear_with_stall(Entry& entry, const Describe& poller);
  bool awaits_other_processes(Entry& entry);
  void report_standstill(const Describe& poller) const;
  void watch();

  Platform& platform_;
  HostThreads& hosts_;
  Random& random_;
  Sites& sites_;
  std::function<void()> after_round_;
  Ask library_work_;

  std::vector<Stream*> active_;  // Those with work, by rank.
  std::vector<Waiter*> waiters_;

  bool may_hold_back_ = true;
  std::uint32_t idle_rounds_ = 0;
  std::uint32_t hopeless_rounds_ = 0;
  std::uint32_t patience_ = 0;
  double stalled_seconds_ = 0;
  std::uint64_t stirs_ = 0;
  std::uint64_t spins_at_despair_ = 0;
  RealTime::time_point hoped_at_;
  RealTime::time_point despaired_at_;
  RealTime::time_point polled_at_;
  RealTime::time_point polling_since_;
  bool watching_ = false;
  bool draining_ = false;
};

}  // namespace manygpu::sim
