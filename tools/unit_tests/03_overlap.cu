#include <memory>

#include "tools/unit_tests/harness.h"

struct Rank;
struct Vectors;

namespace unit {
void stand_in_for_queue(const Rank& rank, const Vectors& host, cudaStream_t last_stream);
}  // namespace unit

#define STUB_2 return unit::stand_in_for_queue(rank, host, rank.compute)
#define STUB_3 return unit::stand_in_for_queue(rank, host, rank.outbound)

#include LESSON_FILE

namespace unit {

// Three vectors on the host, with a and b filled in, and c all -1.
struct OnHost {
  OnHost(size_t n, Memory kind) : a(n, kind), b(n, kind), c(n, kind) {
    for (size_t i = 0; i < n; ++i) a[i] = a_at(i), b[i] = b_at(i), c[i] = -1;
  }
  Vectors vectors() const { return {a.data(), b.data(), c.data(), c.size()}; }
  std::vector<float> results() const { return {c.begin(), c.end()}; }

  Array<float> a, b, c;
};

// A rank on the last GPU, whose slice does not begin at 0. The host has only that slice.
struct LoneRank {
  LoneRank(size_t n, size_t chunks, Memory kind)
      : rank(current_device(), {1000, 1000 + n}, chunks), host(n, kind) {}

  // Runs `queue`, and then waits for `last_stream` and no other.
  Watched expect_sums(Queue queue, cudaStream_t last_stream) const {
    std::unique_ptr<Watched> queued;
    const Watched awaited([&] {
      queued = std::make_unique<Watched>([&] { queue(rank, host.vectors()); });
      CHECK(cudaStreamSynchronize(last_stream));
    });
    const Watched& call = *queued;
    call.expect_no_default_stream();
    finish_all_gpus();
    expect(awaited.figure("host/unawaited") == 0,
           text("After a wait for the stream `%s`, %.0f kernels and copies are unfinished.",
                last_stream == rank.outbound ? "outbound" : "compute",
                awaited.figure("host/unawaited")));
    expect_elements(text("With %zu elements, host.c", host.c.size()), host.results(), c_at);
    expect_value("The number of bytes that kernels wrote", call.figure("total/stored_bytes"),
                 host.c.bytes(), 0, "The GPU must add each element once.");
    expect(call.figure("total/copied_bytes") == 3.0 * host.c.bytes(),
           text("It copied %.0f bytes, for three vectors of %zu bytes each.",
                call.figure("total/copied_bytes"), host.c.bytes()),
           "Copy each element of a and b in once, and each element of c out once.");
    return call;
  }

  DeviceScope scope{require_gpus() - 1};
  Rank rank;
  OnHost host;
};

// A wait for one stage's stream must cover that stage and the earlier ones, and no later stage.
void expect_stages_left(const LoneRank& lone, const char* name, cudaStream_t stream, int stages) {
  const Watched call([&] {
    queue_pipeline(lone.rank, lone.host.vectors());
    CHECK(cudaStreamSynchronize(stream));
  });
  finish_all_gpus();
  const double left = call.figure("host/unawaited");
  const double expected = stages * static_cast<double>(lone.rank.chunks.size());
  expect(left == expected,
         text("With %zu chunks, a wait for the stream `%s` alone leaves %.0f kernels and copies "
              "unfinished, but should leave %.0f.",
              lone.rank.chunks.size(), name, left, expected),
         "Host-to-device copies belong in `inbound`, kernels in `compute`, and device-to-host "
         "copies in `outbound`. No stream may wait for a later stage, not even for that of an "
         "earlier chunk.");
}

// While exercise 4 is tested: the whole of the vectors, and the function that was passed in.
Vectors whole;
bool serial = false;

// The rank's c already holds its sums, so one copy finishes the job.
void stand_in_for_queue(const Rank& rank, const Vectors& host, cudaStream_t last_stream) {
  expect(tested_exercise == 4, "One of the two queue functions calls the other.",
         "They use different streams, so each must queue its own work.");
  expect(last_stream == (serial ? rank.compute : rank.outbound),
         "It calls a different queue function from the one that was passed in.", "Call `queue`.");
  expect(current_device() == rank.device,
         text("The rank on GPU %d was queued while GPU %d was current.", rank.device,
              current_device()),
         "Each thread must make its rank's GPU current. A rank's number is not its GPU's.");
  const Vectors slice = whole.slice(rank.slice);
  expect(host.a == slice.a && host.b == slice.b && host.c == slice.c && host.size == slice.size,
         text("The rank with the elements from %zu to %zu was given %zu elements from index %td.",
              rank.slice.begin, rank.slice.end, host.size, host.a - whole.a),
         "The queue functions take the rank's slice of the vectors, not the whole.");
  CHECK(cudaMemcpyAsync(host.c, rank.c.data(), host.bytes_each(), cudaMemcpyDefault, last_stream));
}

}  // namespace unit

UNIT_TEST(1) {
  for (const size_t count : {100'003, 3}) {
    float* const floats = allocate_pinned(count);
    const cudaMemoryType type = attributes_of(floats).type;
    expect(type != cudaMemoryTypeManaged, "The memory is managed, and not pinned.");
    expect(type == cudaMemoryTypeHost, "The pointer does not point to pinned host memory.");
    // The simulator reports an array that is too short for this.
    CHECK(cudaMemset(floats, 0, sizeof(*floats) * count));
    CHECK(cudaFreeHost(floats));
  }
}

UNIT_TEST(2) {
  for (const size_t n : {10'007, 1, 0}) {
    const LoneRank lone(n, 4, Memory::kPinned);
    // Work in any other stream would race with this.
    for (float* const vector : {lone.rank.a.data(), lone.rank.b.data(), lone.rank.c.data()}) {
      CHECK(cudaMemsetAsync(vector, 0, lone.rank.a.bytes(), lone.rank.compute));
    }
    lone.expect_sums(queue_serially, lone.rank.compute).expect_no_waits();
  }
  // A copy to pageable memory always makes the host wait.
  const LoneRank lone(1003, 4, Memory::kHost);
  lone.expect_sums(queue_serially, lone.rank.compute);
}

UNIT_TEST(3) {
  for (const size_t n : {10'007, 9, 0}) {
    const LoneRank lone(n, 7, Memory::kPinned);
    const Watched call = lone.expect_sums(queue_pipeline, lone.rank.outbound);
    call.expect_no_waits();
    expect_value(text("With %zu chunks, the number of launches", lone.rank.chunks.size()),
                 call.figure("total/kernels"), lone.rank.chunks.size());
    expect_stages_left(lone, "inbound", lone.rank.inbound, 2);
    expect_stages_left(lone, "compute", lone.rank.compute, 1);
  }

  // Once the last chunk has arrived, only that chunk's add and its copy out should be left.
  const LoneRank lone(1 << 18, 8, Memory::kPinned);
  const TimedEvent begun, all_in, all_out;
  CHECK(cudaEventRecord(begun, lone.rank.inbound));
  queue_pipeline(lone.rank, lone.host.vectors());
  CHECK(cudaEventRecord(all_in, lone.rank.inbound));
  CHECK(cudaEventRecord(all_out, lone.rank.outbound));
  finish_all_gpus();
  float copying_in = 0, rest = 0;
  CHECK(cudaEventElapsedTime(&copying_in, begun, all_in));
  CHECK(cudaEventElapsedTime(&rest, all_in, all_out));
  expect(rest <= 0.3 * copying_in,
         text("The host-to-device copies took %.3f ms, and the rest took %.3f ms more (modelled).",
              copying_in, rest),
         "The stages hardly overlap. Each stage must wait for its own chunk only, so record an "
         "event right after each chunk's work.");
}

UNIT_TEST(4) {
  constexpr size_t kEach = 50'001;
  const size_t n = kEach * require_gpus();
  std::vector<float> sums(n);
  for (size_t i = 0; i < n; ++i) sums[i] = c_at(i);

  // One rank per GPU, and then a rank with no work.
  std::vector<Rank> team;
  for (const int device : gpus()) {
    const DeviceScope scope(device);
    const size_t first = kEach * team.size();
    const Rank& rank = team.emplace_back(device, Range{first, first + kEach}, 4);
    CHECK(cudaMemcpy(rank.c.data(), &sums[first], rank.c.bytes(), cudaMemcpyDefault));
  }
  team.emplace_back(current_device(), Range{n, n}, 4);
  finish_all_gpus();

  for (const Queue queue : {queue_serially, queue_pipeline}) {
    serial = queue == queue_serially;
    const std::string setting = serial ? "With queue_serially" : "With queue_pipeline";
    const OnHost host(n, Memory::kPinned);
    whole = host.vectors();
    const Watched call([&] { add_on_all(team, whole, queue); });
    for (const int device : gpus()) {
      expect_value(text("%s, the number of calls for GPU %d", setting.c_str(), device),
                   call.on_gpu(device, "copies"), 1);
    }
    expect(call.figure("host/unawaited") == 0,
           text("%s, it returned without waiting for the last copy of %.0f ranks.", setting.c_str(),
                call.figure("host/unawaited")),
           "The two queue functions end in different streams. Wait for both, on every rank.");
    expect_elements(setting + ", host.c", host.results(), c_at);

    if (omp_get_thread_limit() < require_gpus()) continue;
    expect(call.figure("total/host_threads") >= require_gpus(),
           text("The number of host threads that queued work is %.0f, for %d busy ranks.",
                call.figure("total/host_threads"), require_gpus()),
           "Each rank needs a thread of its own, as in lesson 02.");
    call.expect_gpus_overlap();
  }
}
