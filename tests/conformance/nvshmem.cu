// What NVSHMEM moves and returns. PEs that share a GPU cannot call reductions, waits or collective
// launches from the host, or capture a barrier, so those run on one PE.
#include <nvshmem.h>
#include <nvshmemx.h>

#include <cstdint>

#include "job.hpp"

using namespace conformance;

namespace {

constexpr int block_size = 64;
constexpr int warp_size = 32;

cudaStream_t stream = nullptr;

void start() {
  MPI_Comm world = MPI_COMM_WORLD;
  nvshmemx_init_attr_t attributes = NVSHMEMX_INIT_ATTR_INITIALIZER;
  attributes.mpi_comm = static_cast<void*>(&world);
  stream = new_stream();
  SHOW_VALUE(nvshmemx_init_attr(NVSHMEMX_INIT_WITH_MPI_COMM, &attributes));
}

// A symmetric array that all PEs have filled.
template <typename T>
T* symmetric(const std::vector<T>& values) {
  T* array = static_cast<T*>(nvshmem_malloc(values.size() * sizeof(T)));
  store(array, values);
  nvshmem_barrier_all();
  return array;
}

template <typename T = int>
T* zeros(std::size_t count) {
  return symmetric(std::vector<T>(count));
}

// Waits until the work of all PEs is done, and its data has arrived.
void complete() {
  nvshmemx_barrier_all_on_stream(stream);
  MUST(cudaStreamSynchronize(stream));
}

__device__ int next_pe() { return (nvshmem_my_pe() + 1) % nvshmem_n_pes(); }

void constants() {
  const int comparisons[] = {NVSHMEM_CMP_EQ, NVSHMEM_CMP_NE, NVSHMEM_CMP_GT,
                             NVSHMEM_CMP_LE, NVSHMEM_CMP_LT, NVSHMEM_CMP_GE};
  const int signal_operations[] = {NVSHMEM_SIGNAL_SET, NVSHMEM_SIGNAL_ADD};
  const int teams[] = {NVSHMEM_TEAM_INVALID, NVSHMEM_TEAM_WORLD, NVSHMEM_TEAM_SHARED,
                       NVSHMEMX_TEAM_NODE};
  SHOW_ARRAY(comparisons, 6);
  SHOW_ARRAY(signal_operations, 2);
  SHOW_ARRAY(teams, 4);
  SHOW_VALUE(NVSHMEMX_INIT_WITH_MPI_COMM);
}

__global__ void ask_for_places(int* answers) {
  answers[0] = nvshmem_my_pe();
  answers[1] = nvshmem_n_pes();
  answers[2] = nvshmem_team_my_pe(NVSHMEMX_TEAM_NODE);
  answers[3] = nvshmem_team_n_pes(NVSHMEM_TEAM_WORLD);
}

void places() {
  SHOW_VALUE(nvshmem_my_pe());
  SHOW_VALUE(nvshmem_n_pes());
  for (const nvshmem_team_t team :
       {NVSHMEM_TEAM_WORLD, NVSHMEM_TEAM_SHARED, NVSHMEMX_TEAM_NODE, NVSHMEM_TEAM_INVALID}) {
    std::fprintf(output, "team %d: PE %d of %d\n", team, nvshmem_team_my_pe(team),
                 nvshmem_team_n_pes(team));
  }
  int* in_a_kernel = device_array<int>(4);
  ask_for_places<<<1, 1, 0, stream>>>(in_a_kernel);
  SHOW_ARRAY(in_a_kernel, 4);
}

std::uintptr_t address(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

void heap() {
  SHOW_VALUE(nvshmem_malloc(0) == nullptr);
  SHOW_VALUE(nvshmem_calloc(0, 4) == nullptr);
  SHOW_VALUE(nvshmem_align(64, 0) == nullptr);
  nvshmem_free(nullptr);
  SHOW_VALUE(address(nvshmem_malloc(1)) % 256);
  SHOW_VALUE(address(nvshmem_malloc(1)) % 256);
  SHOW_VALUE(address(nvshmem_align(65536, 1)) % 65536);

  nvshmem_free(symmetric(numbered(4)));
  const int* cleared = static_cast<int*>(nvshmem_calloc(4, sizeof(int)));
  SHOW_ARRAY(cleared, 4);
  cudaPointerAttributes attributes{};
  MUST(cudaPointerGetAttributes(&attributes, cleared));
  SHOW_VALUE(attributes.type == cudaMemoryTypeDevice);
}

__global__ void store_directly(int* target) {
  *static_cast<int*>(nvshmem_ptr(target, next_pe())) = nvshmem_my_pe() + 1;
}

void direct_pointers() {
  int* values = symmetric(numbered(3));
  SHOW_VALUE(nvshmem_ptr(values, rank) == values);
  SHOW_VALUE(nvshmem_ptr(values, next_rank()) == values);
  SHOW_VALUE(nvshmem_ptr(device_array<int>(1), next_rank()) == nullptr);
  SHOW_VALUE(fetch(static_cast<int*>(nvshmem_ptr(values + 1, next_rank()))));
  store_directly<<<1, 1, 0, stream>>>(values + 2);
  complete();
  SHOW_ARRAY(values, 3);
}

void transfers_from_the_host() {
  const int pe = next_rank();
  const int* source = symmetric(numbered(12));
  int* put = zeros(12);
  int* got = zeros(8);
  nvshmem_int_p(put, rank + 1, pe);
  nvshmem_int_put(put + 1, source + 1, 1, pe);
  nvshmem_put64(put + 2, source + 2, 1, pe);
  nvshmem_fence();
  nvshmem_putmem_nbi(put + 4, source + 4, sizeof(int), pe);
  nvshmem_int_put(put + 5, source + 5, 1, rank);
  nvshmem_int_put(put + 6, source + 6, 0, pe);
  SHOW_VALUE(nvshmem_int_g(source + 3, pe));
  nvshmem_int_get(got, source, 2, pe);
  nvshmem_get32_nbi(got + 2, source + 2, 1, pe);
  nvshmem_quiet();
  nvshmem_sync_all();

  nvshmemx_int_p_on_stream(put + 7, rank + 1, pe, stream);
  nvshmemx_int_put_on_stream(put + 8, source + 8, 2, pe, stream);
  nvshmemx_putmem_nbi_on_stream(put + 10, source + 10, sizeof(int), pe, stream);
  nvshmemx_getmem_on_stream(got + 3, source + 3, sizeof(int), pe, stream);
  nvshmemx_int_get_nbi_on_stream(got + 4, source + 4, 3, pe, stream);
  nvshmemx_quiet_on_stream(stream);
  nvshmemx_sync_all_on_stream(stream);
  MUST(cudaStreamSynchronize(stream));
  SHOW_ARRAY(put, 12);
  SHOW_ARRAY(got, 8);
}

__global__ void transfer(int* put, int* got, const int* source, double* real) {
  const int pe = next_pe();
  if (threadIdx.x == 0) {
    nvshmem_double_p(real, 0.5 + nvshmem_my_pe(), pe);
    nvshmem_put128(put, source, 1, pe);
    nvshmem_int_put_nbi(put + 4, source + 4, 1, pe);
    got[0] = nvshmem_int_g(source, pe);
    nvshmem_get16(got + 1, source + 1, 2, pe);
    nvshmem_getmem_nbi(got + 2, source + 2, sizeof(int), pe);
  }
  if (threadIdx.x >= warp_size) {
    nvshmemx_int_put_warp(put + 5, source + 5, 2, pe);
    nvshmemx_put8_nbi_warp(put + 7, source + 7, 4, pe);
    nvshmemx_int_get_warp(got + 3, source + 3, 2, pe);
  }
  nvshmemx_int_put_block(put + 8, source + 8, 2, pe);
  nvshmemx_putmem_nbi_block(put + 10, source + 10, sizeof(int), pe);
  nvshmemx_int_get_block(got + 5, source + 5, 1, pe);
  nvshmemx_get32_nbi_block(got + 6, source + 6, 1, pe);
  nvshmem_quiet();
}

void transfers_from_a_kernel() {
  int* put = zeros(12);
  int* got = device_array<int>(8);
  double* real = zeros<double>(1);
  transfer<<<1, block_size, 0, stream>>>(put, got, symmetric(numbered(12)), real);
  complete();
  SHOW_ARRAY(put, 12);
  SHOW_ARRAY(got, 8);
  SHOW_ARRAY(real, 1);
}

// The local side of a transfer may be any memory that the thread can reach.
__global__ void transfer_from_anywhere(short* put, const short* pinned, short* got) {
  __shared__ short in_shared_memory[2];
  const short on_the_stack = static_cast<short>(-nvshmem_my_pe());
  nvshmem_short_put(put, &on_the_stack, 1, next_pe());
  nvshmem_short_put(put + 1, pinned, 1, next_pe());
  nvshmem_quiet();
  nvshmem_short_get(in_shared_memory, put, 2, next_pe());
  nvshmem_short_put(put + 2, in_shared_memory + 1, 1, next_pe());
  *got = in_shared_memory[0];
}

void local_buffers() {
  auto* put = zeros<short>(3);
  auto* pinned = pinned_array<short>(1);
  auto* got = device_array<short>(1);
  *pinned = static_cast<short>(rank + 1);
  transfer_from_anywhere<<<1, 1, 0, stream>>>(put, pinned, got);
  complete();
  SHOW_ARRAY(put, 3);
  SHOW_ARRAY(got, 1);
}

__global__ void take_from_inbox(int* value, const int* inbox) { *value = *inbox + 1; }

void capture_and_replay() {
  int* value = symmetric(numbered(1));
  int* inbox = zeros(1);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  nvshmemx_int_put_on_stream(inbox, value, 1, next_rank(), stream);
  nvshmemx_barrier_all_on_stream(stream);
  take_from_inbox<<<1, 1, 0, stream>>>(value, inbox);
  nvshmemx_barrier_all_on_stream(stream);
  MUST(cudaStreamEndCapture(stream, &graph));
  MUST(cudaGraphInstantiate(&replay, graph, 0));
  for (int step = 0; step < 2; ++step) MUST(cudaGraphLaunch(replay, stream));
  SHOW_ARRAY(value, 1);
}

__global__ void update(unsigned* word, unsigned* returned) {
  const int pe = next_pe();
  nvshmem_uint_atomic_set(word, 10, pe);
  nvshmem_fence();
  *returned++ = nvshmem_uint_atomic_fetch_add(word, 5, pe);
  *returned++ = nvshmem_uint_atomic_fetch_inc(word, pe);
  *returned++ = nvshmem_uint_atomic_compare_swap(word, 0, 1, pe);
  *returned++ = nvshmem_uint_atomic_compare_swap(word, 16, 0xf0, pe);
  *returned++ = nvshmem_uint_atomic_fetch_and(word, 0x3c, pe);
  *returned++ = nvshmem_uint_atomic_fetch_or(word, 0x11, pe);
  *returned++ = nvshmem_uint_atomic_fetch_xor(word, 0x03, pe);
  *returned++ = nvshmem_uint_atomic_swap(word, 7, pe);
  *returned = nvshmem_uint_atomic_fetch(word, pe);
}

__global__ void count_on_first_pe(long* counters) {
  nvshmem_long_atomic_inc(counters, 0);
  nvshmem_long_atomic_add(counters + 1, -3, 0);
}

void atomics() {
  unsigned* returned = device_array<unsigned>(9);
  long* counters = zeros<long>(2);
  update<<<1, 1, 0, stream>>>(zeros<unsigned>(1), returned);
  count_on_first_pe<<<2, block_size, 0, stream>>>(counters);
  complete();
  SHOW_ARRAY(returned, 9);
  SHOW_ARRAY(counters, 2);
}

// Only the signals order the puts before the reads.
__global__ void signal_and_wait(int* inbox, const int* source, std::uint64_t* signals, int* seen) {
  const int pe = next_pe();
  nvshmemx_int_put_signal_block(inbox, source, 2, signals, 2, NVSHMEM_SIGNAL_ADD, pe);
  if (threadIdx.x != 0) return;
  nvshmem_putmem_signal_nbi(inbox + 2, source + 2, sizeof(int), signals, 3, NVSHMEM_SIGNAL_ADD, pe);
  nvshmem_int_p(inbox + 3, source[3], pe);
  nvshmem_fence();
  nvshmemx_signal_op(signals + 1, 9, NVSHMEM_SIGNAL_SET, pe);
  seen[4] = static_cast<int>(nvshmem_signal_wait_until(signals, NVSHMEM_CMP_GE, 5));
  nvshmem_uint64_wait_until(signals + 1, NVSHMEM_CMP_NE, 0);
  seen[5] = static_cast<int>(nvshmem_signal_fetch(signals + 1));
  for (int i = 0; i < 4; ++i) seen[i] = inbox[i];
  nvshmem_quiet();
}

void signals_in_a_kernel() {
  int* inbox = zeros(4);
  const int* source = symmetric(numbered(4));
  int* seen = device_array<int>(6);
  signal_and_wait<<<1, block_size, 0, stream>>>(inbox, source, zeros<std::uint64_t>(2), seen);
  complete();
  SHOW_ARRAY(seen, 6);
}

void signals_in_a_stream() {
  int* inbox = zeros(2);
  const int* source = symmetric(numbered(2));
  auto* signal = zeros<std::uint64_t>(1);
  nvshmemx_int_put_signal_on_stream(inbox, source, 2, signal, 4, NVSHMEM_SIGNAL_ADD, next_rank(),
                                    stream);
  nvshmemx_signal_op_on_stream(signal, 2, NVSHMEM_SIGNAL_ADD, next_rank(), stream);
  if (ranks == 1) {
    nvshmemx_signal_wait_until_on_stream(signal, NVSHMEM_CMP_EQ, 6, stream);
  } else {
    complete();
  }
  SHOW_ARRAY(inbox, 2);
  SHOW_VALUE(nvshmem_signal_fetch(signal));
}

// The words are -1, 0 and 1. A word whose status is not 0 is left out.
__global__ void test_words(int* words, int* compared, long* answers) {
  for (int cmp = NVSHMEM_CMP_EQ; cmp <= NVSHMEM_CMP_GE; ++cmp) {
    for (int i = 0; i < 3; ++i) *compared++ = nvshmem_int_test(words + i, cmp, 0);
  }
  const int not_the_first[] = {1, 0, 0};
  const int none[] = {1, 1, 1};
  *answers++ = nvshmem_int_test_all(words, 3, nullptr, NVSHMEM_CMP_GE, 0);
  *answers++ = nvshmem_int_test_all(words, 3, not_the_first, NVSHMEM_CMP_GE, 0);
  *answers++ = nvshmem_int_test_all(words, 3, none, NVSHMEM_CMP_EQ, 5);
  *answers++ = nvshmem_int_test_all(words, 0, nullptr, NVSHMEM_CMP_EQ, 5);
  *answers++ = static_cast<long>(nvshmem_int_test_any(words, 3, nullptr, NVSHMEM_CMP_GT, 0));
  *answers++ = static_cast<long>(nvshmem_int_test_any(words, 3, not_the_first, NVSHMEM_CMP_LT, 0));
  nvshmem_int_wait_until_all(words, 3, not_the_first, NVSHMEM_CMP_GE, 0);
  *answers++ =
      static_cast<long>(nvshmem_int_wait_until_any(words, 3, not_the_first, NVSHMEM_CMP_NE, 0));
  *answers = static_cast<long>(nvshmem_int_wait_until_any(words, 0, nullptr, NVSHMEM_CMP_EQ, 5));
}

void tests() {
  int* compared = device_array<int>(18);
  long* answers = device_array<long>(8);
  test_words<<<1, 1, 0, stream>>>(symmetric<int>({-1, 0, 1}), compared, answers);
  SHOW_ARRAY(compared, 18);
  SHOW_ARRAY(answers, 8);
}

// Passes a value on four times, with another kind of barrier after each.
__global__ void relay(int* slots) {
  const auto pass_on = [&](int step) {
    if (threadIdx.x == 0) nvshmem_int_p(slots + step + 1, slots[step], next_pe());
  };
  pass_on(0);
  if (threadIdx.x == 0) nvshmem_barrier_all();
  pass_on(1);
  if (threadIdx.x < warp_size) nvshmemx_barrier_warp(NVSHMEM_TEAM_WORLD);
  pass_on(2);
  nvshmemx_barrier_all_block();
  pass_on(3);
  nvshmem_quiet();
  nvshmemx_sync_all_block();
}

void barriers_in_a_kernel() {
  int* slots = symmetric(numbered(5));
  relay<<<1, block_size, 0, stream>>>(slots);
  SHOW_ARRAY(slots, 5);
}

__global__ void reduce(int* results, const int* source) {
  if (threadIdx.x == 0) {
    nvshmem_int_sum_reduce(NVSHMEM_TEAM_WORLD, results, source, 2);
    nvshmem_int_prod_reduce(NVSHMEM_TEAM_WORLD, results + 2, source, 2);
  }
  __syncthreads();
  if (threadIdx.x < warp_size)
    nvshmemx_int_min_reduce_warp(NVSHMEM_TEAM_WORLD, results + 4, source, 2);
  __syncthreads();
  nvshmemx_int_max_reduce_block(NVSHMEM_TEAM_WORLD, results + 6, source, 2);
}

void reductions_in_a_kernel() {
  int* results = zeros(8);
  reduce<<<1, block_size, 0, stream>>>(results, symmetric(numbered(2)));
  SHOW_ARRAY(results, 8);
}

void collectives_from_the_host() {
  const double* source = symmetric<double>({1.5, -2});
  double* results = zeros<double>(4);
  SHOW_VALUE(nvshmem_double_sum_reduce(NVSHMEM_TEAM_WORLD, results, source, 2));
  SHOW_VALUE(
      nvshmemx_double_max_reduce_on_stream(NVSHMEM_TEAM_WORLD, results + 2, source, 2, stream));
  SHOW_VALUE(nvshmemx_barrier_on_stream(NVSHMEM_TEAM_WORLD, stream));
  SHOW_VALUE(nvshmem_barrier(NVSHMEM_TEAM_WORLD));
  SHOW_VALUE(nvshmem_team_sync(NVSHMEMX_TEAM_NODE));
  SHOW_ARRAY(results, 4);
}

__global__ void note_grid(int* blocks) {
  if (blockIdx.x == 0 && threadIdx.x == 0) *blocks = static_cast<int>(gridDim.x);
}

int resident_blocks() {
  int per_multiprocessor = 0;
  int multiprocessors = 0;
  MUST(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, note_grid, block_size, 0));
  MUST(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  return per_multiprocessor * multiprocessors;
}

int launch(dim3 grid, int* blocks) {
  void* arguments[] = {static_cast<void*>(&blocks)};
  return nvshmemx_collective_launch(reinterpret_cast<const void*>(note_grid), grid, block_size,
                                    arguments, 0, stream);
}

void collective_launch() {
  int* blocks = device_array<int>(1);
  void* arguments[] = {static_cast<void*>(&blocks)};
  const auto* kernel = reinterpret_cast<const void*>(note_grid);
  int most = 0;
  SHOW_VALUE(nvshmemx_collective_launch_query_gridsize(kernel, block_size, arguments, 0, &most));
  SHOW_VALUE(most == resident_blocks());
  SHOW_VALUE(launch(2, blocks));
  SHOW_VALUE(fetch(blocks));
  SHOW_VALUE(launch(dim3(0, 0, 0), blocks));
  SHOW_VALUE(fetch(blocks) == most);
}

void too_large_a_launch() {
  int* blocks = device_array<int>(1);
  // NVSHMEM 3.4 returns 0 here, although it documents an error. Either answer will do.
  launch(resident_blocks() + 1, blocks);
  SHOW(cudaGetLastError());
  SHOW_VALUE(fetch(blocks) != 0);
}

void pointer_to_no_pe() {
  int* values = zeros(1);
  SHOW_VALUE(nvshmem_ptr(values, ranks) == nullptr);
}

// This PE picks its GPU after nvshmem_init, which leaves the rest of the start to the first
// allocation.
void one_pe() {
  setenv("NVSHMEM_BOOTSTRAP", "MPI", 1);
  nvshmem_init();
  MUST(cudaSetDevice(nvshmem_team_my_pe(NVSHMEMX_TEAM_NODE)));
  stream = new_stream();
  PART(constants);
  PART(heap);
  PART(places);
  PART(tests);
  PART(signals_in_a_stream);
  PART(collectives_from_the_host);
  PART(collective_launch);
  PART(capture_and_replay);
  nvshmem_finalize();
}

void three_pes() {
  PART(start);
  PART(places);
  PART(heap);
  PART(direct_pointers);
  PART(transfers_from_the_host);
  PART(transfers_from_a_kernel);
  PART(local_buffers);
  PART(atomics);
  PART(signals_in_a_kernel);
  PART(barriers_in_a_kernel);
  PART(reductions_in_a_kernel);
  PART(signals_in_a_stream);
  nvshmem_finalize();
}

void misuse_of_limits() {
  PART(start);
  PART(too_large_a_launch);
  PART(pointer_to_no_pe);
  nvshmem_finalize();
}

}  // namespace

int main(int argc, char** argv) {
  // All PEs are on one GPU, where they need no network, and where NCCL refuses them.
  setenv("NVSHMEM_REMOTE_TRANSPORT", "none", 1);
  setenv("NVSHMEM_DISABLE_NCCL", "1", 1);
  return run_case(argc, argv, {JOB(one_pe, 1), JOB(three_pes, 3), JOB(misuse_of_limits, 1)});
}
