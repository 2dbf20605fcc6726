// Whether MPI takes pointers to GPU memory. One that does not would crash at the first of them.
#pragma once

#include <cstdlib>
#include <optional>
#include <string_view>

#include "common/backend.h"
#include "support/cluster/job.h"

#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace manygpu {

// Before version 5, Open MPI's query tells only how the library was built. A setting may still turn
// CUDA off, as it does in conda-forge's package. MPI_T is MPI's interface to such settings.
inline bool open_mpi_turns_cuda_off() {
  bool enabled = true;
#if defined(OMPI_MAJOR_VERSION) && OMPI_MAJOR_VERSION < 5
  int provided = 0, index = 0, count = 0;
  MPI_T_cvar_handle setting = MPI_T_CVAR_HANDLE_NULL;
  if (MPI_T_init_thread(MPI_THREAD_FUNNELED, &provided) != MPI_SUCCESS) return false;
  if (MPI_T_cvar_get_index("opal_cuda_support", &index) == MPI_SUCCESS &&
      MPI_T_cvar_handle_alloc(index, nullptr, &setting, &count) == MPI_SUCCESS) {
    MPI_T_cvar_read(setting, &enabled);
    MPI_T_cvar_handle_free(&setting);
  }
  MPI_T_finalize();
#endif
  return !enabled;
}

// The standard has no call for this, so each family of libraries has its own, and some have none.
inline std::optional<bool> mpi_is_cuda_aware() {
#if defined(MPIX_CUDA_AWARE_SUPPORT)  // Open MPI, MVAPICH2
  // The simulator answers for itself, whatever the settings of the library behind it.
  return MPIX_Query_cuda_support() == 1 && (MANYGPU_SIMULATED || !open_mpi_turns_cuda_off());
#elif defined(MPIX_GPU_SUPPORT_CUDA)  // MPICH, and libraries that are built on it
  // They have MPIX_Query_cuda_support too, but before MPICH 4 it can fail an assertion.
  int supported = 0;
  return MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &supported) == MPI_SUCCESS && supported != 0;
#else
  return std::nullopt;
#endif
}

// Ends the job with one message unless MPI is CUDA-aware, or the user says so. All must call it.
inline void require_cuda_aware_mpi() {
  together([] {
    const char* const promise = std::getenv("MANYGPU_CUDA_AWARE_MPI");
    if (promise != nullptr && std::string_view(promise) == "1") return;
    const std::optional<bool> aware = mpi_is_cuda_aware();
    if (aware.value_or(false)) return;
    stop(kCannotRun,
         "this MPI library %s. Use --transport mpi, which copies through the host, or see "
         "\"CUDA-aware MPI\" in docs/cluster.md. If you know that it accepts GPU memory, set "
         "MANYGPU_CUDA_AWARE_MPI=1",
         aware ? "is not CUDA-aware, or its CUDA support is switched off"
               : "cannot be asked whether it is CUDA-aware");
  });
}

}  // namespace manygpu
