// Lesson 18, edition 1: tensor parallelism, for two layers that are too large for one GPU.
//
// They are a transformer's MLP block: output = GELU(input W1 + b1) W2 + b2, with a row per token.
// Each rank holds some columns of W1 and the same rows of W2. From them it computes one term of the
// output, and one all-reduce adds up the terms. All matrices are stored row by row.
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp lessons/18_tensor_parallel/main.cu -lcublas

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "common/lesson.h"
#include "common/sample.h"
#include "support/blas.h"
#include "support/communicator.h"
#include "support/priority_stream.h"
#include "support/wait_for_all.h"

using namespace manygpu;
using Row = std::vector<double>;  // of the host's reference

constexpr unsigned kBlockSize = 128;
constexpr size_t kLongestSide = size_t{1} << 28;  // cuBLAS takes sizes as int.

struct Shape {
  size_t tokens;  // rows of the input and of the output
  size_t width;   // columns of the input and of the output
  size_t hidden;  // columns between the two layers
};

std::vector<float> random_matrix(size_t seed, size_t rows, size_t columns, double variance = 1) {
  const auto scale = static_cast<float>(std::sqrt(12 * variance));
  std::vector<float> values(rows * columns);
  for (size_t i = 0; i < rows * columns; ++i) values[i] = scale * (noise((seed << 60) + i) - 0.5f);
  return values;
}

// As in a text, each token is a word, and equal words have equal rows in the input. So the host
// needs to compute only kWords rows to know the whole output.
constexpr size_t kWords = by_backend(64, 5);
size_t word_of(size_t token) { return static_cast<size_t>(noise(token) * kWords); }

// The whole block, on the host. These variances keep the values of each layer near 1 in size.
struct Model {
  Shape shape;
  std::vector<float> w1 = random_matrix(1, shape.width, shape.hidden, 1.0 / shape.width);
  std::vector<float> w2 = random_matrix(2, shape.hidden, shape.width, 1.0 / shape.hidden);
  std::vector<float> b1 = random_matrix(3, 1, shape.hidden), b2 = random_matrix(4, 1, shape.width);
  std::vector<float> words = random_matrix(5, kWords, shape.width);
};

// One rank's part of it, for n of the hidden columns. Here W1 is width × n, and W2 is n × width.
struct Shard {
  DeviceArray<float> w1, b1, w2, b2;
};

// The rank's GPU is current, and the caller waits for it afterwards. `columns` may be empty.
Shard load_shard(const Model& model, Range columns) {
  // EXERCISE 1: Return new arrays on the GPU with these columns of W1 and b1, the rows of W2 that
  // have the same numbers, and all of b2. There is no room for a whole matrix. (about 13 lines)
  todo(1);
  // END EXERCISE
}

enum Activation { kLinear, kGelu };

// Thread x of the grid has column x. The grid may be wider than the matrix, and have fewer rows.
__global__ void add_bias(float* __restrict__ values, size_t rows, size_t columns,
                         const float* __restrict__ bias, Activation activation) {
  // EXERCISE 2: Add its column's bias to each element, and then apply GELU if `activation` asks for
  // it. Blocks that differ in blockIdx.y divide the rows among them. (about 8 lines)
  todo(2);
  // END EXERCISE
}

// `values` has `rows` rows, each as long as `bias`. Neither number may be 0.
void launch_add_bias(float* values, size_t rows, const DeviceArray<float>& bias,
                     Activation activation, cudaStream_t stream) {
  const dim3 blocks(divide_up(bias.size(), kBlockSize), std::min<size_t>(1 + rows / 16, 65535));
  add_bias<<<blocks, kBlockSize, 0, stream>>>(values, rows, bias.size(), bias.data(), activation);
  CHECK(cudaGetLastError());
}

struct Rank {
  float* input_row(size_t token) const { return input.data() + token * shape.width; }
  float* hidden_row(size_t token) const { return hidden.data() + token * columns.size(); }
  float* output_row(size_t token) const { return output.data() + token * shape.width; }

  Shape shape;
  Range columns;  // its share of the hidden columns
  Shard shard;
  DeviceArray<float> input{shape.tokens * shape.width};  // the same on all ranks
  DeviceArray<float> hidden{shape.tokens * columns.size()};
  DeviceArray<float> output{shape.tokens * shape.width};
  Stream compute_stream{};
  PriorityStream reduce_stream{};
  Event computed{};
  BlasHandle blas{compute_stream};
};

// The rank's GPU is current, and `tokens` is not empty. The host must not wait.
void compute_term(const Rank& rank, Range tokens) {
  // EXERCISE 3: In the compute stream, set these tokens' rows of `hidden` to GELU(input W1 + b1),
  // and of `output` to hidden W2, without b2. With no columns, that term is zero. (about 14 lines)
  todo(3);
  // END EXERCISE
}

// for_each_rank(devices, work) calls work(r) for every rank r, with that rank's GPU current.
void forward_whole(const std::vector<Rank>& ranks, const std::vector<int>& devices,
                   const Communicator& communicator) {
  // EXERCISE 4: When this returns, every rank's `output` must hold the block's output, b2 included.
  // Use one all-reduce. The host waits only at the end. (about 11 lines)
  todo(4);
  // END EXERCISE
}

void forward_chunked(const std::vector<Rank>& ranks, const std::vector<int>& devices,
                     const Communicator& communicator, size_t chunks) {
  // EXERCISE 5: The same result, with the tokens split into `chunks` chunks, of which some may be
  // empty. A chunk's all-reduce must run while the next chunk is computed. (about 17 lines)
  todo(5);
  // END EXERCISE
}

size_t predict_link_bytes(Shape shape, size_t ranks) {
  // EXERCISE 6: Return the bytes that all ranks together send in one forward pass, if the
  // all-reduce is a ring. Work it out on paper before you measure it. (about 3 lines)
  todo(6);
  // END EXERCISE
}

std::vector<Rank> make_ranks(const Model& model, const std::vector<int>& devices) {
  std::vector<float> input;
  for (size_t token = 0; token < model.shape.tokens; ++token) {
    const float* const row = &model.words[word_of(token) * model.shape.width];
    input.insert(input.end(), row, row + model.shape.width);
  }
  std::vector<Rank> ranks;
  for (size_t r = 0; r < devices.size(); ++r) {
    CHECK(cudaSetDevice(devices[r]));
    const Range columns = split(model.shape.hidden, devices.size(), r);
    const Rank& rank = ranks.emplace_back(Rank{model.shape, columns, load_shard(model, columns)});
    CHECK(cudaMemcpy(rank.input.data(), input.data(), rank.input.bytes(), cudaMemcpyHostToDevice));
  }
  synchronize(devices);
  return ranks;
}

Row host_layer(const Row& input, const float* weights, const std::vector<float>& bias) {
  Row sums(bias.begin(), bias.end());
  double *const first = sums.data(), *const last = first + sums.size();
  for (const double factor : input) {
    for (double* sum = first; sum != last; ++sum) *sum += factor * *weights++;
  }
  return sums;
}

// The undivided block's output for each word, in double precision.
std::vector<Row> reference(const Model& model) {
  std::vector<Row> outputs(kWords);
#pragma omp parallel for
  for (size_t word = 0; word < kWords; ++word) {
    const float* const row = &model.words[word * model.shape.width];
    Row hidden = host_layer(Row(row, row + model.shape.width), model.w1.data(), model.b1);
    for (double& x : hidden) x *= std::erfc(-x / std::sqrt(2.0)) / 2;
    outputs[word] = host_layer(hidden, model.w2.data(), model.b2);
  }
  return outputs;
}

// Compares every element, and then makes it a NaN, so that no later variant passes with it.
double take_max_error(const Rank& rank, const std::vector<Row>& expected) {
  std::vector<float> output(rank.output.size());
  CHECK(cudaMemcpy(output.data(), rank.output.data(), rank.output.bytes(), cudaMemcpyDeviceToHost));
  CHECK(cudaMemset(rank.output.data(), 0xff, rank.output.bytes()));
  CHECK(cudaDeviceSynchronize());
  const float* found = output.data();
  double error = 0;
  for (size_t token = 0; token < rank.shape.tokens; ++token) {
    for (double x : expected[word_of(token)]) error = std::max(error, absolute_error(*found++, x));
  }
  return error;
}

int main(int argc, char** argv) {
  const Lesson lesson{"18_tensor_parallel",
                      "Runs a transformer's MLP block, with its weights split over the GPUs.",
                      "the width of a token's row",
                      by_backend<size_t>(4096, 512),
                      by_backend<size_t>(5, 1),
                      {"whole", "chunked"},
                      kLongestSide / 4};
  size_t tokens = by_backend(4096, 512), hidden = 0, chunks = by_backend(4, 2);
  std::string transport;
  Flags flags;
  flags.add_count("--tokens", "rows of the input", &tokens, 1, kLongestSide);
  flags.add_count("--hidden", "hidden columns (default 4 times --size)", &hidden, 1, kLongestSide);
  flags.add_count("--chunks", "parts of the tokens in the variant chunked", &chunks, 1, 1024);
  add_transport_flag(&flags, &transport);
  const Options options = parse_options(lesson, argc, argv, flags);
  const std::vector<int>& devices = options.devices;
  const size_t width = options.size;
  if (hidden == 0) hidden = 4 * width;

  // The weights and the hidden values are divided, but each rank has a whole input and output.
  const double weights = 2.0 * width * hidden, copies = 2.0 * tokens * width * devices.size();
  const double bytes = sizeof(float) * (weights + copies + 1.0 * tokens * hidden);
  const double host_bytes = sizeof(float) * (weights + copies + 3 * kWords * (width + hidden));
  require_memory(devices, bytes, host_bytes);
  const Communicator communicator(transport, devices, tokens * width);
  const Model model{{tokens, width, hidden}};
  const std::vector<Rank> ranks = make_ranks(model, devices);
  const std::vector<Row> expected = reference(model);
  const double tolerance = 1e-6 * std::sqrt(1e4 + width + hidden);  // Rounding errors add up.

  Report report(options);
  report.add_text("transport", communicator.transport());
  report.add_count("tokens", tokens);
  report.add_count("hidden", hidden);
  report.add_count("predicted_bytes", predict_link_bytes(model.shape, ranks.size()));
  for (const std::string& variant : lesson.variants) {
    if (!options.runs(variant)) continue;
    const double seconds = median_seconds(variant.c_str(), options.repeat, [&] {
      if (variant == "whole") forward_whole(ranks, devices, communicator);
      if (variant == "chunked") forward_chunked(ranks, devices, communicator, chunks);
    });
    std::vector<double> errors(ranks.size());
    for_each_rank(devices, [&](int r) { errors[r] = take_max_error(ranks[r], expected); });
    const double error = *std::max_element(errors.begin(), errors.end());
    report.add((variant + "_error").c_str(), error);
    report.add_variant(variant, {error <= tolerance, seconds, bytes});
  }
  return report.finish();
}
