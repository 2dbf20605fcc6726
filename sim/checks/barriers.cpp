#include "checks/barriers.hpp"

#include "support/text.hpp"

namespace manygpu::sim {
namespace {

constexpr const char* same_barriers =
    "All threads must reach the same barriers, equally often. Move the barrier out of any `if` or "
    "loop whose condition differs between them.";

}  // namespace

void report_different_barriers(Findings& findings, const Side& one, const Side& other) {
  findings.report_mistake(
      {"barrier-divergence",
       one.site == other.site
           ? "threads reach one barrier through different calls, which makes it two barriers"
           : "threads wait for each other at different barriers",
       same_barriers,
       {one, other}});
}

void report_lanes_elsewhere(Findings& findings, const Side& call, const Side& elsewhere) {
  findings.report_mistake(
      {"barrier-divergence",
       "a warp function waits for lanes of its mask, which wait somewhere else",
       "Every lane in the mask must make the same call, with the same mask. Move the call out of "
       "the branch, or name only the lanes that enter it: __ballot_sync before the branch gives "
       "their mask.",
       {call, elsewhere}});
}

void report_skipped_barrier(Findings& findings, const Side& waiting, std::uint32_t skipper) {
  findings.report_mistake(
      {"barrier-divergence",
       text("thread ", skipper, " skips a barrier at which others of its block wait"),
       text(same_barriers,
            " A thread that has no more work may `return` from the kernel itself before it."),
       {waiting}});
}

void report_block_skips_grid_barrier(Findings& findings, const Side& waiting, std::uint32_t block) {
  findings.report_mistake(
      {"barrier-divergence",
       text("block ", block, " has ended, and other blocks wait for it at a grid barrier"),
       text(same_barriers, " This also applies to blocks that have no work."),
       {waiting}});
}

void report_grid_barrier_without_cooperative_launch(Findings& findings, const Side& side) {
  const Side launch{"launch", findings.journal()[side.activity].site, side.activity};
  findings.report_mistake(
      {"grid-barrier",
       "a grid barrier in a kernel that was not launched cooperatively",
       "Only a cooperative launch makes sure that all blocks are resident at once. Use "
       "cudaLaunchCooperativeKernel, or cudaLaunchKernelEx with cudaLaunchAttributeCooperative, "
       "and size the grid from the kernel's occupancy.",
       {side, launch}});
}

}  // namespace manygpu::sim
