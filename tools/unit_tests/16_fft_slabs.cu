#include <cufftXt.h>

#include <complex>
#include <mutex>
#include <set>

#include "support/field/ripples.h"
#include "tools/unit_tests/harness.h"

struct Slab;
struct Rank;

namespace unit {

// The threads that a test of coalescing watches: this many neighbors.
constexpr unsigned kNeighbors = 8;

void plan_for_the_test(const Rank& rank, manygpu::Shape grid);
void note_send(const Rank& sender, const Slab& from, const Slab& to, bool direct);
void exchange_on_one_gpu(const std::vector<Rank>& ranks, int from, int to);

}  // namespace unit

// One thread does it all.
#define STUB_1                                                                                 \
  for (size_t e = 0; e < height * width && blockIdx.x + threadIdx.x + threadIdx.y == 0; ++e) { \
    to[e % width * to_pitch + e / width] = from[e / width * from_pitch + e % width];           \
  }                                                                                            \
  return
// The threads that sit out must still reach the barrier, so they run, but on the next tile.
#define ENTER_1                                                                    \
  if (unit::sits_out(0, (threadIdx.y * kTile + threadIdx.x) / unit::kNeighbors)) { \
    from += kTile * kTile;                                                         \
    to += kTile * kTile;                                                           \
  }
#define STUB_2 return unit::plan_for_the_test(rank, shape)
#define STUB_3 return unit::note_send(sender, from, to, direct)
#define STUB_4 return unit::exchange_on_one_gpu(ranks, from, to)

#include LESSON_FILE

namespace unit {

// An entry says where it belongs: {row, column}. This one belongs nowhere.
constexpr cufftComplex kUntouched{-1, -1};

std::string name_of(cufftComplex entry) {
  return entry.x == kUntouched.x ? "its old value" : text("entry (%g, %g)", entry.x, entry.y);
}

void expect_entry(const std::string& place, cufftComplex seen, cufftComplex wanted) {
  if (seen.x == wanted.x && seen.y == wanted.y) return;
  finish_all_gpus();  // If a race is the cause, the simulator now names its lines.
  fail(text("%s holds %s, but should hold %s.", place.c_str(), name_of(seen).c_str(),
            name_of(wanted).c_str()),
       "");
}

__host__ __device__ cufftComplex label_of(int layout, size_t line, size_t index) {
  const auto a = static_cast<float>(line), b = static_cast<float>(index);
  return layout == kRows ? cufftComplex{a, b} : cufftComplex{b, a};
}

__global__ void write_labels(cufftComplex* slab, Range lines, size_t length, int layout,
                             bool labels) {
  for (size_t e = threadIdx.x; e < (lines.end - lines.begin) * length; e += blockDim.x) {
    slab[e] =
        labels ? label_of(layout, lines.begin + e / length, e % length) : cufftComplex{-1, -1};
  }
}

int device_of(const Slab& slab) { return attributes_of(slab.data()).device; }

// Queues work in the rank's stream. Whatever does not wait for that stream races with it.
void fill(const Rank& rank, Layout layout, bool with_labels) {
  const Slab& slab = rank.slabs[layout];
  const DeviceScope scope(device_of(slab));
  write_labels<<<1, 32, 0, rank.stream>>>(slab.data(), slab.lines, slab.length, layout,
                                          with_labels);
}

// The entries `filled` of each line must be in their places, and the others untouched.
void expect_slab(const std::string& name, const cufftComplex* seen, const Slab& slab, Layout layout,
                 Range filled) {
  for (size_t e = 0; e < slab.entries.size(); ++e) {
    const size_t line = slab.lines.begin + e / slab.length, index = e % slab.length;
    const cufftComplex wanted = filled.contains(index) ? label_of(layout, line, index) : kUntouched;
    expect_entry(text("%s[%zu]", name.c_str(), e), seen[e], wanted);
  }
}

Layout opposite(Layout layout) { return layout == kRows ? kColumns : kRows; }
const char* name_of(Layout layout) { return layout == kRows ? "rows" : "columns"; }
double piece_bytes(const Slab& a, const Slab& b) {
  return sizeof(cufftComplex) * a.lines.size() * b.lines.size();
}

// On four ranks: uneven slabs, then ranks with no rows, then ranks with no columns.
constexpr Shape kShapes[] = {{9, 13}, {2, 10}, {7, 2}};

void plan_for_the_test(const Rank& rank, Shape grid) {
  if (tested_exercise != 5) return;
  const cufftHandle handles[] = {rank.rows_forward, rank.rows_backward, rank.columns};
  const cudaDataType in[] = {CUDA_R_32F, CUDA_C_32F, CUDA_C_32F};
  const cudaDataType out[] = {CUDA_C_32F, CUDA_R_32F, CUDA_C_32F};
  for (const int p : {0, 1, 2}) {
    const auto count = static_cast<long long>(rank.slabs[p / 2].lines.size());
    auto side = static_cast<long long>(p / 2 == 0 ? grid.columns : grid.rows);
    size_t ignored = 0;
    if (count == 0) continue;
    CHECK(cufftSetStream(handles[p], rank.stream));
    CHECK(cufftXtMakePlanMany(handles[p], 1, &side, nullptr, 0, 0, in[p], nullptr, 0, 0, out[p],
                              count, &ignored, CUDA_C_32F));
  }
}

// Moves the entries that two slabs share. It looks at every entry of the target.
__global__ void move_shared(const cufftComplex* a, Range a_lines, size_t a_length, cufftComplex* b,
                            Range b_lines, size_t b_length) {
  for (size_t e = 0; e < (b_lines.end - b_lines.begin) * b_length; ++e) {
    const size_t i = e % b_length, j = b_lines.begin + e / b_length;
    if (a_lines.begin <= i && i < a_lines.end) b[e] = a[(i - a_lines.begin) * a_length + j];
  }
}

void move_in(cudaStream_t stream, const Slab& from, const Slab& to) {
  move_shared<<<1, 1, 0, stream>>>(from.data(), from.lines, from.length, to.data(), to.lines,
                                   to.length);
}

// What the spy has seen of the current exchange: each sender's targets, in order.
std::mutex sending;
std::map<const Rank*, std::vector<const Slab*>> targets;
std::map<const Slab*, size_t> owners;

void note_send(const Rank& sender, const Slab& from, const Slab& to, bool direct) {
  expect_value("In send, the current GPU", current_device(), device_of(sender.slabs[kRows]), 0,
               "send needs the sender's GPU to be current. for_each_rank ensures that.");
  move_in(sender.stream, from, to);
  if (tested_exercise != 4 || &from != &sender.slabs[&from == &sender.slabs[kColumns]]) return;
  const std::lock_guard<std::mutex> lock(sending);
  expect(direct == sender.direct[owners.at(&to)],
         text("The piece from rank %zu to rank %zu is sent with direct = %s.", owners.at(&from),
              owners.at(&to), direct ? "true" : "false"),
         "The sender's list `direct` has an entry for each receiver. Some pairs have peer access, "
         "and others do not.");
  targets[&sender].push_back(&to);
}

void expect_one_piece_per_round() {
  std::set<std::pair<size_t, const Slab*>> taken;
  for (const auto& [sender, slabs] : targets) {
    for (size_t round = 0; round < slabs.size(); ++round) {
      expect(taken.emplace(round, slabs[round]).second,
             text("Rank %zu gets several pieces in round %zu.", owners.at(slabs[round]), round),
             "They share its link, while the links to other ranks are idle. Let each rank start "
             "with a different receiver.");
    }
  }
}

// Right, but slow: the first rank moves everything.
void exchange_on_one_gpu(const std::vector<Rank>& ranks, int from, int to) {
  const Rank& hub = ranks[0];
  for (const Rank& rank : ranks) {
    const DeviceScope scope(device_of(rank.slabs[kRows]));
    const Event ready;
    CHECK(cudaEventRecord(ready, rank.stream));
    CHECK(cudaStreamWaitEvent(hub.stream, ready));
  }
  CHECK(cudaSetDevice(device_of(hub.slabs[kRows])));
  for (const Rank& a : ranks) {
    for (const Rank& b : ranks) move_in(hub.stream, a.slabs[from], b.slabs[to]);
  }
  CHECK(cudaEventRecord(hub.sent, hub.stream));
  for (const Rank& rank : ranks) CHECK(cudaStreamWaitEvent(rank.stream, hub.sent));
}

// The watched threads must touch their share of a tile, in runs of at least one entry per thread.
void expect_runs(const std::vector<bool>& touched, const char* verb) {
  const size_t count = std::count(touched.begin(), touched.end(), true);
  expect(count > 0 && count <= 2 * kNeighbors * kTile / kBlockRows,
         text("The first %u threads of a block %s %zu entries of a full tile.", kNeighbors, verb,
              count),
         text("Each thread should %s kTile / kBlockRows of them.", verb));
  for (size_t e = 0, run = 0; e <= touched.size(); ++e) {
    if (e < touched.size() && touched[e]) {
      ++run;
      continue;
    }
    expect(run == 0 || run >= kNeighbors,
           text("Neighboring threads do not %s neighboring entries.", verb),
           "Such accesses are not coalesced. Read rows of `from` into shared memory, and write "
           "rows of `to` from there. Only the access to shared memory goes down a column.");
    run = 0;
  }
}

// Runs one of the rank's plans in place. The floats of each line are given by in(line, index), and
// the first `floats` of them must become out(line, index).
template <typename In, typename Out>
void expect_plan(const std::string& name, const Rank& rank, const Slab& slab, cufftHandle plan,
                 const In& in, size_t floats, const Out& out) {
  const size_t pitch = 2 * slab.length;
  std::vector<float> values(2 * slab.entries.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = in(i / pitch, i % pitch);
  CHECK(cudaMemcpy(slab.data(), values.data(), slab.entries.bytes(), cudaMemcpyHostToDevice));
  CHECK(cudaDeviceSynchronize());
  const Watched call([&] {
    const cufftResult result =
        plan == rank.columns        ? cufftExecC2C(plan, slab.data(), slab.data(), CUFFT_FORWARD)
        : plan == rank.rows_forward ? cufftExecR2C(plan, slab.reals(), slab.data())
                                    : cufftExecC2R(plan, slab.data(), slab.reals());
    expect(result == CUFFT_SUCCESS, name + " has not been made, or is of another type.");
  });
  expect(call.figure("host/default_stream_calls") == 0, name + " runs in the default stream.",
         "Nothing would order it with the rank's other work. Give each plan the rank's stream.");
  values = from_gpu(slab.reals(), values.size(), rank.stream);
  for (size_t i = 0; i < values.size(); ++i) {
    expect(i % pitch >= floats || std::fabs(values[i] - out(i / pitch, i % pitch)) < 1e-3,
           text("%s gives a wrong result in line %zu of %zu.", name.c_str(), i / pitch,
                slab.lines.size()));
  }
}

}  // namespace unit

UNIT_TEST(1) {
  const std::pair<size_t, size_t> cases[] = {{32, 32}, {5, 3}, {1, 40}, {70, 33}};
  for (const auto& [height, width] : cases) {
    const size_t from_pitch = width + 3, to_pitch = height + 2;
    std::vector<cufftComplex> entries((height - 1) * from_pitch + width);
    for (size_t e = 0; e < entries.size(); ++e) {
      entries[e] = label_of(kRows, e / from_pitch, e % from_pitch);
    }
    const DeviceArray<cufftComplex> from = to_gpu(entries);
    const DeviceArray<cufftComplex> to = to_gpu(std::vector(width * to_pitch, kUntouched));
    launch_transpose(to.data(), to_pitch, from.data(), from_pitch, height, width, nullptr);
    entries = from_gpu(to.data(), to.size());
    const std::string with = text("With height %zu and width %zu", height, width);
    for (size_t e = 0; e < entries.size(); ++e) {
      const size_t j = e / to_pitch, i = e % to_pitch;
      expect_entry(text("%s, place (%zu, %zu) of `to`", with.c_str(), j, i), entries[e],
                   i < height ? label_of(kRows, i, j) : kUntouched);
    }
  }

  // Only the watched threads read the first tile of `from`, and write the first tile of `to`.
  constexpr size_t kEntries = size_t{kTile} * kTile;
  std::vector<cufftComplex> entries(2 * kEntries);
  for (size_t e = 0; e < entries.size(); ++e) entries[e] = label_of(kRows, 0, e);
  const DeviceArray<cufftComplex> from = to_gpu(entries);
  const DeviceArray<cufftComplex> to = to_gpu(std::vector(2 * kEntries, kUntouched));
  lone_thread = 0;
  launch_transpose(to.data(), kTile, from.data(), kTile, kTile, kTile, nullptr);
  entries = from_gpu(to.data(), to.size());
  std::vector<bool> read(kEntries), written(kEntries);
  for (size_t e = 0; e < entries.size(); ++e) {
    if (entries[e].x == kUntouched.x) continue;
    if (entries[e].y < kEntries) read[static_cast<size_t>(entries[e].y)] = true;
    if (e < kEntries) written[e] = true;
  }
  expect_runs(read, "read");
  expect_runs(written, "write");
}

// Line l has the value l + 1 at its second point, and zeros elsewhere. Its spectrum is one wave.
UNIT_TEST(2) {
  const auto spike = [](size_t stride, double scale) {
    return [=](size_t line, size_t i) { return i == stride ? scale * (line + 1) : 0; };
  };
  const auto wave = [](size_t n) {
    return [=](size_t line, size_t i) {
      const size_t frequency = i / 2;
      const std::complex<double> entry = std::polar(line + 1.0, -2 * M_PI * frequency / n);
      return i % 2 == 0 ? entry.real() : entry.imag();
    };
  };
  for (const Shape shape : kShapes) {
    for (const Rank& rank : make_ranks(gpus(), shape, "auto", true)) {
      const Slab &rows = rank.slabs[kRows], &columns = rank.slabs[kColumns];
      const std::string plan = "On a grid of " + shape.name() + ", the plan ";
      CHECK(cudaSetDevice(device_of(rows)));
      if (!rows.lines.empty()) {
        expect_plan(plan + "rows_forward", rank, rows, rank.rows_forward, spike(1, 1),
                    2 * rows.length, wave(shape.columns));
        expect_plan(plan + "rows_backward", rank, rows, rank.rows_backward, wave(shape.columns),
                    shape.columns, spike(1, shape.columns));
      }
      if (!columns.lines.empty()) {
        expect_plan(plan + "columns", rank, columns, rank.columns, spike(2, 1), 2 * shape.rows,
                    wave(shape.rows));
      }
    }
  }
}

UNIT_TEST(3) {
  for (const std::string way : {"a copy and no link", "a copy", "direct stores"}) {
    const bool linked = way != "a copy and no link", direct = way == "direct stores";
    for (const Shape shape : kShapes) {
      const std::vector<Rank> ranks = make_ranks(gpus(), shape, "copy", linked);
      for (const Layout layout : {kRows, kColumns}) {
        for (const auto& [s, r] : {std::pair{1, 0}, {0, 3}, {3, 1}}) {
          const Rank& sender = ranks[s];
          const Slab &from = sender.slabs[layout], &to = ranks[r].slabs[opposite(layout)];
          fill(ranks[r], opposite(layout), false);
          finish_all_gpus();
          fill(sender, layout, true);
          CHECK(cudaSetDevice(device_of(from)));
          const Watched call([&] { send(sender, from, to, direct); });
          expect_only_queued(call);
          const std::string name =
              text("With %s, from %s {%zu, %zu} to %s {%zu, %zu}, to.data()", way.c_str(),
                   name_of(layout), from.lines.begin, from.lines.end, name_of(opposite(layout)),
                   to.lines.begin, to.lines.end);
          expect_slab(name, from_gpu(to.data(), to.entries.size(), sender.stream).data(), to,
                      opposite(layout), from.lines);
          if (!linked) continue;
          expect(call.figure("total/bytes_to_host") == 0,
                 "A piece goes through the host, although the two GPUs have peer access.",
                 "Copy from GPU to GPU. CUDA uses the peer link if there is one, and otherwise "
                 "copies through the host.");
          expect(call.figure("total/copies") <= (direct ? 0 : 1),
                 direct ? "A direct piece is copied."
                        : text("One piece takes %.0f copies.", call.figure("total/copies")),
                 direct ? "The kernel can store it into `to` itself, which saves a pass over it."
                        : "Each call costs microseconds. cudaMemcpy2DAsync copies all its lines.");
        }
      }
    }
  }
}

UNIT_TEST(4) {
  const std::vector<int> devices = gpus();
  for (const Shape shape : {Shape{41, 66}, kShapes[1], kShapes[2]}) {
    std::vector<Rank> ranks = make_ranks(devices, shape, "copy", true);
    const bool large = shape.rows == 41;
    for (size_t r = 0; r < ranks.size(); ++r) {
      ranks[r].direct[(r + 1) % ranks.size()] = true;
      for (const Slab& slab : ranks[r].slabs) owners[&slab] = r;
    }
    for (const Layout layout : {kRows, kColumns}) {
      const Layout other = opposite(layout);
      std::vector<PinnedArray<cufftComplex>> seen;
      for (const Rank& rank : ranks) {
        seen.emplace_back(rank.slabs[other].entries.size());
        fill(rank, other, false);
      }
      finish_all_gpus();
      for (const Rank& rank : ranks) fill(rank, layout, true);
      targets.clear();
      const Watched call([&] { all_to_all(ranks, devices, layout, other); });
      expect_only_queued(call);
      // All reads are queued before the host waits, so that only events can order them.
      for (size_t r = 0; r < ranks.size(); ++r) {
        CHECK(cudaMemcpyAsync(seen[r].data(), ranks[r].slabs[other].data(), seen[r].bytes(),
                              cudaMemcpyDeviceToHost, ranks[r].stream));
      }
      finish_all_gpus();
      for (size_t r = 0; r < ranks.size(); ++r) {
        const Slab& slab = ranks[r].slabs[other];
        expect_slab(text("In rank %zu's slab of %s, data()", r, name_of(other)), seen[r].data(),
                    slab, other, {0, slab.length});
      }
      if (!large) continue;

      for (size_t r = 0; r < ranks.size(); ++r) {
        double bytes = 0;
        for (size_t o = 0; o < ranks.size(); ++o) {
          if (o != r) bytes += piece_bytes(ranks[r].slabs[layout], ranks[o].slabs[other]);
        }
        expect_value(text("The number of bytes that rank %zu moves over peer links", r),
                     call.on_gpu(devices[r], "peer_bytes"), bytes, 0.25,
                     "Each rank sends its own pieces, once, and straight to their receivers. A "
                     "route through one GPU or through the host would be a bottleneck.");
      }
      expect_one_piece_per_round();
      call.expect_gpus_overlap();
    }
  }
}

UNIT_TEST(5) {
  const std::vector<int> devices = gpus();
  for (const Shape shape : kShapes) {
    const std::vector<Rank> ranks = make_ranks(devices, shape, "auto", true);
    const KnownSolution problem = ripples(shape);
    const GridLayout layout{shape, 2 * spectrum_columns(shape), 1};
    std::vector<float> grid(layout.floats());
    problem.write_source(layout, grid.data());
    copy_rows(ranks, devices, grid.data(), cudaMemcpyHostToDevice);
    const Watched call([&] { solve(ranks, devices, {shape, {}}); });
    call.expect_all_finished();
    call.expect_no_default_stream();
    expect(call.figure("host/early_waits") == 0, "The host waits for a GPU before the last step.",
           "Each rank's stream orders its own work, and all_to_all orders the ranks. Queue "
           "everything, and wait once at the end.");
    copy_rows(ranks, devices, grid.data(), cudaMemcpyDeviceToHost);
    const double error = problem.max_error(layout, grid.data());
    expect(error <= 1e-4,
           text("On a grid of %s, the solution is off by %.3g.", shape.name().c_str(), error));
  }
}
