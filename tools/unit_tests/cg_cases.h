// What the unit tests of lessons 10 and 11 share: matrices, and what a solver must make of them.
#pragma once

#include <numeric>

#include "common/grid.h"
#include "support/sparse/cg_rule.h"
#include "support/sparse/partition.h"
#include "tools/unit_tests/harness.h"

namespace unit {

using Matrix = manygpu::Csr<double>;
using Vector = std::vector<double>;

// A float cannot hold it, and the last bits of a sum depend on the order of the terms.
inline __host__ __device__ double value_at(size_t i) {
  return 1 + 1 / static_cast<double>(3 + i % 101);
}

// One thread computes `out`, entry by entry. Returns the dot product of `in` and `out`.
template <typename Index, typename T>
__host__ __device__ double product(size_t rows, const Index* starts, const Index* columns,
                                   const T* values, const T* in, T* out) {
  std::fill_n(out, rows, 0);
  for (size_t k = 0, row = 0; k < starts[rows]; ++k) {
    while (starts[row + 1] <= k) ++row;
    out[row] += in[columns[k]] * values[k];
  }
  return std::inner_product(out, out + rows, in, 0.0);
}

template <typename View>
__device__ double multiply_alone(const View& v) {
  if (manygpu::thread_index() != 0) return 0;
  return product(v.rows, v.row_starts, v.columns, v.values, v.p, v.q);
}

// A product for rank 0 of two. Its rows have 0 to 10 entries, of which some refer to ghosts.
struct ProductCase {
  explicit ProductCase(size_t rows) : q(rows) {
    for (size_t row = 0; row < 2 * rows; ++row) {
      for (size_t k = 0; k < (row + 1) % 11; ++k) {
        matrix.add((7 * row + 431 * k) % (2 * rows), value_at(row + k));
      }
      matrix.end_row();
    }
    const manygpu::Part<double> part = cut_part(matrix, 2, 0);
    for (size_t i = 0; i < rows; ++i) p.push_back(value_at(i));
    p.resize(part.padded_rows());
    for (const manygpu::Ghost& ghost : part.ghosts) p.push_back(value_at(rows + ghost.index));
    const auto& own = part.matrix;
    pq = product(rows, own.row_starts.data(), own.columns.data(), own.values.data(), p.data(),
                 q.data());
  }

  void expect_results(const double* q_on_gpu, const Vector& shares) const {
    expect_elements(
        text("With %zu rows, q", q.size()), from_gpu(q_on_gpu, q.size()),
        [&](size_t i) { return q[i]; }, 1e-12);
    expect_value("The sum of the shares of p·q", sum_of(shares), pq, 1e-12);
  }

  Matrix matrix;
  Vector p, q;
  double pq;
};

// A product in float, whose p·q is exact only if the threads add in double.
struct WideRangeCase {
  WideRangeCase() {
    for (size_t row = 0; row < kRows; ++row) {
      matrix.add(row, row == 0 ? kLarge : 1);
      matrix.end_row();
    }
  }

  static void expect_result(const Vector& shares) {
    expect_value("With T = float, the sum of the shares of p·q", sum_of(shares),
                 kLarge + (kRows - 1.0), 0,
                 "A float loses the last digits. Accumulate in a double.");
  }

  static constexpr size_t kRows = 4096;
  static constexpr float kLarge = 1 << 30;
  manygpu::Csr<float> matrix;
  std::vector<float> p = std::vector<float>(kRows, 1);
};

// For three ranks with `rows` rows each. The first two have all of each other's entries as ghosts,
// and the last has no ghosts.
inline Matrix crossed_matrix(size_t rows) {
  Matrix matrix;
  for (size_t row = 0; row < 3 * rows; ++row) {
    matrix.add(row < 2 * rows ? (row + rows) % (2 * rows) : row, 1);
    matrix.end_row();
  }
  return matrix;
}

// solver(matrix, rule, &x) runs the student's loop, appends all ranks' x, and returns the outcome.
template <typename Solver>
void try_solver(const Solver& solver) {
  const auto solve = [&](const std::string& setting, const Matrix& a, manygpu::CgRule rule,
                         size_t iterations) {
    Vector x, ax(a.rows());
    const manygpu::CgOutcome outcome = solver(a, rule, &x);
    expect_value(
        setting + ", the number of iterations", outcome.iterations, iterations, 0,
        outcome.iterations < iterations
            ? "Call rule.goes_on before each iteration, and stop for no other reason. Divide with "
              "ratio, since 0 / 0 is a NaN, which ends the loop."
            : "Call rule.goes_on before each iteration, with the newest r·r and p·q. CG needs more "
              "iterations if alpha or beta is wrong, or if the ghosts are out of date.");
    expect_value(setting + ", b·b", outcome.bb, a.rows());
    product(a.rows(), a.row_starts.data(), a.columns.data(), a.values.data(), x.data(), ax.data());
    for (double& entry : ax) entry = (1 - entry) * (1 - entry);
    expect(std::fabs(outcome.rr - sum_of(ax)) <= 1e-9,
           text("%s, the outcome's r·r is %g, but for b - Ax it is %g.", setting.c_str(),
                outcome.rr, sum_of(ax)));
    return outcome.pq;
  };
  Matrix grid = manygpu::laplace2d(36);
  expect_value("After no iteration, p·q", solve("With a limit of 0", grid, {1e-9, 0, false}, 0), 1);
  expect_value("After one iteration, p·q", solve("With a limit of 1", grid, {1e-9, 1, false}, 1),
               sum_of(grid.values));
  // By symmetry, b is a sum of only six eigenvectors.
  solve("On a 6 x 6 grid", grid, {1e-9, 20, false}, 6);
  for (double& value : grid.values) value = -value;
  solve("With a matrix that is not positive definite", grid, {1e-9, 20, false}, 1);
  solve("Continuing after r has become 0", manygpu::laplace2d(1), {1e-9, 3, true}, 3);
}

}  // namespace unit
