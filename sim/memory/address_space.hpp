// Hands out memory, and says in constant time which allocation an address belongs to.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <list>
#include <map>

#include "memory/allocation.hpp"
#include "support/mapping.hpp"

namespace manygpu::sim {

// Allocations lie far apart in one large arena, and an address is reused only once the arena is
// spent. So a stray or stale pointer still tells which allocation it was meant for.
class AddressSpace {
 public:
  AddressSpace();

  // Null where the arena has no room.
  Allocation* allocate(MemoryKind kind, std::size_t bytes, int gpu, Site site);
  // Takes on memory that the program already has.
  Allocation& adopt(MemoryKind kind, std::uintptr_t base, std::size_t bytes, int gpu, Site site);
  void release(Allocation& allocation, const Allocation::Freed& freed);

  // The allocation that `address` is in or near, living or freed. Needs no lock.
  Allocation* in_arena(std::uintptr_t address) const {
    const std::uintptr_t offset = address - arena_.address();
    return offset < arena_.size() ? owners_[offset >> granule_shift] : nullptr;
  }

  bool spans(std::uintptr_t address) const { return address - arena_.address() < arena_.size(); }

  // A living adopted allocation that overlaps the range.
  Allocation* adopted(std::uintptr_t address, std::size_t bytes = 1) const;

  Allocation* find(std::uintptr_t address) const {
    Allocation* allocation = in_arena(address);
    return allocation != nullptr ? allocation : adopted(address);
  }

  // Marks memory outside the arena whose use by the host is of interest.
  void watch(std::uintptr_t base, std::size_t bytes) { count_watchers(base, bytes, 1); }
  void unwatch(std::uintptr_t base, std::size_t bytes) { count_watchers(base, bytes, -1); }
  // False for nearly all other memory outside the arena. Needs no lock.
  bool may_be_watched(std::uintptr_t address) const {
    return watched_[(address >> watch_shift) % watched_.size()].load(std::memory_order_relaxed) !=
           0;
  }

  // In the order of their numbers, living or freed.
  std::list<Allocation>& allocations() { return allocations_; }
  const std::list<Allocation>& allocations() const { return allocations_; }

  // Lets `twin` answer for the addresses of a freed allocation, whose record goes. Returns the
  // next.
  std::list<Allocation>::iterator replace(std::list<Allocation>::iterator freed, Allocation& twin);

 private:
  static constexpr int granule_shift = 20;
  static constexpr std::size_t granule_bytes = std::size_t{1} << granule_shift;
  static constexpr int watch_shift = 12;

  Allocation& add(MemoryKind kind, std::uintptr_t base, std::size_t bytes, int gpu, Site site);

  void count_watchers(std::uintptr_t base, std::size_t bytes, int change);
  std::optional<std::size_t> find_room(std::size_t granules);

  Mapping arena_;
  Mapping owner_table_;
  Allocation** owners_;  // For each granule.
  std::size_t next_granule_ = 0;
  std::list<Allocation> allocations_;
  std::uint32_t numbers_ = 0;
  std::map<std::uintptr_t, Allocation*> adopted_;
  std::array<std::atomic<int>, 1 << 16> watched_{};
};

}  // namespace manygpu::sim
