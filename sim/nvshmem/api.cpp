// NVSHMEM's start and end, its queries, its heap, and collective launches.
#include <mpi.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <utility>

#include "library/wire.hpp"
#include "nvshmem/world.hpp"

using namespace manygpu::nvshmem;
namespace sim = manygpu::sim;

namespace {

void start(const char* name, MPI_Comm* given) {
  const sim::LockedCall call(name);
  World& own = world();
  if (own.starts++ > 0) return;
  int mpi_runs = 0;
  MPI_Initialized(&mpi_runs);
  if (mpi_runs == 0 && given != nullptr)
    sim::give_up("MPI has not been started. Call MPI_Init first.");
  if (mpi_runs == 0) MPI_Init(nullptr, nullptr);
  own.started_mpi = mpi_runs == 0;

  MPI_Comm comm = given != nullptr ? *given : MPI_COMM_WORLD;
  int size = 0;
  MPI_Comm_size(comm, &size);
  MPI_Comm_rank(comm, &own.pe);
  const sim::Process self = sim::own_address().process;
  own.processes.resize(size);
  MPI_Allgather(&self, 1, MPI_INT, own.processes.data(), 1, MPI_INT, comm);
  if (size > static_cast<int>(sim::processes_of_job().size()))
    __manygpu::abi::refuse("NVSHMEM on several hosts");
  std::vector<int>& all = own.team(NVSHMEM_TEAM_WORLD)->pes;
  all.resize(size);
  std::iota(all.begin(), all.end(), 0);
  own.team(own_team)->pes = all;

  // A program may choose its GPU afterwards, by its place in the node's team.
  const int node = sim::location_of_memory(nullptr).node;
  bool all_have_gpus = true;
  const auto gifts = meet_all("", sim::Writer().put(node).put(sim::current_gpu_is_open()).bytes);
  for (const int pe : all) {
    sim::Reader in(gifts[pe]);
    if (in.get<int>() == node) own.team(NVSHMEMX_TEAM_NODE)->pes.push_back(pe);
    all_have_gpus = in.get<bool>() && all_have_gpus;
  }
  *own.team(NVSHMEM_TEAM_SHARED) = *own.team(NVSHMEMX_TEAM_NODE);
  if (all_have_gpus) prepare_heap();
}

int resident_blocks(const void* kernel, dim3 block, std::size_t shared_bytes) {
  int on_each = 0;
  int multiprocessors = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      &on_each, kernel, static_cast<int>(block.x * block.y * block.z), shared_bytes));
  check(
      cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, sim::current_gpu()));
  return on_each * multiprocessors;
}

}  // namespace

void nvshmem_init() { start(__func__, nullptr); }

int nvshmem_init_thread(int /*wanted*/, int* provided) {
  start(__func__, nullptr);
  nvshmem_query_thread(provided);
  return NVSHMEMX_SUCCESS;
}

int nvshmemx_init_attr(unsigned flags, nvshmemx_init_attr_t* attributes) {
  if (flags != 0 && flags != NVSHMEMX_INIT_WITH_MPI_COMM)
    __manygpu::abi::refuse("a start of NVSHMEM other than through MPI");
  start(__func__, flags != 0 ? static_cast<MPI_Comm*>(attributes->mpi_comm) : nullptr);
  return NVSHMEMX_SUCCESS;
}

int nvshmemx_init_status() {
  if (world().processes.empty()) return NVSHMEM_STATUS_NOT_INITIALIZED;
  return world().has_heap() ? NVSHMEM_STATUS_IS_INITIALIZED : NVSHMEM_STATUS_IS_BOOTSTRAPPED;
}

void nvshmem_finalize() {
  const sim::LockedCall call(__func__);
  if (world().starts == 0) return;
  if (--world().starts > 0) return;
  remove_heap();
  World next;
  next.meetings = world().meetings;
  if (std::exchange(world(), next).started_mpi) MPI_Finalize();
}

void nvshmem_global_exit(int status) {
  std::fflush(nullptr);
  PMPI_Abort(MPI_COMM_WORLD, status);
}

// ---- Queries ----

void nvshmem_query_thread(int* provided) { *provided = NVSHMEM_THREAD_SERIALIZED; }

void nvshmem_info_get_version(int* major, int* minor) {
  *major = NVSHMEM_MAJOR_VERSION;
  *minor = NVSHMEM_MINOR_VERSION;
}

void nvshmem_info_get_name(char* name) {
  std::snprintf(name, NVSHMEM_MAX_NAME_LEN, "NVSHMEM v%d.%d.%d", NVSHMEM_VENDOR_MAJOR_VERSION,
                NVSHMEM_VENDOR_MINOR_VERSION, NVSHMEM_VENDOR_PATCH_VERSION);
}

int nvshmem_my_pe() { return world().pe; }

int nvshmem_n_pes() { return world().processes.empty() ? -1 : world().size(); }

int nvshmem_team_translate_pe(nvshmem_team_t from, int pe, nvshmem_team_t to) {
  const Team* other = world().team(to);
  if (other == nullptr || pe < 0 || pe >= nvshmem_team_n_pes(from)) return -1;
  const auto found = std::find(other->pes.begin(), other->pes.end(), world().team(from)->pes[pe]);
  return found == other->pes.end() ? -1 : static_cast<int>(found - other->pes.begin());
}

int nvshmem_team_my_pe(nvshmem_team_t team) {
  return nvshmem_team_translate_pe(NVSHMEM_TEAM_WORLD, world().pe, team);
}

int nvshmem_team_n_pes(nvshmem_team_t team) {
  const Team* found = world().team(team);
  return found == nullptr || found->pes.empty() ? -1 : static_cast<int>(found->pes.size());
}

void* nvshmem_ptr(const void* address, int pe) {
  const World& own = world();
  const std::vector<int>& reachable = own.teams[NVSHMEM_TEAM_SHARED].pes;
  if (std::count(reachable.begin(), reachable.end(), pe) == 0) return nullptr;
  return own.translate(address, pe);
}

// ---- The heap ----

void* nvshmem_malloc(std::size_t bytes) {
  const sim::LockedCall call(__func__);
  return allocate(bytes, 1, /*zeroed=*/false);
}

void* nvshmem_calloc(std::size_t count, std::size_t bytes) {
  const sim::LockedCall call(__func__);
  std::size_t all = 0;
  return allocate(__builtin_mul_overflow(count, bytes, &all) ? SIZE_MAX : all, 1, /*zeroed=*/true);
}

void* nvshmem_align(std::size_t alignment, std::size_t bytes) {
  const sim::LockedCall call(__func__);
  return allocate(bytes, alignment, /*zeroed=*/false);
}

void nvshmem_free(void* pointer) {
  const sim::LockedCall call(__func__);
  release(pointer);
}

// Device and pinned memory can be a local buffer as it is.
int nvshmemx_buffer_register(void* buffer, std::size_t bytes) {
  const sim::LockedCall call(__func__);
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, buffer));
  if (attributes.type != cudaMemoryTypeUnregistered) return NVSHMEMX_SUCCESS;
  world().pinned_by_library.insert(buffer);
  return cudaHostRegister(buffer, bytes, cudaHostRegisterDefault);
}

int nvshmemx_buffer_unregister(void* buffer) {
  const sim::LockedCall call(__func__);
  return world().pinned_by_library.erase(buffer) > 0 ? cudaHostUnregister(buffer) : cudaSuccess;
}

// ---- Launches ----

// As in the real library, a grid that is too large only gets a message.
int nvshmemx_collective_launch(const void* kernel, dim3 grid, dim3 block, void** arguments,
                               std::size_t shared_bytes, cudaStream_t stream) {
  const sim::LockedCall call(__func__);
  prepare_heap();
  if (grid.x == 0 && grid.y == 0 && grid.z == 0)
    grid = resident_blocks(kernel, block, shared_bytes);
  if (cudaLaunchCooperativeKernel(kernel, grid, block, arguments, shared_bytes, stream) !=
      cudaSuccess)
    cudaGetLastError();
  return NVSHMEMX_SUCCESS;
}

int nvshmemx_collective_launch_query_gridsize(const void* kernel, dim3 block, void** /*arguments*/,
                                              std::size_t shared_bytes, int* blocks) {
  const sim::LockedCall call(__func__);
  *blocks = resident_blocks(kernel, block, shared_bytes);
  return NVSHMEMX_SUCCESS;
}
