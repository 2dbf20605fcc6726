#include "support/cluster/nvshmem.h"
#include "tools/unit_tests/harness.h"

// A test runs as one process per GPU. The stubs leave their notes in the band's signals.
struct Band;

namespace unit {
__device__ void note_step(const Band& band, size_t step);
__device__ void wait_without_limit(const Band& band, size_t step);
__device__ void note_launch(const Band& band, size_t steps);
inline int collective_launches = 0;
}  // namespace unit

// The report cannot tell this from any other cooperative launch.
#define nvshmemx_collective_launch(...) \
  (++unit::collective_launches, nvshmemx_collective_launch(__VA_ARGS__))

#define STUB_2 return unit::note_step(band, step)
#define STUB_4 return unit::wait_without_limit(band, step)
#define STUB_5 return unit::note_launch(band, steps)

#include LESSON_FILE

namespace unit {

// A job with NVSHMEM started. A GPU whose kernel has trapped can free nothing, so nothing is freed.
struct Pes {
  Pes() {
    CHECK(cudaSetDevice(job_rank()));
    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    nvshmem_init();
  }
  const Job job{nullptr, nullptr};
  cudaStream_t stream = nullptr;
};

// PEs 0 to 2 share a grid. PE 3 has one to itself, and so nothing to say to any other.
constexpr int kLoner = 3;
constexpr size_t kWidth = kBlockSize + 45, kHeight = 16;
constexpr Range kShares[] = {{0, 11}, {11, 12}, {12, 14}, {0, 14}};
constexpr Edge kEdges[][2] = {{{kNobody, 1, 0}, {1, 11, 0}},
                              {{0, 1, 12}, {2, 1, 0}},
                              {{1, 1, 2}, {kNobody, 2, 0}},
                              {{kNobody, 1, 0}, {kNobody, 14, 0}}};

// This PE's rows and halos. The values are such that a mean is exact.
std::vector<float> rows_after(size_t steps) {
  std::vector<float> grid(kHeight * kWidth);
  for (size_t i = 0; i < grid.size(); ++i) grid[i] = static_cast<float>(i * i % 101);
  for (size_t step = 0; step < steps; ++step) {
    const std::vector<float> old = grid;
    for (size_t i = kWidth; i < grid.size() - kWidth; ++i) {
      if ((i + 1) % kWidth < 2) continue;
      grid[i] = (old[i - 1] + old[i + 1] + old[i - kWidth] + old[i + kWidth]) / 4;
    }
  }
  const Range own = kShares[job_rank()];
  return {grid.data() + own.begin * kWidth, grid.data() + (own.end + 2) * kWidth};
}

template <typename T>
T* symmetric(size_t count) {
  return static_cast<T*>(nvshmem_calloc(count, sizeof(T)));
}

Band filled_band(cudaStream_t stream) {
  const Band band{kWidth,
                  kShares[job_rank()].size(),
                  {kEdges[job_rank()][kTop], kEdges[job_rank()][kBottom]},
                  {symmetric<float>(kHeight * kWidth), symmetric<float>(kHeight * kWidth)},
                  symmetric<uint64_t>(4)};
  reset(band, rows_after(0), stream);
  return band;
}

// Compares the halos too, once all puts have arrived.
void expect_grid(const Band& band, size_t step, cudaStream_t stream) {
  nvshmemx_barrier_all_on_stream(stream);
  const std::vector<float> wanted = rows_after(step);
  const std::vector<float> seen = from_gpu(band.grid[step % 2], wanted.size(), stream);
  for (size_t i = 0; i < seen.size(); ++i) {
    if (seen[i] == wanted[i]) continue;
    const size_t row = i / kWidth;
    expect_value(text("After step %zu, on PE %d, %s %zu, column %zu of grid[now]", step, job_rank(),
                      row == 0 || row > band.rows ? "the halo in row" : "row", row, i % kWidth),
                 seen[i], wanted[i]);
  }
}

// The work has finished.
void expect_rows_only(const Watched& call, size_t steps, const char* advice_on_barriers) {
  const double bytes = call.figure("total/peer_bytes");
  expect(job_rank() != kLoner || bytes == 0,
         "A PE that has no neighbor communicates with other PEs, as a barrier does.",
         advice_on_barriers);
  expect(bytes <= 3.0 * kWidth * sizeof(float) * steps,
         text("PE %d sends %.0f bytes per step, but a row has only %zu.", job_rank(), bytes / steps,
              kWidth * sizeof(float)),
         "Send each edge row once. All threads make a _block call together, but a plain put is the "
         "work of each thread that calls it.");
}

__device__ bool is_first_thread() { return blockIdx.x + threadIdx.x == 0; }

__device__ float* numbers;  // symmetric

// Sends no halo. It passes a number round all PEs instead, which takes a barrier per step.
__device__ void note_step(const Band& band, size_t step) {
  if (!is_first_thread() || step != band.signals[0] + 1) return;
  band.signals[0] = step;
  band.signals[1] = size_t{gridDim.x} * blockDim.x;
  nvshmem_float_p(numbers + step, numbers[step - 1], (nvshmem_my_pe() + 1) % nvshmem_n_pes());
}

__device__ int waits_by_block[2];  // by block 0, and by all others

__device__ void wait_without_limit(const Band& band, size_t step) {
  if (threadIdx.x == 0) {
    atomicAdd(&waits_by_block[blockIdx.x > 0], 1);
    const int unused[] = {band.edge[kTop].neighbor < 0, band.edge[kBottom].neighbor < 0};
    nvshmem_uint64_wait_until_all(band.signal(step % 2, kTop), 2, unused, NVSHMEM_CMP_GE, step);
  }
  __syncthreads();
}

__device__ void note_launch(const Band& band, size_t steps) {
  if (!is_first_thread()) return;
  band.signals[0] = steps;
  band.signals[1] = gridDim.x;
  band.signals[2] = blockDim.x;
}

// Block 0 waits, and then reads both halos. Blocks 1 and 2, which start later, play the neighbors.
__global__ void receive_rows(Band band, size_t step, int silent_side, float* sums) {
  const size_t now = step % 2, halos[] = {0, band.rows + 1};
  if (blockIdx.x == 0) {
    wait_for_halos(band, step);
    sums[threadIdx.x] = band.row(now, halos[0])[threadIdx.x] + band.row(now, halos[1])[threadIdx.x];
    return;
  }
  const int side = static_cast<int>(blockIdx.x) - 1;
  if (side == silent_side || band.edge[side].neighbor == kNobody) return;
  band.row(now, halos[side])[threadIdx.x] = static_cast<float>(step);
  __syncthreads();
  if (threadIdx.x == 0) {
    nvshmemx_signal_op(band.signal(now, side), step, NVSHMEM_SIGNAL_SET, nvshmem_my_pe());
  }
}

__global__ void let_time_pass() {
  while (clock64() <= 2 * kPatience) __nanosleep(1'000'000);
}

}  // namespace unit

UNIT_TEST(1) {
  const Pes pes;
  const int pe = job_rank();
  const std::vector<size_t> cases[] = {{3, 3, 2, 2}, {1, 1, 1, 0}, {1, 0, 0, 0}};
  for (const std::vector<size_t>& rows : cases) {
    const auto size = static_cast<size_t>(sum_of(rows));
    const Band band = make_band(size);
    const std::string with = text("With size %zu on four PEs, PE %d's ", size, pe);
    expect_value(with + "width", band.width, size + 2);
    expect_value(with + "number of rows", band.rows, rows[pe]);
    for (const int side : {kTop, kBottom}) {
      const Edge& edge = band.edge[side];
      const std::string its = with + (side == kTop ? "edge[kTop]." : "edge[kBottom].");
      const int other = pe + 2 * side - 1;
      const bool meets = other >= 0 && other < job_size() && rows[pe] * rows[other] > 0;
      expect_value(its + "neighbor", edge.neighbor, meets ? other : kNobody);
      if (!meets) continue;
      expect_value(its + "row", edge.row, side == kTop ? 1 : rows[pe]);
      expect_value(its + "their_halo", edge.their_halo, side == kTop ? rows[other] + 1 : 0, 0,
                   "It is a row of the neighbor's grid, and that band may have another height.");
    }
    const size_t grid_bytes = (rows[pe] + 2) * (size + 2) * sizeof(float);
    const std::pair<void*, size_t> allocations[] = {{band.grid[0], grid_bytes},
                                                    {band.grid[1], grid_bytes},
                                                    {band.signals, 4 * sizeof(uint64_t)}};
    for (const auto& [memory, bytes] : allocations) {
      expect(nvshmem_ptr(memory, (pe + 1) % job_size()) != nullptr,
             with + "grids and signals are not all in the symmetric heap.",
             "Other PEs can access only memory from nvshmem_malloc.");
      CHECK(cudaMemset(memory, 0, bytes));
      CHECK(cudaDeviceSynchronize());
      nvshmem_free(memory);
    }
  }

  constexpr size_t kSide = 2000;
  const double room = free_device_bytes();
  make_band(kSide);
  const double taken = room - free_device_bytes();
  expect(taken <= kSide * kSide * sizeof(float),
         text("With size %zu on four PEs, PE %d allocates %s.", kSide, pe,
              format_bytes(taken).c_str()),
         "More GPUs should make room for a larger problem. Each grid needs only the largest band "
         "and its two halos.");
}

UNIT_TEST(2) {
  const Pes pes;
  const cudaStream_t stream = pes.stream;
  const Band band = filled_band(stream);
  for (const size_t step : {1, 2}) {
    const unsigned blocks = useful_blocks(band);
    const Watched call([&] { one_step<<<blocks, kBlockSize, 0, stream>>>(band, step); });
    CHECK(cudaStreamSynchronize(stream));
    expect_rows_only(call, 1,
                     "This kernel only computes and puts. The barrier belongs to exercise 3.");
    expect_grid(band, step, stream);
  }
}

UNIT_TEST(3) {
  const Pes pes;
  const cudaStream_t stream = pes.stream;
  const Band band = filled_band(stream);
  const std::vector<float> start(kHeight * kWidth, static_cast<float>(job_rank()));
  const float* const inbox = symmetric<float>(kWidth);
  CHECK(cudaMemcpyToSymbol(numbers, static_cast<const void*>(&inbox), sizeof inbox));
  CHECK(cudaDeviceSynchronize());
  double waits_for_one_step = 0;
  for (const size_t steps : {1, 5}) {
    reset(band, start, stream);
    const Watched call([&] { iterate_with_barriers(band, steps, stream); });
    call.expect_no_default_stream();
    call.expect_all_finished();
    nvshmem_barrier_all();
    const std::vector<uint64_t> notes = from_gpu(band.signals, 2, stream);
    expect_value("The number of steps that ran in order, from step 1", notes[0], steps);
    expect(notes[1] >= size_t{useful_blocks(band)} * kBlockSize,
           text("one_step is launched with only %.0f threads.", static_cast<double>(notes[1])),
           "Launch useful_blocks(band) blocks of kBlockSize threads.");
    for (size_t i = 0; i < 4; ++i) {
      const size_t row = i % 2 * (band.rows + 1);
      const std::vector<float> halo = from_gpu(band.row(i / 2, row), kWidth, stream);
      expect(std::equal(halo.begin(), halo.end(), &start[row * kWidth]), "The host sends halos.",
             "one_step has already put them. The host needs no put, no copy and no MPI call.");
    }
    if (steps == 1) waits_for_one_step = call.figure("host/waits");
    expect(call.figure("host/waits") <= waits_for_one_step,
           text("The host waits %.0f times for %zu steps.", call.figure("host/waits"), steps),
           "Queue the barrier in the stream. Then the host can issue all steps, and wait once.");
  }
}

UNIT_TEST(4) {
  const Pes pes;
  const cudaStream_t stream = pes.stream;
  Band band = filled_band(stream);
  float* const sums = symmetric<float>(kBlockSize);
  const auto receive = [&](size_t step, int silent_side) {
    receive_rows<<<3, kBlockSize, 0, stream>>>(band, step, silent_side, sums);
    return cudaStreamSynchronize(stream);
  };
  let_time_pass<<<1, 1, 0, stream>>>();  // A GPU's clock does not start at 0 with each kernel.
  constexpr size_t kSteps = 8;
  for (size_t step = 1; step <= kSteps; ++step) {
    band.edge[kTop].neighbor = step == 3 || step == 5 ? kNobody : job_rank();
    band.edge[kBottom].neighbor = step == 4 || step == 5 ? kNobody : job_rank();
    expect(receive(step, kNobody) == cudaSuccess,
           text("The wait for step %zu gives up, although each neighbor sends its signal.", step),
           "Poll signal(step % 2, side), and only on a side that has a neighbor. Count the time "
           "from the start of the wait.");
  }
  // Each of the two PEs misses the signal of one side.
  expect(receive(kSteps + 1, job_rank()) == cudaErrorLaunchFailure,
         text("The wait returns, although the signal of %s still holds an earlier step.",
              job_rank() == kTop ? "kTop" : "kBottom"),
         "Wait for both sides, and compare each signal with `step`. Call give_up if a signal does "
         "not arrive.");
}

UNIT_TEST(5) {
  const Pes pes;
  const cudaStream_t stream = pes.stream;
  const Band band = filled_band(stream);
  constexpr size_t kSteps = 5;
  const Watched call([&] { start_grid(all_steps, 3, kBlockSize, stream, band, kSteps); });
  CHECK(cudaStreamSynchronize(stream));
  expect_rows_only(call, kSteps,
                   "A barrier makes every PE wait for the slowest. Use only the signals.");
  expect_grid(band, kSteps, stream);

  int waits[2] = {};
  CHECK(cudaMemcpyFromSymbol(waits, waits_by_block, sizeof waits));
  expect(waits[0] > 0 || job_rank() == kLoner, "Block 0 never calls wait_for_halos.",
         "That function is the wait with a time limit.");
  expect(waits[1] == 0, "The blocks of the interior wait for the halos too.",
         "The interior needs no halo. Let only block 0 wait, while the others compute.");
  const double barriers = call.figure("total/grid_barriers");
  expect(barriers <= kSteps + 1, text("%zu steps make %.0f grid barriers.", kSteps, barriers),
         "One per step is enough. With two, the interior no longer overlaps the exchange.");
}

UNIT_TEST(6) {
  const Pes pes;
  const cudaStream_t stream = pes.stream;
  Band band = filled_band(stream);
  int per_multiprocessor = 0;
  CHECK(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, all_steps, kBlockSize, 0));
  const unsigned resident = per_multiprocessor * attribute(cudaDevAttrMultiProcessorCount, 0);
  for (const size_t rows : {11, 1 << 20}) {  // The stub touches no row.
    band.rows = rows;
    collective_launches = 0;
    const Watched call([&] { iterate_with_signals(band, 7, stream); });
    call.expect_no_default_stream();
    call.expect_all_finished();
    const std::string with =
        text("With %u useful blocks and room for %u, ", useful_blocks(band), resident);
    expect(call.figure("total/kernels") > 0, with + "nothing is launched.",
           "A collective launch of more blocks than can be resident does not run.");
    expect(call.figure("total/kernels") + call.figure("total/copies") == 1,
           with + "the host queues more than one launch.",
           "The kernel runs all steps, and its signals order them. The host adds no barrier, no "
           "put and no copy.");
    expect(collective_launches > 0, "The launch is not a collective one.",
           "A kernel that waits for other PEs needs nvshmemx_collective_launch. NVSHMEM guarantees "
           "nothing for any other launch, not even for a cooperative one.");
    const std::vector<uint64_t> notes = from_gpu(band.signals, 3, stream);
    expect_value("The number of steps that the kernel is given", notes[0], 7);
    expect_value(with + "the number of blocks", notes[1], std::min(useful_blocks(band), resident));
    expect_value("The number of threads per block", notes[2], kBlockSize);
  }
}
