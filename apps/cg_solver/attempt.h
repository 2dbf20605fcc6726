// Solving, judging the answer, and trying again where rounding may be to blame.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include "apps/cg_solver/display.h"
#include "apps/cg_solver/equation.h"
#include "apps/cg_solver/input.h"
#include "apps/cg_solver/request.h"
#include "apps/cg_solver/solver.h"

namespace manygpu::solver {

// A timed solve for one right-hand side by one method, and the host's verdict on it.
struct Attempt {
  Method method = Method::kFused;
  Solve solve;
  double seconds = 0, bytes = 0;
  std::vector<double> x;
  std::vector<double> residuals;    // |r| / |b| as the GPUs saw it, from before the first iteration
  Residual residual;                // as the host finds it
  std::string failure;              // its cause, or empty
  bool rounding_suspected = false;  // as the cause

  bool passed() const { return failure.empty(); }
};

// A solve that only ran out of iterations still knows its own residual. That may well lie above
// the first, but not after more iterations than there are rows, where exact CG would have ended.
inline bool is_on_course(const Attempt& attempt) {
  const CgOutcome& outcome = attempt.solve.outcome;
  const double believed = attempt.residuals.back();
  const bool astray =
      outcome.iterations > attempt.x.size() && believed >= std::max(1.0, attempt.residuals.front());
  return outcome.pq > 0 && !astray && std::isfinite(believed) &&
         std::fabs(attempt.residual.norm - believed) <= 0.01 * believed;
}

// Begins a message about one of the right-hand sides, if there are several.
inline std::string about_column(size_t column, size_t columns) {
  return columns > 1 ? text("column %zu: ", column + 1) : "";
}

// Solves for one right-hand side after another, with a matrix that is prepared once.
template <typename T>
class ColumnSolver {
 public:
  ColumnSolver(Solver<T>* solver, const Request& request) : solver_(solver), request_(request) {}

  // Uses up the input's vectors.
  std::vector<Attempt> solve_all(Input<T>* input) {
    std::vector<Attempt> attempts;
    for (size_t column = 0; column < input->b.size(); ++column) {
      heading_ = about_column(column, input->b.size());
      line_.show(heading_ + "iteration 0");
      const Equation<T> equation(input->system.matrix, std::move(input->b[column]),
                                 input->take_x0(column));
      attempts.push_back(solve_column(equation, input->b.size() == 1));
    }
    line_.erase();
    return attempts;
  }

 private:
  // Whatever goes wrong with one column must not cost the results of the others.
  Attempt solve_column(const Equation<T>& equation, bool alone) {
    if (!std::isfinite(equation.first_residual())) {
      const char* cause =
          "the initial guess is far too large for b: the norm of b - A x0 overflows";
      if (alone) stop(kBadInput, "%s", cause);
      return unsolved(equation, cause);
    }
    solver_->set_b([&](size_t row) { return equation.remainder()[row]; });
    Attempt best = best_attempt(equation);
    if (const char* how = equation.out_of_range(best.x)) {
      best.failure = text("x is too %s for double precision", how);
      best.residual = equation.residual_after_rounding(best.x);
      best.rounding_suspected = false;
    }
    best.x = equation.in_users_units(std::move(best.x));
    return best;
  }

  // Leaves x = 0.
  static Attempt unsolved(const Equation<T>& equation, const char* cause) {
    Attempt result;
    result.x.resize(equation.remainder().size());
    result.residual = equation.residual_of(result.x);
    result.residuals = {result.residual.norm};
    result.failure = cause;
    return result;
  }

  Attempt best_attempt(const Equation<T>& equation) {
    if (request_.method != "textbook") {
      Attempt fused = attempt(Method::kFused, equation);
      if (request_.method == "fused" || !fused.rounding_suspected) return fused;
      line_.erase();
      std::fprintf(stderr, "note: %sthe fused method failed, so the textbook method is tried\n",
                   heading_.c_str());
    }
    return attempt(Method::kTextbook, equation);
  }

  Attempt attempt(Method method, const Equation<T>& equation) {
    const CgRule rule = request_.cg.rule();
    const auto show = [&](const CgOutcome& now) {
      const double residual = equation.first_residual() * std::sqrt(now.rr / now.bb);
      line_.show(heading_ + text("iteration %zu: |r| / |b| = %.1e", now.iterations, residual));
    };
    Attempt result;
    const auto once = [&] {
      result.solve = solver_->solve(method, equation.for_remainder(rule), show);
    };
    const size_t repeat = request_.options.repeat;
    result.seconds =
        repeat == 0 ? seconds_of("solve", once) : median_seconds("solve", repeat, once);
    result.method = method;
    result.bytes = solver_->bytes_moved(result.solve);
    result.residuals = relative_residuals(result.solve.history, equation.first_residual());

    result.x = equation.add_guess(solver_->solution());
    result.residual = equation.residual_of(result.x);
    result.failure = cg_failure(rule, equation.in_terms_of_b(result.solve.outcome), result.residual,
                                request_.is_regular());
    result.rounding_suspected = !result.passed() && !is_on_course(result);
    return result;
  }

  Solver<T>* solver_;
  const Request& request_;
  StatusLine line_;
  std::string heading_;
};

}  // namespace manygpu::solver
