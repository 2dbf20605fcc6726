// Lesson 14, edition 3: lesson 10's conjugate gradients beyond one machine, with one MPI process
// per GPU.
//
// Processes share no memory, so they synchronize by messages: an all-reduce for each dot product,
// and a send and a receive for each neighbor's halo. Plain MPI copies through the host, CUDA-aware
// MPI accepts GPU pointers, and NCCL also runs in a CUDA stream. Start it with mpirun -n N or srun.
// clang-format off
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp -ccbin mpicxx -DMANYGPU_NCCL lessons/14_cluster_cg/main.cu -lnccl
// clang-format on

#include <numeric>
#include <utility>
#include <vector>

#include "common/grid.h"
#include "common/lesson.h"
#include "support/cluster/cg_task.h"
#include "support/cluster/cuda_aware.h"
#include "support/cluster/halo.h"
#include "support/sparse/upload.h"

using namespace manygpu;

constexpr int kBlockSize = 256;

// This process's rows, as in lesson 10.
template <typename T>
struct View {
  size_t rows;
  const unsigned* row_starts;
  const unsigned* columns;  // indices into p, which is followed by its ghosts
  const T* values;
  const T* b;
  T *x, *r, *q, *p;
};

__device__ void store_block_sum(double share, double* block_sums) {
  const double sum = block_sum(share);
  if (threadIdx.x == 0) block_sums[blockIdx.x] = sum;
}

// Lesson 10's kernels, except that the dot products stay on the GPU, where NCCL can read them.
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
  double dot = 0;
  for (size_t row = thread_index(); row < v.rows; row += thread_count()) {
    T q = 0;
    for (unsigned k = v.row_starts[row]; k < v.row_starts[row + 1]; ++k) {
      q += v.values[k] * v.p[v.columns[k]];
    }
    v.q[row] = q;
    dot += static_cast<double>(v.p[row]) * q;
  }
  store_block_sum(dot, block_sums);
}

template <typename T>
__global__ void update_residual(View<T> v, double* block_sums, const double* rr, const double* pq) {
  const auto alpha = static_cast<T>(ratio(*rr, *pq));
  double dot = 0;
  for (size_t i = thread_index(); i < v.rows; i += thread_count()) {
    const T r = v.r[i] - alpha * v.q[i];
    v.r[i] = r;
    dot += static_cast<double>(r) * r;
  }
  store_block_sum(dot, block_sums);
}

template <typename T>
__global__ void advance(View<T> v, const double* rr, const double* pq, const double* new_rr) {
  const auto alpha = static_cast<T>(ratio(*rr, *pq));
  const auto beta = static_cast<T>(ratio(*new_rr, *rr));
  for (size_t i = thread_index(); i < v.rows; i += thread_count()) {
    const T p = v.p[i];
    v.x[i] += alpha * p;
    v.p[i] = v.r[i] + beta * p;
  }
}

// Runs as one block.
__global__ void add_up(const double* block_sums, size_t blocks, double* total) {
  double share = 0;
  for (size_t i = threadIdx.x; i < blocks; i += blockDim.x) share += block_sums[i];
  store_block_sum(share, total);
}

// A message must be contiguous, and the entries of p that neighbors want are scattered.
template <typename T>
__global__ void pack_outbox(const T* p, const unsigned* posted, size_t count, T* outbox) {
  // EXERCISE 1: Afterwards, outbox[i] must be entry posted[i] of p, for every i below `count`. The
  // grid may have any size. (about 1 line)
  todo(1);
  // END EXERCISE
}

// All processes call it. A scheduler may show a process all GPUs of its node, or only one.
int choose_gpu(int visible_gpus) {
  // EXERCISE 2: Return this process's GPU. The processes of a node must take different GPUs as long
  // as there are enough, however the job's ranks are spread over the nodes. (about 6 lines)
  todo(2);
  // END EXERCISE
}

// What a process needs to talk to the others. Each Neighbour has its `rank`, its piece of the
// outbox (send_start, send_count), and its piece of the ghosts (receive_start, receive_count).
template <typename T>
struct Channel {
  std::vector<Neighbour> neighbors;
  bool cuda_aware = false;  // whether MPI may be given GPU pointers
  PinnedArray<T> host_outbox, host_ghosts;
  PinnedArray<double> host_value{1};
  Stream stream{};
#ifdef MANYGPU_NCCL
  ncclComm_t nccl = nullptr;  // null if MPI is the transport
#endif
};

// In every all-reduce and exchange below, earlier work in the channel's stream may still be using
// the buffers, and later work there needs the result.
template <typename T>
void all_reduce_by_mpi(const Channel<T>& channel, double* value) {
  // EXERCISE 3: Replace *value, on the GPU, by its sum over all processes. If channel.cuda_aware is
  // set, copy nothing. If it is not, pass no GPU pointer to MPI. (about 6 lines)
  todo(3);
  // END EXERCISE
}

// Only processes that have neighbors call it. mpi_type<T>() is MPI's name for T.
template <typename T>
void exchange_by_mpi(const Channel<T>& channel, const T* outbox, T* ghosts) {
  // EXERCISE 4: Send each neighbor its piece of the outbox, and fill the ghosts with what the
  // neighbors send. Both may be on the GPU: give them to a CUDA-aware MPI as they are, and copy
  // nothing. Do not rely on MPI to buffer a message. (about 9 lines)
  todo(4);
  // END EXERCISE
}

// Plain MPI makes the same exchange, between copies in host memory.
template <typename T>
void exchange_through_host(const Channel<T>& channel, const T* outbox, T* ghosts) {
  const PinnedArray<T>& out = channel.host_outbox;
  const PinnedArray<T>& in = channel.host_ghosts;
  CHECK(cudaMemcpyAsync(out.data(), outbox, out.bytes(), cudaMemcpyDeviceToHost, channel.stream));
  exchange_by_mpi(channel, out.data(), in.data());
  CHECK(cudaMemcpyAsync(ghosts, in.data(), in.bytes(), cudaMemcpyHostToDevice, channel.stream));
}

#ifdef MANYGPU_NCCL
// All processes call it, each with its own GPU current.
ncclComm_t connect_by_nccl() {
  // EXERCISE 5: Return this process's handle of one NCCL communicator for the whole job, in which
  // each process has the same rank as in MPI_COMM_WORLD. (about 6 lines)
  todo(5);
  // END EXERCISE
}

template <typename T>
void all_reduce_by_nccl(const Channel<T>& channel, double* value) {
  // EXERCISE 6: The same sum as in exercise 3, over channel.nccl. Copy nothing, and do not let the
  // host wait. (about 1 line)
  todo(6);
  // END EXERCISE
}

// nccl_type<T>() is NCCL's name for T.
template <typename T>
void exchange_by_nccl(const Channel<T>& channel, const T* outbox, T* ghosts) {
  // EXERCISE 7: The same exchange as in exercise 4, over channel.nccl. No transfer may wait for one
  // that is queued behind it. Copy nothing, and do not let the host wait. (about 8 lines)
  todo(7);
  // END EXERCISE
}
#endif

template <typename T>
void all_reduce(const Channel<T>& channel, double* value) {
#ifdef MANYGPU_NCCL
  if (channel.nccl != nullptr) return all_reduce_by_nccl(channel, value);
#endif
  all_reduce_by_mpi(channel, value);
}

template <typename T>
void exchange_halos(const Channel<T>& channel, const T* outbox, T* ghosts) {
#ifdef MANYGPU_NCCL
  if (channel.nccl != nullptr) return exchange_by_nccl(channel, outbox, ghosts);
#endif
  if (channel.cuda_aware) return exchange_by_mpi(channel, outbox, ghosts);
  exchange_through_host(channel, outbox, ghosts);
}

template <typename T>
void wait_for_stream(const Channel<T>& channel) {
#ifdef MANYGPU_NCCL
  // If the network fails, NCCL's kernel never ends, and cudaStreamSynchronize would not return.
  while (channel.nccl != nullptr && cudaStreamQuery(channel.stream) == cudaErrorNotReady) {
    ncclResult_t network = ncclSuccess;
    CHECK(ncclCommGetAsyncError(channel.nccl, &network));
    CHECK(network);
  }
#endif
  CHECK(cudaStreamSynchronize(channel.stream));
}

// This process's arrays on its GPU.
template <typename T>
struct Rank {
  int blocks = 0;
  Array<unsigned> row_starts, columns, posted;
  Array<T> values, b;
  DeviceArray<T> x, r, q, p, outbox;
  DeviceArray<double> block_sums, dots;
  PinnedArray<double> host_dots;
};

// Every process gets the same sums, so all leave the loop in the same iteration.
template <typename T>
CgOutcome solve(const Rank<T>& rank, const Channel<T>& channel, const CgRule& rule) {
  const View<T> view{rank.b.size(),      rank.row_starts.data(), rank.columns.data(),
                     rank.values.data(), rank.b.data(),          rank.x.data(),
                     rank.r.data(),      rank.q.data(),          rank.p.data()};
  const cudaStream_t stream = channel.stream;
  // Runs a kernel, and leaves in `total` the dot product that all processes computed together.
  const auto dot = [&](double* total, auto kernel, auto... arguments) {
    kernel<<<rank.blocks, kBlockSize, 0, stream>>>(view, rank.block_sums.data(), arguments...);
    add_up<<<1, kWarpSize, 0, stream>>>(rank.block_sums.data(), rank.blocks, total);
    CHECK(cudaGetLastError());
    all_reduce(channel, total);
  };
  const auto fetch = [&](double* host, const double* value) {
    CHECK(cudaMemcpyAsync(host, value, sizeof(double), cudaMemcpyDeviceToHost, stream));
  };

  double *rr = rank.dots.data(), *new_rr = rr + 1, *pq = rr + 2;
  double* const host = rank.host_dots.data();
  dot(rr, start<T>);
  fetch(host, rr);
  wait_for_stream(channel);
  CgOutcome now{0, host[0], host[0]};
  while (rule.goes_on(now.iterations, now.rr, now.bb, now.pq)) {
    if (!channel.neighbors.empty()) {
      pack_outbox<<<rank.blocks, kBlockSize, 0, stream>>>(view.p, rank.posted.data(),
                                                          rank.posted.size(), rank.outbox.data());
      exchange_halos(channel, rank.outbox.data(), view.p + rank.x.size());
    }
    dot(pq, multiply<T>);
    dot(new_rr, update_residual<T>, rr, pq);
    advance<<<rank.blocks, kBlockSize, 0, stream>>>(view, rr, pq, new_rr);
    CHECK(cudaGetLastError());
    std::swap(rr, new_rr);
    // The host needs the dot products only to know whether to go on. With NCCL, it waits only here.
    fetch(host, rr);
    fetch(host + 1, pq);
    wait_for_stream(channel);
    now = {now.iterations + 1, host[0], now.bb, host[1]};
  }
  return now;
}

template <typename T>
Rank<T> make_rank(const Part<T>& part, const HaloPlan& halo) {
  Rank<T> rank;
  rank.blocks = resident_blocks(multiply<T>, kBlockSize, part.rows.size());
  rank.row_starts = upload(part.matrix.row_starts, Memory::kDevice);
  rank.columns = upload(part.matrix.columns, Memory::kDevice);
  rank.posted = upload(halo.posted(), Memory::kDevice);
  rank.values = upload(part.matrix.values, Memory::kDevice);
  rank.b = upload(std::vector<T>(part.rows.size(), 1), Memory::kDevice);
  for (auto* vector : {&rank.x, &rank.r, &rank.q}) *vector = DeviceArray<T>(part.padded_rows());
  rank.p = DeviceArray<T>(part.padded_rows() + part.ghosts.size());
  rank.outbox = DeviceArray<T>(rank.posted.size());
  rank.block_sums = DeviceArray<double>(rank.blocks);
  rank.dots = DeviceArray<double>(3);
  rank.host_dots = PinnedArray<double>(2);
  CHECK(cudaDeviceSynchronize());
  return rank;
}

// The check: each process recomputes its rows of b - Ax on the host, in double precision.
// over_all is an all-reduce of one number.
template <typename T>
CgFindings check_solution(const Rank<T>& rank, const Part<T>& part, const HaloPlan& halo,
                          const CgOutcome& outcome, double seconds) {
  std::vector<T> x(part.padded_rows());
  CHECK(cudaMemcpy(x.data(), rank.x.data(), rank.b.bytes(), cudaMemcpyDeviceToHost));
  const double sum = std::accumulate(x.begin(), x.end(), 0.0);
  halo.append_ghosts(&x);
  const ResidualShare mine = residual_share(part.matrix, x, std::vector<T>(part.rows.size(), 1));
  const ResidualShare all{over_all(MPI_SUM, mine.r_squares), over_all(MPI_SUM, mine.b_squares),
                          over_all(MPI_MAX, mine.r_largest), over_all(MPI_MAX, mine.b_largest)};
  return {static_cast<size_t>(over_all(MPI_SUM, part.rows.size())),
          static_cast<size_t>(over_all(MPI_SUM, part.matrix.nonzeros())),
          outcome,
          all.relative(),
          over_all(MPI_SUM, sum),
          over_all(MPI_MAX, seconds)};
}

// together(step) runs a step that may fail in many processes, so that the job prints one message.
template <typename T>
int run(Options options, ClusterSettings settings) {
  const Placement placement = settle_job(&options, &settings);
  const bool cuda_aware = settings.transport == "cuda-aware";
  if (cuda_aware) require_cuda_aware_mpi();
  const Part<T> part = own_cg_part<T>(settings.cg, placement, &options);
  const HaloPlan halo(part.ghosts);
  Rank<T> rank;
  together([&] { rank = make_rank(part, halo); });

  Channel<T> channel{halo.neighbours(), cuda_aware, PinnedArray<T>(rank.posted.size()),
                     PinnedArray<T>(part.ghosts.size())};
#ifdef MANYGPU_NCCL
  if (settings.transport == "nccl") channel.nccl = connect_by_nccl();
#endif

  CgOutcome outcome{};
  const double seconds = median_of(options.repeat, [&] {
    MPI_Barrier(MPI_COMM_WORLD);  // Keeps the wait for the slowest process out of the timing.
    if (settings.failing_rank == static_cast<size_t>(job_rank())) {
      stop(kFailed, "stopped on purpose, by --fail");
    }
    return seconds_of("solve", [&] { outcome = solve(rank, channel, settings.cg.rule()); });
  });
#ifdef MANYGPU_NCCL
  if (channel.nccl != nullptr) CHECK(ncclCommDestroy(channel.nccl));
#endif
  const CgFindings findings = check_solution(rank, part, halo, outcome, seconds);

  // The job's status is rank 0's. If another process exited with an error first, the launcher would
  // kill rank 0 before it had printed the reason.
  if (job_rank() != 0) return kPassed;
  Report report(options);
  report.add_text("transport", settings.transport);
  return report_cg<T>(&report, settings.cg, settings.transport == "mpi" ? "staged" : "direct",
                      findings);
}

int main(int argc, char** argv) {
  const Job job(&argc, &argv);  // MPI_Init_thread now, and MPI_Finalize at the end
  const Lesson lesson =
      cluster_lesson("14_cluster_cg",
                     "Solves A x = b by conjugate gradients, with one MPI process per rank.\n"
                     "Start it with mpirun or srun. --gpus and --devices must agree with the "
                     "number of processes.",
                     /*simulated_rows=*/1 << 18);
  ClusterSettings settings;
  const Flags own = settings.flags({"nccl", "mpi", "cuda-aware"});
  const Options options =
      settings.cg.fit_size(read_job_options(lesson, {argv + 1, argv + argc}, own));

  std::vector<int> gpus;
  together([&] { gpus = usable_gpus(); });
  const int chosen = choose_gpu(static_cast<int>(gpus.size()));
  together([&] {
    const bool listed = !options.devices.empty();
    CHECK(cudaSetDevice(listed ? listed_device(options, require_gpus()) : gpus.at(chosen)));
  });
  return settings.cg.in_float() ? run<float>(options, settings) : run<double>(options, settings);
}
