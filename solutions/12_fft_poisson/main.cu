// Lesson 12, edition 2: the periodic Poisson equation ∇²u = f, with cuFFT on several GPUs.
//
// In Fourier space the equation is a division: transform f, divide by -k², and transform back.
// cuFFT splits the grid by rows, and a transform leaves its result "shuffled": split by columns.
// One variant copies it back into natural order. The other divides it in shuffled order, and
// transforms half as much data, since f is real.
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp solutions/12_fft_poisson/main.cu -lcufft

#include <cufftXt.h>

#include <algorithm>
#include <string>
#include <vector>

#include "common/lesson.h"
#include "support/field/fft.h"  // lets CHECK take cuFFT's results
#include "support/field/poisson_problem.h"

using namespace manygpu;

constexpr unsigned kBlockSize = 256;
constexpr double kTolerance = 1e-4;

// The rectangle of the spectrum that one rank holds, stored row by row with no gaps.
struct Tile {
  Range rows, columns;
};

// The upper half of the n indices stands for the negative frequencies, whose sign k² ignores.
__device__ float wave_number(unsigned index, unsigned n, float length) {
  constexpr float kTwoPi = 6.283185307f;
  return kTwoPi / length * (index <= n / 2 ? index : n - index);
}

// Runs with one block of kBlockSize threads per row of the tile. The whole grid is
// domain.shape.rows × .columns points, and domain.lengths.x × .y long. A row has the wave number
// kx, a column ky, and k² = kx² + ky².
__global__ void divide(cufftComplex* spectrum, Tile tile, Domain domain) {
  // EXERCISE 1: Divide each entry of the tile by -k², and by the number of points, because cuFFT
  // does not normalize its transforms. The entry with k = 0 becomes 0. (about 12 lines)
  const auto [rows, columns] = domain.shape;
  const float scale = -1 / static_cast<float>(rows * columns);
  const float kx = wave_number(tile.rows.begin + blockIdx.x, rows, domain.lengths.x);
  const int width = static_cast<int>(tile.columns.end - tile.columns.begin);
  cufftComplex* const row = spectrum + size_t{blockIdx.x} * width;
#pragma unroll 4
  for (int y = threadIdx.x; y < width; y += kBlockSize) {
    const float ky = wave_number(tile.columns.begin + y, columns, domain.lengths.y);
    const float k_squared = kx * kx + ky * ky;
    const float factor = k_squared == 0 ? 0 : __fdividef(scale, k_squared);
    row[y] = {row[y].x * factor, row[y].y * factor};
  }
  // END EXERCISE
}

// Queues the kernel in the current GPU's default stream.
void launch_divide(void* spectrum, const Tile& tile, const Domain& domain) {
  const auto blocks = static_cast<unsigned>(tile.rows.size());
  divide<<<blocks, kBlockSize>>>(static_cast<cufftComplex*>(spectrum), tile, domain);
  CHECK(cudaGetLastError());
}

// A real grid's spectrum is symmetric, so cuFFT keeps only a little over half of its columns.
size_t spectrum_columns(Shape shape, bool real) {
  return real ? shape.columns / 2 + 1 : shape.columns;
}

// A complex grid in natural order.
Tile natural_tile(Shape shape, size_t ranks, size_t rank) {
  return {split(shape.rows, ranks, rank), {0, shape.columns}};
}

Tile shuffled_tile(Shape shape, size_t ranks, size_t rank) {
  // EXERCISE 2: Return this rank's tile of a real grid's shuffled spectrum. (about 1 line)
  return {{0, shape.rows}, split(spectrum_columns(shape, true), ranks, rank)};
  // END EXERCISE
}

cufftHandle make_plan(std::vector<int> devices, Shape shape, cufftType type) {
  // EXERCISE 3: Return a plan for a 2D transform of this shape and type on these GPUs. cuFFT
  // rejects a list of one GPU, so make an ordinary plan on that GPU instead. (about 9 lines)
  CHECK(cudaSetDevice(devices[0]));
  cufftHandle plan = 0;
  CHECK(cufftCreate(&plan));
  if (devices.size() > 1) {
    CHECK(cufftXtSetGPUs(plan, static_cast<int>(devices.size()), devices.data()));
  }
  std::vector<size_t> work_bytes(devices.size());
  CHECK(cufftMakePlan2d(plan, shape.rows, shape.columns, type, work_bytes.data()));
  return plan;
  // END EXERCISE
}

using TileOf = Tile (*)(Shape shape, size_t ranks, size_t rank);

// A descriptor lists the parts of an array: part r is at data[r] on GPU GPUs[r], for r below nGPUs.
// cuFFT works in streams of its own, which our kernels do not wait for, and which do not wait for
// our kernels.
void divide_all(const cudaLibXtDesc* spectrum, TileOf tile_of, const Domain& domain) {
  // EXERCISE 4: Any of the GPUs may still be writing to any part of the spectrum. Divide all parts
  // at the same time, and return when cuFFT may use them again. (about 8 lines)
  const cudaXtDesc& parts = *spectrum->descriptor;
  const std::vector<int> devices(parts.GPUs, parts.GPUs + parts.nGPUs);
  synchronize(devices);
  for (int rank = 0; rank < parts.nGPUs; ++rank) {
    CHECK(cudaSetDevice(devices[rank]));
    launch_divide(parts.data[rank], tile_of(domain.shape, devices.size(), rank), domain);
  }
  synchronize(devices);
  // END EXERCISE
}

// `f` holds a complex source in natural order. A transform works in place, and changes the order
// from natural to shuffled or back. A copy between two arrays turns shuffled into natural order.
void solve_reordering(cufftHandle plan, cudaLibXtDesc* f, cudaLibXtDesc* spectrum, cudaLibXtDesc* u,
                      const Domain& domain) {
  // EXERCISE 5: Leave the solution in `u` in natural order. Divide in `spectrum`, in natural order
  // too. The data must stay on the GPUs. (about 5 lines)
  CHECK(cufftXtExecDescriptorC2C(plan, f, f, CUFFT_FORWARD));
  CHECK(cufftXtMemcpy(plan, spectrum, f, CUFFT_COPY_DEVICE_TO_DEVICE));
  divide_all(spectrum, natural_tile, domain);
  CHECK(cufftXtExecDescriptorC2C(plan, spectrum, spectrum, CUFFT_INVERSE));
  CHECK(cufftXtMemcpy(plan, u, spectrum, CUFFT_COPY_DEVICE_TO_DEVICE));
  // END EXERCISE
}

// `data` holds a real source in natural order. The plans are real to complex, and complex to real.
void solve_shuffled(cufftHandle forward, cufftHandle backward, cudaLibXtDesc* data,
                    const Domain& domain) {
  // EXERCISE 6: Replace the source by the solution, with no copy of the array. (about 3 lines)
  CHECK(cufftXtExecDescriptorR2C(forward, data, data));
  divide_all(data, shuffled_tile, domain);
  CHECK(cufftXtExecDescriptorC2R(backward, data, data));
  // END EXERCISE
}

// A complex plan works in both directions, but a real plan works in only one.
struct Solver {
  std::vector<int> devices;
  Domain domain;
  bool real;
  cufftHandle forward, backward;
};

// Both functions replace the source in `grid` by the solution, and return the time on the GPUs.
double solve_on_many(const Solver& solver, const HostArray<float>& grid) {
  std::vector<cudaLibXtDesc*> arrays(solver.real ? 1 : 3);
  for (cudaLibXtDesc*& array : arrays) {
    CHECK(cufftXtMalloc(solver.forward, &array, CUFFT_XT_FORMAT_INPLACE));
  }
  CHECK(cufftXtMemcpy(solver.forward, arrays[0], grid.data(), CUFFT_COPY_HOST_TO_DEVICE));
  synchronize(solver.devices);
  const double seconds = seconds_of("solve", [&] {
    if (solver.real) {
      solve_shuffled(solver.forward, solver.backward, arrays[0], solver.domain);
    } else {
      solve_reordering(solver.forward, arrays[0], arrays[1], arrays[2], solver.domain);
    }
    synchronize(solver.devices);
  });
  CHECK(cufftXtMemcpy(solver.backward, grid.data(), arrays.back(), CUFFT_COPY_DEVICE_TO_HOST));
  for (cudaLibXtDesc* array : arrays) CHECK(cufftXtFree(array));
  return seconds;
}

// Plain cuFFT, all in the default stream. Nothing is shuffled.
double solve_on_one(const Solver& solver, const HostArray<float>& grid) {
  CHECK(cudaSetDevice(solver.devices[0]));
  const DeviceArray<float> data(grid.size());
  auto* const spectrum = reinterpret_cast<cufftComplex*>(data.data());
  const Shape shape = solver.domain.shape;
  const Tile whole{{0, shape.rows}, {0, spectrum_columns(shape, solver.real)}};
  CHECK(cudaMemcpy(data.data(), grid.data(), grid.bytes(), cudaMemcpyHostToDevice));
  CHECK(cudaDeviceSynchronize());
  const double seconds = seconds_of("solve", [&] {
    CHECK(solver.real ? cufftExecR2C(solver.forward, data.data(), spectrum)
                      : cufftExecC2C(solver.forward, spectrum, spectrum, CUFFT_FORWARD));
    launch_divide(spectrum, whole, solver.domain);
    CHECK(solver.real ? cufftExecC2R(solver.backward, spectrum, data.data())
                      : cufftExecC2C(solver.backward, spectrum, spectrum, CUFFT_INVERSE));
    CHECK(cudaDeviceSynchronize());
  });
  CHECK(cudaMemcpy(grid.data(), data.data(), grid.bytes(), cudaMemcpyDeviceToHost));
  return seconds;
}

// Floats per row and per point. Transforms work in place, so a row has room for its spectrum.
GridLayout layout_of(Shape shape, bool real) {
  return {shape, 2 * spectrum_columns(shape, real), real ? size_t{1} : size_t{2}};
}

int main(int argc, char** argv) {
  const Lesson lesson{"12_fft_poisson",
                      "Solves the periodic Poisson equation with cuFFT, in two ways.",
                      "rows of the grid",
                      by_backend<size_t>(8192, 128),
                      by_backend<size_t>(5, 1),
                      {"reorder", "shuffled"},
                      1 << 24};
  PoissonProblem problem(lesson, argc, argv);  // two sources with known solutions, or your file
  const Options& options = problem.options();
  const Domain domain = problem.domain();

  // Each plan takes about one grid of work space, and reordering holds three arrays.
  const bool reorders = options.runs("reorder");
  const double bytes = sizeof(float) * layout_of(domain.shape, !reorders).floats();
  require_memory(options.devices, (reorders && options.ranks() > 1 ? 4 : 3) * bytes, bytes);
  Report report(options);

  double worst = 0;
  for (const std::string& name : lesson.variants) {
    if (!options.runs(name)) continue;
    const bool real = name == "shuffled";
    const std::vector<int>& devices = options.devices;
    const cufftHandle forward = make_plan(devices, domain.shape, real ? CUFFT_R2C : CUFFT_C2C);
    const cufftHandle backward = real ? make_plan(devices, domain.shape, CUFFT_C2R) : forward;
    const Solver solver{devices, domain, real, forward, backward};

    const GridLayout layout = layout_of(domain.shape, real);
    const HostArray<float> grid(layout.floats());
    const auto solve = [&](int source) {
      problem.write_source(source, layout, grid.data());
      return devices.size() > 1 ? solve_on_many(solver, grid) : solve_on_one(solver, grid);
    };
    const double seconds = median_of(options.repeat, [&] { return solve(0); });
    double error = problem.max_error(0, layout, grid.data());
    // The first source is symmetric. A transposed or mirrored answer fails for the second.
    for (int source = 1; source < problem.sources(); ++source) {
      solve(source);
      error = std::max(error, problem.max_error(source, layout, grid.data()));
    }
    CHECK(cufftDestroy(forward));
    if (real) CHECK(cufftDestroy(backward));

    // At the least, the grid is read and written for each axis of each transform, and to divide.
    report.add_variant(name, {error <= kTolerance, seconds, 10.0 * grid.bytes()});
    worst = std::max(worst, error);
    const bool last = real || !options.runs("shuffled");
    if (last) problem.save(worst <= kTolerance, layout, grid.data());
  }
  problem.describe(&report);
  report.add("max_error", worst);
  return report.finish();
}
