// The frame of a case that runs in several MPI processes:
//
//     tools/launch.sh 2 build/sim/bin/mistakes_mpi CASE [mended]
//
// Each process calls `run`, after MPI_Init and with a GPU of its own current, while there are
// enough.
#pragma once

#include <mpi.h>

#include <type_traits>

#include "catalogue.hpp"

// These are the macros of catalogue.hpp, with the number of processes.
#define JOB_MISTAKE_UNDER(settings, processes, name, kind) \
  const catalogue::Entry name##_entry(                     \
      {#name, kind, settings, __FILE__, catalogue::in_a_job<processes, name::run>, processes})
#define JOB_MISTAKE(processes, name, kind) JOB_MISTAKE_UNDER("", processes, name, kind)
#define JOB_WARNING(processes, name, kind) JOB_MISTAKE(processes, name, "warning " kind)

// An idiom with settings runs under those only, and not on every machine.
#define JOB_IDIOM_UNDER(settings, processes, name) JOB_MISTAKE_UNDER(settings, processes, name, "")
#define JOB_IDIOM(processes, name) JOB_IDIOM_UNDER("", processes, name)

namespace scene {

inline MPI_Comm world = MPI_COMM_WORLD;
inline int rank = 0;
inline int ranks = 0;
inline int my_gpu = 0;

// The neighbors in a ring.
inline int next_rank() { return (rank + 1) % ranks; }
inline int previous_rank() { return (rank + ranks - 1) % ranks; }

}  // namespace scene

namespace catalogue {

template <int processes, auto run>
bool in_a_job([[maybe_unused]] bool mended) {
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(scene::world, &scene::rank);
  MPI_Comm_size(scene::world, &scene::ranks);
  if (scene::ranks != processes) {
    if (scene::rank == 0) std::fprintf(stderr, "Start this case with launch.sh %d\n", processes);
    MPI_Finalize();
    std::exit(2);
  }
  scene::my_gpu = scene::rank % scene::gpu_count();
  CHECK(cudaSetDevice(scene::my_gpu));

  bool right = false;
  if constexpr (std::is_invocable_v<decltype(run)>) {
    right = run();
  } else {
    right = run(mended);
  }
  scene::clear();
  MPI_Finalize();
  return right;
}

}  // namespace catalogue
