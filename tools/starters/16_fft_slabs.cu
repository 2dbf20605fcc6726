// Lesson 16, edition 1: the periodic Poisson equation ∇²u = f, with an FFT distributed by hand.
//
// A 2D transform is a transform of each row, and then of each column. Each rank holds a slab of
// whole rows, and transforms those. An all-to-all exchange then transposes the grid, so that each
// rank holds a slab of whole columns. It transforms those, divides by -k², and undoes the steps.
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp lessons/16_fft_slabs/main.cu -lcufft

#include <cufft.h>

#include <algorithm>
#include <string>
#include <vector>

#include "common/lesson.h"
#include "common/peer.h"
#include "support/field/fft.h"  // FftPlan, and CHECK for cuFFT's results
#include "support/field/poisson_problem.h"
#include "support/link_test.h"

using namespace manygpu;

constexpr unsigned kTile = 32;      // the side of a square that one block transposes
constexpr unsigned kBlockRows = 8;  // that block has kTile × kBlockRows threads
constexpr unsigned kDivideThreads = 256;
constexpr double kTolerance = 1e-4;

// `from` has `height` rows of `width` entries. A pitch is the number of entries from the start of
// one row to the start of the next. There is one block per tile of `from`, numbered by blockIdx.x.
__global__ void transpose(cufftComplex* __restrict__ to, size_t to_pitch,
                          const cufftComplex* __restrict__ from, size_t from_pitch, unsigned height,
                          unsigned width) {
  // EXERCISE 1: Afterwards, entry (j, i) of `to` must be entry (i, j) of `from`, and nothing else
  // may change. Threads that are neighbors in x must read neighboring entries, and must write
  // neighboring entries too. (about 16 lines)
  todo(1);
  // END EXERCISE
}

// Neither `height` nor `width` may be 0.
void launch_transpose(cufftComplex* to, size_t to_pitch, const cufftComplex* from,
                      size_t from_pitch, size_t height, size_t width, cudaStream_t stream) {
  const auto tiles = static_cast<unsigned>(divide_up(height, kTile) * divide_up(width, kTile));
  transpose<<<tiles, dim3(kTile, kBlockRows), 0, stream>>>(to, to_pitch, from, from_pitch, height,
                                                           width);
  CHECK(cudaGetLastError());
}

// Some whole lines of the spectrum, which are either rows or columns. They are stored one after
// another, with no gaps. There may be none.
struct Slab {
  Slab(Range its_lines, size_t its_length)
      : lines(its_lines), length(its_length), entries(lines.size() * length) {}

  cufftComplex* data() const { return entries.data(); }
  // Transforms work in place, so a real row lies at the start of the line that will replace it.
  cufftReal* reals() const { return reinterpret_cast<cufftReal*>(data()); }

  Range lines;
  size_t length;  // complex entries per line
  DeviceArray<cufftComplex> entries;
};

enum Layout { kRows, kColumns };

// A real grid's spectrum is symmetric, so cuFFT keeps only a little over half of its columns.
size_t spectrum_columns(Shape shape) { return shape.columns / 2 + 1; }

struct Rank {
  Rank(Shape shape, size_t ranks, size_t r)
      : slabs{{split(shape.rows, ranks, r), spectrum_columns(shape)},
              {split(spectrum_columns(shape), ranks, r), shape.rows}} {}

  Slab slabs[2];                     // by Layout
  std::vector<bool> direct;          // for each rank: may this rank's kernels store into its slabs?
  DeviceArray<cufftComplex> outbox;  // has room for any one piece, unless all ranks are direct
  Stream stream;                     // for all of the rank's work
  Event sent;
  FftPlan rows_forward, rows_backward, columns;  // created, but not yet made
};

// The rank's GPU is current. The real grid has shape.rows × shape.columns points.
void make_plans(const Rank& rank, Shape shape) {
  // EXERCISE 2: Make the rank's three plans. Each must transform all lines of its slab at once, in
  // the rank's stream. A slab with no lines needs no plan. (about 11 lines)
  todo(2);
  // END EXERCISE
}

// `from` is a slab of the sender, whose GPU is current. `to` is a slab of any rank, in the other
// layout. The entries that both have are a piece: for each i in from.lines and j in to.lines,
// entry j of line i in `from` is entry i of line j in `to`.
void send(const Rank& sender, const Slab& from, const Slab& to, bool direct) {
  // EXERCISE 3: In the sender's stream, put the piece into `to`; it may be empty. If `direct`, the
  // kernel must store it there. Otherwise no kernel can, so use one copy. (about 14 lines)
  todo(3);
  // END EXERCISE
}

// Every rank sends a piece to every rank, itself included. Each rank's first piece is round 0 of
// the exchange, its second piece is round 1, and so on. No work is using the slabs `to` any more.
void all_to_all(const std::vector<Rank>& ranks, const std::vector<int>& devices, Layout from,
                Layout to) {
  // EXERCISE 4: Afterwards, no rank's stream may run anything until all ranks have sent all their
  // pieces. No rank may get two pieces in one round. The host must not wait. (about 11 lines)
  todo(4);
  // END EXERCISE
}

// The upper half of the n indices stands for the negative frequencies, whose sign k² ignores.
__device__ float wave_number(unsigned index, unsigned n, float length) {
  constexpr float kTwoPi = 6.283185307f;
  return kTwoPi / length * (index <= n / 2 ? index : n - index);
}

// Lesson 12's division, on a slab of columns, with one block per column. It also divides by the
// number of points, because cuFFT does not normalize its transforms.
__global__ void divide(cufftComplex* slab, size_t first_column, Domain domain) {
  const auto [rows, columns] = domain.shape;
  const float scale = -1 / static_cast<float>(rows * columns);
  const float ky = wave_number(first_column + blockIdx.x, columns, domain.lengths.y);
  cufftComplex* const line = slab + blockIdx.x * rows;
#pragma unroll 4
  for (unsigned x = threadIdx.x; x < rows; x += kDivideThreads) {
    const float kx = wave_number(x, rows, domain.lengths.x);
    const float k_squared = kx * kx + ky * ky;
    const float factor = k_squared == 0 ? 0 : __fdividef(scale, k_squared);
    line[x] = {line[x].x * factor, line[x].y * factor};
  }
}

// The rank's GPU must be current, and its slab of columns must not be empty.
void launch_divide(const Rank& rank, const Domain& domain) {
  const Slab& slab = rank.slabs[kColumns];
  const auto blocks = static_cast<unsigned>(slab.lines.size());
  divide<<<blocks, kDivideThreads, 0, rank.stream>>>(slab.data(), slab.lines.begin, domain);
  CHECK(cudaGetLastError());
}

// A plan runs only while its own GPU is current, and an empty slab has no plan.
void solve(const std::vector<Rank>& ranks, const std::vector<int>& devices, const Domain& domain) {
  // EXERCISE 5: The slabs of rows hold the real source. Replace it by the solution, with two
  // all-to-all exchanges. The host waits only at the end. (about 20 lines)
  todo(5);
  // END EXERCISE
}

// This enables peer access for copies too: without it, CUDA would stage them through the host.
bool is_direct(int from, int to, const std::string& exchange, bool use_links) {
  const bool has_access = from == to || (use_links && try_peer_access(from, to));
  if (exchange == "direct" && !has_access) {
    stop(kCannotRun, "--exchange direct needs a working link from GPU %d to GPU %d", from, to);
  }
  return has_access && exchange != "copy";
}

std::vector<Rank> make_ranks(const std::vector<int>& devices, Shape shape,
                             const std::string& exchange, bool use_links) {
  const size_t count = devices.size();
  const size_t piece = divide_up(shape.rows, count) * divide_up(spectrum_columns(shape), count);
  std::vector<Rank> ranks;
  for (size_t r = 0; r < count; ++r) {
    CHECK(cudaSetDevice(devices[r]));
    Rank& rank = ranks.emplace_back(shape, count, r);
    for (size_t other = 0; other < count; ++other) {
      const bool direct = other == r || is_direct(devices[r], devices[other], exchange, use_links);
      rank.direct.push_back(direct);
      if (!direct && rank.outbox.size() == 0) rank.outbox = DeviceArray<cufftComplex>(piece);
    }
    make_plans(rank, shape);
  }
  return ranks;
}

// On the host, rows are padded as in a slab, so one copy moves a whole slab of rows.
void copy_rows(const std::vector<Rank>& ranks, const std::vector<int>& devices, float* grid,
               cudaMemcpyKind kind) {
  for_each_rank(devices, [&](int r) {
    const Slab& slab = ranks[r].slabs[kRows];
    float* const host = grid + 2 * slab.length * slab.lines.begin;
    const bool up = kind == cudaMemcpyHostToDevice;
    CHECK(cudaMemcpyAsync(up ? slab.reals() : host, up ? host : slab.reals(), slab.entries.bytes(),
                          kind, ranks[r].stream));
    CHECK(cudaStreamSynchronize(ranks[r].stream));
  });
}

int main(int argc, char** argv) {
  const Lesson lesson{"16_fft_slabs",
                      "Solves the periodic Poisson equation with an FFT that is split by hand.",
                      "rows of the grid",
                      by_backend<size_t>(8192, 1024),
                      by_backend<size_t>(5, 1),
                      {},
                      kLongestSide};
  std::string exchange = "auto";
  Flags flags;
  flags.add_choice("--exchange", "how pieces travel", &exchange, {"auto", "direct", "copy"});
  PoissonProblem problem(lesson, argc, argv, SplitBy::kHand, flags);  // known sources, or your file
  const Options& options = problem.options();
  const std::vector<int>& devices = options.devices;
  const Domain domain = problem.domain();

  // A rank holds two slabs, and cuFFT's work area is about as large as a third slab.
  const GridLayout layout{domain.shape, 2 * spectrum_columns(domain.shape), 1};
  const double bytes = sizeof(float) * layout.floats();
  require_memory(devices, 3 * bytes, bytes);
  Report report(options);

  const std::vector<Rank> ranks = make_ranks(devices, domain.shape, exchange, links_work(devices));
  const HostArray<float> grid(layout.floats());
  const auto solve_grid = [&] {
    copy_rows(ranks, devices, grid.data(), cudaMemcpyHostToDevice);
    return seconds_of("solve", [&] { solve(ranks, devices, domain); });
  };
  double seconds = 0, error = 0;
  for (int source = 0; source < problem.sources(); ++source) {
    problem.write_source(source, layout, grid.data());
    const double time = source == 0 ? median_of(options.repeat, solve_grid) : solve_grid();
    if (source == 0) seconds = time;
    copy_rows(ranks, devices, grid.data(), cudaMemcpyDeviceToHost);
    error = std::max(error, problem.max_error(source, layout, grid.data()));
  }
  problem.save(error <= kTolerance, layout, grid.data());

  size_t pairs = 0;  // of a sender and a receiver
  for (const Rank& rank : ranks) pairs += std::count(rank.direct.begin(), rank.direct.end(), false);
  problem.describe(&report);
  report.add_count("copy_pairs", pairs);
  report.add("max_error", error);
  return report.finish({error <= kTolerance, seconds, 10 * bytes});  // lesson 12's count of bytes
}
