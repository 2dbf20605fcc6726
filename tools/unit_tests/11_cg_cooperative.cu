#include "tools/unit_tests/cg_cases.h"

namespace unit {

// The stubs count in managed memory, with new counters for each round.
constexpr int kMostRounds = 256;
__managed__ double sums[kMostRounds];
__managed__ int arrivals[kMostRounds];

void reset_counters() {
  std::fill_n(sums, kMostRounds, 0);
  std::fill_n(arrivals, kMostRounds, 0);
}

template <typename Barrier>
__device__ double count_and_wait(Barrier& barrier, double value = 0) {
  const size_t round = barrier.round++;
  if (value != 0) atomicAdd_system(&sums[round], value);
  cooperative_groups::this_grid().sync();
  if (manygpu::thread_index() == 0) {
    __threadfence_system();
    atomicAdd_system(&arrivals[round], 1);
    while (atomicAdd_system(&arrivals[round], 0) < barrier.ranks) {
    }
  }
  cooperative_groups::this_grid().sync();
  return sums[round];
}

// It knows no outbox.
template <typename View, typename Barrier>
__device__ void fetch_alone(const View& v, Barrier& barrier) {
  count_and_wait(barrier);
  if (manygpu::thread_index() == 0) {
    std::transform(v.ghost_sources, v.ghost_sources + v.ghosts, v.p + v.padded_rows,
                   [](const auto* source) { return *source; });
  }
  count_and_wait(barrier);
}

// What a kernel was launched with. The spy leaves it in x.
enum Seen { kRank, kRanks, kBlocks, kThreads, kRoundsAhead, kMark, kFields };

template <typename View, typename Barrier>
__device__ void spy_on_launch(const View& v, Barrier barrier, manygpu::CgRule rule,
                              manygpu::CgOutcome* outcome) {
  barrier.block_sums[blockIdx.x] = 0;
  size_t latest = barrier.round;
  for (int r = 0; r < barrier.ranks; ++r)
    latest = std::max<size_t>(latest, barrier.boards[r].round);
  const double seen[kFields] = {1.0 * barrier.rank,
                                1.0 * barrier.ranks,
                                1.0 * gridDim.x,
                                1.0 * blockDim.x,
                                1.0 * (latest - barrier.round),
                                *barrier.total};
  std::copy_n(seen, kFields, v.x);
  *outcome = {rule.most_iterations, rule.tolerance, 3, 4};
}

}  // namespace unit

#define STUB_1 return unit::multiply_alone(v)
#define STUB_2 return unit::count_and_wait(barrier, value)
#define STUB_3 return unit::fetch_alone(v, barrier)
#define STUB_4                                                                      \
  if (manygpu::thread_index() == 0) unit::spy_on_launch(v, barrier, rule, outcome); \
  unit::count_and_wait(barrier);                                                    \
  return
#define STUB_6 return

#include LESSON_FILE

namespace unit {

// One rank per GPU.
struct Team {
  Team(const Matrix& matrix, bool direct)
      : ranks(make_ranks(matrix, devices, Memory::kDevice, direct)) {}

  // Calls launch(r, barrier) for each rank, and waits. Rank `late` starts once the others are
  // stuck.
  template <typename Launch>
  void run(int late, const Launch& launch) const {
    reset_counters();
    std::fill(boards.begin(), boards.end(), Board{});
    for (int i = 1; i <= count; ++i) {
      const int r = (late + i) % count;
      for (int early = 0; r == late && early < count; ++early) {
        expect(early == late || cudaStreamQuery(ranks[early].stream) == cudaErrorNotReady,
               text("Rank %d ended before rank %d had been launched.", early, late));
      }
      CHECK(cudaSetDevice(devices[r]));
      launch(r,
             Barrier{boards.data(), ranks[r].block_sums.data(), ranks[r].total.data(), r, count});
    }
    finish_all_gpus();
  }

  std::vector<int> devices = gpus();
  int count = static_cast<int>(devices.size());
  std::vector<Rank<double>> ranks;
  PinnedArray<Board> boards{devices.size()};
};

template <typename T>
__global__ void call_multiply(View<T> v, double* shares) {
  shares[thread_index()] = multiply(v);
}

// Before each call a thread writes a note, and afterwards it reads one from another rank.
__global__ void call_all_reduce(Barrier barrier, size_t first, size_t all, size_t rounds,
                                double* notes, double* results) {
  for (size_t i = first + thread_index(), round = 0; round < rounds; ++round, i += all) {
    notes[i] = 1;
    results[i] = all_reduce(barrier, value_at(i));
    results[i] *= notes[round * all + (all - 1 - i % all)];
  }
}

// After two plain rounds, thread 0 or block 0 is misled, which marks the entries that it handles:
// it fetches -1, or posts p[0].
enum { kThreadFetches = 2, kBlockFetches, kThreadPosts, kBlockPosts, kExchanges };

// The threads write p and read the ghosts backwards, so most entries pass from block to block.
__global__ void call_exchange_halos(View<double> v, Barrier barrier, size_t first_row,
                                    const double* const* marks, const unsigned* zeros,
                                    double* seen) {
  const size_t me = thread_count() - 1 - thread_index();
  for (size_t round = 0; round < kExchanges; ++round) {
    for (size_t i = me; i < v.rows; i += thread_count()) v.p[i] = 1e4 * round + first_row + i;
    View<double> mine = v;
    if (round >= kThreadFetches && (round % 2 == 0 ? thread_index() : blockIdx.x) == 0) {
      if (round < kThreadPosts) mine.ghost_sources = marks;
      if (round >= kThreadPosts) mine.posted = zeros;
    }
    exchange_halos<double>(mine, barrier);
    for (size_t i = me; i < v.ghosts; i += thread_count()) {
      seen[round * v.ghosts + i] = v.p[v.padded_rows + i];
    }
    count_and_wait(barrier);
  }
}

__global__ void touch(char* data, size_t bytes, bool writes) {
  for (size_t i = 0; i < bytes; i += 4096) {
    if (data[i] != 1 || writes) data[i] = 1;
  }
}

}  // namespace unit

UNIT_TEST(1) {
  for (const size_t rows : {2203, 5, 0}) {
    const ProductCase test(rows);
    const auto ranks = make_ranks(test.matrix, {0, 0}, Memory::kDevice, true);
    upload_into(ranks[0].p, test.p);
    upload_into(ranks[0].q, Vector(ranks[0].q.size(), -1));
    const DeviceArray<double> on_gpu(size_t{2} * kBlockSize);
    call_multiply<<<2, kBlockSize>>>(ranks[0].view(), on_gpu.data());
    Vector shares = from_gpu(on_gpu.data(), on_gpu.size());
    test.expect_results(ranks[0].q.data(), shares);
    if (rows < shares.size()) continue;
    shares.resize(kBlockSize);
    expect(shares[0] < test.pq / 16 && sum_of(shares) < 0.9 * test.pq,
           text("Thread 0 has %.0f%% of p·q, and block 0 of two has %.0f%%.",
                100 * shares[0] / test.pq, 100 * sum_of(shares) / test.pq),
           "Divide the rows among all threads of the grid.");
  }

  const WideRangeCase test;
  const auto ranks = make_ranks(test.matrix, {0}, Memory::kDevice, true);
  upload_into(ranks[0].p, test.p);
  const DeviceArray<double> shares(kBlockSize);
  call_multiply<<<1, kBlockSize>>>(ranks[0].view(), shares.data());
  WideRangeCase::expect_result(from_gpu(shares.data(), kBlockSize));
}

UNIT_TEST(2) {
  // The last rank has more blocks than a block has threads.
  constexpr size_t kRounds = 10;
  Team team(laplace2d(16), true);
  std::vector<size_t> firsts{0};
  for (int r = 0; r < team.count; ++r) {
    CHECK(cudaSetDevice(team.devices[r]));
    team.ranks[r].blocks = r + 1 < team.count ? r + 1 : 34;
    team.ranks[r].block_sums = DeviceArray<double>(team.ranks[r].blocks);
    firsts.push_back(firsts.back() + size_t{kWarpSize} * team.ranks[r].blocks);
  }
  const size_t all = firsts.back();
  const PinnedArray<double> notes(kRounds * all), results(kRounds * all);
  for (const int late : {0, team.count - 1}) {
    team.run(late, [&](int r, const Barrier& barrier) {
      start_grid(call_all_reduce, team.ranks[r].blocks, kWarpSize, team.ranks[r].stream, barrier,
                 firsts[r], all, kRounds, notes.data(), results.data());
    });
    for (size_t round = 0; round < kRounds; ++round) {
      double sum = 0;
      for (size_t i = 0; i < all; ++i) sum += value_at(round * all + i);
      const double* const got = &results[round * all];
      const double* const other = std::find_if(got, got + all, [&](double x) { return x != *got; });
      for (const double* result : {got, std::min(other, got + all - 1)}) {
        expect_value(text("In call %zu, a thread's result", round + 1), *result, sum, 1e-12);
        expect(*result == *got, text("One thread gets %.17g, and another %.17g.", *got, *result),
               "Rounding depends on the order of the terms. Add them in the same order on every "
               "rank.");
      }
    }
  }
}

UNIT_TEST(3) {
  constexpr size_t kRows = 2 * kBlockSize + 77;
  const Team team(crossed_matrix(kRows), try_peer_access(gpus()));
  const PinnedArray<double> mark(1), seen(2 * kRows * kExchanges);
  const PinnedArray<unsigned> zeros(kRows);
  std::fill(zeros.begin(), zeros.end(), 0);
  const PinnedArray<const double*> marks(kRows);
  mark[0] = -1;
  std::fill(marks.begin(), marks.end(), mark.data());
  team.run(1, [&](int r, const Barrier& barrier) {
    start_grid<View<double>, Barrier, size_t, const double* const*, const unsigned*, double*>(
        call_exchange_halos, 2, kBlockSize, team.ranks[r].stream, team.ranks[r].view(), barrier,
        r * kRows, marks.data(), zeros.data(), seen.data() + kExchanges * kRows * r);
  });
  for (size_t r = 0; r < 2; ++r) {
    const double* ghosts = &seen[kExchanges * kRows * r];
    for (int round = 0; round < kThreadFetches; ++round, ghosts += kRows) {
      expect_elements(text("After call %d, rank %zu's ghosts", round + 1, r),
                      std::vector(ghosts, ghosts + kRows),
                      [&](size_t i) { return 1e4 * round + (1 - r) * kRows + i; });
    }
    for (int round = kThreadFetches; round < kExchanges; ++round, ghosts += kRows) {
      const bool posts = round >= kThreadPosts, by_block = round % 2 == 1;
      const size_t marked =
          std::count(ghosts, ghosts + kRows, posts ? 1e4 * round + (1 - r) * kRows : -1);
      expect(marked < (by_block ? kRows : kRows / 16),
             text("One %s %s %zu of %zu ghosts.", by_block ? "block" : "thread",
                  posts ? "posts" : "fetches", marked, kRows),
             "Each is a slow access to another GPU or the host. Divide them among all threads.");
    }
  }
}

UNIT_TEST(4) {
  try_peer_access(gpus());
  try_solver([](const Matrix& matrix, CgRule rule, Vector* x) {
    const Team team(matrix, true);
    team.run(0, [&](int r, const Barrier& barrier) {
      const Rank<double>& rank = team.ranks[r];
      rank.outcome[0].iterations = SIZE_MAX;
      start_grid(solve_kernel<double>, 2, kWarpSize, rank.stream, rank.view(), barrier, rule,
                 rank.outcome.data());
    });
    for (const Rank<double>& rank : team.ranks) {
      expect(rank.outcome[0].iterations != SIZE_MAX, "A rank has not written its *outcome.");
      for (const double entry : from_gpu(rank.x.data(), rank.b.size())) x->push_back(entry);
    }
    return team.ranks[0].outcome[0];
  });
}

UNIT_TEST(5) {
  Team team(laplace2d(64), false);
  reset_counters();
  for (int r = 0; r < team.count; ++r) {
    Rank<double>& rank = team.ranks[r];
    CHECK(cudaSetDevice(team.devices[r]));
    rank.blocks = 2 + r;
    rank.block_sums = DeviceArray<double>(rank.blocks);
    rank.outcome[0] = {};
    team.boards[r] = {9, {1, 2}};
  }
  // A launch in any other stream would race with these.
  for (const Rank<double>& rank : team.ranks) {
    CHECK(cudaMemcpyAsync(rank.total.data(), rank.b.data(), sizeof(double), cudaMemcpyDefault,
                          rank.stream));
  }
  CgOutcome outcome{};
  const Watched call([&] {
    outcome = solve(team.ranks, team.devices, team.boards.data(), {0.5, 7, false});
  });
  call.expect_no_default_stream();
  call.expect_all_finished();
  for (int r = 0; r < team.count; ++r) {
    expect_value(text("The number of launches for rank %d", r),
                 call.on_gpu(team.devices[r], "kernels"), 1);
    const Vector seen = from_gpu(team.ranks[r].x.data(), kFields);
    expect_value(text("On GPU %d, barrier.rank", team.devices[r]), seen[kRank], r);
    expect_value("barrier.ranks", seen[kRanks], team.count);
    expect_value(text("The number of blocks of rank %d", r), seen[kBlocks], 2 + r);
    expect_value("The number of threads per block", seen[kThreads], kBlockSize);
    expect(seen[kRoundsAhead] == 0, "At the launch, a board still shows a round of the last solve.",
           "No rank would wait at the first barriers. Clear all boards before the first launch.");
  }
  expect(outcome.iterations == 7 && outcome.rr == 0.5 && outcome.bb == 3 && outcome.pq == 4,
         "The result is not the outcome that the kernels wrote.");
}

UNIT_TEST(6) {
  const std::vector<int> devices = gpus();
  const int owner = devices[0];
  try_peer_access(devices);
  for (const bool read_only : {false, true}) {
    const ManagedArray<char> array(200'000);
    std::fill(array.begin(), array.end(), 1);
    CHECK(cudaSetDevice(owner));
    const Stream stream;
    const Watched call(
        [&] { place(array.data(), array.bytes(), read_only, owner, devices, stream); });
    call.expect_no_default_stream();
    call.expect_no_waits();
    CHECK(cudaStreamSynchronize(stream));
    // The owner comes first and last.
    for (size_t turn = 0; turn <= devices.size(); ++turn) {
      const int device = devices[turn % devices.size()];
      CHECK(cudaSetDevice(device));
      const Watched use(
          [&] { touch<<<1, 1>>>(array.data(), array.bytes(), device == owner && !read_only); });
      finish_all_gpus();
      const std::string fact = text("GPU %d uses a %s array that GPU %d owns", device,
                                    read_only ? "read-only" : "written", owner);
      const double faults = use.figure("total/faults");
      const double remote = use.figure("total/peer_bytes") + use.figure("total/bytes_from_host");
      expect(device != owner || faults + remote == 0, fact + ", and finds pages of it elsewhere.",
             turn == 0 ? "cudaMemAdvise does not move pages. Prefetch the whole array to its owner."
                       : "Another GPU's read has taken them away. Give advice that prevents this.");
      expect(read_only || faults == 0, text("%s, with %.0f page faults.", fact.c_str(), faults),
             "Every GPU needs a mapping, so that it can read the pages where they are.");
    }
  }
}
