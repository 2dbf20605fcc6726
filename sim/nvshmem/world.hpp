// This PE, its teams and the symmetric heap.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "library/one_sided.hpp"
#include "nvshmem.h"

namespace manygpu::nvshmem {

// All PEs, for the barriers of the heap. The program's own may be under way at the same time.
inline constexpr int own_team = NVSHMEMX_TEAM_NODE + 1;
inline constexpr int team_count = own_team + 1;

struct Team {
  std::vector<int> pes;
  std::uint64_t syncs = 0;  // So far.
  bool is_in_a_collective = false;
};

// One allocation, as each PE's copy is mapped here.
struct Symmetric {
  std::size_t bytes;
  std::uint64_t serial;  // The same on all PEs.
  std::vector<char*> copies{};
  std::vector<void*> mappings{};  // An aligned copy starts further on.
};

struct World {
  int size() const { return static_cast<int>(processes.size()); }
  bool has_heap() const { return flags != nullptr; }
  // Null for one that does not exist.
  Team* team(int number) {
    return number >= 0 && number < team_count ? &teams.at(number) : nullptr;
  }

  // The allocation that `address` is in, or so near that it was meant for it; or null.
  const Symmetric* find(const void* address) const;
  // Where such an address is mapped in the copy of PE `other`; or null.
  void* translate(const void* address, int other) const;

  int pe = -1;
  std::vector<sim::Process> processes;  // None before the start, and after the end.
  std::vector<sim::Location> locations;
  std::array<Team, team_count> teams;
  std::uint64_t meetings = 0;
  std::uint64_t allocations = 0;
  int starts = 0;  // That have not been ended yet.
  bool started_mpi = false;

  int gpu = 0;
  cudaStream_t stream = nullptr;             // For the host's calls.
  std::map<std::uintptr_t, Symmetric> heap;  // By this PE's address.
  std::set<void*> pinned_by_library;
  std::uint64_t* flags = nullptr;  // Symmetric, for the syncs of all teams.
};

World& world();

// ---- For the host, in a LockedCall ----

// A failure ends the program, as in the real library.
void check(cudaError_t error);

// Waits for all PEs, which have to make the same call with the same `terms`. Gives each one's
// `gift`.
std::vector<std::string> meet_all(const std::string& terms, const std::string& gift);

// The heap is made on the GPU that is current when it is first needed. All PEs call this together.
void prepare_heap();
// Null unless all PEs have the room.
void* allocate(std::size_t bytes, std::size_t alignment, bool zeroed);
void release(void* pointer);
void remove_heap();

}  // namespace manygpu::nvshmem
