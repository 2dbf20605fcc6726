// The flag --transport of the lessons whose ranks are in one process: NCCL, or lesson 15's ring.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "common/flags.h"
#include "common/peer.h"
#include "support/cluster/nccl.h"
#include "support/link_test.h"

namespace manygpu {

inline void add_transport_flag(Flags* flags, std::string* wish) {
  flags->add_choice("--transport", "how ranks communicate (default nccl, if it can be used)", wish,
                    {"ring", "nccl"});
}

// NCCL takes the MIG instances of a card for one GPU, since they share a PCI bus id.
inline bool each_rank_has_a_card(const std::vector<int>& devices) {
  std::set<std::string> cards;
  for (const int device : devices) {
    char bus[32] = "";
    CHECK(cudaDeviceGetPCIBusId(bus, sizeof bus, device));
    cards.insert(bus);
  }
  return cards.size() == devices.size();
}

// Returns "ring" or "nccl". For the ring, it enables peer access over all links, if they work.
inline std::string set_up_transport(const std::string& wish, const std::vector<int>& devices) {
  const bool linked = links_work(devices);
  const char* obstacle = nullptr;
  if (!linked) obstacle = "NCCL would use a peer link that loses data";
  if (!each_rank_has_a_card(devices)) obstacle = "NCCL needs a whole GPU for each rank";
  if (!kHasNccl) obstacle = "NCCL is not built in, which needs -DMANYGPU_NCCL and -lnccl";

  if (wish != "ring" && obstacle == nullptr) return "nccl";
  if (wish == "nccl") stop(kCannotRun, "%s. Use --transport ring", obstacle);
  if (wish.empty()) std::fprintf(stderr, "note: %s, so the transport is ring\n", obstacle);
  if (linked) try_peer_access(devices);
  return "ring";
}

}  // namespace manygpu
