// Lesson 11, edition 2: conjugate gradients (CG) on a sparse matrix that is split by rows, in one
// cooperative kernel per GPU. The host has nothing to do until the solve is over.
//
//   x = 0,  r = p = b
//   repeat:  q = A p          alpha = r·r / p·q
//            r -= alpha q     beta = new r·r / old r·r
//            x += alpha p     p = r + beta p
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp lessons/11_cg_cooperative/main.cu

#include <cooperative_groups.h>

#include <algorithm>
#include <cmath>
#include <cuda/atomic>
#include <numeric>
#include <string>
#include <vector>

#include "common/compat.h"
#include "common/grid.h"
#include "common/lesson.h"
#include "common/managed.h"
#include "common/peer.h"
#include "support/cooperative.h"
#include "support/link_test.h"
#include "support/sparse/cg_task.h"
#include "support/sparse/pack.h"
#include "support/sparse/upload.h"

using namespace manygpu;
namespace cg = cooperative_groups;

constexpr int kBlockSize = 512;
constexpr long long kPatience = 20'000'000'000;  // clock ticks: 10 s at 2 GHz

// One rank's rows of the system, as its kernels see them. The matrix is in compressed sparse row
// (CSR) format: row i has the entries from row_starts[i] up to row_starts[i + 1].
template <typename T>
struct View {
  size_t rows;
  size_t padded_rows;  // the vectors' length: `rows`, and zeros up to a multiple of 16 bytes
  const unsigned* row_starts;
  const unsigned* columns;  // indices into p
  const T* values;
  const T* b;
  T *x, *r, *q;
  T* p;  // followed by the ghosts: copies of the entries of other ranks that these rows refer to

  size_t ghosts;
  const T* const* ghost_sources;  // for each ghost, a place in its owner's p or outbox
  size_t posts;                   // 0 if the other ranks can read p itself
  const unsigned* posted;         // entry i of the outbox is p[posted[i]]
  T* outbox;                      // in pinned host memory
};

// The four passes over the vectors. All threads of a grid call them, and they contain no barrier.
// This one sets x = 0 and r = p = b, and returns the calling thread's share of r·r.
template <typename T>
__device__ double start(const View<T>& v) {
  double dot = 0;
  for (size_t i = thread_index(); i < v.padded_rows; i += thread_count()) {
    const T b = i < v.rows ? v.b[i] : 0;
    v.x[i] = v.q[i] = 0;
    v.r[i] = v.p[i] = b;
    dot += static_cast<double>(b) * b;
  }
  return dot;
}

template <typename T>
__device__ double multiply(const View<T>& v) {
  // EXERCISE 1: Compute q = A p, and return this thread's share of p·q. (about 19 lines)
  todo(1);
  // END EXERCISE
}

// r -= alpha q. Returns a share of r·r. A Pack is 16 bytes of a vector, like a float4.
template <typename T>
__device__ double update_residual(const View<T>& v, T alpha) {
  constexpr int kSize = Pack<T>::kSize;
  double dot = 0;
  for (size_t i = kSize * thread_index(); i < v.padded_rows; i += kSize * thread_count()) {
    Pack<T> q = pack(v.q, i), r = pack(v.r, i);
    for (int k = 0; k < kSize; ++k) {
      r.at[k] -= alpha * q.at[k];
      dot += static_cast<double>(r.at[k]) * r.at[k];
    }
    pack(v.r, i) = r;
  }
  return dot;
}

// x += alpha p, and then p = r + beta p. Updating x here saves a pass over p.
template <typename T>
__device__ void advance(const View<T>& v, T alpha, T beta) {
  constexpr int kSize = Pack<T>::kSize;
  for (size_t i = kSize * thread_index(); i < v.padded_rows; i += kSize * thread_count()) {
    Pack<T> r = pack(v.r, i), x = pack(v.x, i), p = pack(v.p, i);
    for (int k = 0; k < kSize; ++k) {
      x.at[k] += alpha * p.at[k];
      p.at[k] = r.at[k] + beta * p.at[k];
    }
    pack(v.x, i) = x;
    pack(v.p, i) = p;
  }
}

// Lesson 09's board, for a barrier that is used again and again. Only its owner writes it.
struct alignas(128) Board {
  unsigned long long round;  // how many barriers the owner has reached; 0 at the launch
  double term[2];  // for even and odd rounds: a rank can be one round ahead of a reader, not two
};

// Each thread has its own copy.
struct Barrier {
  Board* boards;       // one per rank, in pinned host memory
  double* block_sums;  // one per block, on this rank's GPU
  double* total;       // one, on this rank's GPU
  int rank, ranks;
  unsigned long long round = 0;
};

using Round = cuda::atomic_ref<unsigned long long, cuda::thread_scope_system>;

// Returns once the partner's board shows at least barrier.round.
__device__ void wait_for(const Barrier& barrier, int partner) {
  const long long begin = clock64();
  while (Round(barrier.boards[partner].round).load(cuda::memory_order_acquire) < barrier.round) {
    if (clock64() - begin > kPatience) {
      printf("error: rank %d gave up waiting for rank %d at the barrier\n", barrier.rank, partner);
      __trap();
    }
  }
}

// All threads of all ranks call it, in grids of any size whose blocks are whole warps. block_sum
// gives thread 0 the sum over its block.
__device__ double all_reduce(Barrier& barrier, double value) {
  // EXERCISE 2: Return to every thread the sum of all threads' values, with the same bits on every
  // rank. What any thread wrote before the call, every thread may read after it. (about 22 lines)
  todo(2);
  // END EXERCISE
}

// All threads of all ranks call it, right after a pass that wrote p. No rank writes its p or its
// outbox again before the next all_reduce.
template <typename T>
__device__ void exchange_halos(const View<T>& v, Barrier& barrier) {
  // EXERCISE 3: Afterwards, every thread may read all of p and its ghosts, and find them up to
  // date. (about 9 lines)
  todo(3);
  // END EXERCISE
}

// ratio(a, b) is a / b, or 0 if b is 0: --iterations may continue after r has become 0.
template <typename T>
__global__ void __launch_bounds__(kBlockSize)
    solve_kernel(View<T> v, Barrier barrier, CgRule rule, CgOutcome* outcome) {
  // EXERCISE 4: Iterate for as long as rule.goes_on(iterations, r·r, b·b, the last p·q or else 1),
  // and leave those four numbers in this rank's *outcome. (about 12 lines)
  todo(4);
  // END EXERCISE
}

template <typename T>
struct Rank {
  // clang-format off
  View<T> view() const {
    return {b.size(), x.size(), row_starts.data(), columns.data(), values.data(), b.data(),
            x.data(), r.data(), q.data(), p.data(), ghost_sources.size(), ghost_sources.data(),
            posted.size(), posted.data(), outbox.data()};
  }
  // clang-format on

  int blocks = 0;  // as many as can be resident, beside those of other ranks on its GPU
  Array<unsigned> row_starts, columns, posted;
  Array<T> values, b, x, r, q, p, outbox;
  Array<const T*> ghost_sources;
  DeviceArray<double> block_sums, total{1};
  PinnedArray<CgOutcome> outcome{1};
  Stream stream;
};

// Rank r is on GPU devices[r]. `boards` has one entry per rank, as the last solve left it.
template <typename T>
CgOutcome solve(const std::vector<Rank<T>>& ranks, const std::vector<int>& devices, Board* boards,
                CgRule rule) {
  // EXERCISE 5: Run the solve with one launch per rank, and return its outcome. (about 13 lines)
  todo(5);
  // END EXERCISE
}

// For --memory managed. GPU `owner` is current, and `bytes` is not 0.
void place(const void* data, size_t bytes, bool read_only, int owner,
           const std::vector<int>& devices, cudaStream_t stream) {
  // EXERCISE 6: Once `stream` is empty, the array must be on its owner's GPU, and must stay there
  // when other `devices` read it. Unless it is read_only, their reads must cause no page fault.
  // The host must not wait. (about 11 lines)
  todo(6);
  // END EXERCISE
}

// partition() splits the rows, and finds each rank's ghosts and the entries that others want.
// Without `direct`, ranks cannot access each other's memory.
template <typename T>
std::vector<Rank<T>> make_ranks(const Csr<T>& matrix, const std::vector<int>& devices,
                                Memory memory, bool direct) {
  const std::vector<Part<T>> parts = partition(matrix, static_cast<int>(devices.size()));
  std::vector<Rank<T>> ranks;
  for (size_t r = 0; r < devices.size(); ++r) {
    CHECK(cudaSetDevice(devices[r]));
    const Part<T>& part = parts[r];
    Rank<T>& rank = ranks.emplace_back();
    rank.blocks = resident_blocks(solve_kernel<T>, kBlockSize, part.padded_rows() / Pack<T>::kSize,
                                  ranks_on(devices[r], devices));
    rank.block_sums = DeviceArray<double>(rank.blocks);
    rank.row_starts = upload(part.matrix.row_starts, memory);
    rank.columns = upload(part.matrix.columns, memory);
    rank.values = upload(part.matrix.values, memory);
    rank.b = upload(std::vector<T>(part.rows.size(), 1), memory);
    for (Array<T>* vector : {&rank.x, &rank.r, &rank.q}) *vector = {part.padded_rows(), memory};
    rank.p = {part.padded_rows() + part.ghosts.size(), memory};
    if (!direct) rank.posted = upload(part.wanted, memory);
    if (!direct) rank.outbox = {part.wanted.size(), Memory::kPinned};
  }
  for (size_t r = 0; r < devices.size(); ++r) {
    std::vector<const T*> sources;
    for (const auto& [owner, index] : parts[r].ghosts) {
      sources.push_back(direct ? ranks[owner].p.data() + index
                               : &ranks[owner].outbox[position_in(parts[owner].wanted, index)]);
    }
    CHECK(cudaSetDevice(devices[r]));
    ranks[r].ghost_sources = upload(sources, memory);
    CHECK(cudaDeviceSynchronize());
  }
  return ranks;
}

template <typename T>
void place_all(const Rank<T>& rank, int owner, const std::vector<int>& devices) {
  const auto place_array = [&](const auto& array, bool read_only) {
    const auto* data = static_cast<const void*>(array.data());
    if (array.size() > 0) place(data, array.bytes(), read_only, owner, devices, rank.stream);
  };
  for (const auto* array : {&rank.row_starts, &rank.columns, &rank.posted})
    place_array(*array, true);
  for (const auto* array : {&rank.values, &rank.b}) place_array(*array, true);
  for (const auto* array : {&rank.x, &rank.r, &rank.q, &rank.p}) place_array(*array, false);
  place_array(rank.ghost_sources, true);
  CHECK(cudaStreamSynchronize(rank.stream));
}

// The check: b - Ax, recomputed on the host in double precision. Since b is all ones, this returns
// its norm and its largest entry relative to those of b.
template <typename T>
Residual check_solution(const Csr<T>& a, const std::vector<T>& x) {
  double squares = 0, largest = 0;
#pragma omp parallel for reduction(+ : squares) reduction(max : largest)
  for (size_t row = 0; row < x.size(); ++row) {
    double product = 0;
    for (size_t k = a.row_starts[row]; k < a.row_starts[row + 1]; ++k) {
      product += static_cast<double>(a.values[k]) * x[a.columns[k]];
    }
    const double error = absolute_error(product, 1);
    squares += error * error;
    largest = std::max(largest, error);
  }
  return {std::sqrt(squares / x.size()), largest};
}

template <typename T>
int run(Options options, const CgSettings& settings, bool managed) {
  const std::vector<int>& devices = options.devices;
  const Csr<T> matrix = cg_matrix<T>(settings, &options);
  Report report(options);
  // Managed memory needs peer access too: over PCIe, no GPU could map another's pages without it.
  const bool direct =
      settings.exchange != "staged" && links_work(devices) && try_peer_access(devices);
  const auto ranks =
      make_ranks(matrix, devices, managed ? Memory::kManaged : Memory::kDevice, direct);
  if (managed) for_each_rank(devices, [&](int r) { place_all(ranks[r], devices[r], devices); });
  const PinnedArray<Board> boards(ranks.size());

  CgOutcome outcome{};
  const double seconds = median_seconds("solve", options.repeat, [&] {
    outcome = solve(ranks, devices, boards.data(), settings.rule());
  });

  std::vector<T> x(matrix.rows());
  T* next = x.data();
  for (const Rank<T>& rank : ranks) {
    CHECK(cudaMemcpy(next, rank.x.data(), rank.b.bytes(), cudaMemcpyDefault));
    next += rank.b.size();
  }
  return report_cg<T>(&report, settings, direct ? "direct" : "staged",
                      {x.size(), matrix.values.size(), outcome, check_solution(matrix, x),
                       std::accumulate(x.begin(), x.end(), 0.0), seconds});
}

int main(int argc, char** argv) {
  const Lesson lesson = cg_lesson("11_cg_cooperative",
                                  "Solves A x = b by conjugate gradients, in one kernel per rank.",
                                  /*simulated_rows=*/1 << 17);
  CgSettings settings;
  std::string memory = "device";
  Flags flags = settings.flags();
  flags.add_choice("--memory", "where the system lives", &memory, {"device", "managed"});
  Options options = settings.fit_size(read_options(lesson, {argv + 1, argv + argc}, flags));
  const bool managed = memory == "managed";
  if (managed) require_managed_memory();
  place_ranks(&options);
  options.devices = keep_like_gpus(options.devices);  // At a barrier, all wait for the slowest.
  warn_of_watchdogs(options.devices);
  if (managed) require_concurrent_managed_access(options.devices);
  return settings.in_float() ? run<float>(options, settings, managed)
                             : run<double>(options, settings, managed);
}
