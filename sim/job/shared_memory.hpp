// Device memory that several processes map.
//
// Its owner checks all accesses to it: the others send theirs along, each with its clock. Processes
// take turns at their GPU work, so a flag is never seen before the clock that goes with it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "checks/races.hpp"
#include "job/host_order.hpp"
#include "memory/address_space.hpp"

namespace manygpu::sim {

class SharedMemory {
 public:
  SharedMemory(Job& job, Translator& translator, Post& post, const HostOrder& host_order,
               Findings& findings, RaceCheck& races);

  bool is_in_use() const { return !mapped_.empty(); }
  void forget();

  // ---- Sharing ----

  // Makes it possible for others to map it. They name it by its number.
  void offer(Allocation& allocation);

  // The owner's answer to `request`.
  struct Offer {
    int file = -1;  // None if the memory has been freed.
    std::size_t bytes = 0;
    Location location;
  };
  // The answer will arrive in the box that this names, with the line of the allocation.
  std::string request(Process owner, std::uint32_t number);
  // Puts the owner's bytes in the place of those of `mirror`. False if they are gone.
  bool map(Allocation& mirror, Process owner, std::uint32_t number, const Offer& offer);
  Allocation* mirror_of(Process owner, std::uint32_t number) const;
  // When it is freed, or closed.
  void release(Allocation& allocation);

  // ---- Taking turns ----

  // While it lives, no other process runs work on shared memory.
  class Turn {
   public:
    Turn(SharedMemory& memory, bool has_work);

   private:
    std::vector<std::unique_lock<SharedMutex>> locks_;
  };

  // Sends off the accesses and the signals so far. `is_news` unless they were mere polls.
  void publish(bool is_news);
  // To be asked again and again: whether the owners have checked all that they were sent.
  bool is_all_judged();

 private:
  using Key = std::pair<Process, std::uint32_t>;

  // The accesses to one owner's memory, as a letter that grows.
  struct Log {
    Writer letter;
    std::optional<ActivityId> activity;
    std::array<std::string, 3> clocks;
    Stamp last_stamp;
    std::uintptr_t last_address = 0;
  };

  void answer(Process to, std::uint32_t number, const std::string& box);
  void log_access(const Allocation& mirror, const Access& access, Stamp stamp,
                  const Viewpoint& view);
  void check_accesses(Process from, Reader& in);
  void check_access(Allocation& allocation, const Access& access, Site site, const Viewpoint& view);
  void put_signals(Writer& out) const;
  void get_signals(Process from, Reader& in);

  Job& job_;
  Translator& translator_;
  Post& post_;
  const HostOrder& host_order_;
  Findings& findings_;
  RaceCheck& races_;

  std::map<Key, Allocation*> mapped_;  // Its own too.
  std::map<std::uint32_t, Allocation*> ever_offered_;
  std::map<std::uint32_t, std::unique_ptr<SharedFile>> files_;
  std::map<Process, Log> logs_;
  std::map<Process, std::string> unjudged_;  // With the box for its answer, once it has been asked.
  std::uint64_t requests_ = 0;
};

}  // namespace manygpu::sim
