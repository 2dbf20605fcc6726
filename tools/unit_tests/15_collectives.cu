#include <utility>

#include "tools/unit_tests/harness.h"

struct Rank;

namespace unit {

// The collectives that were called while another exercise was tested, with their counts.
std::vector<std::string> calls;

void note(const char* function, size_t count) {
  calls.push_back(text("%s(ranks, %zu)", function, count));
}

void sum_on_the_host(const std::vector<Rank>& ranks, size_t count);

}  // namespace unit

// The grid's first thread adds everything.
#define STUB_1                                            \
  if (blockIdx.x == 0 && threadIdx.x == 0) {              \
    for (size_t i = count; i-- > 0;) sums[i] += terms[i]; \
  }                                                       \
  return
#define ENTER_1 \
  if (unit::sits_out(blockIdx.x, threadIdx.x)) return
#define STUB_2 return unit::note("reduce_scatter", count)
#define STUB_3 return unit::note("all_gather", count)
#define STUB_4 return unit::note("all_reduce_by_ring", count)
#define STUB_5 return unit::sum_on_the_host(ranks, count)

#include LESSON_FILE

namespace unit {

constexpr size_t kSpare = 5;  // values beyond `count`, which no collective may change

// Each rank has a decimal digit of its own, so a wrong sum shows whose terms are in it.
__host__ __device__ float term(size_t rank, size_t i) {
  size_t value = 1 + i % 3;
  for (size_t r = 0; r < rank; ++r) value *= 10;
  return static_cast<float>(value);
}

float sum_over(size_t ranks, size_t i) {
  float sum = 0;
  for (size_t r = 0; r < ranks; ++r) sum += term(r, i);
  return sum;
}

__global__ void earlier_work(float* values, size_t count, size_t rank) {
  for (size_t i = threadIdx.x; i < count; i += blockDim.x) values[i] = term(rank, i);
}

__global__ void next_work(float* values, size_t count) {
  for (size_t i = threadIdx.x; i < count; i += blockDim.x) values[i] = 0;
}

// Enables peer access once, and says whether all GPUs have it.
bool all_linked() {
  static const bool linked = try_peer_access(gpus());
  return linked;
}

// Their streams are still writing the values. Whatever does not wait for that races with it.
std::vector<Rank> busy_ranks(size_t n, size_t count) {
  all_linked();
  std::vector<int> devices = gpus();
  devices.resize(n);
  std::vector<Rank> ranks = make_ranks(devices, count + kSpare);
  for (size_t r = 0; r < n; ++r) {
    CHECK(cudaSetDevice(ranks[r].device));
    earlier_work<<<1, 32, 0, ranks[r].stream>>>(ranks[r].values.data(), count + kSpare, r);
  }
  return ranks;
}

// Reads each rank's values in its own stream. wanted(r, i) is NaN where anything will do.
template <typename Wanted>
void expect_values(const std::vector<Rank>& ranks, size_t count, const Wanted& wanted) {
  for (size_t r = 0; r < ranks.size(); ++r) {
    const std::vector<float> seen =
        from_gpu(ranks[r].values.data(), count + kSpare, ranks[r].stream);
    for (size_t i = 0; i < seen.size(); ++i) {
      const float value = i < count ? wanted(r, i) : term(r, i);
      if (seen[i] == value || std::isnan(value)) continue;
      finish_all_gpus();  // If a race is the cause, the simulator now names its lines.
      fail(text("With %zu ranks and count %zu, values[%zu] of rank %zu is %.10g, but should be "
                "%.10g. There, ranks 0, 1, ... began with %.0f, %.0f, ...",
                ranks.size(), count, i, r, seen[i], value, term(0, i), term(1, i)),
           i < count ? "" : "A collective must not change the values from `count` on.");
    }
  }
  finish_all_gpus();
}

using Phase = void (*)(const std::vector<Rank>&, size_t);

// Uneven chunks, and then empty ones.
template <typename Wanted>
void expect_results(Phase phase, const Wanted& wanted) {
  const size_t all = gpus().size();
  for (const auto& one :
       {std::pair<size_t, size_t>{all, 16 * all}, {3, 103}, {2, 9}, {1, 6}, {all, 5}}) {
    const size_t n = one.first, count = one.second;
    const std::vector<Rank> ranks = busy_ranks(n, count);
    const Watched call([&] { phase(ranks, count); });
    expect_only_queued(call);
    expect_values(ranks, count, [&](size_t r, size_t i) { return wanted(n, count, r, i); });
  }
}

// In a ring, each rank sends and receives all chunks but one, and its partners are its neighbors.
void expect_ring_traffic(const Watched& call, size_t count) {
  const std::vector<int> devices = gpus();
  const size_t n = devices.size();
  expect(call.figure("total/bytes_to_host") == 0, "Some of the data goes through the host.",
         "Copy from GPU to GPU, with cudaMemcpyPeerAsync.");
  const auto rank_at = [&](const std::string& end) -> size_t {
    return std::find(devices.begin(), devices.end(), call.figure(end)) - devices.begin();
  };
  std::vector<double> sent(n), received(n);
  std::string shortcut;
  for (int link = 0; link < call.figure("links"); ++link) {
    const size_t from = rank_at(text("links/%d/from", link));
    const size_t to = rank_at(text("links/%d/to", link));
    const double bytes = call.figure(text("links/%d/bytes", link));
    sent[from] += bytes;
    received[to] += bytes;
    if ((from + 1) % n == to || (to + 1) % n == from) continue;
    shortcut =
        text("Rank %zu sends %.0f bytes to rank %zu, which is not its neighbor.", from, bytes, to);
  }
  const double enough = static_cast<double>((n - 1) * chunk_of(count, n, 0).size() * sizeof(float));
  for (size_t r = 0; r < n; ++r) {
    expect(std::max(sent[r], received[r]) <= enough,
           text("Rank %zu receives %.0f bytes and sends %.0f, but a ring needs only %.0f each way.",
                r, received[r], sent[r], enough),
           text("The busiest link determines the time. In a ring of %zu ranks, each rank receives "
                "and sends one chunk in each of %zu steps, so all links carry the same load.",
                n, n - 1));
  }
  expect(shortcut.empty(), shortcut,
         "A ring needs links between neighbors only. Pass each chunk on from rank to rank.");
}

// check.json makes the host's calls nearly free, so a GPU is idle only while it waits for another.
void expect_a_ring(Phase phase) {
  if (!all_linked()) return;  // Without links, all data goes through the host.
  const size_t count = 4096 * gpus().size();
  const std::vector<Rank> ranks = busy_ranks(gpus().size(), count);
  finish_all_gpus();
  const Watched call([&] { phase(ranks, count); });
  finish_all_gpus();
  expect_ring_traffic(call, count);

  double busy = 0;
  for (const int device : gpus()) busy += call.on_gpu(device, "busy_seconds");
  const double working = busy / call.figure("total/span_seconds");
  expect(working >= 0.6 * ranks.size(),
         text("The ranks take turns: on average, %.1f of %zu GPUs are working.", working,
              ranks.size()),
         "A wait refers to the event's latest record. If that comes after the neighbor's part of "
         "the same step, the two cannot overlap. Record on all ranks, and then queue the step on "
         "all.");
}

void sum_on_the_host(const std::vector<Rank>& ranks, size_t count) {
  note("all_reduce_in_group", count);
  std::vector<float> sums(count);
  for (const Rank& rank : ranks) {
    const std::vector<float> values = from_gpu(rank.values.data(), count, rank.stream);
    for (size_t i = 0; i < count; ++i) sums[i] += values[i];
  }
  for (const Rank& rank : ranks) {
    CHECK(cudaMemcpyAsync(rank.values.data(), sums.data(), count * sizeof(float), cudaMemcpyDefault,
                          rank.stream));
  }
  finish_all_gpus();
}

#ifdef MANYGPU_NCCL
void expect_nccl(decltype(&all_reduce_in_group) all_reduce, size_t threads) {
  const std::vector<int> devices = gpus();
  const size_t n = devices.size();
  std::vector<ncclComm_t> comms(n);
  CHECK(ncclCommInitAll(comms.data(), static_cast<int>(n), devices.data()));
  for (const size_t count : {103, 1}) {
    const std::vector<Rank> ranks = busy_ranks(n, count);
    const Watched call([&] { all_reduce(ranks, comms, count); });
    expect_values(ranks, count, [&](size_t, size_t i) { return sum_over(n, i); });
    // A team that is too small may leave it all to exercise 5.
    if (threads < n && !calls.empty()) continue;
    expect(calls.empty(), "It leaves the work to another exercise.",
           "Each thread calls NCCL itself.");
    expect_only_queued(call);
    expect(
        call.figure("total/copies") == 0 && call.figure("total/kernels") == n,
        text("%zu ranks make %.0f copies, and %.0f kernels or calls of NCCL.", n,
             call.figure("total/copies"), call.figure("total/kernels")),
        "One ncclAllReduce per rank does it all. It works in place if both buffers are the same.");
    const double callers = call.figure("total/host_threads");
    expect(
        callers == threads || (threads < n && callers == 1),
        text("The number of host threads that call NCCL is %.0f, but should be %zu.", callers,
             threads),
        threads == 1 ? "Make all calls from this thread." : "Ask OpenMP for one thread per rank.");
  }
  for (const ncclComm_t comm : comms) CHECK(ncclCommDestroy(comm));
}
#endif

}  // namespace unit

UNIT_TEST(1) {
  const auto on_gpu = [](size_t count, float (*at)(size_t)) {
    std::vector<float> values(count);
    for (size_t i = 0; i < count; ++i) values[i] = at(i);
    return to_gpu(values);
  };
  for (const int blocks : {8, 2}) {
    for (const size_t count : {256, 259, 3, 1, 0}) {
      const DeviceArray<float> sums = on_gpu(count + kSpare, a_at),
                               terms = on_gpu(count + kSpare, b_at);
      const int threads = blocks == 8 ? 64 : 1;
      add_into<<<blocks, threads>>>(sums.data(), terms.data(), count);
      const std::string with = text("With count %zu and %d threads", count, blocks * threads);
      expect_elements(with + ", sums", from_gpu(sums.data(), sums.size()),
                      [&](size_t i) { return i < count ? c_at(i) : a_at(i); });
      expect_elements(with + ", terms", from_gpu(terms.data(), terms.size()), b_at);
    }
  }

  const DeviceArray<float> sums = on_gpu(1024, a_at), terms = on_gpu(1024, b_at);
  lone_block = lone_thread = 0;
  const Watched launch([&] { add_into<<<2, 32>>>(sums.data(), terms.data(), 1024); });
  finish_all_gpus();
  expect_value("Of 1024 elements, the number that the first of 64 threads adds",
               launch.figure("total/stored_bytes") / sizeof(float), 16, 0,
               "A GPU is fast only if all its threads share the work.");
}

UNIT_TEST(2) {
  expect_results(reduce_scatter, [](size_t n, size_t count, size_t r, size_t i) {
    return chunk_of(count, n, r).contains(i) ? sum_over(n, i) : NAN;
  });
  expect_a_ring(reduce_scatter);
}

UNIT_TEST(3) {
  if (std::getenv("OVERWRITE") != nullptr) {
    const std::vector<Rank> ranks = busy_ranks(gpus().size(), 100);
    all_gather(ranks, 100);
    for (const Rank& rank : ranks) {
      CHECK(cudaSetDevice(rank.device));
      next_work<<<1, 32, 0, rank.stream>>>(rank.values.data(), 100);
    }
    return finish_all_gpus();
  }
  expect_results(all_gather, [](size_t n, size_t count, size_t, size_t i) {
    size_t owner = 0;
    while (!chunk_of(count, n, owner).contains(i)) ++owner;
    return term(owner, i);
  });
  expect_a_ring(all_gather);
}

UNIT_TEST(4) {
  const std::vector<Rank> ranks = busy_ranks(gpus().size(), 103);
  expect_only_queued(Watched([&] { all_reduce_by_ring(ranks, 103); }));
  expect(calls == std::vector<std::string>{"reduce_scatter(ranks, 103)", "all_gather(ranks, 103)"},
         calls.empty() ? "It calls neither of your collectives."
                       : "With count 103, it calls " + join(calls, ", and then ") + ".");
  finish_all_gpus();
}

#ifdef MANYGPU_NCCL
UNIT_TEST(5) { expect_nccl(all_reduce_in_group, 1); }

UNIT_TEST(6) {
  expect_nccl(all_reduce_in_threads, std::min<size_t>(gpus().size(), omp_get_thread_limit()));
}
#endif
