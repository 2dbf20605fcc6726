// Sums a number over the processes. With an argument, it gives MPI a count that is too large.
#include <mpi.h>
#include <nccl.h>
#include <nvshmem.h>
#include <nvshmemx.h>

#include <cstdio>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm world = MPI_COMM_WORLD;
  int rank = 0, ranks = 0;
  MPI_Comm_rank(world, &rank);
  MPI_Comm_size(world, &ranks);
  cudaSetDevice(rank);

  nvshmemx_init_attr_t attributes = NVSHMEMX_INIT_ATTR_INITIALIZER;
  attributes.mpi_comm = static_cast<void*>(&world);
  nvshmemx_init_attr(NVSHMEMX_INIT_WITH_MPI_COMM, &attributes);
  int sum = nvshmem_my_pe() + 1;
  nvshmem_finalize();

  ncclUniqueId id{};
  if (rank == 0) ncclGetUniqueId(&id);
  MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, world);
  ncclComm_t nccl = nullptr;
  ncclCommInitRank(&nccl, ranks, id, rank);
  int* value = nullptr;
  cudaMalloc(&value, sizeof sum);
  cudaMemcpy(value, &sum, sizeof sum, cudaMemcpyHostToDevice);
  ncclAllReduce(value, value, 1, ncclInt, ncclSum, nccl, nullptr);
  cudaMemcpy(&sum, value, sizeof sum, cudaMemcpyDeviceToHost);
  ncclCommDestroy(nccl);

  MPI_Bcast(value, argc > 1 ? 2 : 1, MPI_INT, 0, world);
  cudaFree(value);
  if (rank == 0) std::printf("the sum is %d\n", sum);
  MPI_Finalize();
}
