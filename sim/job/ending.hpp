// How a job ends at a mistake: one process says what it is, and all write it into their reports.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "checks/deadlock.hpp"
#include "findings/findings.hpp"
#include "job/post.hpp"

namespace manygpu::sim {

class Ending {
 public:
  Ending(Job& job, Translator& translator, Post& post, Findings& findings);

  // Returns only in the first process to find a mistake. Any other ends by that one's.
  void claim();
  void tell_others(const Finding& mistake);
  // A launcher ends all processes once one has failed, so none leaves before all are ready.
  void await_others();

  // Called again and again, once this process has given up hope. Gives the waits of all processes,
  // as soon as all have.
  std::optional<Standstill> gather(const Standstill& own);

 private:
  struct Testimony {
    std::uint64_t moves = 0;
    std::vector<Witness> running;
    std::vector<Witness> queued;
    std::vector<Witness> hosts;
    bool lacks_room = false;
  };

  [[noreturn]] void await_mistake();
  void put_sides(Writer& out, Process to, const std::vector<Side>& sides);
  std::vector<Witness> get_sides(Reader& in, Process from);
  void add_sides(std::vector<Side>& sides, const std::vector<Witness>& witnesses);
  Finding get_mistake(Reader& in, Process from);

  Job& job_;
  Translator& translator_;
  Post& post_;
  Findings& findings_;
  std::uint64_t testified_at_ = 0;
  std::map<Process, Testimony> testimonies_;
};

}  // namespace manygpu::sim
