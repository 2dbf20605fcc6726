// Lesson 10, edition 2: conjugate gradients (CG) on a sparse matrix that is split by rows, driven
// by the host.
//
//   x = 0,  r = p = b
//   repeat:  q = A p          alpha = r·r / p·q
//            r -= alpha q     beta = new r·r / old r·r
//            x += alpha p     p = r + beta p
//
// The ranks synchronize three times per iteration: for each of the two dot products, and to
// exchange the entries of p that other ranks need. Here the host does all three.
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp lessons/10_cg_host/main.cu

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "common/grid.h"
#include "common/lesson.h"
#include "common/peer.h"
#include "support/link_test.h"
#include "support/sparse/cg_task.h"
#include "support/sparse/upload.h"

using namespace manygpu;

constexpr int kBlockSize = 256;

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

// Memory bandwidth is the limit, so each kernel also computes its part of the next dot product.
// Every thread of the block must call this, with its own share.
__device__ void store_block_sum(double share, double* block_sums) {
  const double sum = block_sum(share);
  if (threadIdx.x == 0) block_sums[blockIdx.x] = sum;
}

// x = 0 and r = p = b, with r·r.
template <typename T>
__global__ void start(View<T> v, double* block_sums) {
  double dot = 0;
  for (size_t i = thread_index(); i < v.rows; i += thread_count()) {
    v.x[i] = 0;
    v.r[i] = v.p[i] = v.b[i];
    dot += static_cast<double>(v.b[i]) * v.b[i];
  }
  store_block_sum(dot, block_sums);
}

template <typename T>
__global__ void multiply(View<T> v, double* block_sums) {
  // EXERCISE 1: Compute q = A p for this rank's rows, and leave its part of p·q in block_sums.
  // (about 10 lines)
  todo(1);
  // END EXERCISE
}

// r -= alpha q, with r·r.
template <typename T>
__global__ void update_residual(View<T> v, T alpha, double* block_sums) {
  double dot = 0;
  for (size_t i = thread_index(); i < v.rows; i += thread_count()) {
    const T r = v.r[i] - alpha * v.q[i];
    v.r[i] = r;
    dot += static_cast<double>(r) * r;
  }
  store_block_sum(dot, block_sums);
}

// x += alpha p, and then p = r + beta p. Updating x here saves a pass over p.
template <typename T>
__global__ void advance(View<T> v, T alpha, T beta) {
  for (size_t i = thread_index(); i < v.rows; i += thread_count()) {
    const T p = v.p[i];
    v.x[i] += alpha * p;
    v.p[i] = v.r[i] + beta * p;
  }
}

template <typename T>
__global__ void post_halo(View<T> v) {
  for (size_t i = thread_index(); i < v.posts; i += thread_count()) v.outbox[i] = v.p[v.posted[i]];
}

template <typename T>
__global__ void fetch_halo(View<T> v) {
  T* const ghosts = v.p + v.padded_rows;
  for (size_t i = thread_index(); i < v.ghosts; i += thread_count())
    ghosts[i] = *v.ghost_sources[i];
}

// Create it with its GPU current. Without `direct`, other ranks cannot access its memory.
template <typename T>
struct Rank {
  Rank(int its_device, const Part<T>& part, bool direct)
      : device(its_device),
        blocks(resident_blocks(multiply<T>, kBlockSize, part.rows.size())),
        row_starts(upload(part.matrix.row_starts, Memory::kDevice)),
        columns(upload(part.matrix.columns, Memory::kDevice)),
        posted(upload(direct ? std::vector<unsigned>() : part.wanted, Memory::kDevice)),
        values(upload(part.matrix.values, Memory::kDevice)),
        b(upload(std::vector<T>(part.rows.size(), 1), Memory::kDevice)),
        x(part.padded_rows()),
        r(x.size()),
        q(x.size()),
        p(x.size() + part.ghosts.size()),
        ghost_sources(part.ghosts.size()),
        outbox(posted.size()),
        block_sums(blocks),
        host_sums(blocks) {}

  // Queues kernel(view, arguments...) in the rank's stream, and makes its GPU current.
  template <typename Kernel, typename... Arguments>
  void launch(Kernel kernel, Arguments... arguments) const {
    // clang-format off
    const View<T> view{b.size(), x.size(), row_starts.data(), columns.data(), values.data(),
                       b.data(), x.data(), r.data(), q.data(), p.data(), ghost_sources.size(),
                       ghost_sources.data(), posted.size(), posted.data(), outbox.data()};
    // clang-format on
    CHECK(cudaSetDevice(device));
    kernel<<<blocks, kBlockSize, 0, stream>>>(view, arguments...);
    CHECK(cudaGetLastError());
  }

  int device;
  int blocks;
  Array<unsigned> row_starts, columns, posted;
  Array<T> values, b;
  DeviceArray<T> x, r, q, p;
  DeviceArray<const T*> ghost_sources;
  PinnedArray<T> outbox;
  DeviceArray<double> block_sums;
  PinnedArray<double> host_sums;
  Stream stream;
};

// An all-reduce by the host. In each rank's stream, a kernel that fills its block_sums is queued.
template <typename T>
double total_of_block_sums(const std::vector<Rank<T>>& ranks) {
  // EXERCISE 2: Return the sum of all ranks' block_sums, by way of their host_sums.
  // (about 11 lines)
  todo(2);
  // END EXERCISE
}

// In each rank's stream, the kernel that computes its p is queued. No rank changes its p again
// before the next dot product, and by then all have fetched.
template <typename T>
void exchange_halos(const std::vector<Rank<T>>& ranks) {
  // EXERCISE 3: Afterwards, what is queued next in a rank's stream must find its ghosts up to date.
  // (about 7 lines)
  todo(3);
  // END EXERCISE
}

// ratio(a, b) is a / b, or 0 if b is 0: --iterations may continue after r has become 0. Within an
// iteration, the host waits only in the two functions above.
template <typename T>
CgOutcome solve(const std::vector<Rank<T>>& ranks, const CgRule& rule) {
  // EXERCISE 4: Iterate for as long as rule.goes_on(iterations, r·r, b·b, the last p·q or else 1),
  // and return those four numbers. By then all GPUs must have finished. (about 18 lines)
  todo(4);
  // END EXERCISE
}

// partition() splits the rows, and finds each rank's ghosts and the entries that others want.
template <typename T>
std::vector<Rank<T>> make_ranks(const Csr<T>& matrix, const std::vector<int>& devices,
                                bool direct) {
  const std::vector<Part<T>> parts = partition(matrix, static_cast<int>(devices.size()));
  std::vector<Rank<T>> ranks;
  for (size_t r = 0; r < devices.size(); ++r) {
    CHECK(cudaSetDevice(devices[r]));
    ranks.emplace_back(devices[r], parts[r], direct);
  }
  for (size_t r = 0; r < devices.size(); ++r) {
    std::vector<const T*> sources;
    for (const auto& [owner, index] : parts[r].ghosts) {
      sources.push_back(direct ? ranks[owner].p.data() + index
                               : &ranks[owner].outbox[position_in(parts[owner].wanted, index)]);
    }
    CHECK(cudaSetDevice(devices[r]));
    upload_into(ranks[r].ghost_sources, sources);
    CHECK(cudaDeviceSynchronize());
  }
  return ranks;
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
int run(Options options, const CgSettings& settings) {
  const std::vector<int>& devices = options.devices;
  const Csr<T> matrix = cg_matrix<T>(settings, &options);
  Report report(options);
  const bool direct =
      settings.exchange != "staged" && links_work(devices) && try_peer_access(devices);
  const std::vector<Rank<T>> ranks = make_ranks(matrix, devices, direct);

  CgOutcome outcome{};
  const double seconds =
      median_seconds("solve", options.repeat, [&] { outcome = solve(ranks, settings.rule()); });

  std::vector<T> x(matrix.rows());
  T* next = x.data();
  for (const Rank<T>& rank : ranks) {
    CHECK(cudaMemcpy(next, rank.x.data(), rank.b.bytes(), cudaMemcpyDeviceToHost));
    next += rank.b.size();
  }
  return report_cg<T>(&report, settings, direct ? "direct" : "staged",
                      {x.size(), matrix.values.size(), outcome, check_solution(matrix, x),
                       std::accumulate(x.begin(), x.end(), 0.0), seconds});
}

int main(int argc, char** argv) {
  const Lesson lesson =
      cg_lesson("10_cg_host", "Solves A x = b by conjugate gradients, driven from the host.",
                /*simulated_rows=*/3 << 17);
  CgSettings settings;
  const Options options = settings.fit_size(parse_options(lesson, argc, argv, settings.flags()));
  return settings.in_float() ? run<float>(options, settings) : run<double>(options, settings);
}
