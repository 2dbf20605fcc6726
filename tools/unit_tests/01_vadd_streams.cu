#include "tools/unit_tests/harness.h"

// The grid's first thread adds everything.
#define STUB_1                                                  \
  if (blockIdx.x == 0 && threadIdx.x == 0) {                    \
    for (size_t i = v.size; i-- > 0;) v.c[i] = v.b[i] + v.a[i]; \
  }                                                             \
  return
#define ENTER_1 \
  if (unit::sits_out(blockIdx.x, threadIdx.x)) return

#include LESSON_FILE

namespace unit {

std::vector<float> values(size_t n, float (*at)(size_t)) {
  std::vector<float> all(n);
  for (size_t i = 0; i < n; ++i) all[i] = at(i);
  return all;
}

// Three vectors on the current GPU, with a and b filled in, and c all -1.
struct OnGpu {
  explicit OnGpu(size_t n)
      : a(to_gpu(values(n, a_at))), b(to_gpu(values(n, b_at))), c(to_gpu(std::vector(n, -1.0f))) {}
  Vectors vectors() const { return {a.data(), b.data(), c.data(), c.size()}; }

  DeviceArray<float> a, b, c;
};

// One rank per GPU, of different sizes.
struct Team {
  explicit Team(size_t n) {
    for (const int device : gpus()) {
      const DeviceScope scope(device);
      const OnGpu& gpu = memory.emplace_back(n + device);
      float* const c = results.emplace_back(n + device).data();
      std::fill_n(c, n + device, -1.0f);
      ranks.push_back({device,
                       {nullptr, nullptr, c, n + device},
                       gpu.vectors(),
                       streams.emplace_back(),
                       events.emplace_back(),
                       events.emplace_back()});
    }
  }

  std::vector<OnGpu> memory;
  std::vector<PinnedArray<float>> results;  // A copy to pageable memory would wait by itself.
  std::vector<Stream> streams;
  std::vector<TimedEvent> events;
  std::vector<Rank> ranks;
};

}  // namespace unit

UNIT_TEST(1) {
  for (const size_t n : {1024, 4096, 1027, 2050, 1, 3, 0}) {
    const OnGpu gpu(n);
    const Watched launch([&] { add<<<blocks_for(n), kBlockSize>>>(gpu.vectors()); });
    expect_elements(text("With %zu elements, c", n), from_gpu(gpu.c.data(), n), c_at);
    expect_elements("After the kernel, a", from_gpu(gpu.a.data(), n), a_at);
    expect_elements("After the kernel, b", from_gpu(gpu.b.data(), n), b_at);
    expect(launch.figure("total/stored_bytes") <= gpu.c.bytes(),
           "Some elements of c are written more than once.", "Give each thread its own elements.");
  }

  const OnGpu gpu(4096);
  lone_block = lone_thread = 0;
  const Watched launch([&] { add<<<blocks_for(4096), kBlockSize>>>(gpu.vectors()); });
  finish_all_gpus();
  expect_value("The number of elements that the first thread adds",
               launch.figure("total/stored_bytes") / sizeof(float), kFloatsPerThread, 0,
               "A GPU is fast only if all its threads share the work.");
}

UNIT_TEST(2) {
  for (const size_t ranks : {1, 2, 4, 3, 7, 16}) {
    for (const size_t n :
         {size_t{4000}, size_t{10007}, size_t{18}, size_t{5}, size_t{1}, (size_t{1} << 40) + 2}) {
      const std::string setting = text("With n = %zu and %zu ranks", n, ranks);
      size_t covered = 0;
      for (size_t rank = 0; rank < ranks; ++rank) {
        const Range slice = slice_of(n, ranks, rank);
        const std::string fact = text("%s, rank %zu has the slice from %zu to %zu.",
                                      setting.c_str(), rank, slice.begin, slice.end);
        expect(slice.begin <= slice.end, fact, "A slice must not begin after its end.");
        if (slice.empty()) continue;
        expect(slice.end <= n, fact, "No slice may end beyond n.");
        expect(slice.begin == covered, fact, text("The slices before it end at %zu.", covered));
        expect(slice.begin % kFloatsPerThread == 0, fact,
               "A slice must begin at a multiple of four. Split groups of four, not elements.");
        expect(slice.size() <= n / ranks + kFloatsPerThread * ranks, fact,
               "The slices must be nearly equal, or all GPUs wait for the busiest.");
        covered = slice.end;
      }
      expect(covered == n, text("%s, the slices end at %zu.", setting.c_str(), covered),
             "The last elements belong to no slice. Round the number of groups up.");
    }
  }
}

UNIT_TEST(3) {
  constexpr size_t kSize = 1003;
  std::vector<float> a(kSize), b(kSize), c(kSize);
  const Vectors host{a.data(), b.data(), c.data(), kSize};
  for (const int device : gpus()) {
    for (const bool managed : {false, true}) {
      CHECK(cudaSetDevice((device + 1) % require_gpus()));
      const Rank rank = create_rank(device, host, managed);
      expect_value("The rank's device", rank.device, device);
      expect(rank.host.a == host.a && rank.host.b == host.b && rank.host.c == host.c &&
                 rank.host.size == kSize,
             "The rank's `host` is not the slice that was passed in.");
      expect_value("The rank's gpu.size", rank.gpu.size, kSize);
      expect(rank.stream != nullptr, "The rank has no stream of its own.");
      expect(rank.started != nullptr && rank.finished != nullptr && rank.started != rank.finished,
             "The rank does not have two events.");
      int stream_device = -1;
      CHECK(cudaStreamGetDevice(rank.stream, &stream_device));
      expect_value("The GPU of the rank's stream", stream_device, device);

      CHECK(cudaSetDevice(device));
      const auto record = [&](cudaEvent_t event) { CHECK(cudaEventRecord(event, rank.stream)); };
      record(rank.started);
      if (managed) {
        expect(rank.gpu.a == host.a && rank.gpu.b == host.b && rank.gpu.c == host.c,
               "With managed memory, the rank's `gpu` must be the slice on the host itself.");
      } else {
        expect(rank.gpu.a != rank.gpu.b && rank.gpu.b != rank.gpu.c && rank.gpu.a != rank.gpu.c,
               "The rank does not have three different arrays.");
        for (float* const vector : {rank.gpu.a, rank.gpu.b, rank.gpu.c}) {
          const cudaPointerAttributes where = attributes_of(vector);
          expect(where.type == cudaMemoryTypeDevice && where.device == device,
                 text("A vector of the rank's `gpu` is not in the memory of GPU %d.", device));
          CHECK(cudaMemsetAsync(vector, 0, host.bytes_each(), rank.stream));
        }
      }
      record(rank.finished);
      CHECK(cudaStreamSynchronize(rank.stream));
      float milliseconds = 0;
      CHECK(cudaEventElapsedTime(&milliseconds, rank.started, rank.finished));
      destroy_rank(rank, managed);
    }
  }
}

UNIT_TEST(4) {
  const Team team(1003);
  // A copy in any other stream would race with this one.
  for (const Rank& rank : team.ranks) {
    CHECK(cudaMemcpyAsync(rank.gpu.c, rank.gpu.a, rank.gpu.bytes_each(), cudaMemcpyDefault,
                          rank.stream));
  }
  const Watched call([&] { copy_out(team.ranks); });
  call.expect_no_default_stream();
  call.expect_all_finished();
  for (size_t r = 0; r < team.ranks.size(); ++r) {
    const std::vector<float> c(team.results[r].begin(), team.results[r].end());
    expect_elements(text("On the host, rank %zu's c", r), c, a_at);
  }
}

UNIT_TEST(5) {
  const Team team(100'000);
  const Watched call([&] { add_all(team.ranks); });
  call.expect_no_default_stream();
  call.expect_all_finished();
  expect(call.figure("total/host_threads") <= 1, "Several host threads launched kernels.",
         "In this lesson one thread drives every GPU. The next lesson uses several threads.");
  for (const Rank& rank : team.ranks) {
    expect_value(text("The number of launches on GPU %d", rank.device),
                 call.on_gpu(rank.device, "kernels"), 1);
    const size_t groups = rank.gpu.size / kFloatsPerThread;
    expect(call.on_gpu(rank.device, "threads") >= groups,
           text("The launch on GPU %d has too few threads.", rank.device),
           "blocks_for gives the number of blocks, each of kBlockSize threads.");
    expect_elements("c", from_gpu(rank.gpu.c, 100, rank.stream), c_at);

    float milliseconds = 0;
    CHECK(cudaEventElapsedTime(&milliseconds, rank.started, rank.finished));
    const double kernel = 1e3 * call.on_gpu(rank.device, "kernel_seconds");
    expect(milliseconds >= 0.99 * kernel,
           text("The events of GPU %d are %.4f ms apart, but its kernel took %.4f ms (modelled).",
                rank.device, milliseconds, kernel),
           "Record `started` before the launch and `finished` after it, in the same stream.");
    expect(milliseconds <= kernel + 0.01,
           text("The events of GPU %d time more than its kernel.", rank.device),
           "Record the events directly before and after the launch, with no wait in between.");
  }
  call.expect_gpus_overlap();
}
