// Lesson 19, edition 1: lesson 06's Jacobi iteration, with kernels that send their own halos.
//
// Each process is one of NVSHMEM's processing elements (PEs), and owns a band of rows. First, a
// barrier of all PEs follows each step's kernel. Then one kernel runs all steps, and waits only for
// signals from its two neighbors. Start the program with mpirun -n N, or with srun.
// clang-format off
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp -ccbin mpicxx -rdc=true lessons/19_nvshmem/main.cu -I$NVSHMEM_HOME/include -L$NVSHMEM_HOME/lib -l:libnvshmem_host.so.3 -lnvshmem_device
// clang-format on

#include <cooperative_groups.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/lesson.h"
#include "common/sample.h"
#include "support/cluster/jacobi_task.h"
#include "support/cluster/nvshmem.h"

using namespace manygpu;
namespace cg = cooperative_groups;

constexpr unsigned kBlockSize = 256;
constexpr size_t kRowsPerThread = 8;
constexpr double kTolerance = 1e-6;
[[maybe_unused]] constexpr int kTop = 0, kBottom = 1;  // the two sides of a band
constexpr int kNobody = -1;
// In clock ticks: 10 s at 2 GHz. The simulator's clock stands still while another process works.
[[maybe_unused]] constexpr auto kPatience = by_backend<long long>(20'000'000'000, 200'000'000);

struct Edge {
  int neighbor = kNobody;  // the PE on this side
  size_t row = 0;          // the band's outermost row on this side
  size_t their_halo = 0;   // the row of the neighbor's grid that is a copy of it
};

// Double buffering, as in lesson 06: step s reads grid[before] and writes grid[now], where
// now = s % 2 and before = 1 - now. Steps count from 1, and the halos of step 1 are already filled.
struct Band {
  __host__ __device__ float* row(size_t buffer, size_t i) const { return grid[buffer] + i * width; }
  // Each halo of each grid has a signal, which holds the step that computed its row.
  __device__ uint64_t* signal(size_t buffer, int side) const { return signals + 2 * buffer + side; }

  size_t width = 0;             // of a row, with the fixed column at each end
  size_t rows = 0;              // Rows 1 to `rows` are its own. Rows 0 and rows + 1 are the halos.
  Edge edge[2];                 // for kTop and kBottom
  float* grid[2] = {};          // symmetric
  uint64_t* signals = nullptr;  // four, symmetric
};

// All PEs call it together. PE p of n has the rows split(size, n, p), so the last may have none.
Band make_band(size_t size) {
  // EXERCISE 1: Return this PE's band of size × size inner points, with its three allocations. A PE
  // with no row has no neighbor, and is nobody's neighbor. (about 13 lines)
  todo(1);
  // END EXERCISE
}

// Lesson 06's stencil. The calling threads share the rows, in pieces of kRowsPerThread × 1 points.
__device__ void relax(const Band& band, size_t now, Range rows, size_t thread, size_t threads) {
  const float* const old = band.grid[1 - now];
  const size_t width = band.width, columns = width - 2;
  for (size_t piece = thread;; piece += threads) {
    const size_t row = rows.begin + piece / columns * kRowsPerThread;
    if (row >= rows.end) return;
    const size_t first = row * width + 1 + piece % columns;
    float means[kRowsPerThread] = {};  // All loads come before the first store, and so overlap.
    for (size_t k = 0, i = first; k < kRowsPerThread && row + k < rows.end; ++k, i += width) {
      means[k] = 0.25f * (old[i - width] + old[i + width] + old[i - 1] + old[i + 1]);
    }
    for (size_t k = 0; k < kRowsPerThread && row + k < rows.end; ++k) {
      band.grid[now][first + k * width] = means[k];
    }
  }
}

// All threads of block 0 call it. When it returns, both edge rows of grid[now] are complete.
__device__ void relax_edges(const Band& band, size_t now) {
  if (band.rows > 0) relax(band, now, {1, 2}, threadIdx.x, blockDim.x);
  if (band.rows > 1) relax(band, now, {band.rows, band.rows + 1}, threadIdx.x, blockDim.x);
  __syncthreads();
}

// All threads of all other blocks call it. It computes the interior rows, which need no halo.
__device__ void relax_interior(const Band& band, size_t now) {
  relax(band, now, {2, band.rows}, size_t{blockIdx.x - 1} * blockDim.x + threadIdx.x,
        size_t{gridDim.x - 1} * blockDim.x);
}

// Block 0, and enough others to give each thread at most one piece of the interior.
unsigned useful_blocks(const Band& band) {
  return 2 + (band.width - 2) * divide_up(band.rows, kRowsPerThread) / kBlockSize;
}

__global__ void one_step(Band band, size_t step) {
  // EXERCISE 2: Compute this step, and put each edge row into its neighbor's halo in grid[now], if
  // there is a neighbor. The kernel waits for no other PE. (about 11 lines)
  todo(2);
  // END EXERCISE
}

void iterate_with_barriers(const Band& band, size_t steps, cudaStream_t stream) {
  // EXERCISE 3: Run all steps in the stream, with one_step. No PE may begin a step before the puts
  // of the step before have arrived. The host waits only at the end. (about 6 lines)
  todo(3);
  // END EXERCISE
}

// A neighbor may have failed, or may never have been launched, so every wait needs a time limit.
__device__ void give_up(int neighbor, size_t step) {
  printf("error: PE %d gave up waiting for PE %d to send its row of step %llu\n", nvshmem_my_pe(),
         neighbor, static_cast<unsigned long long>(step));
  __trap();
}

// All threads of block 0 call it.
__device__ void wait_for_halos(const Band& band, size_t step) {
  // EXERCISE 4: Return, in all threads, once each neighbor's row of `step` is in its halo. Call
  // give_up if a wait takes more than kPatience ticks of clock64(). (about 9 lines)
  todo(4);
  // END EXERCISE
}

// All its blocks are resident at once. The signals are 0 at the launch.
__global__ void all_steps(Band band, size_t steps) {
  // EXERCISE 5: Run all steps. With each edge row, set the signal of the halo that it goes to. Wait
  // for no PE but the neighbors, and compute the interior during that wait. (about 17 lines)
  todo(5);
  // END EXERCISE
}

void iterate_with_signals(Band band, size_t steps, cudaStream_t stream) {
  // EXERCISE 6: Run all_steps in the stream, with as many of the useful blocks as can be resident,
  // and wait for it. It is the only work that the host queues. (about 7 lines)
  todo(6);
  // END EXERCISE
}

// The first barrier completes the puts of an earlier run. The second prevents the puts of the next
// run from arriving before this upload.
void reset(const Band& band, const std::vector<float>& start, cudaStream_t stream) {
  nvshmemx_barrier_all_on_stream(stream);
  for (float* const grid : band.grid) {
    CHECK(cudaMemcpyAsync(grid, start.data(), start.size() * sizeof(float), cudaMemcpyHostToDevice,
                          stream));
  }
  CHECK(cudaMemsetAsync(band.signals, 0, 4 * sizeof(uint64_t), stream));
  nvshmemx_barrier_all_on_stream(stream);
  CHECK(cudaStreamSynchronize(stream));
}

double max_error(const float* on_gpu, const std::vector<float>& expected) {
  std::vector<float> seen(expected.size());
  CHECK(cudaMemcpy(seen.data(), on_gpu, seen.size() * sizeof(float), cudaMemcpyDeviceToHost));
  double error = 0;
  for (size_t i = 0; i < seen.size(); ++i) {
    error = std::max(error, absolute_error(seen[i], expected[i]));
  }
  return over_all(MPI_MAX, error);
}

int run(const Options& options, const JacobiSettings& settings) {
  const size_t steps = settings.steps;
  const Band band = make_band(options.size);
  together([&] {
    if (band.grid[0] != nullptr && band.grid[1] != nullptr && band.signals != nullptr) return;
    stop(kBadInput, "not enough memory in the symmetric heap. Try a smaller --size");
  });
  const Range own = split(options.size, job_size(), job_rank());
  const std::vector<float> start = starting_rows({own.begin, own.end + 2}, band.width);
  const std::vector<float> expected = rows_on_host(own, band.width, steps);
  const Stream stream;
  std::optional<Report> report;  // Only PE 0 prints, and its status is the job's.
  if (job_rank() == 0) report.emplace(options);
  double worst = 0;
  for (const std::string variant : {"barrier", "signals"}) {
    if (!options.runs(variant)) continue;
    const double seconds = median_of(options.repeat, [&] {
      reset(band, start, stream);
      const double mine = seconds_of(variant.c_str(), [&] {
        if (variant == "barrier") return iterate_with_barriers(band, steps, stream);
        if (!settings.is_absent()) iterate_with_signals(band, steps, stream);
      });
      return over_all(MPI_MAX, mine);
    });
    const double error = max_error(band.row(steps % 2, 1), expected);
    const double bytes = 2.0 * sizeof(float) * band.width * band.width * steps;
    if (report) report->add_variant(variant, {error <= kTolerance, seconds, bytes});
    worst = std::max(worst, error);
  }
  for (float* const grid : band.grid) nvshmem_free(grid);
  nvshmem_free(band.signals);
  if (!report) return kPassed;
  report->add_count("iterations", steps);
  report->add("max_error", worst);
  return report->finish();
}

int main(int argc, char** argv) {
  const Job job(&argc, &argv);  // MPI_Init_thread now, and MPI_Finalize at the end
  const Lesson lesson{
      "19_nvshmem",
      "Runs Jacobi steps on a square grid, with halos that kernels put by NVSHMEM.\n"
      "Start it with mpirun or srun. --gpus and --devices must agree with the "
      "number of processes.",
      "points along a side of the grid",
      by_backend<size_t>(8192, 512),
      by_backend<size_t>(3, 1),
      {"barrier", "signals"},
      1 << 20,
      "mpirun -n 2 "};
  JacobiSettings settings;
  Options options = read_job_options(lesson, {argv + 1, argv + argc}, settings.flags());
  const Placement placement = place_pes(&options);  // makes this process's GPU current
  settle_jacobi_job(&options, settings, placement);

  // NVSHMEM starts no processes. It finds them through MPI, and each rank becomes that PE.
  MPI_Comm world = MPI_COMM_WORLD;
  nvshmemx_init_attr_t attributes = NVSHMEMX_INIT_ATTR_INITIALIZER;
  attributes.mpi_comm = static_cast<void*>(&world);
  CHECK(nvshmemx_init_attr(NVSHMEMX_INIT_WITH_MPI_COMM, &attributes));
  const int status = run(options, settings);
  nvshmem_finalize();
  return status;
}
