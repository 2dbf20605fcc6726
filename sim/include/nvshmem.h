// NVSHMEM 3.4, as far as the simulator has it. docs/simulator-nvshmem.md lists what is left out.
#pragma once

#include <cstddef>
#include <cstdint>
// NVIDIA's header brings these in too, and programs count on it.
#include <cassert>
#include <cstdio>
#include <cstdlib>

#include <cuda_runtime.h>

#define NVSHMEM_MAJOR_VERSION 1
#define NVSHMEM_MINOR_VERSION 3
#define NVSHMEM_VENDOR_MAJOR_VERSION 3
#define NVSHMEM_VENDOR_MINOR_VERSION 4
#define NVSHMEM_VENDOR_PATCH_VERSION 5
#define NVSHMEM_MAX_NAME_LEN 256
#define NVSHMEMX_INIT_ATTR_INITIALIZER (nvshmemx_init_attr_t{})

using nvshmem_team_t = std::int32_t;

enum : nvshmem_team_t {
  NVSHMEM_TEAM_INVALID = -1,
  NVSHMEM_TEAM_WORLD,
  NVSHMEM_TEAM_SHARED,
  NVSHMEMX_TEAM_NODE,
};

enum nvshmemx_cmp_type_t : int {
  NVSHMEM_CMP_EQ,
  NVSHMEM_CMP_NE,
  NVSHMEM_CMP_GT,
  NVSHMEM_CMP_LE,
  NVSHMEM_CMP_LT,
  NVSHMEM_CMP_GE,
};

enum nvshmemx_signal_op_t : int { NVSHMEM_SIGNAL_SET = 9, NVSHMEM_SIGNAL_ADD };

enum : int {
  NVSHMEM_THREAD_SINGLE,
  NVSHMEM_THREAD_FUNNELED,
  NVSHMEM_THREAD_SERIALIZED,
  NVSHMEM_THREAD_MULTIPLE,
};

enum : int {
  NVSHMEM_STATUS_NOT_INITIALIZED,
  NVSHMEM_STATUS_IS_BOOTSTRAPPED,
  NVSHMEM_STATUS_IS_INITIALIZED,
};

enum : int { NVSHMEMX_SUCCESS = 0, NVSHMEMX_INIT_WITH_MPI_COMM = 2 };

struct nvshmemx_init_attr_t {
  int version;
  void* mpi_comm;  // An MPI_Comm*.
};

#pragma GCC visibility push(default)
extern "C" {

void nvshmem_init();
int nvshmem_init_thread(int wanted, int* provided);
int nvshmemx_init_attr(unsigned flags, nvshmemx_init_attr_t* attributes);
int nvshmemx_init_status();
void nvshmem_finalize();
void nvshmem_global_exit(int status);

void nvshmem_query_thread(int* provided);
void nvshmem_info_get_version(int* major, int* minor);
void nvshmem_info_get_name(char* name);

// These six are for kernels too.
int nvshmem_team_translate_pe(nvshmem_team_t from, int pe, nvshmem_team_t to);
int nvshmem_my_pe();
int nvshmem_n_pes();
int nvshmem_team_my_pe(nvshmem_team_t team);
int nvshmem_team_n_pes(nvshmem_team_t team);
void* nvshmem_ptr(const void* address, int pe);

void* nvshmem_malloc(std::size_t bytes);
void* nvshmem_calloc(std::size_t count, std::size_t bytes);
void* nvshmem_align(std::size_t alignment, std::size_t bytes);
void nvshmem_free(void* pointer);
int nvshmemx_buffer_register(void* buffer, std::size_t bytes);
int nvshmemx_buffer_unregister(void* buffer);

int nvshmemx_collective_launch(const void* kernel, dim3 grid, dim3 block, void** arguments,
                               std::size_t shared_bytes, cudaStream_t stream);
int nvshmemx_collective_launch_query_gridsize(const void* kernel, dim3 block, void** arguments,
                                              std::size_t shared_bytes, int* blocks);

}  // extern "C"
#pragma GCC visibility pop

#include "manygpu/nvshmem/functions.h"
