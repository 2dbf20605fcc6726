// What every stand-in for a function of MPI shares.
#pragma once

#include <mpi.h>

#include "library/job.hpp"

// Not every MPI's header makes its functions visible.
#define MANYGPU_MPI extern "C" [[gnu::visibility("default")]] int

namespace manygpu::mpi {

// For a call of the real MPI that may wait for other processes.
template <class Call>
int blocking(const Call& call) {
  int result = MPI_SUCCESS;
  sim::without_the_lock([&] { result = call(); });
  return result;
}

}  // namespace manygpu::mpi
