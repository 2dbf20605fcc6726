// Lesson 06, edition 2: Jacobi iteration on a square grid, with a halo exchange between GPUs.
//
// A step replaces each point by the mean of its four neighbors. Each rank owns a band of rows, and
// keeps a copy of the row above it and of the row below it: its halos. One stream computes and
// sends the band's edge rows while another computes the interior. Only events order the GPUs.
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp solutions/06_peer/main.cu

#include <algorithm>
#include <string>
#include <vector>

#include "common/lesson.h"
#include "common/sample.h"
#include "support/link_test.h"

using namespace manygpu;

constexpr unsigned kBlockSize = 128;
constexpr size_t kRowsPerThread = 8;
constexpr double kTolerance = 1e-6;

// Thread x of the grid has column 1 + x. Blocks with the same blockIdx.y share kRowsPerThread rows.
__global__ void relax(const float* __restrict__ old, float* __restrict__ next, size_t width,
                      Range rows, float* mirror) {
  // EXERCISE 1: Afterwards, each point of `rows` in `next` must be the mean of its four neighbors
  // in `old`, except in the first and the last column. If `mirror` is not null, there is one row,
  // and its new values go to the same columns of `mirror` too. (about 14 lines)
  const size_t column = 1 + size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (column + 1 >= width) return;
  const size_t first_row = rows.begin + blockIdx.y * kRowsPerThread;
  size_t i = first_row * width + column;
  // The thread walks down its column, and so loads each point of it only once.
  float above = old[i - width];
  float here = old[i];
  for (size_t k = 0; k < kRowsPerThread && first_row + k < rows.end; ++k, i += width) {
    const float below = old[i + width];
    const float mean = 0.25f * (above + below + old[i - 1] + old[i + 1]);
    next[i] = mean;
    if (mirror != nullptr) mirror[column] = mean;
    above = here;
    here = below;
  }
  // END EXERCISE
}

// It may be called again for the same pair, and any GPU may be current.
bool enable_peer_access(int from, int to) {
  // EXERCISE 2: Let kernels on GPU `from` access the memory of GPU `to`, if the machine allows it,
  // and return whether they can. A GPU can always access its own. (about 12 lines)
  if (from == to) return true;
  int possible = 0;
  CHECK(cudaDeviceCanAccessPeer(&possible, from, to));
  if (possible == 0) return false;
  CHECK(cudaSetDevice(from));
  const cudaError_t result = cudaDeviceEnablePeerAccess(to, 0);
  if (result == cudaErrorPeerAccessAlreadyEnabled) {
    static_cast<void>(cudaGetLastError());  // Clear it, or the next launch's check reports it.
  } else {
    CHECK(result);
  }
  return true;
  // END EXERCISE
}

// How an edge row gets into the neighbor's halo.
enum class Exchange {
  kNone,    // There is no neighbor on this side.
  kDirect,  // The kernel stores it there, which needs peer access.
  kCopy,    // The sender copies it from GPU to GPU.
  kStaged  // The sender copies it to its outbox on the host, and the neighbor copies it from there.
};

struct Rank;

struct Edge {
  size_t row = 0;                  // the band's outermost row on this side
  size_t halo = 0;                 // the row beyond it
  Exchange way = Exchange::kNone;  // how this edge sends; the opposite edge may differ
  const Rank* neighbor = nullptr;
  const Edge* opposite = nullptr;  // the neighbor's edge that faces this one
  PinnedArray<float> outbox[2];
};

// Double buffering: step s reads grid[before] and writes grid[now], where now = s % 2 and
// before = 1 - now. Its outboxes and events have the index `now` too. Steps count from 1.
struct Rank {
  Rank(int its_device, Range its_band, size_t its_width)
      : device(its_device), band(its_band), width(its_width) {
    for (DeviceArray<float>& array : grid) array = DeviceArray<float>((band.size() + 2) * width);
    top.row = 1;
    bottom.row = band.size();
    bottom.halo = band.size() + 1;
  }

  float* row(size_t buffer, size_t index) const { return grid[buffer].data() + index * width; }
  size_t row_bytes() const { return width * sizeof(float); }

  int device;
  Range band;
  size_t width;
  DeviceArray<float> grid[2];  // the band between its two halos
  Edge top, bottom;
  Stream edge_stream, interior_stream;
  Event edges_done[2], interior_done[2];
};

// From here to issue_step, the rank's GPU is current, and the host must never wait.
void launch_relax(const Rank& rank, size_t now, Range rows, float* mirror, cudaStream_t stream) {
  if (rows.begin >= rows.end) return;  // A thin band has no interior.
  const dim3 blocks(divide_up(rank.width - 2, kBlockSize), divide_up(rows.size(), kRowsPerThread));
  relax<<<blocks, kBlockSize, 0, stream>>>(rank.row(1 - now, 0), rank.row(now, 0), rank.width, rows,
                                           mirror);
  CHECK(cudaGetLastError());
}

void relax_and_send(const Rank& rank, const Edge& edge, size_t now) {
  // EXERCISE 3: In the edge stream, compute the edge's row of grid[now] and send it by edge.way: to
  // the neighbor's halo in its grid[now], or to outbox[now]. (about 11 lines)
  float* const their_halo =
      edge.way == Exchange::kNone ? nullptr : edge.neighbor->row(now, edge.opposite->halo);
  float* const mirror = edge.way == Exchange::kDirect ? their_halo : nullptr;
  launch_relax(rank, now, {edge.row, edge.row + 1}, mirror, rank.edge_stream);
  if (edge.way == Exchange::kCopy) {
    CHECK(cudaMemcpyPeerAsync(their_halo, edge.neighbor->device, rank.row(now, edge.row),
                              rank.device, rank.row_bytes(), rank.edge_stream));
  } else if (edge.way == Exchange::kStaged) {
    CHECK(cudaMemcpyAsync(edge.outbox[now].data(), rank.row(now, edge.row), rank.row_bytes(),
                          cudaMemcpyDeviceToHost, rank.edge_stream));
  }
  // END EXERCISE
}

// Once its edges_done[before] has happened, the neighbor has sent its row of the step before. It
// has also finished reading the halo that this rank is about to overwrite.
void receive(const Rank& rank, const Edge& edge, size_t before) {
  // EXERCISE 4: Afterwards, the edge stream must run nothing until the neighbor's row, if there is
  // a neighbor, is in this edge's halo in grid[before]. (about 6 lines)
  if (edge.way == Exchange::kNone) return;
  CHECK(cudaStreamWaitEvent(rank.edge_stream, edge.neighbor->edges_done[before]));
  if (edge.opposite->way == Exchange::kStaged) {
    CHECK(cudaMemcpyAsync(rank.row(before, edge.halo), edge.opposite->outbox[before].data(),
                          rank.row_bytes(), cudaMemcpyHostToDevice, rank.edge_stream));
  }
  // END EXERCISE
}

void issue_step(const Rank& rank, size_t step) {
  // EXERCISE 5: Queue one step of this rank: both edges in the edge stream, and at the same time
  // the rows between them in the interior stream. Each part needs both parts of the step before,
  // and ends with its event. In step 1 the halos are already filled. (about 13 lines)
  const size_t now = step % 2;
  const size_t before = 1 - now;
  if (step > 1) {
    CHECK(cudaStreamWaitEvent(rank.edge_stream, rank.interior_done[before]));
    CHECK(cudaStreamWaitEvent(rank.interior_stream, rank.edges_done[before]));
    receive(rank, rank.top, before);
    receive(rank, rank.bottom, before);
  }
  relax_and_send(rank, rank.top, now);
  relax_and_send(rank, rank.bottom, now);
  CHECK(cudaEventRecord(rank.edges_done[now], rank.edge_stream));
  launch_relax(rank, now, {rank.top.row + 1, rank.bottom.row}, nullptr, rank.interior_stream);
  CHECK(cudaEventRecord(rank.interior_done[now], rank.interior_stream));
  // END EXERCISE
}

// A wait refers to the event's latest record at the time of the call. for_each_rank(devices, work)
// is lesson 02's parallel loop: it calls work(r) for every rank r, with that rank's GPU current.
void iterate(const std::vector<Rank>& ranks, const std::vector<int>& devices, size_t steps) {
  // EXERCISE 6: Run all steps on all ranks. The host waits only at the end. (about 7 lines)
  for (size_t step = 1; step <= steps; ++step) {
    for_each_rank(devices, [&](int r) { issue_step(ranks[r], step); });
  }
  for (const Rank& rank : ranks) {
    CHECK(cudaStreamSynchronize(rank.edge_stream));
    CHECK(cudaStreamSynchronize(rank.interior_stream));
  }
  // END EXERCISE
}

Exchange choose_exchange(int from, int to, const std::string& wish) {
  if (wish == "staged") return Exchange::kStaged;
  const bool has_access = enable_peer_access(from, to);
  if (wish == "copy") return Exchange::kCopy;
  if (wish == "direct" && !has_access) stop(kCannotRun, "GPU %d cannot access GPU %d", from, to);
  return has_access ? Exchange::kDirect : Exchange::kStaged;
}

std::vector<Rank> make_ranks(const std::vector<int>& gpus, size_t side, const std::string& wish) {
  std::vector<Rank> ranks;
  for (size_t r = 0; r < gpus.size(); ++r) {
    CHECK(cudaSetDevice(gpus[r]));
    ranks.emplace_back(gpus[r], split(side, gpus.size(), r), side + 2);
  }
  const auto connect = [&](const Rank& from, Edge& edge, const Rank& to, const Edge& opposite) {
    edge.way = choose_exchange(from.device, to.device, wish);
    edge.neighbor = &to;
    edge.opposite = &opposite;
    for (PinnedArray<float>& outbox : edge.outbox) outbox = PinnedArray<float>(from.width);
  };
  for (size_t r = 1; r < ranks.size(); ++r) {
    connect(ranks[r - 1], ranks[r - 1].bottom, ranks[r], ranks[r].top);
    connect(ranks[r], ranks[r].top, ranks[r - 1], ranks[r - 1].bottom);
  }
  return ranks;
}

// Both buffers start with the same values, so both have the fixed border.
void upload(const Rank& rank, const float* whole) {
  for (const DeviceArray<float>& grid : rank.grid) {
    CHECK(cudaMemcpyAsync(grid.data(), whole + rank.band.begin * rank.width, grid.bytes(),
                          cudaMemcpyHostToDevice, rank.edge_stream));
  }
  CHECK(cudaStreamSynchronize(rank.edge_stream));
}

void download(const Rank& rank, size_t buffer, float* whole) {
  CHECK(cudaMemcpy(whole + (rank.band.begin + 1) * rank.width, rank.row(buffer, 1),
                   rank.band.size() * rank.row_bytes(), cudaMemcpyDeviceToHost));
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
  const std::vector<std::string> ways = {"auto", "direct", "copy", "staged"};
  const Lesson lesson{"06_peer",
                      "Runs Jacobi steps on a square grid, with halos sent between the GPUs.",
                      "points along a side of the grid",
                      by_backend<size_t>(8192, 1024),
                      by_backend<size_t>(3, 1),
                      ways,
                      65535 * kRowsPerThread};  // A grid is at most 65535 blocks high.
  size_t steps = by_backend(50, 10);
  std::string exchange = "auto";
  Flags flags;
  flags.add_count("--iterations", "Jacobi steps", &steps, 1, 1'000'000);
  flags.add_choice("--exchange", "how halos travel", &exchange, ways);
  const Options options = parse_options(lesson, argc, argv, flags);
  if (!options.variant.empty()) exchange = options.variant;

  const size_t width = options.size + 2;
  const double grid_bytes = static_cast<double>(width) * width * sizeof(float);
  std::vector<int> devices = options.devices;
  devices.resize(std::min(devices.size(), options.size));  // A rank with no row takes no part.
  require_memory(devices, 2 * grid_bytes, 3 * grid_bytes);
  Report report(options);

  if (exchange != "staged" && !links_work(devices)) {  // Lesson 00 shows why that is tested.
    if (exchange != "auto") stop(kCannotRun, "--exchange %s needs working links", exchange.c_str());
    exchange = "staged";
  }
  const std::vector<Rank> ranks = make_ranks(devices, options.size, exchange);
  std::vector<float> grid = starting_grid(width);
  const double seconds = median_of(options.repeat, [&] {
    for_each_rank(devices, [&](int r) { upload(ranks[r], grid.data()); });
    return seconds_of("jacobi", [&] { iterate(ranks, devices, steps); });
  });
  for_each_rank(devices, [&](int r) { download(ranks[r], steps % 2, grid.data()); });

  const auto count_edges = [&](Exchange way) {
    size_t count = 0;
    for (const Rank& rank : ranks) count += (rank.top.way == way) + (rank.bottom.way == way);
    return count;
  };
  const double error = max_error(grid, width, steps);
  report.add_count("iterations", steps);
  report.add_count("direct_edges", count_edges(Exchange::kDirect));
  report.add_count("copy_edges", count_edges(Exchange::kCopy));
  report.add_count("staged_edges", count_edges(Exchange::kStaged));
  report.add("max_error", error);
  return report.finish({error <= kTolerance, seconds, 2 * grid_bytes * steps});
}
