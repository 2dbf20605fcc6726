// NCCL with a process for each rank. MPI starts the processes, and carries the unique id.
#include <chrono>
#include <thread>

#include "job.hpp"
#include "nccl_scene.hpp"

using namespace scene;

namespace {

Member join() {
  ncclUniqueId id{};
  if (rank == 0) CHECK(ncclGetUniqueId(&id));
  MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, world);
  ncclComm_t comm = nullptr;
  CHECK(ncclCommInitRank(&comm, ranks, id, rank));
  return make_member(rank, comm);
}

// A communicator's first call connects the ranks, and blocks the host until all have made it.
Member join_and_connect() {
  const Member me = join();
  all_reduce(me);
  finish();
  return me;
}

// Sends `in` to the next rank, and receives `out` from the previous one.
void shift(const Member& me) {
  CHECK(ncclGroupStart());
  CHECK(ncclRecv(me.out, n, ncclInt, previous_rank(), me.comm, me.stream));
  CHECK(ncclSend(me.in, n, ncclInt, next_rank(), me.comm, me.stream));
  CHECK(ncclGroupEnd());
}

}  // namespace

namespace collectives_in_another_order {
void sum(const Member& me) {
  CHECK(ncclAllReduce(me.in, me.out, n, ncclInt, ncclSum, me.comm, me.stream));  // HERE
}

void share(const Member& me) {
  CHECK(ncclBroadcast(me.in, me.in, n, ncclInt, 0, me.comm, me.stream));  // HERE
}

bool run(bool mended) {
  const Member me = join();
  const bool shares_first = !mended && rank == 1;
  if (shares_first) share(me);
  sum(me);
  if (!shares_first) share(me);
  return result(me.out + 3) == 6;
}
}  // namespace collectives_in_another_order
JOB_MISTAKE(2, collectives_in_another_order, "collective-mismatch");

// An all-gather has one count for all ranks, so a short share must be padded.
namespace last_rank_gathers_a_short_share {
// SAYS count
bool run(bool mended) {
  const Member me = join();
  const int count = mended || rank < ranks - 1 ? 10 : 7;
  CHECK(ncclAllGather(me.in, me.out, count, ncclInt, me.comm, me.stream));  // HERE
  return result(me.out + 23) == 3;
}
}  // namespace last_rank_gathers_a_short_share
JOB_MISTAKE(3, last_rank_gathers_a_short_share, "collective-mismatch");

// The two types have one size, so hardware would only give a wrong sum.
namespace types_that_differ {
// SAYS ncclFloat
bool run(bool mended) {
  const Member me = join();
  if (rank == 0) {
    CHECK(ncclReduce(me.in, me.out, n, ncclInt, ncclSum, 0, me.comm, me.stream));  // HERE
    return result(me.out + 3) == 6;
  }
  const ncclDataType_t type = mended ? ncclInt : ncclFloat;
  CHECK(ncclReduce(me.in, nullptr, n, type, ncclSum, 0, me.comm, me.stream));  // HERE
  return true;
}
}  // namespace types_that_differ
JOB_MISTAKE(2, types_that_differ, "collective-mismatch");

namespace sent_as_bytes_and_counted_in_elements {
bool run(bool mended) {
  const Member me = join();
  if (rank == 0) {
    CHECK(ncclSend(me.in, n, mended ? ncclInt : ncclChar, 1, me.comm, me.stream));  // HERE
    return true;
  }
  CHECK(ncclRecv(me.out, n, ncclInt, 0, me.comm, me.stream));  // HERE
  return result(me.out + n - 1) == n - 1;
}
}  // namespace sent_as_bytes_and_counted_in_elements
JOB_MISTAKE(2, sent_as_bytes_and_counted_in_elements, "message-mismatch");

// Outside a group, the send is queued behind the receive.
namespace ring_without_a_group {
// SAYS ncclGroupStart
bool run(bool mended) {
  const Member me = join();
  if (mended) CHECK(ncclGroupStart());
  CHECK(ncclRecv(me.out, n, ncclInt, previous_rank(), me.comm, me.stream));  // HERE
  CHECK(ncclSend(me.in, n, ncclInt, next_rank(), me.comm, me.stream));
  if (mended) CHECK(ncclGroupEnd());
  return result(me.out + 3) == 3;
}
}  // namespace ring_without_a_group
JOB_MISTAKE(3, ring_without_a_group, "deadlock");

// Rank 0 waits for rank 1 in NCCL, and rank 1 for rank 0 in MPI.
namespace barrier_before_and_after_the_sum {
bool run(bool mended) {
  const Member me = join_and_connect();
  const bool barrier_first = !mended && rank == 1;
  if (barrier_first) MPI_Barrier(world);                                          // HERE
  CHECK(ncclAllReduce(me.out, me.out, n, ncclInt, ncclSum, me.comm, me.stream));  // HERE
  CHECK(cudaStreamSynchronize(me.stream));                                        // HERE
  if (!barrier_first) MPI_Barrier(world);
  return result(me.out + 1) == 4;
}
}  // namespace barrier_before_and_after_the_sum
JOB_MISTAKE(2, barrier_before_and_after_the_sum, "deadlock");

// This works with one process, whose GPU is 0.
namespace allocated_before_the_gpu_is_chosen {
bool run(bool mended) {
  int* sum = on_gpu(mended ? my_gpu : 0);
  const Member me = join();
  CHECK(ncclAllReduce(me.in, sum, n, ncclInt, ncclSum, me.comm, me.stream));  // HERE
  return result(sum + 3) == 6;
}
}  // namespace allocated_before_the_gpu_is_chosen
JOB_MISTAKE(2, allocated_before_the_gpu_is_chosen, "wrong-device");

// The count of a reduce-scatter is what each rank gets.
namespace reduce_scatter_given_the_whole_count {
bool run(bool mended) {
  const Member me = join();
  const int count = mended ? n / ranks : n;
  CHECK(ncclReduceScatter(me.in, me.out, count, ncclInt, ncclSum, me.comm, me.stream));  // HERE
  return result(me.out) == rank * n;
}
}  // namespace reduce_scatter_given_the_whole_count
JOB_MISTAKE(2, reduce_scatter_given_the_whole_count, "out-of-bounds");

namespace halo_used_in_another_stream {
__global__ void use(const int* halo, int* out) { *out = halo[3]; }  // HERE

bool run(bool mended) {
  const Member me = join();
  if (rank == 0) {
    CHECK(ncclSend(me.in, n, ncclInt, 1, me.comm, me.stream));
    return true;
  }
  cudaStream_t compute = stream_on(my_gpu);
  cudaEvent_t arrived = event_on(my_gpu);
  CHECK(ncclRecv(me.out, n, ncclInt, 0, me.comm, me.stream));  // HERE
  CHECK(cudaEventRecord(arrived, me.stream));
  if (mended) CHECK(cudaStreamWaitEvent(compute, arrived));
  use<<<1, 1, 0, compute>>>(me.out, me.in);
  return result(me.in) == 3;
}
}  // namespace halo_used_in_another_stream
JOB_MISTAKE(2, halo_used_in_another_stream, "stream-race");

// An NCCL call returns before its work is done, and MPI does not wait for the stream.
namespace sum_passed_on_to_mpi_too_soon {
bool run(bool mended) {
  const Member me = join();
  CHECK(ncclAllReduce(me.in, me.out, n, ncclInt, ncclSum, me.comm, me.stream));  // HERE
  if (mended) CHECK(cudaStreamSynchronize(me.stream));
  MPI_Allreduce(MPI_IN_PLACE, me.out, n, MPI_INT, MPI_SUM, world);  // HERE
  return result(me.out + 1) == 4;
}
}  // namespace sum_passed_on_to_mpi_too_soon
JOB_MISTAKE(2, sum_passed_on_to_mpi_too_soon, "host-race");

namespace steps_in_a_graph {
__global__ void step(int* edge, const int* halo) { edge[threadIdx.x] = halo[threadIdx.x] + 1; }

bool run() {
  constexpr int replays = 4;
  const Member me = join();
  cudaGraphExec_t graph = captured(me.stream, [&] {
    step<<<1, n, 0, me.stream>>>(me.in, me.out);
    shift(me);
  });
  for (int i = 0; i < replays; ++i) CHECK(cudaGraphLaunch(graph, me.stream));
  all_reduce(me);
  return result(me.out) == ranks * replays;
}
}  // namespace steps_in_a_graph
JOB_IDIOM(2, steps_in_a_graph);

namespace split_with_a_rank_left_out {
bool run() {
  const Member me = join();
  ncclComm_t part = nullptr;
  CHECK(ncclCommSplit(me.comm, rank == 1 ? NCCL_SPLIT_NOCOLOR : 0, -rank, &part, nullptr));
  if (rank != 1) CHECK(ncclAllReduce(me.in, me.in, n, ncclInt, ncclSum, keep(part), me.stream));
  all_reduce(me);
  return result(me.out + 1) == 2 + 1 + 2;
}
}  // namespace split_with_a_rank_left_out
JOB_IDIOM_UNDER("gpus=3", 3, split_with_a_rank_left_out);

// No rank's all-reduce ends before every rank's has begun, so it orders memory shared by CUDA IPC.
namespace all_reduce_as_a_barrier {
__global__ void post(int* inbox, int value) { *inbox = value; }
__global__ void add(const int* inbox, int* total) { *total += *inbox; }

bool run() {
  const Member me = join();
  int* inbox = on_gpu(my_gpu);
  int* total = on_gpu(my_gpu);
  cudaIpcMemHandle_t handles[2] = {};
  CHECK(cudaIpcGetMemHandle(&handles[rank], inbox));
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, handles, sizeof handles[0], MPI_BYTE, world);
  void* theirs = nullptr;
  CHECK(cudaIpcOpenMemHandle(&theirs, handles[1 - rank], cudaIpcMemLazyEnablePeerAccess));
  for (int step = 1; step <= 3; ++step) {
    post<<<1, 1, 0, me.stream>>>(static_cast<int*>(theirs), step);
    all_reduce(me);
    add<<<1, 1, 0, me.stream>>>(inbox, total);
    all_reduce(me);
  }
  finish();
  CHECK(cudaIpcCloseMemHandle(theirs));
  MPI_Barrier(world);
  return result(total) == 1 + 2 + 3;
}
}  // namespace all_reduce_as_a_barrier
JOB_IDIOM_UNDER("peer=all", 2, all_reduce_as_a_barrier);

// The other rank's stream stands still for longer than it would in a deadlock.
namespace one_rank_sleeps {
bool run() {
  const Member me = join_and_connect();
  if (rank == 1) std::this_thread::sleep_for(std::chrono::seconds(3));
  shift(me);
  return result(me.out + 3) == 3;
}
}  // namespace one_rank_sleeps
JOB_IDIOM_UNDER("gpus=2", 2, one_rank_sleeps);

int main(int argc, char** argv) { return catalogue::main(argc, argv); }
