#include <mutex>
#include <set>
#include <utility>

#include "tools/unit_tests/harness.h"

struct Rank;
struct Edge;

namespace unit {

inline __host__ __device__ float mean_at(const float* grid, size_t width, size_t i) {
  return (grid[i - 1] + grid[i + 1] + grid[i - width] + grid[i + width]) / 4;
}

// One thread does it all.
inline __host__ __device__ void relax_alone(const float* from, float* to, size_t width,
                                            manygpu::Range rows, float* copy) {
  for (size_t i = rows.begin * width; i < rows.end * width; ++i) {
    if (i % width == 0 || i % width == width - 1) continue;
    to[i] = mean_at(from, width, i);
    if (copy != nullptr) copy[i % width] = to[i];
  }
}

void note_send(const Rank& rank, const Edge& edge, size_t buffer);
void note_receive(const Edge& edge, size_t buffer);
void note_step(const Rank& rank, size_t step);

}  // namespace unit

#define STUB_1                                         \
  if (blockIdx.x + blockIdx.y + threadIdx.x == 0) {    \
    unit::relax_alone(old, next, width, rows, mirror); \
  }                                                    \
  return
// The threads that sit out may still have to fill shared memory, so they run, but write further
// down.
#define ENTER_1 \
  if (unit::sits_out(blockIdx.y * gridDim.x + blockIdx.x, threadIdx.x)) next += rows.end * width
#define STUB_2 return true
#define STUB_3 return unit::note_send(rank, edge, now)
#define STUB_4 return unit::note_receive(edge, before)
#define STUB_5 return unit::note_step(rank, step)

#include LESSON_FILE

namespace unit {

// Small whole numbers, so that a mean is exact in any order. Each seed gives other ones.
__host__ __device__ float value_at(size_t seed, size_t i) {
  return static_cast<float>((i * i + 17 * seed) % 101);
}

std::vector<float> values(size_t seed, size_t n) {
  std::vector<float> all(n);
  for (size_t i = 0; i < n; ++i) all[i] = value_at(seed, i);
  return all;
}

__global__ void earlier_work(float* to, size_t n, size_t seed) {
  for (size_t i = threadIdx.x; i < n; i += blockDim.x) to[i] = value_at(seed, i);
}

// Queues work in a stream of the rank. Whatever does not wait for that stream races with it.
void fill(const Rank& rank, const Array<float>& array, size_t seed, cudaStream_t stream) {
  const DeviceScope scope(rank.device);
  earlier_work<<<1, 32, 0, stream>>>(array.data(), array.size(), seed);
}

// One rank per GPU. Each grid[b] holds the values of seed b.
std::vector<Rank> filled_ranks(size_t side, const std::string& way) {
  std::vector<Rank> ranks = make_ranks(gpus(), side, way);
  for (const Rank& rank : ranks) {
    for (const size_t b : {0, 1}) fill(rank, rank.grid[b], b, rank.edge_stream);
  }
  finish_all_gpus();
  return ranks;
}

// Reads `rows` rows in `stream`. The stencil never uses the two ends of a halo.
void expect_rows(const std::string& name, const float* found, const float* wanted, size_t rows,
                 size_t width, cudaStream_t stream) {
  const std::vector<float> seen = from_gpu(found, rows * width, stream);
  for (size_t i = 0; i < seen.size(); ++i) {
    if (seen[i] == wanted[i] || i % width == 0 || i % width == width - 1) continue;
    finish_all_gpus();  // If a race is the cause, the simulator now names its lines.
    const std::string row = rows == 1 ? "" : text("row %zu, ", i / width);
    expect_value(text("%s, %scolumn %zu", name.c_str(), row.c_str(), i % width), seen[i],
                 wanted[i]);
  }
}

// What the spies have seen of the current step.
size_t current_step = 0;
std::set<const Edge*> received, sent;

void note_receive(const Edge& edge, size_t buffer) {
  if (tested_exercise != 5) return;
  expect(current_step > 1, "Step 1 calls receive, but no neighbor has sent anything yet.",
         "In step 1 the halos are already filled, and the outboxes hold nothing.");
  expect_value(text("In step %zu, the buffer passed to receive", current_step), buffer,
               1 - current_step % 2, 0, "A step reads the halos of grid[before].");
  received.insert(&edge);
}

void note_send(const Rank& rank, const Edge& edge, size_t buffer) {
  if (tested_exercise != 5) return;
  expect_value(text("In step %zu, the buffer passed to relax_and_send", current_step), buffer,
               current_step % 2, 0, "A step writes grid[now].");
  for (const Edge* const side : {&rank.top, &rank.bottom}) {
    if (current_step == 1 || side->row != edge.row || side->neighbor == nullptr) continue;
    expect(received.count(side) > 0,
           text("Step %zu computes row %zu of %zu before it has received the halo in row %zu.",
                current_step, edge.row, rank.band.size(), side->halo),
           "Receive both halos first. In a band of one row, that row needs both of them.");
  }
  sent.insert(&edge);
  launch_relax(rank, buffer, {edge.row, edge.row + 1}, nullptr, rank.edge_stream);
}

std::mutex issuing;
std::map<const Rank*, size_t> steps_issued;

void note_step(const Rank& rank, size_t step) {
  const std::lock_guard<std::mutex> lock(issuing);
  expect_value("In issue_step, the current GPU", current_device(), rank.device, 0,
               "issue_step needs its rank's GPU to be current. for_each_rank ensures that.");
  expect_value(text("The next step of the rank on GPU %d", rank.device), step,
               steps_issued[&rank] + 1, 0, "Issue each step once per rank. Steps count from 1.");
  for (const Rank* const other : {rank.top.neighbor, rank.bottom.neighbor}) {
    expect(other == nullptr || steps_issued[other] + 1 >= step,
           text("A rank issues step %zu before its neighbor has issued step %zu.", step, step - 1),
           "A wait refers to the event's most recent cudaEventRecord, so that call must come "
           "first. Issue a step on all ranks before the next, even if OpenMP provides fewer "
           "threads than ranks.");
  }
  for (const int part : {0, 1}) {
    const Stream& stream = part == 0 ? rank.edge_stream : rank.interior_stream;
    fill(rank, rank.grid[part], step, stream);
    CHECK(cudaEventRecord((part == 0 ? rank.edges_done : rank.interior_done)[step % 2], stream));
  }
  steps_issued[&rank] = step;
}

}  // namespace unit

UNIT_TEST(1) {
  const std::pair<size_t, Range> cases[] = {
      {130, {1, 17}}, {131, {2, 13}}, {3, {1, 3}}, {20, {18, 19}}, {300, {1, 2}}};
  for (const auto& one : cases) {
    const size_t width = one.first;
    const Range rows = one.second;
    const Rank rank(0, {0, 18}, width);
    for (const size_t b : {0, 1}) fill(rank, rank.grid[b], b, rank.edge_stream);
    std::vector<float> grid = values(1, 20 * width), row = values(2, width);
    const DeviceArray<float> copy = to_gpu(row);
    const bool mirrored = rows.size() == 1;
    launch_relax(rank, 1, rows, mirrored ? copy.data() : nullptr, rank.edge_stream);
    relax_alone(values(0, grid.size()).data(), grid.data(), width, rows,
                mirrored ? row.data() : nullptr);
    const std::string with =
        text("With width %zu and rows {%zu, %zu}", width, rows.begin, rows.end);
    expect_elements(with + ", next", from_gpu(rank.row(1, 0), grid.size(), rank.edge_stream),
                    [&](size_t i) { return grid[i]; });
    expect_elements(with + ", mirror", from_gpu(copy.data(), width, rank.edge_stream),
                    [&](size_t i) { return row[i]; });
  }

  constexpr size_t kWidth = 2 * kBlockSize + 2, kRows = 2 * kRowsPerThread,
                   kPoints = (kRows + 1) * kWidth;
  const DeviceArray<float> from = to_gpu(values(0, kPoints + kWidth));
  const DeviceArray<float> to = to_gpu(std::vector(2 * kPoints, -1.0f));
  lone_block = lone_thread = 0;
  relax<<<dim3(2, 2), kBlockSize>>>(from.data(), to.data(), kWidth, {1, kRows + 1}, nullptr);
  const std::vector<float> seen = from_gpu(to.data(), kPoints);
  expect_value("The number of points that the first thread writes",
               kPoints - std::count(seen.begin(), seen.end(), -1.0f), kRowsPerThread, 0,
               "Each thread has one column, and kRowsPerThread rows that blockIdx.y selects.");
}

// The GPUs are linked in pairs: 0 with 1, and 2 with 3.
UNIT_TEST(2) {
  for (const char* const time : {"first", "second"}) {
    for (const int to : gpus()) {
      CHECK(cudaSetDevice(to));
      const DeviceArray<float> target(1);
      for (const int from : gpus()) {
        CHECK(cudaSetDevice((from + 2) % require_gpus()));
        const bool linked = from / 2 == to / 2;
        const std::string call = text("%s call of enable_peer_access(%d, %d)", time, from, to);
        expect(enable_peer_access(from, to) == linked,
               text("The %s returns %s, but GPU %d %s access GPU %d.", call.c_str(),
                    linked ? "false" : "true", from, linked ? "can" : "cannot", to));
        const cudaError_t left = cudaGetLastError();
        expect(left == cudaSuccess,
               text("The %s leaves %s behind.", call.c_str(), cudaGetErrorName(left)),
               "The check after the next launch would report it. cudaGetLastError clears it.");
        if (!linked) continue;
        const DeviceScope scope(from);
        earlier_work<<<1, 1>>>(target.data(), 1, 0);
        CHECK(cudaDeviceSynchronize());
      }
    }
  }
}

UNIT_TEST(3) {
  for (const std::string way : {"staged", "copy", "direct"}) {
    if (way == "direct") {  // Only this way may rely on peer access.
      for (const int device : gpus()) {
        CHECK(cudaSetDevice(device));
        for (const int peer : gpus()) {
          if (peer != device) CHECK(cudaDeviceEnablePeerAccess(peer, 0));
        }
      }
    }
    for (size_t turn = 0; turn < 8; ++turn) {
      const std::vector<Rank> ranks = filled_ranks(10, way);
      const Rank& rank = ranks[turn / 4];
      const Edge& edge = turn % 2 == 0 ? rank.bottom : rank.top;
      const size_t buffer = turn / 2 % 2, width = rank.width, n = rank.grid[0].size();
      CHECK(cudaSetDevice(rank.device));
      fill(rank, rank.grid[1 - buffer], 2, rank.edge_stream);
      for (const auto& outbox : edge.outbox) std::fill(outbox.begin(), outbox.end(), -1.0f);
      const Watched call([&] { relax_and_send(rank, edge, buffer); });
      expect_only_queued(call);

      std::vector<float> grid = values(buffer, n);
      relax_alone(values(2, n).data(), grid.data(), width, {edge.row, edge.row + 1}, nullptr);
      const std::string with = text("With --exchange %s and now = %zu, in ", way.c_str(), buffer);
      expect_rows(with + "grid[now]", rank.row(buffer, 0), grid.data(), n / width, width,
                  rank.edge_stream);
      if (edge.neighbor == nullptr) continue;
      const bool staged = way == "staged";
      const float* const target =
          staged ? edge.outbox[buffer].data() : edge.neighbor->row(buffer, edge.opposite->halo);
      expect_rows(with + (staged ? "outbox[now]" : "the neighbor's halo"), target,
                  &grid[edge.row * width], 1, width, rank.edge_stream);
      expect(way != "direct" || call.figure("total/copies") == 0, "A direct edge makes a copy.",
             "The kernel can store the row itself, as its `mirror`.");
      expect(!staged || call.figure("total/staged_bytes") == 0,
             "A staged edge also copies to the neighbor's GPU.", "It fills only its outbox.");
    }
  }
}

UNIT_TEST(4) {
  for (const std::string way : {"copy", "direct", "staged"}) {
    for (size_t turn = 0; turn < 16; ++turn) {
      std::vector<Rank> ranks = filled_ranks(10, way);
      Rank& rank = ranks[turn / 4 % 2];
      Edge& edge = turn % 2 == 0 ? rank.bottom : rank.top;
      const size_t buffer = turn / 2 % 2, width = rank.width, n = rank.grid[0].size();
      const bool one_way = turn >= 8 && edge.neighbor != nullptr;
      if (one_way) edge.way = way == "staged" ? Exchange::kCopy : Exchange::kStaged;
      std::vector<float> grid = values(buffer, n);
      if (const Rank* const sender = edge.neighbor) {
        for (const Edge* const side : {&std::as_const(edge), edge.opposite}) {
          for (const auto& outbox : side->outbox) std::fill(outbox.begin(), outbox.end(), -1.0f);
        }
        float* const target =
            way == "staged" ? edge.opposite->outbox[buffer].data() : rank.row(buffer, edge.halo);
        CHECK(cudaSetDevice(sender->device));
        fill(*sender, sender->grid[buffer], 2, sender->edge_stream);
        CHECK(cudaMemcpyAsync(target, sender->row(buffer, 0), rank.row_bytes(), cudaMemcpyDefault,
                              sender->edge_stream));
        CHECK(cudaEventRecord(sender->edges_done[buffer], sender->edge_stream));
        for (size_t i = 0; i < width; ++i) grid[edge.halo * width + i] = value_at(2, i);
      }
      CHECK(cudaSetDevice(rank.device));
      expect_only_queued(Watched([&] { receive(rank, edge, buffer); }));
      const std::string setting =
          one_way ? "Where only the neighbor's direction is " : "With --exchange ";
      expect_rows(
          text("%s%s and before = %zu, in grid[before]", setting.c_str(), way.c_str(), buffer),
          rank.row(buffer, 0), grid.data(), n / width, width, rank.edge_stream);
    }
  }
}

UNIT_TEST(5) {
  for (const size_t side : {10, 4}) {  // Bands of four and three rows, then of two and one.
    for (const Rank& rank : filled_ranks(side, "copy")) {
      CHECK(cudaSetDevice(rank.device));
      const size_t width = rank.width, rows = rank.band.size(), n = rank.grid[0].size();
      std::vector<float> grids[] = {values(0, n), values(1, n)};
      const auto issue = [&](size_t step) {
        current_step = step;
        received = sent = {};
        expect_only_queued(Watched([&] { issue_step(rank, step); }));
        expect_value(text("In step %zu, the number of edges passed to relax_and_send", step),
                     sent.size(), 2, 0, "Compute and send both the top and the bottom edge.");
        relax_alone(grids[1 - step % 2].data(), grids[step % 2].data(), width, {1, rows + 1},
                    nullptr);
      };
      for (const size_t step : {1, 2, 3}) issue(step);

      // Each event must cover its own part of a step, and not the other.
      for (const size_t step : {4, 5}) {
        const bool edges = step == 4;
        const size_t buffer = step % 2;
        const Watched call([&] {
          issue(step);
          CHECK(cudaEventSynchronize((edges ? rank.edges_done : rank.interior_done)[buffer]));
        });
        const Stream reader;
        for (size_t row = 1; row <= rows; ++row) {
          if ((row == 1 || row == rows) != edges) continue;
          expect_rows(text("After step %zu, in row %zu of %zu", step, row, rows),
                      rank.row(buffer, row), &grids[buffer][row * width], 1, width, reader);
        }
        expect(rows < 3 || call.figure("host/unawaited") >= (edges ? 1 : 2),
               edges ? "The interior does not overlap the edges: edges_done comes after it."
                     : "The interior does not overlap the edges: interior_done comes after them.",
               "Give each part its own stream, and let it wait only for the step before.");
      }
      finish_all_gpus();
    }
  }
}

UNIT_TEST(6) {
  const std::vector<Rank> ranks = filled_ranks(8, "copy");
  int waits_for_one_step = 0;
  for (const size_t steps : {1, 6}) {
    steps_issued.clear();
    const Watched call([&] { iterate(ranks, gpus(), steps); });
    for (const Rank& rank : ranks) {
      expect_value(text("The number of steps on GPU %d", rank.device), steps_issued[&rank], steps);
    }
    call.expect_all_finished();
    if (steps == 1) waits_for_one_step = static_cast<int>(call.figure("host/waits"));
    expect(call.figure("host/waits") <= waits_for_one_step,
           text("The host waits %d times for one step, but %.0f times for %zu steps.",
                waits_for_one_step, call.figure("host/waits"), steps),
           "Events already order the steps. Let the host wait only after the last one.");
  }
}
