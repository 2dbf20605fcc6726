// The calls that open a way of moving data which the simulator cannot follow. They work, and say
// so.
#include "mpi/communicator.hpp"

namespace {

using manygpu::mpi::blocking;
namespace sim = manygpu::sim;

template <class Real>
int unchecked(const char* name, const Real& real) {
  const sim::LockedCall call(name);
  sim::note_unchecked(
      "The real MPI carries it out. Races and deadlocks that involve it go unnoticed.");
  sim::order_by_letters_alone(false);
  return blocking(real);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

#define MANYGPU_UNCHECKED(Name, parameters, ...)                          \
  MANYGPU_MPI MPI_##Name parameters {                                     \
    return unchecked(__func__, [&] { return PMPI_##Name(__VA_ARGS__); }); \
  }

MANYGPU_UNCHECKED(Win_create,
                  (void* base, MPI_Aint bytes, int unit, MPI_Info info, MPI_Comm comm,
                   MPI_Win* made),
                  base, bytes, unit, info, comm, made)
MANYGPU_UNCHECKED(Win_allocate,
                  (MPI_Aint bytes, int unit, MPI_Info info, MPI_Comm comm, void* base,
                   MPI_Win* made),
                  bytes, unit, info, comm, base, made)
MANYGPU_UNCHECKED(Win_allocate_shared,
                  (MPI_Aint bytes, int unit, MPI_Info info, MPI_Comm comm, void* base,
                   MPI_Win* made),
                  bytes, unit, info, comm, base, made)
MANYGPU_UNCHECKED(Win_create_dynamic, (MPI_Info info, MPI_Comm comm, MPI_Win* made), info, comm,
                  made)
MANYGPU_UNCHECKED(File_open,
                  (MPI_Comm comm, const char* path, int mode, MPI_Info info, MPI_File* made), comm,
                  path, mode, info, made)
MANYGPU_UNCHECKED(Comm_create_group, (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm* made),
                  comm, group, tag, made)
MANYGPU_UNCHECKED(Comm_idup, (MPI_Comm comm, MPI_Comm* made, MPI_Request* handle), comm, made,
                  handle)
MANYGPU_UNCHECKED(Intercomm_create,
                  (MPI_Comm comm, int leader, MPI_Comm bridge, int other_leader, int tag,
                   MPI_Comm* made),
                  comm, leader, bridge, other_leader, tag, made)
MANYGPU_UNCHECKED(Dist_graph_create_adjacent,
                  (MPI_Comm comm, int in, const int* sources, const int* in_weights, int out,
                   const int* targets, const int* out_weights, MPI_Info info, int reorder,
                   MPI_Comm* made),
                  comm, in, sources, in_weights, out, targets, out_weights, info, reorder, made)
MANYGPU_UNCHECKED(Neighbor_allgather,
                  (const void* from, int from_count, MPI_Datatype from_type, void* to, int to_count,
                   MPI_Datatype to_type, MPI_Comm comm),
                  from, from_count, from_type, to, to_count, to_type, comm)
MANYGPU_UNCHECKED(Neighbor_alltoall,
                  (const void* from, int from_count, MPI_Datatype from_type, void* to, int to_count,
                   MPI_Datatype to_type, MPI_Comm comm),
                  from, from_count, from_type, to, to_count, to_type, comm)

MANYGPU_UNCHECKED(Neighbor_alltoallv,
                  (const void* from, const int* from_counts, const int* from_firsts,
                   MPI_Datatype from_type, void* to, const int* to_counts, const int* to_firsts,
                   MPI_Datatype to_type, MPI_Comm comm),
                  from, from_counts, from_firsts, from_type, to, to_counts, to_firsts, to_type,
                  comm)
MANYGPU_UNCHECKED(Neighbor_alltoallw,
                  (const void* from, const int* from_counts, const MPI_Aint* from_offsets,
                   const MPI_Datatype* from_types, void* to, const int* to_counts,
                   const MPI_Aint* to_offsets, const MPI_Datatype* to_types, MPI_Comm comm),
                  from, from_counts, from_offsets, from_types, to, to_counts, to_offsets, to_types,
                  comm)
MANYGPU_UNCHECKED(Ineighbor_alltoall,
                  (const void* from, int from_count, MPI_Datatype from_type, void* to, int to_count,
                   MPI_Datatype to_type, MPI_Comm comm, MPI_Request* handle),
                  from, from_count, from_type, to, to_count, to_type, comm, handle)

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
