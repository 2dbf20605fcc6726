// Do two processes find each other? Under a launcher that does not suit the library, each is alone.
#include <mpi.h>

#include <cstdio>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0, processes = 0;
  const int one = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Allreduce(&one, &processes, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Finalize();
  if (processes != 2) {
    std::printf("error: two processes were started, and %d took part in a sum\n", processes);
    return 1;
  }
  if (rank == 0) std::puts("two processes computed a sum together");
  return 0;
}
