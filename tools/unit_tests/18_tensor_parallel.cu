#include <mutex>
#include <valarray>

#include "tools/unit_tests/harness.h"

struct Rank;

namespace unit {

// One thread does it all, in double precision.
inline __host__ __device__ void bias_alone(float* matrix, size_t height, size_t width,
                                           const float* addends, bool activate) {
  for (size_t i = 0; i < height * width; ++i) {
    const double sum = matrix[i] + addends[i % width];
    matrix[i] = static_cast<float>(activate ? sum - sum * erfc(sum / sqrt(2.0)) / 2 : sum);
  }
}

void note_term(const Rank& rank, manygpu::Range tokens);

}  // namespace unit

#define STUB_1 return Shard()
#define STUB_2                                                          \
  if (blockIdx.x + blockIdx.y + threadIdx.x == 0) {                     \
    unit::bias_alone(values, rows, columns, bias, activation == kGelu); \
  }                                                                     \
  return
// The threads that sit out may still have to fill shared memory, so they run, but further down.
#define ENTER_2 \
  if (unit::sits_out(blockIdx.y * gridDim.x + blockIdx.x, threadIdx.x)) values += rows * columns
#define STUB_3 return unit::note_term(rank, tokens)
#define STUB_4 return
#define STUB_5 return
#define STUB_6 return 0

#include LESSON_FILE

namespace unit {

// Numbers between -2 and 2. Each seed gives other ones.
std::vector<float> values(size_t seed, size_t n) {
  std::vector<float> all(n);
  for (size_t i = 0; i < n; ++i) all[i] = 4 * noise(1'000'003 * seed + i) - 2;
  return all;
}

void expect_matrix(const std::string& name, const std::vector<float>& found,
                   const std::vector<float>& wanted, size_t width, const std::string& advice = "") {
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (absolute_error(found[i], wanted[i]) <= 1e-5 * (1 + std::fabs(wanted[i]))) continue;
    finish_all_gpus();  // If a race is the cause, the simulator now names its lines.
    fail(text("%s, row %zu, column %zu is %.6g, but should be %.6g.", name.c_str(), i / width,
              i % width, found[i], wanted[i]),
         advice);
  }
}

// Whatever does not wait for the stream races with this copy.
void queue_copy(const DeviceArray<float>& to, const DeviceArray<float>& from, cudaStream_t stream) {
  CHECK(cudaMemcpyAsync(to.data(), from.data(), to.bytes(), cudaMemcpyDefault, stream));
}

void multiply_row(const float* row, const std::vector<float>& matrix, float* result, size_t width) {
  std::fill_n(result, width, 0.0f);
  for (size_t i = 0; i < matrix.size(); ++i) result[i % width] += row[i / width] * matrix[i];
}

// Exercises 4 and 5 get terms of small whole numbers, whose sums are exact in any order.
__host__ __device__ float term_at(int device, size_t i) {
  return static_cast<float>(10 * (i * i % 23)) + 100.0f * device;
}

// It takes far longer than an all-reduce, as the products of a large block would.
__global__ void products(float* output, Range tokens, size_t width, int device) {
  for (size_t token = tokens.begin; token < tokens.end; ++token) __nanosleep(400'000);
  for (size_t i = tokens.begin * width; i < tokens.end * width; ++i) output[i] = term_at(device, i);
}

std::mutex noting;
std::map<const Rank*, std::vector<Range>> computed_tokens;

void note_term(const Rank& rank, Range tokens) {
  const std::lock_guard<std::mutex> lock(noting);
  const int device = attributes_of(rank.output.data()).device;
  expect_value("In compute_term, the current GPU", current_device(), device, 0,
               "compute_term needs its rank's GPU to be current. for_each_rank ensures that.");
  expect(tokens.begin < tokens.end && tokens.end <= rank.shape.tokens,
         text("With %zu tokens, compute_term is called for the range {%zu, %zu}.",
              rank.shape.tokens, tokens.begin, tokens.end),
         "It needs a range that is not empty, and lies within the tokens. With more chunks than "
         "tokens, leave the empty chunks out.");
  computed_tokens[&rank].push_back(tokens);
  products<<<1, 1, 0, rank.compute_stream>>>(rank.output.data(), tokens, rank.shape.width, device);
}

// Column c of b2 is c + 1.
std::vector<Rank> ranks_with_b2(Shape shape, const std::vector<int>& devices) {
  std::vector<float> b2(shape.width);
  std::iota(b2.begin(), b2.end(), 1.0f);
  std::vector<Rank> ranks;
  for (const int device : devices) {
    CHECK(cudaSetDevice(device));
    const Rank& rank = ranks.emplace_back(Rank{shape, {0, 1}, {{}, {}, {}, to_gpu(b2)}});
    for (const auto* array : {&rank.hidden, &rank.output}) {
      CHECK(cudaMemset(array->data(), 0, array->bytes()));
    }
  }
  finish_all_gpus();
  return ranks;
}

// A figure of the whole run so far. A kernel that never ran has none.
double so_far(const std::string& path) {
  const double value = manygpu::sim::read_report_figure(path.c_str());
  return std::isnan(value) ? 0 : value;
}

struct Traffic {
  double bytes;  // of copies between GPUs
  double nccl_calls;
  // For each GPU, the time in which it was busy and did not compute. This serves both transports,
  // although NCCL's work counts as kernels, and the ring's mostly as copies.
  std::valarray<double> exposed_seconds;
};

Traffic traffic_so_far() {
  finish_all_gpus();
  std::valarray<double> exposed(gpus().size());
  for (const int device : gpus()) {
    exposed[device] = so_far(text("gpus/%d/busy_seconds", device)) -
                      so_far(text("gpus/%d/by_kernel/products/kernel_seconds", device)) -
                      so_far(text("gpus/%d/by_kernel/add_bias/kernel_seconds", device));
  }
  return {so_far("total/peer_bytes") + so_far("total/staged_bytes"),
          so_far("gpus/0/by_kernel/ncclAllReduce/kernels"), exposed};
}

Traffic since(const Traffic& before) {
  const Traffic now = traffic_so_far();
  return {now.bytes - before.bytes, now.nccl_calls - before.nccl_calls,
          now.exposed_seconds - before.exposed_seconds};
}

// The all-reduces of a forward pass, with nothing else to do.
template <typename Transport>
Traffic all_reduces_alone(const Transport& transport, const std::vector<int>& devices, Shape shape,
                          size_t chunks) {
  const std::vector<Rank> ranks = ranks_with_b2(shape, devices);
  std::vector<Operand> outputs(ranks.size());
  for (size_t r = 0; r < ranks.size(); ++r)
    outputs[r] = {ranks[r].output.data(), ranks[r].reduce_stream};
  const Traffic before = traffic_so_far();
  for (size_t chunk = 0; chunk < std::min(chunks, shape.tokens); ++chunk) {
    transport.all_reduce(outputs, split(shape.tokens, chunks, chunk).size() * shape.width);
  }
  return since(before);
}

void expect_output(const std::string& with, const Rank& rank) {
  const size_t width = rank.shape.width;
  const std::vector<float> found = from_gpu(rank.output.data(), rank.output.size());
  std::vector<float> wanted(found.size());
  for (size_t i = 0; i < wanted.size(); ++i) {
    for (const int device : gpus()) wanted[i] += term_at(device, i);
  }
  const float times = found[0] - wanted[0];
  if (times != 1 && found[1] - wanted[1] == 2 * times) {
    fail(text("%s, the output has b2 added %.0f times.", with.c_str(), times),
         "The all-reduce adds up what the ranks give it. So add b2 on one rank before it, or on "
         "every rank after it.");
  }
  for (size_t i = 0; i < wanted.size(); ++i) wanted[i] += static_cast<float>(i % width + 1);
  const int device = attributes_of(rank.output.data()).device;
  expect_matrix(text("%s, in the output on GPU %d", with.c_str(), device), found, wanted, width);
}

// Judges forward(ranks), which may use `chunks` all-reduces. Returns the share of their time that
// the products hid.
template <typename Forward>
double judge_pass(const Communicator& communicator, Shape shape, size_t chunks,
                  const Forward& forward) {
  const std::string with = text("With %zu tokens%s and --transport %s", shape.tokens,
                                tested_exercise == 5 ? text(" in %zu chunks", chunks).c_str() : "",
                                communicator.transport().c_str());
  const std::vector<Rank> ranks = ranks_with_b2(shape, gpus());
  computed_tokens.clear();
  const Traffic before = traffic_so_far();
  const Watched call([&] { forward(ranks); });
  call.expect_all_finished();
  const Traffic pass = since(before);
  const Traffic alone = all_reduces_alone(communicator, gpus(), shape, chunks);

  const char* const only_the_output =
      "A rank's hidden columns are all that its rows of W2 need, so nothing is sent between the "
      "layers. Only the terms of the output are added up, each of them once.";
  expect(pass.nccl_calls <= chunks,
         text("%s, a pass makes %.0f all-reduces, but needs only %zu.", with.c_str(),
              pass.nccl_calls, chunks),
         only_the_output);
  expect(pass.bytes <= alone.bytes,
         text("%s, a pass copies more bytes between the GPUs than its all-reduce needs.",
              with.c_str()),
         only_the_output);
  for (const Rank& rank : ranks) {
    size_t count = 0;
    for (const Range tokens : computed_tokens[&rank]) count += tokens.size();
    expect_value(with + ", the number of tokens that a rank passes to compute_term", count,
                 shape.tokens, 0, "Every rank computes its term for every token, once.");
  }
  for (const Rank& rank : ranks) expect_output(with, rank);
  expect(call.figure("host/early_waits") == 0, "The host waits before it has queued all the work.",
         "An all-reduce follows the earlier work in its streams, and a stream can wait for an "
         "event. Let the host wait only at the end.");
  call.expect_no_default_stream();
  call.expect_gpus_overlap();
  // A rank that adds b2 alone comes last, and the others' all-reduces include a wait for it.
  return 1 - pass.exposed_seconds.min() / alone.exposed_seconds.min();
}

constexpr size_t kCapacity = 1000;  // floats in an all-reduce
// The ring comes last, because it leaves peer access enabled.
constexpr const char* kTransports[] = {"nccl", "ring"};

}  // namespace unit

// The GPU has less memory than one matrix of the last case takes.
UNIT_TEST(1) {
  const std::pair<Shape, Range> cases[] = {
      {{1, 5, 7}, {0, 3}}, {{1, 5, 7}, {3, 7}}, {{1, 5, 2}, {2, 2}}, {{1, 40, 500}, {250, 300}}};
  for (const auto& one : cases) {
    const Model model{one.first};
    const Range part = one.second;
    const size_t width = model.shape.width, hidden = model.shape.hidden, n = part.size();
    const Shard shard = load_shard(model, part);
    finish_all_gpus();
    const auto expect_array = [&](const char* name, const DeviceArray<float>& array, size_t size,
                                  const auto& element) {
      const std::string with =
          text("With width %zu and columns {%zu, %zu} of %zu", width, part.begin, part.end, hidden);
      expect_value(text("%s, the size of shard.%s", with.c_str(), name), array.size(), size, 0,
                   "A rank holds only its share: W1 is width × n, b1 has n elements, and W2 is "
                   "n × width. Only b2 is whole.");
      if (size > 0)
        expect_elements(with + ", shard." + name, from_gpu(array.data(), size), element);
    };
    expect_array("w1", shard.w1, width * n,
                 [&](size_t i) { return model.w1[i / n * hidden + part.begin + i % n]; });
    expect_array("b1", shard.b1, n, [&](size_t i) { return model.b1[part.begin + i]; });
    expect_array("w2", shard.w2, n * width,
                 [&](size_t i) { return model.w2[part.begin * width + i]; });
    expect_array("b2", shard.b2, width, [&](size_t i) { return model.b2[i]; });
  }
}

UNIT_TEST(2) {
  const std::pair<size_t, size_t> cases[] = {{1, 1}, {3, 128}, {37, 131}};
  for (const auto& [rows, columns] : cases) {
    for (const Activation activation : {kLinear, kGelu}) {
      std::vector<float> matrix = values(1, rows * columns);
      const std::vector<float> addends = values(2, columns);
      const DeviceArray<float> on_gpu = to_gpu(matrix), bias = to_gpu(addends);
      launch_add_bias(on_gpu.data(), rows, bias, activation, nullptr);
      bias_alone(matrix.data(), rows, columns, addends.data(), activation == kGelu);
      expect_matrix(text("With %zu × %zu values and %s", rows, columns,
                         activation == kGelu ? "kGelu" : "kLinear"),
                    from_gpu(on_gpu.data(), matrix.size()), matrix, columns);
    }
  }

  constexpr size_t kRows = 6, kColumns = size_t{2} * kBlockSize;
  const DeviceArray<float> zeros = to_gpu(std::vector(2 * kRows * kColumns, 0.0f));
  const DeviceArray<float> ones = to_gpu(std::vector(kColumns, 1.0f));
  lone_block = lone_thread = 0;
  add_bias<<<dim3(2, 2), kBlockSize>>>(zeros.data(), kRows, kColumns, ones.data(), kLinear);
  expect_value("With 6 rows and a grid 2 blocks high, the number of elements of the first thread",
               sum_of(from_gpu(zeros.data(), kRows * kColumns)), 3, 0,
               "Each thread has one column. Its rows are divided among the blocks along y.");
}

UNIT_TEST(3) {
  const Shape shape{7, 5, 11};
  const size_t width = shape.width;
  CHECK(cudaSetDevice(gpus()[0]));
  for (const Range columns : {Range{4, 7}, Range{0, 11}, Range{11, 11}}) {
    for (const Range part : {Range{0, 7}, Range{2, 5}}) {
      const size_t n = columns.size();
      const std::vector<float> w1 = values(1, width * n), b1 = values(2, n),
                               w2 = values(3, n * width), input = values(4, shape.tokens * width);
      std::vector<float> hidden = values(5, shape.tokens * n), output = values(6, input.size());
      const Rank rank{
          shape, columns, {to_gpu(w1), to_gpu(b1), to_gpu(w2), to_gpu(values(7, width))}};
      const DeviceArray<float> earlier[] = {to_gpu(input), to_gpu(hidden), to_gpu(output)};
      queue_copy(rank.input, earlier[0], rank.compute_stream);
      queue_copy(rank.hidden, earlier[1], rank.compute_stream);
      queue_copy(rank.output, earlier[2], rank.compute_stream);
      expect_only_queued(Watched([&] { compute_term(rank, part); }));

      for (size_t token = part.begin; token < part.end; ++token) {
        float* const row = hidden.data() + token * n;
        multiply_row(&input[token * width], w1, row, n);
        bias_alone(row, 1, n, b1.data(), true);
        multiply_row(row, w2, &output[token * width], width);
      }
      const std::string with = text("With width %zu, %zu columns and tokens {%zu, %zu} of %zu, in ",
                                    width, n, part.begin, part.end, shape.tokens);
      expect_matrix(with + "`hidden`",
                    from_gpu(rank.hidden.data(), hidden.size(), rank.compute_stream), hidden, n);
      expect_matrix(with + "`output`",
                    from_gpu(rank.output.data(), output.size(), rank.compute_stream), output, width,
                    n > 0 ? "" : "A rank with no columns must still write its zeros.");
    }
  }
}

UNIT_TEST(4) {
  for (const char* const transport : kTransports) {
    const Communicator communicator(transport, gpus(), kCapacity);
    judge_pass(communicator, {7, 5, 3}, 1,
               [&](const std::vector<Rank>& ranks) { forward_whole(ranks, gpus(), communicator); });
  }
}

UNIT_TEST(5) {
  for (const char* const transport : kTransports) {
    const Communicator communicator(transport, gpus(), kCapacity);
    const auto hidden_share = [&](Shape shape, size_t chunks) {
      return judge_pass(communicator, shape, chunks, [&](const std::vector<Rank>& ranks) {
        forward_chunked(ranks, gpus(), communicator, chunks);
      });
    };
    hidden_share({7, 5, 3}, 3);
    hidden_share({2, 5, 3}, 5);
    // At best, all but the last of the eight all-reduces are hidden.
    const double share = hidden_share({16, 6, 3}, 8);
    for (const auto& [rank, ranges] : computed_tokens) {
      expect_value("With 16 tokens in 8 chunks, the number of a rank's calls of compute_term",
                   ranges.size(), 8, 0, "Compute one chunk at a time.");
    }
    expect(share >= 0.5,
           text("With --transport %s, the products hide %.0f%% of the time of 8 all-reduces, but "
                "should hide at least half.",
                transport, 100 * std::max(share, 0.0)),
           "A stream runs its work in order, so give the all-reduces the reduce stream. Each must "
           "wait for its own chunk only, and the compute stream must not wait for it.");
  }
}

UNIT_TEST(6) {
  const Shape shapes[] = {{10, 100, 400}, {7, 5, 11}};
  for (std::vector<int> devices = gpus(); !devices.empty(); devices.pop_back()) {
    const Ring ring(devices, kCapacity);
    for (const Shape shape : shapes) {
      const double measured = all_reduces_alone(ring, devices, shape, 1).bytes;
      const size_t predicted = predict_link_bytes(shape, devices.size());
      expect(predicted == measured,
             text("For %zu ranks, %zu tokens, width %zu and %zu hidden columns, you predict %zu "
                  "bytes, and the links carried %.0f.",
                  devices.size(), shape.tokens, shape.width, shape.hidden, predicted, measured));
    }
  }
}
