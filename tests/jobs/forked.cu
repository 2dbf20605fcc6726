// usage: jobs_forked parent|child
// A job without MPI: a parent and its child, which meet through NCCL and CUDA IPC. The one that is
// named makes a mistake when told to go. Until then it sleeps, and the other waits for it.
#include <string_view>

#include "../mistakes/fork.hpp"
#include "actors.hpp"

using namespace scene;

namespace {

Member join(int rank, const ncclUniqueId& id) {
  ncclComm_t comm = nullptr;
  CHECK(cudaSetDevice(rank));
  CHECK(ncclCommInitRank(&comm, 2, id, rank));
  const Member me = make_member(rank, comm);
  all_reduce(me);
  finish();
  return me;
}

bool act(const Member& me, Partner partner, int culprit) {
  cudaIpcMemHandle_t handle{};
  CHECK(cudaIpcGetMemHandle(&handle, me.out));
  partner.send(handle);
  handle = partner.receive<cudaIpcMemHandle_t>();
  void* theirs = nullptr;
  CHECK(cudaIpcOpenMemHandle(&theirs, handle, cudaIpcMemLazyEnablePeerAccess));

  say_ready();
  if (me.rank == culprit) {
    make_a_mistake_when_told(me);
  } else {
    wait_in_nccl(me, culprit);
  }
  return false;
}

bool parent(Partner partner, int culprit) {
  ncclUniqueId id{};
  CHECK(ncclGetUniqueId(&id));
  partner.send(id);
  return act(join(0, id), partner, culprit);
}

bool child(Partner partner, int culprit) {
  return act(join(1, partner.receive<ncclUniqueId>()), partner, culprit);
}

}  // namespace

int main(int argc, char** argv) {
  const int culprit = argc == 2 && argv[1] == std::string_view("child") ? 1 : 0;
  return forked(parent, child, culprit) ? EXIT_SUCCESS : EXIT_FAILURE;
}
