#include "host/host_threads.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <thread>
#include <utility>

#include "support/text.hpp"

namespace manygpu::sim {
namespace {

using State = HostThread::State;

// A thread that computes for longer than this may be spinning on something that a GPU must do
// first.
constexpr double longest_wait_for_a_busy_thread = 0.5;
// Where loops that poll are not seen, and no other thread waits.
constexpr double longest_unseen_poll = 0.05;

bool blocked_in_the_system(const HostThread& thread) {
  if (thread.system_id == 0 || thread.entering) return false;
  if (thread.spins_in_openmp) return true;
  std::string status;
  std::getline(std::ifstream(text("/proc/self/task/", thread.system_id, "/stat")), status);
  const std::size_t name_end = status.rfind(") ");
  return name_end == std::string::npos || status[name_end + 2] == 'S';
}

double cpu_seconds(const HostThread& thread) {
  timespec time{};
  if (thread.system_id != 0) clock_gettime(thread.cpu_clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

}  // namespace

HostThreads::HostThreads(History& history, Journal& journal, const Rates& rates)
    : history_(history), journal_(journal), rates_(rates) {
  pthread_key_create(&exit_key_, [](void* all) {
    HostThreads& hosts = *static_cast<HostThreads*>(all);
    const Entry entry(hosts);
    HostThread& thread = entry.thread();
    hosts.finish(thread);
    if (!thread.runs_host_function) return;
    locals.thread = nullptr;  // Nobody joins it.
    hosts.forget(thread);
  });
}

HostThread& HostThreads::announce(const Meeting& start) {
  const int number = numbers_++;
  const Actor actor{
      .agent = history_.new_agent(start.clock),
      .activity = journal_.add({.kind = Activity::Kind::host_thread, .host_thread = number}),
      .gpu = on_host};
  return announce(start, actor, number);
}

HostThread& HostThreads::announce(const Meeting& start, const Actor& actor, int number) {
  HostThread& thread = threads_.emplace_back(history_, rates_);
  thread.number = number;
  thread.actor = actor;
  thread.clock = start.clock;
  thread.time = start.time;
  living_.push_back(&thread);
  return thread;
}

void HostThreads::attach(HostThread& thread) {
  locals.thread = &thread;
  pthread_attr_t attributes;
  void* stack = nullptr;
  std::size_t stack_bytes = 0;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &stack, &stack_bytes);
  pthread_attr_destroy(&attributes);
  thread.stack_top = address_of(stack) + stack_bytes;
  pthread_getcpuclockid(pthread_self(), &thread.cpu_clock);
  thread.system_id = gettid();
  pthread_setspecific(exit_key_, this);
}

void HostThreads::finish(HostThread& thread) {
  if (thread.joiner != nullptr) set_running(*thread.joiner);
  if (locals.thread == &thread) thread.release(thread.end);
  if (!thread.runs_host_function) {
    history_.retire(thread.actor.agent, thread.clock.until(Party(thread.actor.agent)));
  }
  std::erase(living_, &thread);

  set_waiting(thread);
  thread.state = State::gone;
}

void HostThreads::forget(HostThread& thread) {
  // A range that it left open still looks at its clock.
  if (thread.open_ranges > 0) return;
  if (!thread.runs_host_function) journal_[thread.actor.activity].done = true;
  if (last_to_pass_ == &thread) {
    of_last_to_pass_ = thread.release();
    last_to_pass_ = nullptr;
  }
  const auto is_it = [&thread](const auto& entry) { return entry.second == &thread; };
  std::erase_if(by_handle, is_it);
  std::erase_if(lock_holders, is_it);
  threads_.remove_if([&thread](const HostThread& each) { return &each == &thread; });
}

void HostThreads::keep_only_caller() {
  living_ = {locals.thread};
  entering_ = expected_ = 0;
  sentry_ = nullptr;
  attach(*locals.thread);
}

void HostThreads::set_waiting(HostThread& thread) {
  thread.state = State::waiting;
  if (sentry_ != nullptr && quiet()) sentry_->wake.notify_one();
}

bool HostThreads::quiet() const {
  return expected_ == 0 &&
         std::none_of(living_.begin(), living_.end(),
                      [](const HostThread* thread) { return thread->is_running(); });
}

void HostThreads::give_up_on_stragglers(bool also_busy_ones) {
  // A thread may be blocked only for a moment, on one that is about to wake it. So all go together.
  bool all_blocked = expected_ == 0;
  const bool has_limit = also_busy_ones || after_polling_;
  const double limit = also_busy_ones ? longest_wait_for_a_busy_thread : longest_unseen_poll;
  for (HostThread* thread : living_) {
    if (!thread->is_running()) continue;
    const bool blocked = blocked_in_the_system(*thread);
    const double used = cpu_seconds(*thread);
    if (has_limit && thread->cpu_seconds_when_first_awaited < 0) {
      thread->cpu_seconds_when_first_awaited = used;
    }
    if (has_limit && used - thread->cpu_seconds_when_first_awaited > limit) {
      thread->state = State::absent;
    } else if (!std::exchange(thread->seen_blocked, blocked) || !blocked) {
      all_blocked = false;
    }
  }
  if (!all_blocked) return;
  for (HostThread* thread : living_) {
    if (thread->is_running()) thread->state = State::absent;
  }
}

HostThreads::Help HostThreads::help() const {
  Help help = expected_ > 0 ? Help::coming : Help::impossible;
  for (const HostThread* thread : living_) {
    if (thread->state == State::waiting || thread->awaits_gpus || thread->polling) continue;
    if (thread->sleeping || !blocked_in_the_system(*thread)) return Help::coming;
    help = std::min(help, Help::unlikely);
  }
  return help;
}

void HostThreads::assume_unseen_order(HostThread& thread) {
  if (!after_polling_ || thread.state == State::gone) return;
  if (std::exchange(work_ran_unattended_, false)) after_polling_(thread);
  if (last_to_pass_ != &thread) thread.clock.join(all_that_has_passed());
  last_to_pass_ = &thread;
}

const Clock& HostThreads::all_that_has_passed() {
  return last_to_pass_ != nullptr ? last_to_pass_->release() : of_last_to_pass_;
}

Entry::Entry(HostThreads& hosts, Unlisted) : hosts_(hosts) {
  if (locals.entry != nullptr) return;
  locals.inside = true;
  locals.entry = this;
  lock_ = std::unique_lock(hosts_.lock_);
  awake_since_ = hosts_.history_.now();
}

Entry::Entry(HostThreads& hosts) : hosts_(hosts) {
  if (locals.entry != nullptr) return;
  locals.inside = true;
  locals.entry = this;
  lock_ = std::unique_lock(hosts.lock_, std::defer_lock);
  take_lock();
  if (locals.thread == nullptr) hosts.attach(hosts.announce({}));
  hosts.journal_.count_host_loads(std::exchange(locals.loads, 0));
  hosts.assume_unseen_order(thread());
}

Entry::~Entry() {
  if (locals.entry != this) return;
  if (locals.thread != nullptr) hosts_.assume_unseen_order(thread());
  lock_.unlock();
  locals.entry = nullptr;
  locals.inside = false;
}

void Entry::take_lock() {
  if (!lock().try_lock()) {
    ++hosts_.entering_;
    if (locals.thread != nullptr) thread().entering = true;
    lock().lock();
    --hosts_.entering_;
  }
  if (locals.thread == nullptr) return;
  HostThread& self = thread();
  self.entering.store(false, std::memory_order_relaxed);
  self.seen_blocked = false;
  self.polling = self.spins_in_openmp = false;
  if (self.state == State::absent) HostThreads::set_running(self);
}

void Entry::sleep_for(std::chrono::microseconds time) {
  if (locals.thread != nullptr) {
    thread().wake.wait_for(lock(), time);
    return;
  }
  if (hosts_.history_.now() != awake_since_) hosts_.work_ran_unattended_ = true;
  lock().unlock();
  std::this_thread::sleep_for(time);
  lock().lock();
  awake_since_ = hosts_.history_.now();
}

void Entry::let_others_in() {
  if (hosts_.anyone_entering()) sleep_for(std::chrono::microseconds(50));
}

}  // namespace manygpu::sim
