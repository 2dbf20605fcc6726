// An OpenMP parallel region: what its fork, barriers, tasks and join order, and who waits at them.
#pragma once

#include <array>
#include <vector>

#include "host/host_threads.hpp"

namespace manygpu::sim {

// Each member function is called by the thread concerned, and takes the simulator's lock.
class Team {
 public:
  // Forks.
  explicit Team(HostThreads& hosts);

  void enter(int size);
  // Returns what `pass` needs.
  int arrive();
  void pass(int generation);
  // For the thread that forked, once the region is over.
  void join();

  // What a task hands to whoever waits for tasks, or one thread to all the others.
  void give();
  void take();

  // Around a wait in which the OpenMP library spins for as long as other members run tasks.
  void begin_idling();
  void end_idling();

 private:
  friend class Task;

  void mark_idlers() const;

  HostThreads& hosts_;
  Meeting fork_;
  RangeId range_;
  std::array<Meeting, 2> barriers_;  // A thread can be one barrier ahead of another, not two.
  Meeting handed_on_;
  std::vector<HostThread*> members_;
  int size_ = 0;
  int arrived_ = 0;
  int generation_ = 0;
  std::vector<HostThread*> idlers_;
  int ready_tasks_ = 0;  // Not yet begun, and without dependences.
  int running_tasks_ = 0;
};

// An explicit task, which any member may run, also one that waits at a barrier.
class Task {
 public:
  // Comes after what its creator has done so far. A task with dependences is taken to follow all
  // tasks that have finished when it begins.
  Task(Team& team, bool has_dependences);

  void begin();
  void end() const;

 private:
  Team& team_;
  bool has_dependences_;
  Meeting created_;
  bool interrupts_a_wait_ = false;
  bool interrupts_idling_ = false;
};

}  // namespace manygpu::sim
