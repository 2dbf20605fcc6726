// MPI's calls that touch buffers without sending them.
#include "mpi/buffer.hpp"

using manygpu::mpi::Buffer;
namespace sim = manygpu::sim;

namespace {

void touch(const Buffer& from, const Buffer& to) {
  sim::give_back(sim::lend(from.spans(), to.spans(), /*outlasts_call=*/false));
}

Buffer packed_form_of(const Buffer& buffer, const void* all, int position) {
  return {static_cast<const char*>(all) + position, static_cast<int>(buffer.contents().bytes),
          MPI_BYTE};
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

MANYGPU_MPI MPI_Pack(const void* from, int count, MPI_Datatype type, void* to, int room,
                     int* position, MPI_Comm comm) {
  const sim::LockedCall call(__func__);
  touch({from, count, type}, packed_form_of({from, count, type}, to, *position));
  return PMPI_Pack(from, count, type, to, room, position, comm);
}

MANYGPU_MPI MPI_Unpack(const void* from, int bytes, int* position, void* to, int count,
                       MPI_Datatype type, MPI_Comm comm) {
  const sim::LockedCall call(__func__);
  touch(packed_form_of({to, count, type}, from, *position), {to, count, type});
  return PMPI_Unpack(from, bytes, position, to, count, type, comm);
}

MANYGPU_MPI MPI_Reduce_local(const void* from, void* to, int count, MPI_Datatype type, MPI_Op op) {
  const sim::LockedCall call(__func__);
  touch({from, count, type}, {to, count, type});
  return PMPI_Reduce_local(from, to, count, type, op);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
