// NCCL in one process, with a rank on each GPU. A call is work in a stream, which ends only when
// all ranks have made the same call.
#include <algorithm>
#include <thread>
#include <vector>

#include "catalogue.hpp"
#include "nccl_scene.hpp"

using namespace scene;

namespace {

using Team = std::vector<Member>;

Team make_team(int ranks = 2) {
  std::vector<ncclComm_t> comms(ranks);
  CHECK(ncclCommInitAll(comms.data(), ranks, nullptr));
  Team team;
  team.reserve(ranks);
  for (int rank = 0; rank < ranks; ++rank) team.push_back(make_member(rank, comms[rank]));
  return team;
}

template <typename Calls>
void in_a_group(const Team& team, const Calls& calls) {
  CHECK(ncclGroupStart());
  for (const Member& me : team) calls(me);
  CHECK(ncclGroupEnd());
}

// A communicator's first call connects the ranks, and blocks the host until all have made it.
Team make_connected_team(int ranks = 2) {
  Team team = make_team(ranks);
  in_a_group(team, all_reduce);
  finish();
  return team;
}

// Whether every rank has the sum of all ranks' `in`.
bool all_have_the_sum(const Team& team) {
  const int sum = (n - 1) * static_cast<int>(team.size());
  return std::all_of(team.begin(), team.end(),
                     [&](const Member& me) { return result(me.out + n - 1) == sum; });
}

}  // namespace

namespace first_call_outside_a_group {
// SAYS ncclGroupStart
bool run(bool mended) {
  const Team team = make_team();
  if (mended) CHECK(ncclGroupStart());
  for (const Member& me : team) {
    CHECK(ncclAllReduce(me.in, me.out, n, ncclInt, ncclSum, me.comm, me.stream));  // HERE
  }
  if (mended) CHECK(ncclGroupEnd());
  return all_have_the_sum(team);
}
}  // namespace first_call_outside_a_group
MISTAKE(first_call_outside_a_group, "deadlock");

// This often works, but NCCL may block in any call until the other ranks have made theirs.
namespace later_call_outside_a_group {
// SAYS ncclGroupStart
bool run(bool mended) {
  const Team team = make_connected_team();
  const Member& a = team[0];
  const Member& b = team[1];
  if (mended) CHECK(ncclGroupStart());
  CHECK(ncclAllReduce(a.out, a.out, n, ncclInt, ncclSum, a.comm, a.stream));  // HERE
  CHECK(ncclAllReduce(b.out, b.out, n, ncclInt, ncclSum, b.comm, b.stream));  // HERE
  if (mended) CHECK(ncclGroupEnd());
  return result(b.out + 1) == 4;
}
}  // namespace later_call_outside_a_group
MISTAKE(later_call_outside_a_group, "missing-group");

// Until the group ends, its calls are not in their streams.
namespace waited_for_inside_the_group {
// SAYS ncclGroupEnd
bool run(bool mended) {
  const Team team = make_team();
  in_a_group(team, [&](const Member& me) {
    CHECK(ncclAllReduce(me.in, me.out, n, ncclInt, ncclSum, me.comm, me.stream));  // HERE
    if (!mended) CHECK(cudaStreamSynchronize(me.stream));                          // HERE
  });
  return all_have_the_sum(team);
}
}  // namespace waited_for_inside_the_group
MISTAKE(waited_for_inside_the_group, "missing-group");

namespace counts_of_uneven_shares {
// SAYS count
bool run(bool mended) {
  const Team team = make_team();
  in_a_group(team, [&](const Member& me) {
    const int count = mended ? n : n - me.rank;
    CHECK(ncclAllReduce(me.in, me.out, count, ncclInt, ncclSum, me.comm, me.stream));  // HERE
  });
  return all_have_the_sum(team);
}
}  // namespace counts_of_uneven_shares
MISTAKE(counts_of_uneven_shares, "collective-mismatch");

namespace operations_that_differ {
// SAYS ncclMax
bool run(bool mended) {
  const Team team = make_team();
  const Member& a = team[0];
  const Member& b = team[1];
  const ncclRedOp_t operation = mended ? ncclSum : ncclMax;
  CHECK(ncclGroupStart());
  CHECK(ncclAllReduce(a.in, a.out, n, ncclInt, ncclSum, a.comm, a.stream));    // HERE
  CHECK(ncclAllReduce(b.in, b.out, n, ncclInt, operation, b.comm, b.stream));  // HERE
  CHECK(ncclGroupEnd());
  return all_have_the_sum(team);
}
}  // namespace operations_that_differ
MISTAKE(operations_that_differ, "collective-mismatch");

namespace each_rank_its_own_root {
// SAYS root
bool run(bool mended) {
  const Team team = make_team();
  in_a_group(team, [&](const Member& me) {
    const int root = mended ? 0 : me.rank;
    CHECK(ncclBroadcast(me.in, me.out, n, ncclInt, root, me.comm, me.stream));  // HERE
  });
  return result(team[1].out + 3) == 3;
}
}  // namespace each_rank_its_own_root
MISTAKE(each_rank_its_own_root, "collective-mismatch");

// MPI allows this, and NCCL does not.
namespace receive_longer_than_its_send {
bool run(bool mended) {
  const Team team = make_team();
  const Member& a = team[0];
  const Member& b = team[1];
  CHECK(ncclGroupStart());
  CHECK(ncclSend(a.in, n / 2, ncclInt, 1, a.comm, a.stream));                // HERE
  CHECK(ncclRecv(b.out, mended ? n / 2 : n, ncclInt, 0, b.comm, b.stream));  // HERE
  CHECK(ncclGroupEnd());
  return result(b.out + 3) == 3;
}
}  // namespace receive_longer_than_its_send
MISTAKE(receive_longer_than_its_send, "message-mismatch");

namespace one_input_for_all_gpus {
bool run(bool mended) {
  const Team team = make_team();
  in_a_group(team, [&](const Member& me) {
    const int* in = mended ? me.in : team[0].in;
    CHECK(ncclAllReduce(in, me.out, n, ncclInt, ncclSum, me.comm, me.stream));  // HERE
  });
  return all_have_the_sum(team);
}
}  // namespace one_input_for_all_gpus
MISTAKE(one_input_for_all_gpus, "wrong-device");

namespace one_stream_for_all_gpus {
bool run(bool mended) {
  const Team team = make_team();
  in_a_group(team, [&](const Member& me) {
    cudaStream_t stream = mended ? me.stream : team[0].stream;
    CHECK(ncclAllReduce(me.in, me.out, n, ncclInt, ncclSum, me.comm, stream));  // HERE
  });
  return all_have_the_sum(team);
}
}  // namespace one_stream_for_all_gpus
MISTAKE(one_stream_for_all_gpus, "wrong-device");

namespace broadcast_from_a_vector {
bool run(bool mended) {
  const Team team = make_team();
  const std::vector<int> values(n, 7);
  CHECK(cudaMemcpy(team[0].in, values.data(), bytes, cudaMemcpyHostToDevice));
  finish();
  in_a_group(team, [&](const Member& me) {
    const int* in = mended ? me.in : values.data();
    CHECK(ncclBroadcast(in, me.out, n, ncclInt, 0, me.comm, me.stream));  // HERE
  });
  return result(team[1].out) == 7;
}
}  // namespace broadcast_from_a_vector
MISTAKE(broadcast_from_a_vector, "pageable-access");

// The count of an all-gather is what each rank gives.
namespace all_gather_given_the_whole_count {
bool run(bool mended) {
  const Team team = make_team();
  in_a_group(team, [&](const Member& me) {
    CHECK(ncclAllGather(me.in, me.out, mended ? n / 2 : n, ncclInt, me.comm, me.stream));  // HERE
  });
  return result(team[0].out + n / 2 + 3) == 3;
}
}  // namespace all_gather_given_the_whole_count
MISTAKE(all_gather_given_the_whole_count, "out-of-bounds");

namespace input_filled_in_another_stream {
__global__ void fill(int* data) { data[threadIdx.x] = 100; }  // HERE

bool run(bool mended) {
  const Team team = make_team();
  cudaStream_t compute = stream_on(0);
  cudaEvent_t filled = event_on(0);
  fill<<<1, n, 0, compute>>>(team[0].in);
  CHECK(cudaEventRecord(filled, compute));
  if (mended) CHECK(cudaStreamWaitEvent(team[0].stream, filled));
  in_a_group(team, [](const Member& me) {
    CHECK(ncclAllReduce(me.in, me.out, n, ncclInt, ncclSum, me.comm, me.stream));  // HERE
  });
  return result(team[1].out + 3) == 103;
}
}  // namespace input_filled_in_another_stream
MISTAKE(input_filled_in_another_stream, "stream-race");

// ncclGroupEnd queues the work, and does not wait for it.
namespace sum_copied_straight_after_the_group {
bool run(bool mended) {
  const Team team = make_team();
  int sum = 0;
  in_a_group(team, [](const Member& me) {
    CHECK(ncclAllReduce(me.in, me.out, n, ncclInt, ncclSum, me.comm, me.stream));  // HERE
  });
  if (mended) CHECK(cudaStreamSynchronize(team[0].stream));
  CHECK(cudaMemcpy(&sum, team[0].out + 3, sizeof sum, cudaMemcpyDeviceToHost));  // HERE
  return sum == 6;
}
}  // namespace sum_copied_straight_after_the_group
MISTAKE(sum_copied_straight_after_the_group, "stream-race");

namespace last_rank_left_out {
// SAYS rank 2
bool run(bool mended) {
  const Team team = make_connected_team(3);
  in_a_group(team, [&](const Member& me) {
    if (!mended && me.rank == 2) return;
    CHECK(ncclAllReduce(me.out, me.out, n, ncclInt, ncclSum, me.comm, me.stream));  // HERE
  });
  CHECK(cudaStreamSynchronize(team[0].stream));  // HERE
  return result(team[2].out + 1) == 9;
}
}  // namespace last_rank_left_out
MISTAKE(last_rank_left_out, "deadlock");

namespace group_never_ended {
// SAYS ncclGroupEnd
bool run(bool mended) {
  const Team team = make_team(1);
  const Member& me = team[0];
  int sum = 0;
  CHECK(ncclGroupStart());
  CHECK(ncclAllReduce(me.in, me.out, n, ncclInt, ncclSum, me.comm, me.stream));  // HERE
  if (mended) CHECK(ncclGroupEnd());
  CHECK(cudaMemcpyAsync(&sum, me.out + 1, sizeof sum, cudaMemcpyDefault, me.stream));  // HERE
  return sum == 1;
}
}  // namespace group_never_ended
MISTAKE(group_never_ended, "missing-group");

namespace ring_in_one_buffer {
bool run(bool mended) {
  const Team team = make_team();
  in_a_group(team, [&](const Member& me) {
    const int peer = 1 - me.rank;
    CHECK(ncclSend(me.in, n, ncclInt, peer, me.comm, me.stream));                    // HERE
    CHECK(ncclRecv(mended ? me.out : me.in, n, ncclInt, peer, me.comm, me.stream));  // HERE
  });
  return result(team[1].out + 1) == 1;
}
}  // namespace ring_in_one_buffer
MISTAKE(ring_in_one_buffer, "buffer-overlap");

namespace gathered_in_place_without_the_offset {
// SAYS rank * count
bool run(bool mended) {
  const Team team = make_team();
  in_a_group(team, [&](const Member& me) {
    const int* own = me.in + (mended ? me.rank * n / 2 : 0);
    CHECK(ncclAllGather(own, me.in, n / 2, ncclInt, me.comm, me.stream));  // HERE
  });
  return result(team[0].in + n - 1) == n - 1;
}
}  // namespace gathered_in_place_without_the_offset
MISTAKE(gathered_in_place_without_the_offset, "buffer-overlap");

// A thread that serves one rank needs no group.
namespace thread_per_gpu {
bool run() {
  const Team team = make_team(gpu_count());
  std::vector<std::thread> threads;
  threads.reserve(team.size());
  for (const Member& me : team) {
    threads.emplace_back([&me] {
      CHECK(cudaSetDevice(me.rank));
      for (int step = 0; step < 3; ++step) {
        all_reduce(me);
        CHECK(cudaStreamSynchronize(me.stream));
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  return all_have_the_sum(team);
}
}  // namespace thread_per_gpu
IDIOM(thread_per_gpu);

// One graph spans both GPUs. A kernel's result goes round the ring once in each replay.
namespace ring_in_a_graph {
__global__ void step(int* edge, const int* halo) { edge[threadIdx.x] = halo[threadIdx.x] + 1; }

void follow(cudaStream_t follower, cudaStream_t leader, cudaEvent_t event) {
  CHECK(cudaEventRecord(event, leader));
  CHECK(cudaStreamWaitEvent(follower, event));
}

bool run() {
  constexpr int replays = 4;
  const Team team = make_team();
  cudaEvent_t events[] = {event_on(0), event_on(1)};
  cudaGraphExec_t graph = captured(team[0].stream, [&] {
    follow(team[1].stream, team[0].stream, events[0]);
    for (const Member& me : team) {
      const Visit visit(me.rank);
      step<<<1, n, 0, me.stream>>>(me.in, me.out);
    }
    in_a_group(team, [](const Member& me) {
      CHECK(ncclSend(me.in, n, ncclInt, 1 - me.rank, me.comm, me.stream));
      CHECK(ncclRecv(me.out, n, ncclInt, 1 - me.rank, me.comm, me.stream));
    });
    follow(team[0].stream, team[1].stream, events[1]);
  });
  for (int i = 0; i < replays; ++i) CHECK(cudaGraphLaunch(graph, team[0].stream));
  CHECK(cudaStreamSynchronize(team[0].stream));
  return result(team[1].out) == replays;
}
}  // namespace ring_in_a_graph
IDIOM(ring_in_a_graph);

// Ranks must agree within a communicator only.
namespace split_by_parity {
bool run() {
  const Team team = make_team(gpu_count());
  std::vector<ncclComm_t> parts(team.size());
  in_a_group(team, [&](const Member& me) {
    CHECK(ncclCommSplit(me.comm, me.rank % 2, me.rank, &parts[me.rank], nullptr));
  });
  in_a_group(team, [&](const Member& me) {
    ncclComm_t part = keep(parts[me.rank]);
    if (me.rank % 2 == 0) {
      CHECK(ncclAllReduce(me.in, me.out, n, ncclInt, ncclSum, part, me.stream));
    } else {
      CHECK(ncclBroadcast(me.in, me.out, n / 2, ncclInt, 0, part, me.stream));
    }
  });
  return result(team[0].out + 1) == (gpu_count() + 1) / 2 && result(team[1].out + 1) == 1;
}
}  // namespace split_by_parity
IDIOM(split_by_parity);

// No rank's all-reduce ends before every rank's has begun, so it orders other memory too.
namespace all_reduce_as_a_barrier {
__global__ void post(int* board, int rank) { board[rank] = rank + 1; }
__global__ void look(const int* board, int rank, int* out) { *out = board[1 - rank]; }

bool run() {
  const Team team = make_team();
  int* board = pinned();
  for (const Member& me : team) {
    const Visit visit(me.rank);
    post<<<1, 1, 0, me.stream>>>(board, me.rank);
  }
  in_a_group(team, all_reduce);
  for (const Member& me : team) {
    const Visit visit(me.rank);
    look<<<1, 1, 0, me.stream>>>(board, me.rank, me.out);
  }
  return result(team[0].out) == 2 && result(team[1].out) == 1;
}
}  // namespace all_reduce_as_a_barrier
IDIOM(all_reduce_as_a_barrier);

// In place, a rank's input is its own part of the output.
namespace in_place_in_registered_buffers {
bool run() {
  constexpr std::size_t half = n / 2;
  const Team team = make_team();
  void* handles[2] = {};
  for (const Member& me : team) CHECK(ncclCommRegister(me.comm, me.in, bytes, &handles[me.rank]));
  in_a_group(team, [](const Member& me) {
    int* mine = me.in + me.rank * half;
    CHECK(ncclReduceScatter(me.in, mine, half, ncclInt, ncclSum, me.comm, me.stream));
  });
  in_a_group(team, [](const Member& me) {
    CHECK(ncclAllGather(me.in + me.rank * half, me.in, half, ncclInt, me.comm, me.stream));
  });
  finish();
  for (const Member& me : team) CHECK(ncclCommDeregister(me.comm, handles[me.rank]));
  return result(team[0].in + n - 1) == 2 * (n - 1) && result(team[1].in + 1) == 2;
}
}  // namespace in_place_in_registered_buffers
IDIOM(in_place_in_registered_buffers);

int main(int argc, char** argv) { return catalogue::main(argc, argv); }
