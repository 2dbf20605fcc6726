// Lines, clocks and actors, as another process can understand them.
//
// Each process counts its own ticks. A clock needs no common counter, since it never compares the
// ticks of two agents: the agents of other processes just get numbers of their own.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "job/job.hpp"
#include "job/witness.hpp"
#include "library/wire.hpp"
#include "order/history.hpp"

namespace manygpu::sim {

class Translator {
 public:
  Translator(const Job& job, const Topology& topology, Sites& sites, Journal& journal)
      : job_(job), topology_(topology), sites_(sites), journal_(journal) {}

  Witness witness_of(const Side& side) const;
  // Makes an entry in the journal for it.
  Side side_of(const Witness& witness);

  // A site is spelled out only the first time, so a process has to read all that it is sent.
  void put_site(Writer& out, Process to, Site site);
  Site get_site(Reader& in, Process from);
  // For a reader that has left letters unread.
  void spell_out_sites_again() { sites_sent_.clear(); }

  void put_clock(Writer& out, const Clock& clock) const;
  Clock get_clock(Reader& in);

  // Its activity is left to the caller.
  void put_actor(Writer& out, const Actor& actor) const;
  Actor get_actor(Reader& in, Process from);

  void put_witness(Writer& out, Process to, const Witness& witness);
  Witness get_witness(Reader& in, Process from);

  void put_moment(Writer& out, Process to, const MomentOfRun& moment);
  MomentOfRun get_moment(Reader& in, Process from);

 private:
  Agent local_agent(Process process, Agent agent);

  const Job& job_;
  const Topology& topology_;
  Sites& sites_;
  Journal& journal_;

  std::set<std::pair<Process, Site>> sites_sent_;
  std::map<std::pair<Process, Site>, Site> sites_received_;
  std::vector<Process> strangers_;  // In the order of their agents' numbers.
};

}  // namespace manygpu::sim
