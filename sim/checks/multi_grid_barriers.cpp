#include "checks/multi_grid_barriers.hpp"

#include "support/text.hpp"

namespace manygpu::sim {

void report_grid_skips_multi_grid_barrier(Findings& findings, const Side& waiting, int gpu) {
  findings.report_mistake(
      {"barrier-divergence",
       text("the grid on GPU ", gpu, " has ended, and others wait for it at a multi-grid barrier"),
       "All grids of the launch must synchronize the multi-grid group equally often. This also "
       "applies to grids that have no work.",
       {waiting}});
}

void report_multi_grid_barrier_on_one_gpu(Findings& findings, const Side& side) {
  const Side launch{"launch", findings.journal()[side.activity].site, side.activity};
  findings.report_mistake(
      {"grid-barrier",
       "a multi-grid barrier in a kernel that was launched on one GPU",
       "Grids form a multi-grid group only if one call of hipLaunchCooperativeKernelMultiDevice "
       "launches them all.",
       {side, launch}});
}

}  // namespace manygpu::sim
