// The processes that have met, and what they hold in common.
//
// None of them is in charge, so any two jobs can become one, and any process can end first.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "job/mailbox.hpp"
#include "journal/journal.hpp"
#include "settings/topology.hpp"

namespace manygpu::sim {

class Job {
 public:
  Job(const Topology& topology, CostModel& cost, Journal& journal)
      : topology_(topology), cost_(cost), journal_(journal) {}

  // ---- Members ----

  // Until then this process is alone, and nothing here costs any time.
  bool is_open() const { return own_ != nullptr; }
  void open();
  const Mailbox& own() const { return *own_; }
  Process self() const { return own_->address().process; }
  // Nobody waits for this process any more.
  void leave() const {
    if (is_open()) own_->profile().ended = true;
  }
  // In the child of a fork, which is a stranger to its parent's job.
  void forget();

  bool meet(const Address& address);
  // Takes in those who have joined by meeting another member.
  void refresh();
  // This process is among them. Those that had ended before it could look are not.
  const std::map<Process, std::unique_ptr<Mailbox>>& members() const { return members_; }
  const Mailbox* find(Process process) const;

  // By MPI, which brings all processes together.
  void place(int number, int node);
  bool is_complete() const { return is_complete_; }
  int node() const { return is_open() ? own_->profile().node.load() : 0; }
  // As diagnoses name it: its launcher's number, or else its place among the members.
  int number_of(Process process) const;

  // ---- The GPUs, by the program's numbers ----

  Location location_of(int gpu) const {
    return {node(), gpu == on_host ? on_host : topology_.physical_number(gpu)};
  }
  // False if the GPU is in exclusive-process mode, and another process has it.
  bool open_gpu(int gpu);
  void close_gpu(int gpu);
  void note_memory_use(int gpu, std::size_t bytes);
  std::size_t memory_used_by_others(int gpu) const;

  // ---- Standstill ----

  void note_move() const {
    if (is_open()) own_->profile().moves.fetch_add(1, std::memory_order_relaxed);
  }
  std::uint64_t moves() const;
  // Called again and again while nothing moves here.
  void note_stall();
  // Whether every process has found that, since the last move of any.
  bool is_stuck() const;
  // True for only one of the processes that find the job stuck. It counts as a move.
  bool claim_standstill() const;
  // Those that are neither dead, nor waiting only for the end of others.
  std::vector<Process> active_members() const;

  // ---- Failure ----

  // True for only one process of the job.
  bool claim_failure();
  bool has_failed() const { return is_open() && own_->profile().failed && !own_->profile().ended; }

 private:
  std::vector<std::unique_lock<SharedMutex>> lock_doors() const;
  bool add(const Address& address);
  bool add_roster_of(const Mailbox& box);
  void adapt_to_members();
  void publish_use() const;
  bool is_neighbor(const Mailbox& box) const;

  const Topology& topology_;
  CostModel& cost_;
  Journal& journal_;

  std::map<Process, std::unique_ptr<Mailbox>> members_;
  const Mailbox* own_ = nullptr;
  std::size_t roster_read_ = 0;
  bool is_complete_ = false;
  GpuUse use_;

  std::uint64_t stalled_at_ = 0;
  std::uint32_t stalled_looks_ = 0;
  std::chrono::steady_clock::time_point stalled_since_;
};

}  // namespace manygpu::sim
