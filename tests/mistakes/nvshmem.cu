// NVSHMEM, with a PE for each MPI process. A put only starts its data on the way: a barrier, or a
// signal that is ordered behind it, tells the target that it has arrived.
#include <nvshmem.h>
#include <nvshmemx.h>

#include <chrono>
#include <cstdint>
#include <thread>
#include <vector>

#include "job.hpp"

using namespace scene;

namespace {

void start() {
  nvshmemx_init_attr_t attributes = NVSHMEMX_INIT_ATTR_INITIALIZER;
  attributes.mpi_comm = static_cast<void*>(&world);
  CHECK(nvshmemx_init_attr(NVSHMEMX_INIT_WITH_MPI_COMM, &attributes));
  owned.push_back({nullptr, [](void*) {
                     nvshmem_finalize();
                     return cudaSuccess;
                   }});
}

// Zeroed memory of the symmetric heap.
template <typename T = int>
T* symmetric(std::size_t count = n) {
  void* memory = nvshmem_calloc(count, sizeof(T));
  owned.push_back({memory, [](void* handle) {
                     nvshmem_free(handle);
                     return cudaSuccess;
                   }});
  return static_cast<T*>(memory);
}

// 0, 1, 2 and so on, on every PE.
int* symmetric_counting() {
  int* memory = symmetric();
  CHECK(cudaMemcpy(memory, counting_on_gpu(my_gpu), bytes, cudaMemcpyDeviceToDevice));
  finish();
  nvshmem_barrier_all();
  return memory;
}

// A kernel that waits for other PEs needs a collective launch. This one has one block.
template <typename... Arguments>
void launch_together(void (*kernel)(Arguments...), int threads, Arguments... arguments) {
  void* pointers[] = {static_cast<void*>(&arguments)...};
  const void* address = reinterpret_cast<const void*>(kernel);
  CHECK(nvshmemx_collective_launch(address, 1, threads, pointers, 0, nullptr));
}

void barrier() { nvshmemx_barrier_all_on_stream(nullptr); }

__device__ int next_pe() { return (nvshmem_my_pe() + 1) % nvshmem_n_pes(); }
__device__ int previous_pe() { return (nvshmem_my_pe() + nvshmem_n_pes() - 1) % nvshmem_n_pes(); }

}  // namespace

namespace put_into_memory_from_cuda_malloc {
// SAYS nvshmem_malloc
__global__ void post(int* inbox) { nvshmem_int_p(inbox, 7, next_pe()); }  // HERE

bool run(bool mended) {
  start();
  int* inbox = mended ? symmetric() : on_gpu(my_gpu);
  post<<<1, 1>>>(inbox);
  barrier();
  return result(inbox) == 7;
}
}  // namespace put_into_memory_from_cuda_malloc
JOB_MISTAKE(2, put_into_memory_from_cuda_malloc, "not-symmetric");

// The data is symmetric, and the signal must be too.
namespace signal_in_memory_from_cuda_malloc {
bool run(bool mended) {
  start();
  int* inbox = symmetric();
  const int* edge = symmetric_counting();
  auto* flag = mended ? symmetric<std::uint64_t>() : on_gpu<std::uint64_t>(my_gpu);
  const int set = NVSHMEM_SIGNAL_SET;
  if (rank == 0) {
    nvshmemx_int_put_signal_on_stream(inbox, edge, n, flag, 1, set, 1, nullptr);  // HERE
    return true;
  }
  if (mended) nvshmemx_signal_wait_until_on_stream(flag, NVSHMEM_CMP_EQ, 1, nullptr);
  return result(inbox + 3) == 3;
}
}  // namespace signal_in_memory_from_cuda_malloc
JOB_MISTAKE(2, signal_in_memory_from_cuda_malloc, "not-symmetric");

namespace neighbor_of_the_last_pe {
__global__ void post(int* inbox, int pe) { nvshmem_int_p(inbox, 7, pe); }  // HERE

bool run(bool mended) {
  start();
  int* inbox = symmetric();
  post<<<1, 1>>>(inbox, mended ? next_rank() : rank + 1);
  barrier();
  return result(inbox) == 7;
}
}  // namespace neighbor_of_the_last_pe
JOB_MISTAKE(2, neighbor_of_the_last_pe, "no-such-pe");

// The typed calls count elements, and only putmem counts bytes.
namespace count_given_in_bytes {
// SAYS counts elements
bool run(bool mended) {
  start();
  int* inbox = symmetric();
  const int* edge = symmetric_counting();
  nvshmemx_int_put_on_stream(inbox, edge, mended ? n : bytes, next_rank(), nullptr);  // HERE
  barrier();
  return result(inbox + 3) == 3;
}
}  // namespace count_given_in_bytes
JOB_MISTAKE(2, count_given_in_bytes, "out-of-bounds");

// Every PE must allocate as much as the largest share needs.
namespace each_pe_allocates_its_own_share {
bool run(bool mended) {
  start();
  void* share = nvshmem_malloc(mended || rank == 0 ? bytes : bytes / 2);  // HERE
  const bool allocated = share != nullptr;
  nvshmem_free(share);
  return allocated;
}
}  // namespace each_pe_allocates_its_own_share
JOB_MISTAKE(2, each_pe_allocates_its_own_share, "collective-mismatch");

// A stream orders this PE's kernels, and not its neighbor's.
namespace halo_used_without_a_barrier {
__global__ void post(int* halo) { nvshmem_int_p(halo, 7, next_pe()); }  // HERE
__global__ void use(const int* halo, int* out) { *out = *halo; }        // HERE

bool run(bool mended) {
  start();
  int* halo = symmetric();
  int* out = on_gpu(my_gpu);
  post<<<1, 1>>>(halo);
  if (mended) barrier();
  use<<<1, 1>>>(halo, out);
  return result(out) == 7;
}
}  // namespace halo_used_without_a_barrier
JOB_MISTAKE(2, halo_used_without_a_barrier, "put-race");

// Two puts may arrive in either order.
namespace flag_without_a_fence {
// SAYS nvshmem_fence
__global__ void pass(int* data, int* flag, int* out, bool mended) {
  if (nvshmem_my_pe() == 0) {
    nvshmem_int_p(data, 7, 1);  // HERE
    if (mended) nvshmem_fence();
    nvshmem_int_p(flag, 1, 1);
  } else {
    nvshmem_int_wait_until(flag, NVSHMEM_CMP_EQ, 1);
    *out = *data;  // HERE
  }
}

bool run(bool mended) {
  start();
  int* data = symmetric();
  int* flag = symmetric();
  int* out = on_gpu(my_gpu);
  launch_together(pass, 1, data, flag, out, mended);
  return rank == 0 || result(out) == 7;
}
}  // namespace flag_without_a_fence
JOB_MISTAKE(2, flag_without_a_fence, "put-race");

// Thread 0's fence does not cover a put that another thread has yet to make.
namespace signal_before_the_block_has_put {
// SAYS __syncthreads
__global__ void pass(int* data, std::uint64_t* flag, int* out, bool mended) {
  if (nvshmem_my_pe() == 0) {
    nvshmem_int_p(data + threadIdx.x, 7, 1);  // HERE
    if (mended) __syncthreads();
    if (threadIdx.x != 0) return;
    nvshmem_fence();
    nvshmemx_signal_op(flag, 1, NVSHMEM_SIGNAL_SET, 1);
  } else if (threadIdx.x == 0) {
    nvshmem_signal_wait_until(flag, NVSHMEM_CMP_EQ, 1);
    *out = data[n - 1];  // HERE
  }
}

bool run(bool mended) {
  start();
  int* data = symmetric();
  auto* flag = symmetric<std::uint64_t>();
  int* out = on_gpu(my_gpu);
  launch_together(pass, n, data, flag, out, mended);
  return rank == 0 || result(out) == 7;
}
}  // namespace signal_before_the_block_has_put
JOB_MISTAKE(2, signal_before_the_block_has_put, "put-race");

// Nothing says that the other blocks have made their puts, although here they usually have.
namespace last_block_signals_for_all {
constexpr int blocks = 4;

__global__ void post(int* data, std::uint64_t* arrived, bool mended) {
  nvshmem_int_p(data + blockIdx.x, 7, 1);  // HERE
  if (!mended && blockIdx.x != blocks - 1) return;
  nvshmem_quiet();
  nvshmemx_signal_op(arrived, mended ? 1 : blocks, NVSHMEM_SIGNAL_ADD, 1);
}

__global__ void add_up(const int* data, int* sum) {
  for (int block = 0; block < blocks; ++block) *sum += data[block];  // HERE
}

bool run(bool mended) {
  start();
  int* data = symmetric();
  auto* arrived = symmetric<std::uint64_t>();
  int* sum = on_gpu(my_gpu);
  if (rank == 0) {
    post<<<blocks, 1>>>(data, arrived, mended);
    return true;
  }
  nvshmemx_signal_wait_until_on_stream(arrived, NVSHMEM_CMP_EQ, blocks, nullptr);
  add_up<<<1, 1>>>(data, sum);
  return result(sum) == 7 * blocks;
}
}  // namespace last_block_signals_for_all
JOB_MISTAKE(2, last_block_signals_for_all, "put-race");

// Unlike a barrier, a sync does not complete the puts.
namespace sync_taken_for_a_barrier {
// SAYS nvshmem_quiet
__global__ void shift(int* halo, int* out, bool mended) {
  nvshmem_int_p(halo, 7, next_pe());  // HERE
  if (mended) nvshmem_quiet();
  nvshmem_sync_all();
  *out = *halo;  // HERE
}

bool run(bool mended) {
  start();
  int* halo = symmetric();
  int* out = on_gpu(my_gpu);
  launch_together(shift, 1, halo, out, mended);
  return result(out) == 7;
}
}  // namespace sync_taken_for_a_barrier
JOB_MISTAKE(2, sync_taken_for_a_barrier, "put-race");

// A fence orders puts, and completes none.
namespace source_reused_after_a_fence {
// SAYS nvshmem_quiet
__global__ void post(int* inbox, int* outbox, bool mended) {
  *outbox = 7;
  nvshmem_int_put_nbi(inbox, outbox, 1, next_pe());  // HERE
  nvshmem_fence();
  if (mended) nvshmem_quiet();
  *outbox = 8;  // HERE
}

bool run(bool mended) {
  start();
  int* inbox = symmetric();
  post<<<1, 1>>>(inbox, symmetric(), mended);
  barrier();
  return result(inbox) == 7;
}
}  // namespace source_reused_after_a_fence
JOB_MISTAKE(2, source_reused_after_a_fence, "put-race");

namespace fetched_and_read_without_quiet {
// SAYS nvshmem_quiet
__global__ void fetch(const int* theirs, int* copy, int* out, bool mended) {
  nvshmem_int_get_nbi(copy, theirs, n, next_pe());  // HERE
  if (mended) nvshmem_quiet();
  *out = copy[3];  // HERE
}

bool run(bool mended) {
  start();
  const int* data = symmetric_counting();
  int* copy = symmetric();
  int* out = on_gpu(my_gpu);
  fetch<<<1, 1>>>(data, copy, out, mended);
  barrier();
  return result(out) == 3;
}
}  // namespace fetched_and_read_without_quiet
JOB_MISTAKE(2, fetched_and_read_without_quiet, "put-race");

// A signal says that the halo has arrived, and not that the neighbor has read the last one. With
// double buffering, the neighbor's next signal says that too.
namespace one_halo_for_every_step {
// SAYS second buffer
constexpr int steps = 4;

__global__ void iterate(int* halos, int* edge, std::uint64_t* arrived, int buffers) {
  for (int step = 0; step < steps; ++step) {
    int* halo = halos + step % buffers;
    std::uint64_t* flag = arrived + step % 2;
    nvshmem_int_put_signal(halo, edge, 1, flag, step + 1, NVSHMEM_SIGNAL_SET, next_pe());  // HERE
    nvshmem_fence();  // This keeps the puts of two steps in order, and no more.
    nvshmem_signal_wait_until(flag, NVSHMEM_CMP_EQ, step + 1);
    *edge = *halo + 1;  // HERE
  }
}

bool run(bool mended) {
  start();
  int* halos = symmetric();
  int* edge = symmetric();
  launch_together(iterate, 1, halos, edge, symmetric<std::uint64_t>(), mended ? 2 : 1);
  return result(edge) == steps;
}
}  // namespace one_halo_for_every_step
JOB_MISTAKE(2, one_halo_for_every_step, "put-race");

namespace direct_store_without_a_barrier {
// SAYS nvshmemx_barrier_all_on_stream
// AVOIDS interprocess event
__global__ void post(int* their_halo) { *their_halo = 7; }        // HERE
__global__ void use(const int* halo, int* out) { *out = *halo; }  // HERE

bool run(bool mended) {
  start();
  int* halo = symmetric();
  int* out = on_gpu(my_gpu);
  post<<<1, 1>>>(static_cast<int*>(nvshmem_ptr(halo, next_rank())));
  if (mended) barrier();
  use<<<1, 1>>>(halo, out);
  return result(out) == 7;
}
}  // namespace direct_store_without_a_barrier
JOB_MISTAKE(2, direct_store_without_a_barrier, "process-race");

namespace all_wait_before_they_signal {
// SAYS nvshmem_signal_wait_until
__global__ void meet(std::uint64_t* flag, bool mended) {
  if (mended) nvshmemx_signal_op(flag, 1, NVSHMEM_SIGNAL_SET, next_pe());
  nvshmem_signal_wait_until(flag, NVSHMEM_CMP_EQ, 1);  // HERE
  if (!mended) nvshmemx_signal_op(flag, 1, NVSHMEM_SIGNAL_SET, next_pe());
}

bool run(bool mended) {
  start();
  auto* flag = symmetric<std::uint64_t>();
  launch_together(meet, 1, flag, mended);
  CHECK(cudaDeviceSynchronize());  // HERE
  return result(flag) == 1;
}
}  // namespace all_wait_before_they_signal
JOB_MISTAKE(2, all_wait_before_they_signal, "deadlock");

namespace barrier_only_where_there_was_a_put {
// SAYS for PE 1
bool run(bool mended) {
  start();
  int* inbox = symmetric();
  if (rank == 0) nvshmem_int_p(inbox, 7, 1);
  if (mended || rank == 0) nvshmem_barrier_all();  // HERE
  MPI_Barrier(world);                              // HERE
  return rank == 0 || result(inbox) == 7;
}
}  // namespace barrier_only_where_there_was_a_put
JOB_MISTAKE(2, barrier_only_where_there_was_a_put, "deadlock");

// In the next two, each PE has one row of a grid, between two halo rows, in each of two buffers.
// Every step adds up a cell's neighbors above and below, so all cells double.
namespace {

constexpr int jacobi_steps = 5;
constexpr int below = 2 * n;  // Where the lower halo starts.
constexpr int grid_size = 3 * n;

__global__ void set_to_one(int* grid) { grid[threadIdx.x] = 1; }

int* make_grids() {
  int* grids = symmetric(2 * grid_size);
  set_to_one<<<1, grid_size>>>(grids);
  barrier();
  return grids;
}

__host__ __device__ int* grid_at(int* grids, int step) {
  return step % 2 == 0 ? grids : grids + grid_size;
}

bool has_doubled_in_every_step(int* grids) {
  return result(grid_at(grids, jacobi_steps) + n) == 1 << jacobi_steps;
}

}  // namespace

namespace jacobi_with_barriers {
__global__ void relax(const int* from, int* to) {
  const int value = from[threadIdx.x] + from[below + threadIdx.x];
  to[n + threadIdx.x] = value;
  nvshmem_int_p(to + threadIdx.x, value, next_pe());
  nvshmem_int_p(to + below + threadIdx.x, value, previous_pe());
}

bool run() {
  start();
  int* grids = make_grids();
  for (int step = 0; step < jacobi_steps; ++step) {
    relax<<<1, n>>>(grid_at(grids, step), grid_at(grids, step + 1));
    barrier();
  }
  return has_doubled_in_every_step(grids);
}
}  // namespace jacobi_with_barriers
JOB_IDIOM(3, jacobi_with_barriers);

// Each buffer has its own signals, since those of two steps may overtake each other.
namespace jacobi_in_one_kernel {
__global__ void iterate(int* grids, std::uint64_t* signals) {
  constexpr int set = NVSHMEM_SIGNAL_SET;
  for (int step = 1; step <= jacobi_steps; ++step) {
    const int* from = grid_at(grids, step - 1);
    int* to = grid_at(grids, step);
    std::uint64_t* arrived = step % 2 == 0 ? signals : signals + 2;
    to[n + threadIdx.x] = from[threadIdx.x] + from[below + threadIdx.x];
    __syncthreads();
    nvshmemx_int_put_signal_block(to, to + n, n, arrived, step, set, next_pe());
    nvshmemx_int_put_signal_block(to + below, to + n, n, arrived + 1, step, set, previous_pe());
    if (threadIdx.x < 2) nvshmem_signal_wait_until(arrived + threadIdx.x, NVSHMEM_CMP_GE, step);
    __syncthreads();
  }
}

bool run() {
  start();
  auto* signals = symmetric<std::uint64_t>();
  int* grids = make_grids();
  launch_together(iterate, n, grids, signals);
  return has_doubled_in_every_step(grids);
}
}  // namespace jacobi_in_one_kernel
JOB_IDIOM(3, jacobi_in_one_kernel);

// The flag that comes back round the ring also says that the data has been read.
namespace token_with_fence_and_flag {
constexpr int laps = 3;

__global__ void pass_round(int* data, int* flag) {
  const bool first = nvshmem_my_pe() == 0;
  for (int lap = 1; lap <= laps; ++lap) {
    if (!first) nvshmem_int_wait_until(flag, NVSHMEM_CMP_EQ, lap);
    nvshmem_int_p(data, *data + 1, next_pe());
    nvshmem_fence();
    nvshmem_int_p(flag, lap, next_pe());
    if (first) nvshmem_int_wait_until(flag, NVSHMEM_CMP_EQ, lap);
  }
}

bool run() {
  start();
  int* data = symmetric();
  launch_together(pass_round, 1, data, symmetric());
  return result(data) == (rank == 0 ? laps * ranks : (laps - 1) * ranks + rank);
}
}  // namespace token_with_fence_and_flag
JOB_IDIOM(3, token_with_fence_and_flag);

// Atomics do not race with each other, and quiet lets any other barrier order them.
namespace atomics_quiet_and_an_mpi_barrier {
__global__ void count(int* total) { nvshmem_int_atomic_add(total, 1, 0); }

bool run() {
  start();
  int* total = symmetric();
  int* sum = symmetric();
  count<<<1, n>>>(total);
  nvshmemx_quiet_on_stream(nullptr);
  CHECK(cudaDeviceSynchronize());
  MPI_Barrier(world);
  CHECK(nvshmemx_int_sum_reduce_on_stream(NVSHMEM_TEAM_WORLD, sum, total, 1, nullptr));
  return result(sum) == ranks * n;
}
}  // namespace atomics_quiet_and_an_mpi_barrier
JOB_IDIOM(2, atomics_quiet_and_an_mpi_barrier);

// The other PE's stream stands still for longer than it would in a deadlock.
namespace one_pe_sleeps {
bool run() {
  start();
  auto* flag = symmetric<std::uint64_t>();
  if (rank == 0) {
    nvshmemx_signal_wait_until_on_stream(flag, NVSHMEM_CMP_EQ, 1, nullptr);
    return result(flag) == 1;
  }
  std::this_thread::sleep_for(std::chrono::seconds(3));
  nvshmemx_signal_op_on_stream(flag, 1, NVSHMEM_SIGNAL_SET, 0, nullptr);
  return true;
}
}  // namespace one_pe_sleeps
JOB_IDIOM_UNDER("gpus=2", 2, one_pe_sleeps);

namespace barrier_by_every_thread {
__global__ void meet(bool mended) {
  if (mended) return nvshmemx_barrier_all_block();
  nvshmem_barrier_all();  // HERE
}

bool run(bool mended) {
  start();
  launch_together(meet, n, mended);
  finish();
  return true;
}
}  // namespace barrier_by_every_thread
JOB_MISTAKE(2, barrier_by_every_thread, "collective-mismatch");

// NVIDIA's own examples do so, to run the same kernel on one GPU.
namespace put_to_itself_into_memory_from_cuda_malloc {
__global__ void store(int* data) { nvshmem_int_p(data, 7, nvshmem_my_pe()); }  // HERE

bool run(bool mended) {
  start();
  int* data = mended ? symmetric() : on_gpu(my_gpu);
  store<<<1, 1>>>(data);
  return result(data) == 7;
}
}  // namespace put_to_itself_into_memory_from_cuda_malloc
JOB_WARNING(1, put_to_itself_into_memory_from_cuda_malloc, "not-symmetric");

namespace queries_and_a_registered_buffer {
bool run() {
  start();
  const int* data = symmetric_counting();
  std::vector<int> fetched(n);
  CHECK(nvshmemx_buffer_register(fetched.data(), bytes));
  nvshmem_int_get(fetched.data(), data, n, next_rank());
  CHECK(nvshmemx_buffer_unregister(fetched.data()));
  const int place = nvshmem_team_my_pe(NVSHMEMX_TEAM_NODE);
  return fetched.back() == n - 1 &&
         nvshmem_team_translate_pe(NVSHMEMX_TEAM_NODE, place, NVSHMEM_TEAM_WORLD) == rank;
}
}  // namespace queries_and_a_registered_buffer
JOB_IDIOM_UNDER("gpus=2", 2, queries_and_a_registered_buffer);

int main(int argc, char** argv) { return catalogue::main(argc, argv); }
