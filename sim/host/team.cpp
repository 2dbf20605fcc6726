#include "host/team.hpp"

namespace manygpu::sim {

Team::Team(HostThreads& hosts) : hosts_(hosts) {
  const Entry entry(hosts_);
  entry.thread().release(fork_);
  range_ = entry.thread().range;
}

void Team::enter(int size) {
  const Entry entry(hosts_);
  HostThread& thread = entry.thread();
  if (members_.empty()) hosts_.expect(size_ = size);
  hosts_.expect(-1);
  members_.push_back(&thread);
  HostThreads::set_running(thread);
  thread.acquire(fork_);
  if (thread.open_ranges == 0) thread.range = range_;
}

int Team::arrive() {
  const Entry entry(hosts_);
  const int generation = generation_;
  entry.thread().release(barriers_.at(generation % 2));
  if (++arrived_ < size_) {
    hosts_.set_waiting(entry.thread());
    return generation;
  }
  // The others count as running from now on, and not only once the system has woken them.
  arrived_ = 0;
  ++generation_;
  for (HostThread* member : members_) HostThreads::set_running(*member);
  return generation;
}

void Team::pass(int generation) {
  const Entry entry(hosts_);
  HostThreads::set_running(entry.thread());
  entry.thread().acquire(barriers_.at(generation % 2));
  entry.thread().acquire(handed_on_);
}

void Team::join() {
  const Entry entry(hosts_);
  HostThread& thread = entry.thread();
  HostThreads::set_running(thread);
  for (const Meeting& barrier : barriers_) thread.acquire(barrier);
  thread.acquire(handed_on_);
  for (HostThread* member : members_) {
    if (member != &thread && member->state != HostThread::State::gone) {
      hosts_.set_waiting(*member);
    }
  }
}

void Team::give() {
  const Entry entry(hosts_);
  entry.thread().release(handed_on_);
}

void Team::take() {
  const Entry entry(hosts_);
  entry.thread().acquire(handed_on_);
}

void Team::begin_idling() {
  const Entry entry(hosts_);
  idlers_.push_back(&entry.thread());
  mark_idlers();
}

void Team::end_idling() {
  const Entry entry(hosts_);
  std::erase(idlers_, &entry.thread());
}

// The GPUs must not wait for them, unless one of them is about to begin a task.
void Team::mark_idlers() const {
  for (HostThread* idler : idlers_)
    idler->spins_in_openmp = running_tasks_ > 0 && ready_tasks_ == 0;
}

Task::Task(Team& team, bool has_dependences) : team_(team), has_dependences_(has_dependences) {
  const Entry entry(team_.hosts_);
  entry.thread().release(created_);
  if (!has_dependences_) ++team_.ready_tasks_;
  team_.mark_idlers();
}

void Task::begin() {
  const Entry entry(team_.hosts_);
  HostThread& thread = entry.thread();
  if (has_dependences_) {
    team_.take();
  } else {
    --team_.ready_tasks_;
  }
  ++team_.running_tasks_;
  interrupts_idling_ = std::erase(team_.idlers_, &thread) > 0;
  team_.mark_idlers();
  interrupts_a_wait_ = thread.state == HostThread::State::waiting;
  HostThreads::set_running(thread);
  thread.acquire(created_);
}

void Task::end() const {
  const Entry entry(team_.hosts_);
  team_.give();
  --team_.running_tasks_;
  if (interrupts_idling_) team_.idlers_.push_back(&entry.thread());
  team_.mark_idlers();
  if (interrupts_a_wait_) team_.hosts_.set_waiting(entry.thread());
}

}  // namespace manygpu::sim
