// Peer access, as lesson 06 teaches it.
#pragma once

#include <vector>

#include "common/devices.h"

namespace manygpu {

// Could a kernel on one GPU address the other's memory? Ranks that share a GPU always can.
inline bool can_reach(int from, int to) {
  if (from == to) return true;
  int possible = 0;
  CHECK(cudaDeviceCanAccessPeer(&possible, from, to));
  return possible != 0;
}

// Lets kernels on one GPU address the other's memory, if the machine allows it.
inline bool try_peer_access(int from, int to) {
  if (from == to) return true;
  if (!can_reach(from, to)) return false;
  const DeviceScope scope(from);
  const cudaError_t result = cudaDeviceEnablePeerAccess(to, 0);
  if (result == cudaErrorTooManyPeers || result == cudaErrorPeerAccessAlreadyEnabled) {
    static_cast<void>(cudaGetLastError());  // Handled here; it must not be reported after a launch.
    return result != cudaErrorTooManyPeers;
  }
  check(result, "cudaDeviceEnablePeerAccess(to, 0)", __FILE__, __LINE__);
  return true;
}

// Lets each rank address the memory of every other that it can, and returns whether all can.
inline bool try_peer_access(std::vector<int> devices) {
  std::sort(devices.begin(), devices.end());
  devices.erase(std::unique(devices.begin(), devices.end()), devices.end());
  bool all = true;
  for (const int from : devices) {
    for (const int to : devices) all &= try_peer_access(from, to);
  }
  return all;
}

}  // namespace manygpu
