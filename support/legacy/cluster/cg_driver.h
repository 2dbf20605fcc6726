// The driver of lesson 14 in edition 1: it makes the problem, calls a solver, and judges it.
#pragma once

#include <utility>

#include "support/cluster/cg_task.h"
#include "support/legacy/cluster/cg_share.h"

namespace manygpu {

// Runs a Solver<T>, which is made from a CgShare<T> and the settings, and has CgOutcome solve().
template <template <typename> class Solver>
class ClusterRun {
 public:
  // The process's GPU must be current.
  ClusterRun(Options options, ClusterSettings settings)
      : options_(std::move(options)),
        settings_(std::move(settings)),
        placement_(settle_job(&options_, &settings_)) {}

  Status run() {
    const CgSettings& cg = settings_.cg;
    if (cg.in_float()) return solve_and_judge(own_cg_part<float>(cg, placement_, &options_));
    return solve_and_judge(own_cg_part<double>(cg, placement_, &options_));
  }

 private:
  template <typename T>
  Status solve_and_judge(Part<T> part) const {
    const CgShare<T> share(std::move(part));
    const Solver<T> solver(share, settings_);
    CgOutcome outcome{};
    const double seconds = median_of(options_.repeat, [&] {
      MPI_Barrier(MPI_COMM_WORLD);  // Or the first to arrive would time its wait for the last.
      if (settings_.failing_rank == static_cast<size_t>(job_rank())) {
        stop(kFailed, "stopped on purpose, by --fail");
      }
      return seconds_of("solve", [&] { outcome = solver.solve(); });
    });
    const CgFindings findings = share.judge(outcome, seconds);

    // The job's status is rank 0's. If another left with a failure first, the launcher would end
    // rank 0 before it had said why.
    if (job_rank() != 0) return kPassed;
    Report report(options_);
    report.add_text("transport", settings_.transport);
    return report_cg<T>(&report, settings_.cg, settings_.transport == "mpi" ? "staged" : "direct",
                        findings);
  }

  Options options_;
  ClusterSettings settings_;
  Placement placement_;
};

}  // namespace manygpu
