// The fastest conjugate gradients that we can write, for any symmetric positive definite matrix.
// docs/cg-solver.md is its manual. docs/cg-solver-design.md leads here from lesson 11.
//
//   iteration.h  the kernel: begin here             request.h   the command line
//   passes.h     its passes over the vectors        input.h     what it asks to solve
//   barrier.h    sums across the GPUs               gpus.h      starting the GPUs meanwhile
//   layout.h     which rank has which row           equation.h  one b and its initial guess
//   tiles.h      the usual format of the matrix     attempt.h   a solve and its verdict
//   product.h    tiles times a vector               solver.h    the host's side of a solve
//   tiler.h      from rows to tiles                 rank.h      one GPU's data
//   schedule.h   which warp takes which tiles       device_*.h  its matrix, in either format
//   panels.h     the format for scattered columns   results.h   the files and the report
//   panel_*.h    their product, plan and packing
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp apps/cg_solver/main.cu

#include <utility>

#include "apps/cg_solver/attempt.h"
#include "apps/cg_solver/gpus.h"
#include "apps/cg_solver/input.h"
#include "apps/cg_solver/phases.h"
#include "apps/cg_solver/results.h"
#include "common/lesson.h"

using namespace manygpu;
using namespace manygpu::solver;

template <typename T>
Status run(const Request& request) {
  Phases phases;
  const StartingGpus starting([&] { return start_gpus<T>(request); });
  Input<T> input(request, starting);
  const Matrix<T>& matrix = input.system.matrix;
  ResultFiles files(request, matrix.rows(), input.b.size());
  phases.end("read_seconds");

  const Gpus& gpus = starting.get();
  phases.end("gpu_wait_seconds");

  require_room<T>(gpus, matrix.rows(), matrix.nonzeros(), /*still_to_make=*/false);
  const Placement place{request.cg.memory, gpus.devices};
  Solver<T> solver(input.system,
                   {place, gpus.direct, request.wanted_format(), request.best_form()});
  phases.end("prepare_seconds");

  Attempts attempts = ColumnSolver<T>(&solver, request).solve_all(&input);
  explain_failures(attempts);
  phases.end("solve_seconds");

  Columns x;
  for (Attempt& attempt : attempts) x.push_back(std::move(attempt.x));
  files.write(x, attempts);
  phases.end("write_seconds");

  return report_results(request, gpus, matrix.nonzeros(), solver.in_panels(), x, attempts, phases);
}

int main(int argc, char** argv) {
  const Request request = read_request(Words(argv + 1, argv + argc));
  spare_hardware_queues(request.options);
  leave_a_core_free();
  return request.precision == "float" ? run<float>(request) : run<double>(request);
}
