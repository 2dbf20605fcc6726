#include "runtime/scheduler.hpp"

#include <algorithm>
#include <thread>
#include <utility>

namespace manygpu::sim {

using namespace std::chrono_literals;

Scheduler::Scheduler(Platform& platform, HostThreads& hosts, Random& random, Sites& sites,
                     std::function<void()> after_round)
    : platform_(platform),
      hosts_(hosts),
      random_(random),
      sites_(sites),
      after_round_(std::move(after_round)) {}

void Scheduler::submit(Stream& stream, std::unique_ptr<Operation> operation) {
  if (stream.queue.empty()) {
    const auto before = [](const Stream* one, const Stream* other) {
      return one->rank < other->rank;
    };
    active_.insert(std::upper_bound(active_.begin(), active_.end(), &stream, before), &stream);
  }
  platform_.gpus[stream.gpu].push(stream, std::move(operation));
  stir();
  if (!std::exchange(watching_, true)) std::thread([this] { watch(); }).detach();
}

void Scheduler::stir() {
  ++stirs_;
  idle_rounds_ = hopeless_rounds_ = patience_ = 0;
  polled_at_ = {};
  platform_.partners.job.note_move();
}

void Scheduler::wake_waiters() {
  for (const Waiter* waiter : waiters_) waiter->thread->wake.notify_one();
}

void Scheduler::forget_threads() {
  waiters_.clear();
  watching_ = false;
}

Progress Scheduler::advance(Stream& stream) {
  const Progress progress = stream.queue.front()->advance(platform_);
  if (progress != Progress::finished) return progress;
  if (stream.queue.size() == 1) std::erase(active_, &stream);
  platform_.gpus[stream.gpu].pop(stream);
  return Progress::moved;
}

Progress Scheduler::round() {
  Partners& partners = platform_.partners;
  const SharedMemory::Turn turn(partners.memory, /*has_work=*/!idle());
  partners.post.collect();
  platform_.executor.pace = {patience_, stalled_seconds_, may_hold_back_};
  const std::uint64_t spins = platform_.executor.spins;
  std::vector<Stream*> order = active_;
  random_.shuffle(order);

  Progress most = Progress::blocked;
  for (Stream* stream : order) {
    const bool skipped = may_hold_back_ && random_.one_in(2);
    most = std::max(most, skipped ? Progress::busy : advance(*stream));
  }
  may_hold_back_ = most == Progress::moved;
  if (most == Progress::moved) stir();
  partners.memory.publish(/*is_news=*/most == Progress::moved);
  partners.events.publish();
  if (platform_.findings.suspicion().pending() != nullptr) {
    platform_.findings.report_suspicion_unless(
        /*work_goes_on=*/(!idle() && most != Progress::blocked) || others_may_explain_suspicion());
  } else {
    release_waiters(most == Progress::blocked, platform_.executor.spins != spins);
  }
  after_round_();
  return most;
}

bool Scheduler::others_may_explain_suspicion() const {
  const Partners& partners = platform_.partners;
  return partners.job.members().size() > 1 && (!idle() || partners.memory.is_in_use()) &&
         !partners.job.is_stuck();
}

void Scheduler::release(Waiter& waiter) {
  waiter.released = true;
  waiter.thread->awaits_gpus = false;
  waiter.thread->entering = true;  // It has to get the lock back, and is not blocked for good.
  HostThreads::set_running(*waiter.thread);
  waiter.thread->wake.notify_one();
}

void Scheduler::choose_sentry(const Waiter* former) {
  hosts_.set_sentry(waiters_.empty() ? nullptr : waiters_.front()->thread);
  if (!waiters_.empty() && waiters_.front() != former) waiters_.front()->thread->wake.notify_one();
}

void Scheduler::release_waiters(bool stuck, bool someone_spun) {
  // A kernel may work on until the host sets a flag, and must not keep a query from returning.
  constexpr std::uint32_t most_spinning_rounds = 64;
  const Waiter* sentry = waiters_.empty() ? nullptr : waiters_.front();
  std::erase_if(waiters_, [&](Waiter* waiter) {
    if (someone_spun) ++waiter->spinning_rounds;
    const bool gives_up = stuck || waiter->spinning_rounds > most_spinning_rounds;
    if (waiter->ask || (!all_done(waiter->work) && (waiter->side || !gives_up))) return false;
    if (waiter->side) platform_.partners.job.note_move();
    release(*waiter);
    return true;
  });
  choose_sentry(sentry);
}

// Each thread asks its own question, since MPI may allow no other to.
bool Scheduler::is_answered(Waiter& waiter) {
  if (!waiter.ask) return false;
  platform_.partners.post.collect();
  if (platform_.findings.suspicion().pending() != nullptr) return false;
  waiter.outlook = waiter.ask();
  if (waiter.outlook != Outlook::over) return false;
  const Waiter* sentry = waiters_.front();
  std::erase(waiters_, &waiter);
  release(waiter);
  choose_sentry(sentry);
  stir();
  return true;
}

void Scheduler::block(Entry& entry, Waiter& waiter) {
  waiter.thread->awaits_gpus = true;
  waiters_.push_back(&waiter);
  hosts_.set_sentry(waiters_.front()->thread);

  std::chrono::microseconds pause = 250us;
  while (!waiter.released && !is_answered(waiter)) {
    if (hosts_.quiet()) {
      const Progress progress = round();
      if (waiter.released) break;
      if (progress == Progress::blocked && hosts_.quiet()) bear_with_stall(entry, nullptr);
      if (!waiter.released) entry.let_others_in();
    } else if (waiters_.front() == &waiter) {
      const auto asleep_since = RealTime::now();
      entry.sleep_for(pause);
      if (waiter.released || RealTime::now() - asleep_since < pause) continue;
      hosts_.give_up_on_stragglers(/*also_busy_ones=*/true);
      pause = std::min<std::chrono::microseconds>(2 * pause, 10ms);
    } else if (waiter.ask) {
      entry.sleep_for(1ms);
    } else {
      entry.sleep();
    }
  }
  waiter.thread->entering = false;
}

void Scheduler::wait(Entry& entry, const Completions& work, const Side& side) {
  if (all_done(work)) return;
  Waiter waiter{&entry.thread(), work, [&side] { return std::vector{side}; }};
  block(entry, waiter);
}

void Scheduler::wait_until(Entry& entry, const Ask& ask, const Describe& side) {
  const Completions none;
  Waiter waiter{&entry.thread(), none, side, ask};
  block(entry, waiter);
}

void Scheduler::run_ahead(Entry& entry, const Completions& work) {
  if (entry.thread().runs_host_function || all_done(work)) return;
  Waiter waiter{&entry.thread(), work};
  block(entry, waiter);
}

// The limit is each thread's own, so that it does not matter which thread was quicker.
void Scheduler::limit_backlog(Entry& entry) {
  constexpr std::size_t longest = 1024;
  auto& backlog = entry.thread().backlog;
  while (!backlog.empty() && backlog.front()->done) backlog.pop_front();
  if (backlog.size() < longest) return;
  const Completions work(backlog.begin(), backlog.end());
  backlog.clear();
  run_ahead(entry, work);

  // Work that waits for another process can still get further without this host.
  const Job& job = platform_.partners.job;
  if (job.members().size() <= 1 || entry.thread().runs_host_function || all_done(work)) return;
  wait_until(
      entry, [&] { return all_done(work) || job.is_stuck() ? Outlook::over : Outlook::stuck; },
      nullptr);
}

void Scheduler::add_ticks(History::Census& census) const {
  for (const Stream* stream : active_) stream->queue.front()->add_ticks(census);
}

void Scheduler::poll(Entry& entry, const char* what) {
  const HostThread& thread = entry.thread();
  poll(entry, [&] {
    return std::vector<Side>{
        {"polls", sites_.of_caller(thread.stack_top), thread.actor.activity, what}};
  });
}

void Scheduler::poll(Entry& entry, const Describe& side) {
  HostThread& thread = entry.thread();
  thread.polling = true;
  constexpr int calls_in_a_polling_loop = 4;
  if (platform_.partners.job.members().size() > 1) thread.free_calls = calls_in_a_polling_loop;
  if (thread.state == HostThread::State::running) thread.state = HostThread::State::absent;
  Progress progress = round();
  while (platform_.findings.suspicion().pending() != nullptr) progress = round();
  if (progress != Progress::blocked) return;

  // The host may have a time bound of its own, or other things to do between its polls.
  const auto now = RealTime::now();
  if (now - std::exchange(polled_at_, now) > 200ms && hopeless_rounds_ == 0) polling_since_ = now;
  if (now - polling_since_ >= 3s) return bear_with_stall(entry, side);
  // The process that it waits for may need this core.
  if (platform_.partners.job.members().size() > 1 && now - polling_since_ > 100us)
    entry.sleep_for(std::chrono::ceil<std::chrono::microseconds>(
        std::min<RealTime::duration>((now - polling_since_) / 8, 1ms)));
}

void Scheduler::drain(Entry& entry, bool must_finish) {
  constexpr std::uint64_t most_spins = 1 << 20;
  draining_ = true;
  hosts_.set_waiting(entry.thread());
  const std::uint64_t spins = platform_.executor.spins;
  while (!idle()) {
    const Progress progress = round();
    if (progress != Progress::blocked) {
      if (platform_.executor.spins - spins > most_spins) break;
    } else if (must_finish && hosts_.help() == HostThreads::Help::impossible) {
      bear_with_stall(entry, nullptr);
    } else if (++idle_rounds_ > harmless_idle_rounds) {
      break;
    }
  }
  platform_.findings.report_suspicion_unless(/*work_goes_on=*/false);
  HostThreads::set_running(entry.thread());
}

// The host may wait for a GPU in a way that the simulator cannot see: on a condition variable that
// a host function signals, say. This thread runs the work then.
void Scheduler::watch() {
  constexpr auto interval = 10ms;
  constexpr int intervals_without_a_call = 100;
  Entry entry(hosts_, Entry::Unlisted{});

  for (int calm_intervals = 0;;) {
    const std::uint64_t stirs = stirs_;
    entry.sleep_for(interval);
    if (idle() || draining_ || !waiters_.empty() || stirs != stirs_) {
      calm_intervals = 0;
      continue;
    }
    hosts_.give_up_on_stragglers(/*also_busy_ones=*/false);
    if (!hosts_.quiet() && ++calm_intervals < intervals_without_a_call) continue;
    while (!idle() && !hosts_.anyone_entering() && round() != Progress::blocked) {
      if (!hosts_.quiet() && calm_intervals < intervals_without_a_call) break;
    }
    stalled_seconds_ += std::chrono::duration<double>(interval).count();
  }
}

}  // namespace manygpu::sim
