// What the user gets: the files, the causes of failures, and the report.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "apps/cg_solver/attempt.h"
#include "apps/cg_solver/phases.h"
#include "common/report.h"
#include "support/output_file.h"
#include "support/sparse/matrix_market.h"

namespace manygpu::solver {

// The attempts that count, one for each right-hand side.
using Attempts = std::vector<Attempt>;

inline bool all_passed(const Attempts& attempts) {
  return std::all_of(attempts.begin(), attempts.end(),
                     [](const Attempt& one) { return one.passed(); });
}

inline void explain_failures(const Attempts& attempts) {
  for (size_t column = 0; column < attempts.size(); ++column) {
    const Attempt& one = attempts[column];
    if (one.passed()) continue;
    const std::string heading = about_column(column, attempts.size());
    std::fprintf(stderr, "error: %s%s\n", heading.c_str(), one.failure.c_str());
    // Rounding errors are in proportion to the first residual.
    if (one.residuals.front() < 100 || !one.rounding_suspected) continue;
    std::fprintf(stderr, "note: %sb - A x0 is %.3g times as large as b; try without --x0\n",
                 heading.c_str(), one.residuals.front());
  }
}

// Opened before the solve, so that a bad path or a full disk costs no time.
class ResultFiles {
 public:
  ResultFiles(const Request& request, size_t rows, size_t columns)
      : keep_unconverged_(request.keep_unconverged) {
    if (!request.output.empty()) x_.emplace(request.output, vector_file_bytes(rows, columns));
    // CG needs no more iterations than there are rows, but for rounding.
    const size_t lines = 2 + std::min(rows, request.cg.rule().most_iterations);
    if (!request.history.empty()) history_.emplace(request.history, lines * kHistoryLineBytes);
  }

  // The history helps to explain a failure, so it is always written.
  void write(const Columns& x, const Attempts& attempts) {
    if (x_) write_x(x, all_passed(attempts), &*x_);
    if (!history_) return;
    Columns residuals;
    for (const Attempt& one : attempts) residuals.push_back(one.residuals);
    history_->write(history_csv(residuals));
    history_->commit();
  }

 private:
  static bool is_finite(const std::vector<double>& vector) {
    return std::all_of(vector.begin(), vector.end(), [](double x) { return std::isfinite(x); });
  }

  // Zeros stand for the other columns, so that the file can be read back.
  static void write_finite_columns(const Columns& x, OutputFile* file) {
    if (std::all_of(x.begin(), x.end(), is_finite)) return write_columns(x, file);
    Columns readable = x;
    for (size_t column = 0; column < x.size(); ++column) {
      if (is_finite(x[column])) continue;
      readable[column].assign(x[column].size(), 0);
      std::fprintf(stderr, "note: %sx holds NaN or infinity, so zeros are written in its place\n",
                   about_column(column, x.size()).c_str());
    }
    write_columns(readable, file);
  }

  // A wrong x must not replace a right one unasked, and one that cannot be read back never does.
  void write_x(const Columns& x, bool passed, OutputFile* file) const {
    const auto note = [&](const char* words) {
      std::fprintf(stderr, "note: %s %s\n", file->path().c_str(), words);
    };
    if (passed) {
      write_columns(x, file);
    } else if (std::none_of(x.begin(), x.end(), is_finite)) {
      note("is not written, since x holds NaN or infinity");
    } else if (!keep_unconverged_) {
      note("is not written; --keep-unconverged would write it");
    } else {
      write_finite_columns(x, file);
      note("is written, although the solve failed; --x0 continues from it");
    }
  }

  bool keep_unconverged_;
  std::optional<OutputFile> x_, history_;
};

inline const char* name_of(Method method) {
  return method == Method::kFused ? "fused" : "textbook";
}

inline double sum_of(const std::vector<double>& x) {
  return std::accumulate(x.begin(), x.end(), 0.0);
}

// All right-hand sides as one: the work adds up, and the worst residual counts.
struct Totals {
  Totals(const Columns& x, const Attempts& attempts) {
    for (const std::vector<double>& column : x) solution_sum += sum_of(column);
    for (const Attempt& one : attempts) {
      outcome.iterations += one.solve.outcome.iterations;
      // The barrier before the first iteration does not count.
      if (one.solve.barriers > 0) barriers += one.solve.barriers - 1;
      seconds += one.seconds;
      bytes += one.bytes;
      residual = {std::max(residual.norm, one.residual.norm),
                  std::max(residual.largest, one.residual.largest)};
      if (one.method == Method::kTextbook) method = one.method;
    }
  }

  CgOutcome outcome{};
  Residual residual;
  Method method = Method::kFused;
  double barriers = 0, seconds = 0, bytes = 0, solution_sum = 0;
};

// The plot of the first solve that failed, or else of the longest.
inline void add_plot(const Report& report, const Attempts& attempts) {
  const auto interest = [](const Attempt& one) {
    return one.passed() ? one.residuals.size() : SIZE_MAX;
  };
  const auto shown = std::max_element(
      attempts.begin(), attempts.end(),
      [&](const Attempt& one, const Attempt& other) { return interest(one) < interest(other); });
  const std::string plot = convergence_plot(shown->residuals);
  if (plot.empty()) return;
  if (attempts.size() > 1) report.say(text("  column %td", shown - attempts.begin() + 1));
  report.say(plot);
}

inline void add_columns(Report* report, const Columns& x, const Attempts& attempts) {
  Words objects;
  std::string table = "    column  iterations  true_residual  method";
  for (size_t column = 0; column < attempts.size(); ++column) {
    const Attempt& one = attempts[column];
    const size_t iterations = one.solve.outcome.iterations;
    objects.push_back(text(
        R"({"pass": %s, "iterations": %zu, "true_residual": %s, "solution_sum": %s, "method": "%s"})",
        one.passed() ? "true" : "false", iterations, Report::number(one.residual.norm).c_str(),
        Report::number(sum_of(x[column])).c_str(), name_of(one.method)));
    table += text("\n%10zu%12zu%15.3g  %-10s%s", column + 1, iterations, one.residual.norm,
                  name_of(one.method), one.passed() ? "passed" : "FAILED");
  }
  report->add_field("columns", std::to_string(attempts.size()), "[" + join(objects, ", ") + "]");
  if (attempts.size() > 1) report->say(table);
}

inline Status report_results(const Request& request, const Gpus& gpus, size_t nonzeros,
                             bool in_panels, const Columns& x, const Attempts& attempts,
                             const Phases& phases) {
  const size_t rows = x.front().size();
  Options options = request.options;
  options.devices = gpus.devices;
  if (!request.cg.matrix.empty()) options.size = rows;
  Report report(options);

  const Totals all(x, attempts);
  add_plot(report, attempts);
  add_findings(&report, request.cg, gpus.direct ? "direct" : "staged",
               {rows, nonzeros, all.outcome, all.residual, all.solution_sum, all.seconds});
  report.add_text("precision", request.precision);
  report.add_text("precondition", request.preconditioner);
  report.add_text("format", in_panels ? "panels" : "tiles");
  report.add_text("method", name_of(all.method));
  report.add("barriers_per_iteration",
             ratio(all.barriers, static_cast<double>(all.outcome.iterations)));
  add_columns(&report, x, attempts);
  phases.add_to(&report);
  return report.finish({all_passed(attempts), all.seconds, all.bytes});
}

}  // namespace manygpu::solver
