// What the cases of NCCL add to scene.hpp.
#pragma once

#include <nccl.h>

#include "scene.hpp"

namespace scene {

// Has the communicator destroyed after the case.
inline ncclComm_t keep(ncclComm_t comm) {
  owned.push_back({comm, [](void* handle) {
                     CHECK(ncclCommDestroy(static_cast<ncclComm_t>(handle)));
                     return cudaSuccess;
                   }});
  return comm;
}

// One rank of a communicator. `in` holds 0, 1, 2 and so on, and `out` zeros.
struct Member {
  int rank;
  ncclComm_t comm;
  cudaStream_t stream;
  int* in;
  int* out;
};

// Rank r uses GPU r.
inline Member make_member(int rank, ncclComm_t comm) {
  return {rank, keep(comm), stream_on(rank, cudaStreamNonBlocking), counting_on_gpu(rank),
          on_gpu(rank)};
}

// Queues the sum of every rank's `in` into `out`.
inline void all_reduce(const Member& me) {
  CHECK(ncclAllReduce(me.in, me.out, n, ncclInt, ncclSum, me.comm, me.stream));
}

// Captures what `queue` puts into the stream. The graph is destroyed after the case.
template <typename Queue>
cudaGraphExec_t captured(cudaStream_t stream, const Queue& queue) {
  cudaGraph_t graph = nullptr;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  queue();
  CHECK(cudaStreamEndCapture(stream, &graph));
  cudaGraphExec_t replay = nullptr;
  CHECK(cudaGraphInstantiate(&replay, graph));
  CHECK(cudaGraphDestroy(graph));
  owned.push_back({replay, [](void* handle) {
                     return cudaGraphExecDestroy(static_cast<cudaGraphExec_t>(handle));
                   }});
  return replay;
}

}  // namespace scene
