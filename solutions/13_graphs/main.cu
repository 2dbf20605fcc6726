// Lesson 13, edition 2: lesson 06's Jacobi iteration, captured as one CUDA graph and replayed.
//
// On a small grid, launch overhead dominates: a kernel ends before the host has issued the next.
// Stream capture records the calls of a batch of steps once, over all GPUs, and one call launches
// them all. There is too little work to overlap with the halo exchange, so a rank has one stream.
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp solutions/13_graphs/main.cu

#include <algorithm>
#include <string>
#include <vector>

#include "common/lesson.h"
#include "common/peer.h"
#include "common/sample.h"
#include "support/link_test.h"

using namespace manygpu;

constexpr unsigned kBlockSize = 128;
constexpr size_t kMostBlocksHigh = 65535;
constexpr double kTolerance = 1e-6;

// Relaxes rows 1 … `rows`. The first also goes to `above` and the last to `below`, unless null.
__global__ void relax(const float* __restrict__ old, float* __restrict__ next, size_t width,
                      size_t rows, float* above, float* below) {
  const size_t column = 1 + size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (column + 1 >= width) return;
  for (size_t row = 1 + blockIdx.y; row <= rows; row += gridDim.y) {
    const size_t i = row * width + column;
    const float mean = 0.25f * (old[i - width] + old[i + width] + old[i - 1] + old[i + 1]);
    next[i] = mean;
    if (row == 1 && above != nullptr) above[column] = mean;
    if (row == rows && below != nullptr) below[column] = mean;
  }
}

enum class Exchange { kDirect, kCopy, kStaged };  // as in lesson 06

// Side 0 is the top and side 1 the bottom. Step s reads buffer 1 - s % 2 and writes buffer s % 2.
struct Rank {
  float* row(size_t buffer, size_t index) const { return grid[buffer].data() + index * width; }
  float* edge(size_t buffer, int side) const { return row(buffer, side == 0 ? 1 : rows); }
  float* halo(size_t buffer, int side) const { return row(buffer, side == 0 ? 0 : rows + 1); }

  int device = 0;
  size_t first_row = 0, rows = 0, width = 0;
  Exchange way = Exchange::kDirect;
  const Rank* neighbors[2] = {};    // by side; null at the border
  DeviceArray<float> grid[2];       // by buffer: the band between its two halos
  PinnedArray<float> outbox[2][2];  // by buffer and side
  Stream stream;
  Event done[2];  // by buffer
};

// cudaMemcpyPeerAsync cannot be captured. With unified virtual addressing, this call does the same.
void copy_row(const Rank& rank, float* to, const float* from) {
  CHECK(cudaMemcpyAsync(to, from, rank.width * sizeof(float), cudaMemcpyDefault, rank.stream));
}

// Makes the rank's stream wait until its neighbors' rows are in the halos of this buffer.
void receive(const Rank& rank, size_t buffer) {
  for (const int side : {0, 1}) {
    const Rank* const neighbor = rank.neighbors[side];
    if (neighbor == nullptr) continue;
    CHECK(cudaStreamWaitEvent(rank.stream, neighbor->done[buffer]));
    if (rank.way != Exchange::kStaged) continue;
    copy_row(rank, rank.halo(buffer, side), neighbor->outbox[buffer][1 - side].data());
  }
}

void relax_and_send(const Rank& rank, size_t now) {
  float* targets[2] = {};
  for (const int side : {0, 1}) {
    if (rank.neighbors[side] == nullptr) continue;
    targets[side] = rank.way == Exchange::kStaged ? rank.outbox[now][side].data()
                                                  : rank.neighbors[side]->halo(now, 1 - side);
  }
  const bool direct = rank.way == Exchange::kDirect;
  const dim3 blocks(divide_up(rank.width - 2, kBlockSize), std::min(rank.rows, kMostBlocksHigh));
  relax<<<blocks, kBlockSize, 0, rank.stream>>>(rank.row(1 - now, 0), rank.row(now, 0), rank.width,
                                                rank.rows, direct ? targets[0] : nullptr,
                                                direct ? targets[1] : nullptr);
  CHECK(cudaGetLastError());
  for (const int side : {0, 1}) {
    if (!direct && targets[side] != nullptr) copy_row(rank, targets[side], rank.edge(now, side));
  }
  CHECK(cudaEventRecord(rank.done[now], rank.stream));
}

// Queues steps that start from buffer 0 with its halos filled, and that leave the halos filled.
void issue_steps(const std::vector<Rank>& ranks, size_t steps) {
  for (size_t step = 1; step <= steps; ++step) {
    for (const auto stage : {relax_and_send, receive}) {
      for (const Rank& rank : ranks) {
        CHECK(cudaSetDevice(rank.device));
        stage(rank, step % 2);
      }
    }
  }
}

// `origin` is a stream on the first rank's GPU. A stream that waits for an event of a captured
// stream is captured too. In all four exercises any GPU may be current, and the host must not wait.
void fork_from(cudaStream_t origin, const std::vector<Rank>& ranks) {
  // EXERCISE 1: Make every rank's stream wait for all work in `origin` so far. (about 4 lines)
  CHECK(cudaSetDevice(ranks[0].device));
  const Event forked;
  CHECK(cudaEventRecord(forked, origin));
  for (const Rank& rank : ranks) CHECK(cudaStreamWaitEvent(rank.stream, forked));
  // END EXERCISE
}

void join_into(cudaStream_t origin, const std::vector<Rank>& ranks) {
  // EXERCISE 2: Make `origin` wait for all work in every rank's stream so far. (about 6 lines)
  for (const Rank& rank : ranks) {
    CHECK(cudaSetDevice(rank.device));
    const Event finished;
    CHECK(cudaEventRecord(finished, rank.stream));
    CHECK(cudaStreamWaitEvent(origin, finished));
  }
  // END EXERCISE
}

cudaGraphExec_t capture(const std::vector<Rank>& ranks, size_t steps, cudaStream_t origin) {
  // EXERCISE 3: Return an executable graph of the work that issue_steps queues, without running it.
  // Leave nothing else allocated. (about 13 lines)
  CHECK(cudaSetDevice(ranks[0].device));
  CHECK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  fork_from(origin, ranks);
  issue_steps(ranks, steps);
  join_into(origin, ranks);
  CHECK(cudaSetDevice(ranks[0].device));
  cudaGraph_t graph = nullptr;
  CHECK(cudaStreamEndCapture(origin, &graph));
  cudaGraphExec_t executable = nullptr;
  CHECK(cudaGraphInstantiate(&executable, graph, 0));
  CHECK(cudaGraphDestroy(graph));
  CHECK(cudaGraphUpload(executable, origin));  // Otherwise the first launch is slower.
  return executable;
  // END EXERCISE
}

// A graph always reads and writes the same addresses. To be replayed, it must end in the buffer in
// which it began, so a batch is an even number of steps. What is left over gets a second graph.
struct Graphs {
  size_t batches = 0;
  cudaGraphExec_t batch = nullptr;  // null if there is no whole batch
  cudaGraphExec_t rest = nullptr;   // null if the batches make up all steps
};

// `origin` is on GPU `device`.
void replay(const Graphs& graphs, cudaStream_t origin, int device) {
  // EXERCISE 4: Queue all steps in `origin`. (about 3 lines)
  CHECK(cudaSetDevice(device));
  for (size_t i = 0; i < graphs.batches; ++i) CHECK(cudaGraphLaunch(graphs.batch, origin));
  if (graphs.rest != nullptr) CHECK(cudaGraphLaunch(graphs.rest, origin));
  // END EXERCISE
}

std::vector<Rank> make_ranks(const std::vector<int>& gpus, size_t side, const std::string& wish) {
  const bool staged = wish == "staged" || !links_work(gpus) || !try_peer_access(gpus);
  if (staged && (wish == "direct" || wish == "copy")) {
    stop(kCannotRun, "--exchange %s needs peer access between all GPUs", wish.c_str());
  }
  std::vector<Rank> ranks;
  for (size_t r = 0; r < gpus.size(); ++r) {
    CHECK(cudaSetDevice(gpus[r]));
    const Range band = split(side, gpus.size(), r);
    Rank& rank = ranks.emplace_back();
    rank.device = gpus[r];
    rank.first_row = band.begin;
    rank.rows = band.size();
    rank.width = side + 2;
    rank.way = staged ? Exchange::kStaged : wish == "copy" ? Exchange::kCopy : Exchange::kDirect;
    for (const int buffer : {0, 1}) {
      rank.grid[buffer] = DeviceArray<float>((rank.rows + 2) * rank.width);
      for (auto& outbox : rank.outbox[buffer]) outbox = PinnedArray<float>(rank.width);
    }
  }
  for (size_t r = 1; r < ranks.size(); ++r) {
    ranks[r].neighbors[0] = &ranks[r - 1];
    ranks[r - 1].neighbors[1] = &ranks[r];
  }
  return ranks;
}

// The grid is width × width floats, row by row. Its outermost points are a fixed border.
std::vector<float> starting_grid(size_t width) {
  std::vector<float> grid(width * width);
#pragma omp parallel for
  for (size_t i = 0; i < width * width; ++i) grid[i] = noise(i);
  return grid;
}

// The largest difference between `grid` and the host's result for the undivided grid.
double max_error(const std::vector<float>& grid, size_t width, size_t steps) {
  std::vector<float> old = starting_grid(width), next = old;
  for (size_t step = 0; step < steps; ++step) {
#pragma omp parallel for if (width > 1000)  // On a small grid, threads cost more than they save.
    for (size_t row = 1; row < width - 1; ++row) {
      for (size_t i = row * width + 1; i < (row + 1) * width - 1; ++i) {
        next[i] = 0.25f * (old[i - width] + old[i + width] + old[i - 1] + old[i + 1]);
      }
    }
    old.swap(next);
  }
  double error = 0;
  for (size_t i = 0; i < old.size(); ++i) error = std::max(error, absolute_error(grid[i], old[i]));
  return error;
}

int main(int argc, char** argv) {
  const Lesson lesson{"13_graphs",
                      "Runs Jacobi steps on a small grid, from streams and as a CUDA graph.",
                      "points along a side of the grid",
                      by_backend<size_t>(256, 384),
                      by_backend<size_t>(9, 1),
                      {"streams", "graph"},
                      8 * kMostBlocksHigh};
  size_t steps = by_backend(1000, 24), batch = by_backend(20, 10);
  std::string exchange = "auto";
  Flags flags;
  flags.add_count("--iterations", "Jacobi steps", &steps, 1, 1'000'000);
  flags.add_count("--batch", "steps in one graph, an even number", &batch, 2, 1000);
  flags.add_choice("--exchange", "how halos travel", &exchange,
                   {"auto", "direct", "copy", "staged"});
  Options options = read_options(lesson, {argv + 1, argv + argc}, flags);
  if (batch % 2 != 0) stop(kBadInput, "--batch takes an even number, not %zu", batch);
  place_ranks(&options);

  const size_t width = options.size + 2;
  const double grid_bytes = static_cast<double>(width) * width * sizeof(float);
  std::vector<int> devices = options.devices;
  devices.resize(std::min(devices.size(), options.size));  // A rank with no row takes no part.
  require_memory(devices, 2 * grid_bytes, 3 * grid_bytes);
  Report report(options);
  report.add_count("iterations", steps);
  const std::vector<Rank> ranks = make_ranks(devices, options.size, exchange);

  // Times `launch`, which queues all steps, and checks the grid that they leave.
  double worst = 0;
  const auto measure = [&](const std::string& name, const auto& launch) {
    std::vector<float> grid = starting_grid(width);
    std::vector<double> launches;
    const double seconds = median_of(options.repeat, [&] {
      for_each_rank(devices, [&](int r) {
        for (const DeviceArray<float>& band : ranks[r].grid) {
          const float* const source = &grid[ranks[r].first_row * width];
          CHECK(cudaMemcpy(band.data(), source, band.bytes(), cudaMemcpyHostToDevice));
        }
        CHECK(cudaDeviceSynchronize());
      });
      return seconds_of(name.c_str(), [&] {
        launches.push_back(seconds_of("launch", launch));
        synchronize(devices);
      });
    });
    for (const Rank& rank : ranks) {
      CHECK(cudaMemcpy(&grid[(rank.first_row + 1) * width], rank.row(steps % 2, 1),
                       rank.rows * width * sizeof(float), cudaMemcpyDeviceToHost));
    }
    const double error = max_error(grid, width, steps);
    worst = std::max(worst, error);
    report.add_variant(name, {error <= kTolerance, seconds, 2 * grid_bytes * steps});
    report.add_seconds((name + "_launch").c_str(), median({launches.begin() + 1, launches.end()}));
  };

  if (options.runs("streams")) measure("streams", [&] { issue_steps(ranks, steps); });
  if (options.runs("graph")) {
    CHECK(cudaSetDevice(devices[0]));
    const Stream origin;
    Graphs graphs{steps / batch};
    const double set_up = seconds_of("capture", [&] {
      if (graphs.batches > 0) graphs.batch = capture(ranks, batch, origin);
      if (steps % batch > 0) graphs.rest = capture(ranks, steps % batch, origin);
      CHECK(cudaStreamSynchronize(origin));
    });
    measure("graph", [&] { replay(graphs, origin, devices[0]); });
    report.add_seconds("graph_set_up", set_up);
    for (cudaGraphExec_t graph : {graphs.batch, graphs.rest}) {
      if (graph != nullptr) CHECK(cudaGraphExecDestroy(graph));
    }
  }
  report.add("max_error", worst);
  return report.finish();
}
