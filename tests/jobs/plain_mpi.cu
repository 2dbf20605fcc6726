// An MPI program with none of the course's headers. Where mpi.h has C++ bindings, they bring static
// objects and inline functions with them, which run before main.
#include <mpi.h>

#include <cstdio>

__global__ void set(int* value, int rank) { *value = rank + 1; }

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int* share = nullptr;
  cudaMalloc(&share, sizeof(int));
  set<<<1, 1>>>(share, rank);
  cudaDeviceSynchronize();
  int sum = 0;
#if defined(OMPI_BUILD_CXX_BINDINGS) && OMPI_BUILD_CXX_BINDINGS
  MPI::COMM_WORLD.Allreduce(share, &sum, 1, MPI::INT, MPI::SUM);
#else
  MPI_Allreduce(share, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
#endif
  std::printf("rank %d has the sum %d\n", rank, sum);
  cudaFree(share);
  MPI_Finalize();
}
