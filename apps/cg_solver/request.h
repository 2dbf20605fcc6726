// The command line.
#pragma once

#include <filesystem>
#include <string>

#include "apps/cg_solver/tiles.h"
#include "common/managed.h"
#include "support/output_file.h"
#include "support/sparse/cg_task.h"

namespace manygpu::solver {

struct Request {
  Options options;  // no repeats mean one solve, and no warm-up
  CgSettings cg;
  std::string precision;
  std::string preconditioner = "none";
  std::string method = "auto";
  std::string format = "auto";
  std::string indices = "shared";
  std::string rhs, x0, output, history;  // paths, or empty
  bool keep_unconverged = false;

  // Only then does the residual spread over the rows, so that the worst can be judged too.
  bool is_regular() const {
    return cg.matrix.empty() && rhs.empty() && x0.empty() && cg.problem != "powerlaw";
  }

  // Only tiles have forms to choose from.
  Format wanted_format() const {
    if (format == "panels") return Format::kPanels;
    return format == "tiles" || indices != "shared" ? Format::kTiles : Format::kBest;
  }

  Form best_form() const {
    if (indices == "32") return Form::kFar;
    return indices == "16" ? Form::kNear : Form::kDiagonals;
  }
};

// A slip of the hand must not replace an input with a result, or one result with the other.
inline void require_separate(const std::string& written, const std::string& other) {
  namespace fs = std::filesystem;
  if (written.empty() || other.empty()) return;
  std::error_code unknown;  // If so, the path fails later, where its cause is named.
  if (fs::is_other(written, unknown)) return;  // a device or a pipe
  const auto resolved = [&](const std::string& path) {
    return fs::weakly_canonical(behind_links(fs::absolute(path)), unknown);
  };
  if (resolved(written) == resolved(other) && !unknown) {
    stop(kBadInput, "%s is named twice, and would be overwritten", written.c_str());
  }
}

// Makes no CUDA call.
inline Request read_request(const Words& words) {
  Lesson program =
      cg_lesson("cg_solver",
                "Solves A x = b by conjugate gradients, for a symmetric positive "
                "definite A.\nWith --matrix it solves once, unless --repeat is given.");
  const size_t usual_repeat = std::exchange(program.default_repeat, 0);

  Request request;
  std::string memory = "device";
  Flags flags = request.cg.flags({"tridiagonal", "laplace2d", "stencil27", "powerlaw"});
  flags.add_choice("--memory", "where the system lives", &memory, {"device", "managed"});
  flags.add_choice("--precision", "by default double for files and laplace2d", &request.precision,
                   {"float", "double"});
  flags.add_choice("--precondition", "the preconditioner", &request.preconditioner,
                   {"none", "jacobi"});
  flags.add_choice("--method", "auto tries textbook if fused fails", &request.method,
                   {"auto", "fused", "textbook"});
  flags.add_choice("--format", "auto chooses panels if the columns are scattered", &request.format,
                   {"auto", "tiles", "panels"});
  flags.add_choice("--indices", "the shortest form for the columns of tiles", &request.indices,
                   {"shared", "16", "32"});
  flags.add_path("--rhs", "read b, with a column for each solve (default all ones)", &request.rhs);
  flags.add_path("--x0", "start from this x (default zero)", &request.x0);
  flags.add_path("--output", "write x, as Matrix Market", &request.output);
  flags.add_switch("--keep-unconverged", "write x even if the solve fails",
                   &request.keep_unconverged);
  flags.add_path("--history", "write each iteration's |r| / |b|, as CSV", &request.history);
  request.options = read_options(program, words, flags);

  const bool from_file = !request.cg.matrix.empty();
  if (request.options.repeat == 0 && !from_file) request.options.repeat = usual_repeat;
  if (request.precision.empty()) {
    request.precision = from_file || request.cg.problem == "laplace2d" ? "double" : "float";
  }
  if (memory == "managed") {
    require_managed_memory();
    request.cg.memory = Memory::kManaged;
  }
  if (request.format == "panels" && request.indices != "shared") {
    stop(kBadInput, "--indices applies to tiles, not to --format panels");
  }
  if (request.keep_unconverged && request.output.empty()) {
    stop(kBadInput, "--keep-unconverged needs --output, which names the file for x");
  }
  // --output may name the file of --x0: that continues a solve in place.
  require_separate(request.history, request.x0);
  require_separate(request.output, request.history);
  for (const std::string& result : {request.output, request.history}) {
    for (const std::string& input : {request.cg.matrix, request.rhs}) {
      require_separate(result, input);
    }
  }
  return request;
}

}  // namespace manygpu::solver
