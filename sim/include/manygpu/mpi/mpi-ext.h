// Open MPI's extensions. On the simulator any MPI is CUDA-aware, unless a setting says otherwise.
#pragma once
#pragma GCC system_header

#if __has_include_next(<mpi-ext.h>)
#include_next <mpi-ext.h>
#endif

#undef MPIX_CUDA_AWARE_SUPPORT
#define MPIX_CUDA_AWARE_SUPPORT 1

#ifdef __cplusplus
extern "C"
#endif
    int
    MPIX_Query_cuda_support(void);
