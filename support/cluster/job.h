// The processes that mpirun or srun started. When one of them stops, all end, with one message.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>

#include "common/status.h"
#include "support/cluster/mpi.h"

namespace manygpu {

inline int job_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

inline int job_size() {
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}

inline std::string node_name() {
  char name[MPI_MAX_PROCESSOR_NAME] = "";
  int length = 0;
  MPI_Get_processor_name(name, &length);
  return name;
}

// If set, it is asked when a step of together() has failed. If the machine is the cause, it says
// how, and the job ends with kCannotRun. Otherwise it gives an empty text.
inline std::function<std::string()> find_obstacle;

namespace job_detail {

inline void say_as_rank(Status status, const char* message) {
  std::fprintf(stderr, "%srank %d on %s: %s\n", heading_of(status), job_rank(), node_name().c_str(),
               message);
}

// The others may be waiting for this process in any call, so only the launcher can end them.
inline void abort_job(Status status, const char* message) {
  say_as_rank(status, message);
  MPI_Abort(MPI_COMM_WORLD, status);
}

// All processes meet here. It returns only if none has failed; otherwise the first of those speaks.
inline void agree(Status status, const char* message) {
  const int speaker =
      static_cast<int>(over_all(MPI_MIN, status == kPassed ? job_size() : job_rank()));
  if (speaker == job_size()) return;
  if (speaker == 0 && job_rank() == 0) {
    std::fprintf(stderr, "%s%s\n", heading_of(status), message);
  } else if (speaker == job_rank()) {
    say_as_rank(status, message);
  }
  int agreed = status;
  MPI_Bcast(&agreed, 1, MPI_INT, speaker, MPI_COMM_WORLD);
  MPI_Finalize();
  std::quick_exit(agreed);
}

inline void stop_together(Status status, const char* message) {
  const std::string obstacle = status == kFailed && find_obstacle ? find_obstacle() : "";
  agree(obstacle.empty() ? status : kCannotRun, obstacle.empty() ? message : obstacle.c_str());
}

}  // namespace job_detail

// MPI, from here to the end of the scope.
class Job {
 public:
  Job(int* argc, char*** argv) {
    int provided = 0;  // There are other threads, but only this one calls MPI.
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
    stop_handler = job_detail::abort_job;
  }
  ~Job() { leave(); }
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  // For a program that is about to call std::exit, which runs no destructor.
  static void leave() {
    stop_handler = nullptr;
    // Open MPI's launcher can crash or hang if a process fails while others wait in MPI_Finalize.
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
  }
};

// Runs a step that may stop in any number of processes, as at a bad flag, so that the job prints
// one message and not a thousand. All must call it, and the step itself must not talk to others.
template <typename Step>
void together(const Step& step) {
  stop_handler = job_detail::stop_together;
  step();
  stop_handler = job_detail::abort_job;
  job_detail::agree(kPassed, "");
}

}  // namespace manygpu
