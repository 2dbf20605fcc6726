// usage: launch.sh PROCESSES jobs_launched SCENE
// The scenes of cases.sh that MPI starts. They print what they find, and the script judges it.
#include <mpi.h>
// mpi.h must come first.
#include <mpi-ext.h>
#include <nvshmem.h>
#include <nvshmemx.h>

#include <cstring>
#include <ctime>
#include <vector>

#include "actors.hpp"

using namespace scene;

namespace {

MPI_Comm world = MPI_COMM_WORLD;
int rank = 0;
int ranks = 0;

// Joins a communicator of all ranks, and connects it.
Member join() {
  ncclUniqueId id{};
  if (rank == 0) CHECK(ncclGetUniqueId(&id));
  MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, world);
  ncclComm_t comm = nullptr;
  CHECK(cudaSetDevice(rank));
  CHECK(ncclCommInitRank(&comm, ranks, id, rank));
  const Member me = make_member(rank, comm);
  all_reduce(me);
  finish();
  return me;
}

void compute_for_ever() {
  for (volatile unsigned turns = 0;;) turns = turns + 1;
}

void sleep_for_ever() {
  for (;;) pause();
}

__global__ void increment(int* data) { data[threadIdx.x] += 1; }

__global__ void count_for_ever(volatile unsigned* turns) {
  for (;;) *turns = *turns + 1;
}

__global__ void take_ticks(long long ticks) {
  const long long start = clock64();
  while (clock64() - start < ticks) continue;
}

// Rank 1 makes a mistake when told to go. Each other rank is busy in a way of its own.
void mistake_among_the_busy() {
  const Member me = join();
  say_ready();
  if (rank == 0) MPI_Recv(me.out, n, MPI_INT, 1, 0, world, MPI_STATUS_IGNORE);
  if (rank == 1) make_a_mistake_when_told(me);
  if (rank == 2) compute_for_ever();
  if (rank == 3) sleep_for_ever();
  if (rank == 4) wait_in_nccl(me, 1);
  if (rank == 5) count_for_ever<<<1, 1>>>(on_gpu<unsigned>(rank));
  finish();  // Rank 6 gets past this, and waits for the others to shut down.
}

// Passes `in` round the ring by MPI, adds one, and sums it by NCCL. Says whether the sum is right.
bool take_step(const Member& me, int step) {
  const int next = (rank + 1) % ranks;
  const int previous = (rank + ranks - 1) % ranks;
  MPI_Sendrecv_replace(me.in, n, MPI_INT, next, 0, previous, 0, world, MPI_STATUS_IGNORE);
  increment<<<1, n, 0, me.stream>>>(me.in);
  all_reduce(me);
  int sum = 0;
  CHECK(cudaMemcpyAsync(&sum, me.out, sizeof sum, cudaMemcpyDeviceToHost, me.stream));
  CHECK(cudaStreamSynchronize(me.stream));
  return sum == step * ranks;
}

void print_sum(const char* what, double share) {
  double sum = 0;
  MPI_Reduce(&share, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, world);
  if (rank == 0) std::printf("%s: %g\n", what, sum);
}

void many_steps() {
  const Member me = join();
  int right = 0;
  for (int step = 1; step <= 300; ++step) right += take_step(me, step);
  print_sum("right sums", right);
}

void steps_until_told() {
  const Member me = join();
  say_ready();
  int wrong = 0;
  for (int step = 1, last = 0; last == 0; ++step) {
    last = may_go();
    MPI_Bcast(&last, 1, MPI_INT, 0, world);
    wrong += !take_step(me, step);
    usleep(10'000);
  }
  print_sum("wrong sums", wrong);
}

// While rank 0 sleeps for two seconds, the odd ranks wait for it in MPI, and the others in NCCL.
void idle_ranks() {
  const Member me = join();
  MPI_Barrier(world);
  const std::clock_t start = std::clock();
  if (rank == 0) sleep(2);
  if (rank % 2 == 1) MPI_Recv(me.in, n, MPI_INT, 0, 0, world, MPI_STATUS_IGNORE);
  for (int to = 1; rank == 0 && to < ranks; to += 2) MPI_Send(me.in, n, MPI_INT, to, 0, world);
  all_reduce(me);
  CHECK(cudaStreamSynchronize(me.stream));
  print_sum("processor seconds", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
}

// Rank 0 runs a kernel of some modelled minutes, and then sends to rank 1 by NCCL and to rank 2 by
// MPI. Rank 3 hears nothing from it.
void long_kernel_before_a_send() {
  const Member me = join();
  cudaEvent_t start = event_on(rank);
  cudaEvent_t end = event_on(rank);
  const double began = MPI_Wtime();
  CHECK(cudaEventRecord(start, me.stream));
  if (rank == 0) {
    take_ticks<<<1, 1, 0, me.stream>>>(1'000'000'000'000);
    CHECK(ncclSend(me.in, n, ncclInt, 1, me.comm, me.stream));
    CHECK(cudaStreamSynchronize(me.stream));
    MPI_Send(me.in, n, MPI_INT, 2, 0, world);
  }
  if (rank == 1) CHECK(ncclRecv(me.out, n, ncclInt, 0, me.comm, me.stream));
  if (rank == 2) MPI_Recv(me.out, n, MPI_INT, 0, 0, world, MPI_STATUS_IGNORE);
  CHECK(cudaEventRecord(end, me.stream));
  CHECK(cudaEventSynchronize(end));
  float milliseconds = 0;
  CHECK(cudaEventElapsedTime(&milliseconds, start, end));
  std::printf("events of %d: %g\n", rank, milliseconds / 1000);
  std::printf("MPI_Wtime of %d: %g\n", rank, MPI_Wtime() - began);
}

void print_status(const char* what, cudaError_t status) {
  std::printf("rank %d, %s: %s\n", rank, what, cudaGetErrorName(status));
  cudaGetLastError();
}

void try_to_allocate(const char* what, int gpu, std::size_t size) {
  void* memory = nullptr;
  CHECK(cudaSetDevice(gpu));
  print_status(what, cudaMalloc(&memory, size));
  CHECK(cudaFree(memory));
}

// For GPUs of 64 MiB.
void two_large_allocations() {
  constexpr std::size_t size = std::size_t{40} << 20;
  void* first = nullptr;
  if (rank == 0) CHECK(cudaMalloc(&first, size));
  MPI_Barrier(world);
  if (rank == 1) {
    std::size_t available = 0;
    std::size_t total = 0;
    CHECK(cudaMemGetInfo(&available, &total));
    std::printf("%zu of %zu MiB are free\n", available >> 20, total >> 20);
    try_to_allocate("the same GPU", 0, size);
    try_to_allocate("another GPU", 1, size);
  }
  MPI_Barrier(world);
  CHECK(cudaFree(first));
  MPI_Barrier(world);
  if (rank == 1) try_to_allocate("after the free", 0, size);
}

void both_open_one_gpu() {
  if (rank == 0) print_status("first", cudaSetDevice(0));
  MPI_Barrier(world);
  if (rank == 1) {
    int mode = 0;
    CHECK(cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, 0));
    std::printf("the mode is %s\n",
                mode == cudaComputeModeExclusiveProcess ? "exclusive" : "shared");
    print_status("implicitly", cudaFree(nullptr));
    print_status("the same GPU", cudaSetDevice(0));
    print_status("another GPU", cudaSetDevice(1));
  }
  MPI_Barrier(world);
}

// A portable program asks, and stages through the host if it must.
void staged_if_need_be() {
  const bool aware = MPIX_Query_cuda_support() == 1;
  int* device = counting_on_gpu(0);
  int* buffer = aware ? device : pinned();
  if (!aware) CHECK(cudaMemcpy(buffer, device, bytes, cudaMemcpyDeviceToHost));
  MPI_Allreduce(MPI_IN_PLACE, buffer, n, MPI_INT, MPI_SUM, world);
  std::printf("%s sum: %d\n", aware ? "direct" : "staged", result(buffer + 3));
}

// Rank 0 sends a megabyte to each other rank at once, and then all sum one by NCCL.
void long_messages() {
  constexpr int count = 1'000'000 / sizeof(int);
  const Member me = join();
  int* const data = on_gpu(rank, count);
  MPI_Barrier(world);
  double began = MPI_Wtime();
  std::vector<MPI_Request> sends(rank == 0 ? ranks - 1 : 0);
  for (std::size_t i = 0; i < sends.size(); ++i)
    MPI_Isend(data, count, MPI_INT, static_cast<int>(i) + 1, 0, world, &sends[i]);
  MPI_Waitall(static_cast<int>(sends.size()), sends.data(), MPI_STATUSES_IGNORE);
  if (rank > 0) MPI_Recv(data, count, MPI_INT, 0, 0, world, MPI_STATUS_IGNORE);
  std::printf("message of %d: %g\n", rank, (MPI_Wtime() - began) * 1e6);

  MPI_Barrier(world);
  began = MPI_Wtime();
  CHECK(ncclAllReduce(data, data, count, ncclInt, ncclSum, me.comm, me.stream));
  CHECK(cudaStreamSynchronize(me.stream));
  std::printf("all-reduce of %d: %g\n", rank, (MPI_Wtime() - began) * 1e6);
}

// Each PE puts a megabyte into the next.
void long_puts() {
  constexpr std::size_t size = 1'000'000;
  CHECK(cudaSetDevice(rank));
  nvshmemx_init_attr_t attributes{};
  attributes.mpi_comm = static_cast<void*>(&world);
  nvshmemx_init_attr(NVSHMEMX_INIT_WITH_MPI_COMM, &attributes);
  char* const data = static_cast<char*>(nvshmem_calloc(2, size));
  const double began = MPI_Wtime();
  nvshmem_putmem(data, data + size, size, (rank + 1) % ranks);
  nvshmem_barrier_all();
  std::printf("put of %d: %g\n", rank, (MPI_Wtime() - began) * 1e6);
  nvshmem_free(data);
  nvshmem_finalize();
}

// The wait asks about the second request only once the send has given up. The answer takes so long
// that the other processes look at the job meanwhile.
void ring_of_short_sends() {
  const auto answer_slowly = [](void*, MPI_Status*) {
    usleep(100'000);
    return MPI_SUCCESS;
  };
  MPI_Request requests[2] = {};
  MPI_Isend(&rank, 1, MPI_INT, (rank + 1) % ranks, 0, world, &requests[0]);
  MPI_Grequest_start(
      answer_slowly, [](void*) { return MPI_SUCCESS; }, [](void*, int) { return MPI_SUCCESS; },
      nullptr, &requests[1]);
  MPI_Grequest_complete(requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  int from = -1;
  MPI_Recv(&from, 1, MPI_INT, (rank + ranks - 1) % ranks, 0, world, MPI_STATUS_IGNORE);
}

void nodes() {
  char name[MPI_MAX_PROCESSOR_NAME] = {};
  int length = 0;
  MPI_Get_processor_name(name, &length);
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(world, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
  int local_rank = 0;
  int local_ranks = 0;
  MPI_Comm_rank(node, &local_rank);
  MPI_Comm_size(node, &local_ranks);
  MPI_Comm_free(&node);
  std::printf("rank %d is %d of %d on %s\n", rank, local_rank, local_ranks, name);
}

struct Scene {
  const char* name;
  void (*play)();
};

#define SCENE(name) \
  Scene { #name, name }
constexpr Scene scenes[] = {SCENE(mistake_among_the_busy),
                            SCENE(many_steps),
                            SCENE(steps_until_told),
                            SCENE(idle_ranks),
                            SCENE(long_kernel_before_a_send),
                            SCENE(two_large_allocations),
                            SCENE(both_open_one_gpu),
                            SCENE(staged_if_need_be),
                            SCENE(long_messages),
                            SCENE(long_puts),
                            SCENE(ring_of_short_sends),
                            SCENE(nodes)};

}  // namespace

int main(int argc, char** argv) {
  for (const Scene& each : scenes) {
    if (argc != 2 || std::strcmp(argv[1], each.name) != 0) continue;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(world, &rank);
    MPI_Comm_size(world, &ranks);
    each.play();
    // Clearing visits every GPU, which a scene that owns nothing may have no right to.
    if (!owned.empty()) clear();
    MPI_Finalize();
    return EXIT_SUCCESS;
  }
  std::fputs("usage: launch.sh PROCESSES jobs_launched SCENE\n", stderr);
  return 2;
}
