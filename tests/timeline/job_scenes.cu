// Small MPI jobs to trace. The first argument names one.
#include <mpi.h>

#include <map>
#include <string>

constexpr int kCount = 256;

__global__ void store(int* data) { data[threadIdx.x] = 1; }

// Each rank sends to the next one, and then all take part in a sum.
void ring(int rank, int ranks, int* data) {
  store<<<1, kCount>>>(data);
  cudaDeviceSynchronize();
  const int next = (rank + 1) % ranks;
  const int previous = (rank + ranks - 1) % ranks;
  MPI_Request request;
  MPI_Isend(data, kCount, MPI_INT, next, 0, MPI_COMM_WORLD, &request);
  MPI_Recv(data + kCount, kCount, MPI_INT, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Allreduce(MPI_IN_PLACE, data, kCount, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

// Rank 1 sends what its kernel is still writing.
void early_send(int rank, int /*ranks*/, int* data) {
  store<<<1, kCount>>>(data);
  if (rank != 1) cudaDeviceSynchronize();
  if (rank == 1) MPI_Send(data, kCount, MPI_INT, 0, 0, MPI_COMM_WORLD);
  if (rank == 0) MPI_Recv(data, kCount, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(int, int, int*)> scenes{{"ring", ring},
                                                               {"early_send", early_send}};
  if (argc != 2 || scenes.count(argv[1]) == 0) return 2;
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  cudaSetDevice(rank);
  int* data = nullptr;
  cudaMalloc(&data, 2 * kCount * sizeof(int));
  scenes.at(argv[1])(rank, ranks, data);
  cudaFree(data);
  MPI_Finalize();
}
