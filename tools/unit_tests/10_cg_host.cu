#include "tools/unit_tests/cg_cases.h"

namespace unit {

// The stubs wait for every GPU, and work on the host. Their waits are not the student's.
double waits_of_stubs = 0;

template <typename Ranks>
double add_on_host(const Ranks& ranks) {
  double all = 0;
  waits_of_stubs += Watched([&] {
                      finish_all_gpus();
                      for (const auto& rank : ranks)
                        all += sum_of(from_gpu(rank.block_sums.data(), rank.blocks));
                    }).figure("host/waits");
  return all;
}

template <typename Ranks>
void fetch_on_host(const Ranks& ranks) {
  waits_of_stubs += Watched([&] {
                      finish_all_gpus();
                      for (const auto& rank : ranks) {
                        auto* ghost = rank.p.data() + rank.x.size();
                        for (const auto* source :
                             from_gpu(rank.ghost_sources.data(), rank.ghost_sources.size())) {
                          CHECK(cudaMemcpy(ghost++, source, sizeof *source, cudaMemcpyDefault));
                        }
                      }
                      finish_all_gpus();
                    }).figure("host/waits");
}

}  // namespace unit

#define STUB_1                                                            \
  if (threadIdx.x == 0) block_sums[blockIdx.x] = unit::multiply_alone(v); \
  return
// A thread that sits out has no rows, but still takes part in the block's sum.
#define ENTER_1 \
  if (unit::sits_out(blockIdx.x, threadIdx.x)) v.rows = 0
#define STUB_2 return unit::add_on_host(ranks)
#define STUB_3 return unit::fetch_on_host(ranks)

#include LESSON_FILE

namespace unit {

__global__ void fill_from(double first, double* values, size_t count) {
  for (size_t i = 0; i < count; ++i) values[i] = first + i;
}

// Work in any other stream races with this.
void queue_fill(const Rank<double>& rank, double first, double* values, size_t count) {
  const DeviceScope scope(rank.device);
  fill_from<<<1, 1, 0, rank.stream>>>(first, values, count);
}

}  // namespace unit

UNIT_TEST(1) {
  for (const size_t rows : {5, 0, 2203}) {
    const ProductCase test(rows);
    std::vector<Rank<double>> ranks = make_ranks(test.matrix, {0, 0}, true);
    Rank<double>& rank = ranks[0];
    rank.blocks = 3;
    rank.block_sums = to_gpu(Vector(3, -1));
    upload_into(rank.p, test.p);
    upload_into(rank.q, Vector(rank.q.size(), -1));
    finish_all_gpus();
    const auto launch = [&] {
      rank.launch(multiply<double>, rank.block_sums.data());
      finish_all_gpus();
    };
    launch();
    test.expect_results(rank.q.data(), from_gpu(rank.block_sums.data(), 3));
    if (rows < 1000) continue;

    lone_block = lone_thread = 0;
    const double stores = Watched(launch).figure("total/stored_bytes") / sizeof(double);
    expect(stores < 50,
           text("With %zu rows and %d threads, the first thread stores %.0f values.", rows,
                3 * kBlockSize, stores),
           "Divide the rows among all threads of the grid.");
  }

  lone_block = lone_thread = -1;
  const WideRangeCase test;
  std::vector<Rank<float>> ranks = make_ranks(test.matrix, {0}, true);
  ranks[0].blocks = 1;
  upload_into(ranks[0].p, test.p);
  finish_all_gpus();
  ranks[0].launch(multiply<float>, ranks[0].block_sums.data());
  WideRangeCase::expect_result(from_gpu(ranks[0].block_sums.data(), 1, ranks[0].stream));
}

UNIT_TEST(2) {
  // Ranks differ in their number of blocks, and two share a GPU.
  std::vector<int> devices = gpus();
  devices.push_back(devices[0]);
  const auto ranks = make_ranks(crossed_matrix(683), devices, false);
  for (const double first : {1.0 / 3, 1000.0}) {
    double all = 0, result = 0, next = first;
    for (const Rank<double>& rank : ranks) {
      queue_fill(rank, next, rank.block_sums.data(), rank.blocks);
      for (int block = 0; block < rank.blocks; ++block) all += next++;
    }
    const Watched call([&] { result = total_of_block_sums(ranks); });
    finish_all_gpus();  // If the host has read too early, the simulator now names the lines.
    call.expect_no_default_stream();
    call.expect_all_finished();
    expect_value(text("With %zu ranks, the total", ranks.size()), result, all, 1e-12);
  }

  const auto in_float = make_ranks(WideRangeCase().matrix, {0}, true);
  const Vector sums(in_float[0].blocks, 1.0 / 3);
  upload_into(in_float[0].block_sums, sums);
  finish_all_gpus();
  expect_value("With T = float, the total", total_of_block_sums(in_float), sum_of(sums), 1e-12,
               "A float loses the last digits. Accumulate in a double.");
}

UNIT_TEST(3) {
  constexpr size_t kRows = 301;
  const auto ranks = make_ranks(crossed_matrix(kRows), gpus(), try_peer_access(gpus()));
  for (int call = 1; call <= 2; ++call) {
    for (size_t r = 0; r < 3; ++r)
      queue_fill(ranks[r], 1e4 * call + kRows * r, ranks[r].p.data(), kRows);
    const Watched exchange([&] { exchange_halos<double>(ranks); });
    exchange.expect_no_default_stream();
    for (size_t r = 0; r < 2; ++r) {
      expect_elements(text("After call %d, rank %zu's ghosts", call, r),
                      from_gpu(ranks[r].p.data() + ranks[r].x.size(), kRows, ranks[r].stream),
                      [&](size_t i) { return 1e4 * call + (1 - r) * kRows + i; });
    }
    finish_all_gpus();
  }
}

UNIT_TEST(4) {
  const bool direct = try_peer_access(gpus());
  try_solver([&](const Matrix& matrix, CgRule rule, Vector* x) {
    const auto ranks = make_ranks(matrix, gpus(), direct);
    CgOutcome outcome{};
    waits_of_stubs = 0;
    const Watched call([&] { outcome = solve(ranks, rule); });
    call.expect_all_finished();
    const double waits = call.figure("host/waits") - waits_of_stubs;
    expect(waits <= 3 * ranks.size(),
           text("In %zu iterations, solve itself waits for a GPU %.0f times.", outcome.iterations,
                waits),
           "A stream keeps its kernels in order. Within the loop, only total_of_block_sums and "
           "exchange_halos need to wait. A wait after each launch makes the GPUs take turns.");
    for (const Rank<double>& rank : ranks) {
      for (const double entry : from_gpu(rank.x.data(), rank.b.size())) x->push_back(entry);
    }
    return outcome;
  });
}
