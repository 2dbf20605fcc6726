// What operations run on.
#pragma once

#include <vector>

#include "execution/executor.hpp"
#include "job/partners.hpp"

namespace manygpu::sim {

class Gpu;

struct Platform {
  Topology& topology;
  History& history;
  Journal& journal;
  Findings& findings;
  RaceCheck& races;
  AddressSpace& memory;
  CostModel& cost;
  Pager& pager;
  Executor& executor;
  Partners& partners;
  std::vector<Gpu>& gpus;
};

}  // namespace manygpu::sim
