// What surrounds a solve by several processes: flags, the transport, and each process's rows.
#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include "support/cluster/nccl.h"
#include "support/cluster/placement.h"
#include "support/cluster/scatter.h"
#include "support/sparse/cg_task.h"

namespace manygpu {

inline Lesson cluster_lesson(const char* name, const char* summary,
                             size_t simulated_rows = kFewRows) {
  Lesson lesson = cg_lesson(name, summary, simulated_rows);
  lesson.launcher = "mpirun -n 2 ";
  return lesson;
}

struct ClusterSettings {
  static constexpr size_t kNobody = SIZE_MAX;

  CgSettings cg;
  std::string transport;  // empty until it is asked for or chosen
  size_t failing_rank = kNobody;

  // The flags write to this object. A program may offer further transports.
  Flags flags(const Words& transports = {"nccl", "mpi"}) {
    Flags own = cg.problem_flags();
    own.add_choice("--transport",
                   kHasNccl ? "how processes communicate (default nccl)"
                            : "how processes communicate (NCCL is not built in)",
                   &transport, transports);
    own.add_count("--fail", "this rank stops while the others wait for it", &failing_rank, 0,
                  job_size() - 1);
    return own;
  }
};

// All processes must call it, and all get the same answer.
inline std::string choose_transport(const std::string& wish) {
  if (!wish.empty() && wish != "nccl") return wish;
  const bool accepted = nccl_accepts_placement();
  if (kHasNccl && accepted) return "nccl";
  together([&] {
    if (wish.empty()) return;
    stop(kCannotRun, "%s, or use --transport mpi",
         kHasNccl ? "NCCL needs a whole GPU for each process. Start fewer on each node"
                  : "NCCL is not built in. Build with -DMANYGPU_NCCL and -lnccl");
  });
  if (kHasNccl && job_rank() == 0) {
    std::fputs("note: NCCL needs a whole GPU for each process, so the transport is mpi\n", stderr);
  }
  return "mpi";
}

// Fills in the processes' GPUs and the transport. All must call it, each with its GPU current.
inline Placement settle_job(Options* options, ClusterSettings* settings) {
  Placement placement = find_placement();
  options->devices = placement.devices;
  if (placement.any_gpu_shared && job_rank() == 0) {
    std::fputs("note: some processes share a GPU\n", stderr);
  }
  settings->transport = choose_transport(settings->transport);
  return placement;
}

// This process's part of the matrix that the flags ask for. All must call it. T is float exactly if
// settings.in_float(). A file's matrix sets options->size.
template <typename T>
Part<T> own_cg_part(const CgSettings& settings, const Placement& placement, Options* options) {
  // `make_rows` gives the process's own rows, which have about `row_length` entries each.
  const auto cut = [&](size_t rows, double row_length, const auto& make_rows) {
    const Range own = split(rows, job_size(), job_rank());
    together([&] {
      const CgBytes bytes = cg_bytes<T>(own.size(), row_length, true);
      require_memory({current_device()}, bytes.device * placement.on_my_gpu,
                     bytes.host * placement.on_my_node);
    });
    Part<T> part;
    together([&] { part = cut_part(make_rows(own), own.begin, rows, job_size(), job_rank()); });
    return part;
  };

  if constexpr (std::is_same_v<T, float>) {
    return cut(options->size, 3, [&](Range own) { return tridiagonal_rows(options->size, own); });
  } else if (settings.matrix.empty()) {
    const size_t side = grid_side(options->size);
    return cut(side * side, 5, [&](Range own) { return laplace2d_rows(side, own); });
  } else {
    // Rank 0 alone reads, so the others need neither the file nor the memory for all of it.
    Csr<T> whole;
    together([&] {
      if (job_rank() == 0) whole = read_matrix(settings.matrix);
    });
    options->size = static_cast<size_t>(over_all(MPI_MAX, whole.rows()));
    const double row_length = over_all(MPI_MAX, whole.nonzeros()) / options->size;
    Csr<T> rows = scatter_rows(std::exchange(whole, {}));
    return cut(options->size, row_length, [&](Range) { return std::move(rows); });
  }
}

}  // namespace manygpu
