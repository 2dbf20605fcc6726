// Did a solve by conjugate gradients succeed, and if not, why?
#pragma once

#include <cmath>
#include <string>

#include "common/text.h"
#include "support/sparse/cg_rule.h"
#include "support/sparse/residual.h"

namespace manygpu {

// The cause of the failure, or nothing for a pass. `every_row` also bounds the residual's largest
// entry. That suits the built-in problems, but a user's may leave its whole residual in one row.
inline std::string cg_failure(const CgRule& rule, const CgOutcome& outcome,
                              const Residual& residual, bool every_row) {
  const bool reached = rule.reached(outcome.rr, outcome.bb);
  // A solve that is made to go on after r has vanished sees p·Ap vanish too.
  if (outcome.pq <= 0 && !(rule.exactly && reached)) {
    return text("the matrix is not positive definite: in iteration %zu, p·Ap was %g",
                outcome.iterations, outcome.pq);
  }
  if (!std::isfinite(outcome.pq) || !std::isfinite(outcome.rr) || !std::isfinite(residual.norm)) {
    return text(
        "not converged: NaN or infinity appeared within %zu iterations. The matrix may be "
        "singular, or its values too large or too small to multiply",
        outcome.iterations);
  }
  if (!reached && !rule.exactly) {
    return text("not converged after %zu iterations: |r| / |b| is %.3g, and --tol is %g",
                outcome.iterations, residual.norm, rule.tolerance);
  }
  const Residual judged{residual.norm, every_row ? residual.largest : 0};
  if (judged.within(rule.tolerance)) return "";
  return text(
      "not converged after %zu iterations: b - Ax, recomputed, is %.3g of b (%.3g in its "
      "worst row), and --tol is %g",
      outcome.iterations, residual.norm, residual.largest, rule.tolerance);
}

}  // namespace manygpu
