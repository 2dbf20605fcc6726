#include "checks/faults.hpp"

namespace manygpu::sim {

void report_division_by_zero(Findings& findings, const Side& side) {
  findings.report_fatal(
      {"division-by-zero",
       "a kernel divides an integer by zero",
       "A GPU would go on with a garbage result. Check the right side of each / and % in that "
       "line. Dividing the most negative integer by -1 is reported in the same way.",
       {side}});
}

void report_stack_overflow(Findings& findings, const Side& side) {
  findings.report_fatal(
      {"stack-overflow",
       "a GPU thread overflows its stack",
       "Look for a recursion that does not end, or a large local array. On a GPU a thread has at "
       "most "
       "512 KiB of local memory; keep more than that in memory from cudaMalloc.",
       {side}});
}

}  // namespace manygpu::sim
