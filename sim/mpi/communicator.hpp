// What the simulator knows of a communicator.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "mpi/entry.hpp"

namespace manygpu::mpi {

struct Communicator {
  int size() const { return static_cast<int>(processes.size()); }
  bool has_rank(int other) const { return other >= 0 && other < size(); }

  std::string id;     // The same in all its processes.
  std::string which;  // For diagnoses: " of MPI_COMM_WORLD".
  std::vector<sim::Process> processes;
  int rank = 0;
  std::uint64_t collectives = 0;  // So far.
};

// Null for one whose making the simulator has not seen, such as an intercommunicator. Calls on that
// have their buffers checked, but nothing else.
std::shared_ptr<Communicator> find_communicator(MPI_Comm handle);

// `processes` are by rank in MPI_COMM_WORLD.
void add_first_communicators(const std::vector<sim::Process>& processes);
// The last collective call on `parent` has made it.
void add_communicator(MPI_Comm handle, MPI_Comm parent);
void remove_communicator(MPI_Comm handle);

}  // namespace manygpu::mpi
