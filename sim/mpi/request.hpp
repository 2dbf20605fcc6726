// An operation from its start to its completion.
//
// The real MPI moves the data. Every call that could block is made in its nonblocking form, so that
// the wait is the simulator's: the GPUs work meanwhile, and a deadlock can be seen.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "mpi/entry.hpp"

namespace manygpu::mpi {

class Operation {
 public:
  // Takes the buffers on loan, until it is destroyed.
  Operation(const std::vector<sim::Span>& reads, const std::vector<sim::Span>& writes,
            bool outlasts_call)
      : loan_(sim::lend(reads, writes, outlasts_call)), start_(sim::this_moment()) {}
  virtual ~Operation() { give_back_buffers(); }
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;

  const sim::Moment& start() const { return start_; }
  void give_back_buffers() {
    if (loan_) sim::give_back(*loan_);
    loan_.reset();
  }

  // The real request exists now.
  virtual void note_start() const {}
  virtual sim::Outlook outlook() = 0;
  virtual sim::Waiting waiting() const = 0;
  // Once it is over, and the program knows: takes its time and its order, and frees the buffers.
  void settle();
  bool is_settled() const { return is_settled_; }
  // The same, and completes the program's request.
  virtual int finish(MPI_Request* handle, MPI_Status* status);
  // The program will never wait for it.
  virtual int abandon(MPI_Request* handle) { return PMPI_Request_free(handle); }

  MPI_Request request = MPI_REQUEST_NULL;  // The real one.

 protected:
  virtual void take_effect() = 0;

  // Whether the real request is complete. That makes MPI progress, and frees nothing.
  bool is_complete(MPI_Status* status = MPI_STATUS_IGNORE) const;

 private:
  std::optional<sim::Loan> loan_;
  sim::Moment start_;
  bool is_settled_ = false;
};

// Once the real call has started it, with this `result`.
int track(std::unique_ptr<Operation> operation, MPI_Request handle, int result);

// `prepare` makes the operation afresh for each MPI_Start.
using Prepare = std::function<std::unique_ptr<Operation>()>;
void track_persistent(MPI_Request handle, Prepare prepare);

int wait_for(MPI_Request* handle, MPI_Status* status);

void report_open_requests();

}  // namespace manygpu::mpi
