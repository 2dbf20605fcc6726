#include <cmath>
#include <utility>

#include "common/sample.h"
#include "tools/unit_tests/harness.h"

struct Rank;

namespace unit {

// In these two, one thread does it all.
inline __host__ __device__ void activate_alone(float* y, const float* b, size_t rows, size_t n) {
  for (size_t i = 0; i < n; ++i) y[i] = tanhf(y[i] + b[i % rows]);
}

inline __host__ __device__ void differentiate_alone(float* d, const float* y, float* sums,
                                                    size_t rows, size_t n) {
  for (size_t i = 0; i < n; ++i) {
    d[i] -= d[i] * y[i] * y[i];
    sums[i % rows] += d[i];
  }
}

void fake_forward(const Rank& rank);
void fake_backward(const Rank& rank, size_t l);

}  // namespace unit

#define STUB_1                                                 \
  if (blockIdx.x + blockIdx.y + threadIdx.x == 0) {            \
    unit::activate_alone(values, biases, rows, rows* columns); \
  }                                                            \
  return
#define STUB_2                                                                       \
  if (blockIdx.x + blockIdx.y + threadIdx.x == 0) {                                  \
    unit::differentiate_alone(deltas, outputs, bias_gradients, rows, rows* columns); \
  }                                                                                  \
  return
#define ENTER_1 \
  if (unit::sits_out(blockIdx.y * gridDim.x + blockIdx.x, threadIdx.x)) return
#define ENTER_2 ENTER_1
#define STUB_3 return unit::fake_forward(rank)
#define STUB_4 return unit::fake_backward(rank, l)

#include LESSON_FILE

namespace unit {

using Floats = std::vector<float>;

// Between -0.5 and 0.5. Each seed gives other ones.
Floats values(size_t seed, size_t n) {
  Floats all(n);
  for (size_t i = 0; i < n; ++i) all[i] = noise(seed << 20 | i) - 0.5f;
  return all;
}

Floats fill(const DeviceArray<float>& array, size_t seed) {
  Floats all = values(seed, array.size());
  upload(array, all);
  return all;
}

void expect_array(const std::string& name, const DeviceArray<float>& array, const Floats& wanted,
                  cudaStream_t stream = nullptr, const std::string& advice = "") {
  if (wanted.empty()) return;
  const Floats seen = from_gpu(array.data(), wanted.size(), stream);
  for (size_t i = 0; i < seen.size(); ++i) {
    if (absolute_error(seen[i], wanted[i]) <= 1e-4) continue;
    finish_all_gpus();  // If a race is the cause, the simulator now names its lines.
    fail(text("%s[%zu] is %.5g, but should be %.5g.", name.c_str(), i, seen[i], wanted[i]), advice);
  }
}

struct KernelCase {
  size_t rows, columns;
  unsigned high;  // gridDim.y

  dim3 blocks() const { return {static_cast<unsigned>(divide_up(rows, kBlockSize)), high}; }
  std::string with() const {
    return text("With %zu rows, %zu columns and gridDim.y = %u, ", rows, columns, high);
  }
};

const KernelCase kKernelCases[] = {{3, 2, 1}, {131, 11, 4}, {5, 2, 3}, {5, 0, 1}};

// launch(blocks, matrix, rows, columns) must leave a matrix of halves to many threads.
template <typename Launch>
void expect_shared_out(const Launch& launch) {
  const KernelCase one{4, 6, 3};
  const DeviceArray<float> matrix = to_gpu(Floats(one.rows * one.columns, 0.5f));
  lone_block = lone_thread = 0;
  launch(one.blocks(), matrix.data(), one.rows, one.columns);
  const Floats seen = from_gpu(matrix.data(), matrix.size());
  const size_t changed = seen.size() - std::count(seen.begin(), seen.end(), 0.5f);
  expect(changed <= one.columns / one.high,
         one.with() + text("the first thread alone changes %zu elements.", changed),
         "A thread has one row, and only its block's share of the columns.");
}

// A network with no square matrix, so that no two sizes can be confused.
const std::vector<int> kSizes = {5, 131, 7, 3};

// ---- A stand-in for the network, for the tests of a whole step ----

constexpr size_t kFaked = 64;  // of each layer's gradients; the others are zero

struct Progress {
  int passes = 0;                       // forward
  size_t pending = 0;                   // layers of the backward pass
  cudaEvent_t backward_done = nullptr;  // if there is one to record
};
Progress progress[kMaxRanks];  // by GPU

__host__ __device__ float factor_at(size_t parameter) { return 1.0f + parameter % 7; }

__global__ void set_all(float* to, size_t n, float value) {
  for (size_t i = 0; i < n; ++i) to[i] = value;
}

// It takes so long that the host is far ahead of the GPUs.
__global__ void linger() { __nanosleep(1'000'000); }

__global__ void fake_gradients(float* gradients, Range part, const float* deltas, size_t n) {
  float sum = 0;
  for (size_t i = 0; i < n; ++i) sum += deltas[i];
  for (size_t i = part.begin; i < part.end; ++i) gradients[i] = factor_at(i) * sum;
}

Progress& progress_of(const Rank& rank, const char* function) {
  const int device = attributes_of(rank.parameters.data()).device;
  expect_value(text("In %s, the current GPU", function), current_device(), device, 0,
               "It needs its rank's GPU to be current. for_each_rank ensures that, and all_reduce "
               "leaves any GPU current.");
  return progress[device];
}

void fake_forward(const Rank& rank) {
  Progress& own = progress_of(rank, "forward");
  own.pending = rank.layers.size();
  const DeviceArray<float>& outputs = rank.activations.back();
  set_all<<<1, 1, 0, rank.compute_stream>>>(outputs.data(), outputs.size(), ++own.passes);
}

void fake_backward(const Rank& rank, size_t l) {
  Progress& own = progress_of(rank, "backward_layer");
  expect(l < rank.layers.size() && (rank.examples == 0 || l + 1 == own.pending--),
         text("backward_layer is called for layer %zu out of order.", l),
         "After the forward pass, go through all layers once, from the last to the first.");
  const Layer& layer = rank.layers[l];
  const size_t n = layer.end - layer.weights;
  linger<<<1, 1, 0, rank.compute_stream>>>();
  CHECK(cudaMemsetAsync(rank.gradients.data() + layer.weights, 0, n * sizeof(float),
                        rank.compute_stream));
  fake_gradients<<<1, 1, 0, rank.compute_stream>>>(
      rank.gradients.data(), {layer.weights, layer.weights + std::min(n, kFaked)},
      rank.deltas.back().data(), rank.deltas.back().size());
  if (l == 0 && own.backward_done != nullptr) {
    CHECK(cudaEventRecord(own.backward_done, rank.compute_stream));
  }
}

float target_of(size_t example) { return -static_cast<float>(example * example); }

void prepare(const Trainer& trainer) {
  size_t example = 0;
  for (size_t r = 0; r < trainer.ranks.size(); ++r) {
    const Rank& rank = trainer.ranks[r];
    CHECK(cudaSetDevice(trainer.devices[r]));
    progress[trainer.devices[r]] = {};
    Floats targets;
    for (int i = 0; i < rank.examples; ++i) {
      targets.insert(targets.end(), rank.layers.back().outputs, target_of(example++));
    }
    upload(rank.targets, targets);
    for (const auto* array :
         {&rank.parameters, &rank.gradients, &rank.activations.back(), &rank.deltas.back()}) {
      CHECK(cudaMemset(array->data(), 0, array->bytes()));
    }
  }
  finish_all_gpus();
}

void reduce_everything(const Trainer& trainer) {
  std::vector<Operand> all(trainer.ranks.size());
  for (size_t r = 0; r < all.size(); ++r) {
    all[r] = {trainer.ranks[r].gradients.data(), trainer.ranks[r].compute_stream};
  }
  trainer.communicator.all_reduce(all, trainer.ranks[0].gradients.size());
}

// On three GPUs.
void expect_right_steps(void (*queue_step)(const Trainer&), bool in_buckets) {
  const std::pair<size_t, const char*> cases[] = {
      {6, ""},
      {7,
       "Here the shares are 3, 2 and 2 examples, so a mean of the ranks' means is not the batch's "
       "mean. Every example must have the same weight, whichever rank it is on."},
      {2,
       "Here one rank has no examples. It must still set its gradients, take part in every "
       "all-reduce, and update its replica."}};
  constexpr int kSteps = 2;
  const Network network({3, 4, 6, 4, 3});
  for (const std::string transport : {"nccl", "ring"}) {
    for (const auto& [batch, advice] : cases) {
      const Trainer trainer(network, batch, 30, gpus(), transport);
      prepare(trainer);
      const Watched steps([&] {
        for (int step = 0; step < kSteps; ++step) queue_step(trainer);
      });
      expect_only_queued(steps);

      double sum = 0;
      for (int step = 1; step <= kSteps; ++step) {
        for (size_t i = 0; i < batch; ++i) {
          sum += network.layers.back().outputs * (static_cast<double>(step) - target_of(i));
        }
      }
      Floats wanted(network.parameters);
      for (size_t i = 0; i < wanted.size(); ++i) {
        wanted[i] = static_cast<float>(-trainer.learning_rate * factor_at(i) * sum / batch);
      }
      for (size_t r = 0; r < trainer.ranks.size(); ++r) {
        expect_array(text("After two steps from zero with a batch of %zu, on rank %zu, parameters",
                          batch, r),
                     trainer.ranks[r].parameters, wanted, trainer.ranks[r].compute_stream, advice);
      }
      finish_all_gpus();
      if (transport != "ring") continue;

      const Watched one([&] { reduce_everything(trainer); });
      finish_all_gpus();
      expect_value("The number of all-reduces in a step",
                   steps.figure("total/copies") / one.figure("total/copies") / kSteps,
                   in_buckets ? trainer.buckets.size() : 1, 0,
                   "Each all-reduce has a latency, so make only those that the task asks for.");
    }
  }
}

// The modelled microseconds that `work` takes in rank 0's compute stream. The first of the two
// calls brings the ranks into step.
template <typename Work>
double microseconds_of(const Trainer& trainer, const Work& work) {
  CHECK(cudaSetDevice(trainer.devices[0]));
  const TimedEvent marks[2];
  for_each_rank(trainer.devices,
                [&](int r) { linger<<<1, 1, 0, trainer.ranks[r].compute_stream>>>(); });
  for (const TimedEvent& mark : marks) {
    work();
    CHECK(cudaSetDevice(trainer.devices[0]));
    CHECK(cudaEventRecord(mark, trainer.ranks[0].compute_stream));
  }
  finish_all_gpus();
  float milliseconds = 0;
  CHECK(cudaEventElapsedTime(&milliseconds, marks[0], marks[1]));
  return 1000.0 * milliseconds;
}

// Holds up the all-reduces for twice as long as the backward pass takes.
void expect_backward_pass_goes_on(const Trainer& trainer) {
  const Rank& rank = trainer.ranks[0];
  CHECK(cudaSetDevice(trainer.devices[0]));
  const TimedEvent released, backward_done;
  progress[trainer.devices[0]].backward_done = backward_done;
  for (size_t i = 0; i < 2 * rank.layers.size(); ++i) linger<<<1, 1, 0, rank.reduce_stream>>>();
  CHECK(cudaEventRecord(released, rank.reduce_stream));
  step_overlapped(trainer);
  finish_all_gpus();
  progress[trainer.devices[0]].backward_done = nullptr;
  float milliseconds = 0;
  CHECK(cudaEventElapsedTime(&milliseconds, backward_done, released));
  expect(milliseconds > 0, "When the all-reduces are slow, the backward pass waits for them.",
         "No layer needs the sums of another. Let the compute stream wait for the reduce stream "
         "only once, before the update.");
}

}  // namespace unit

UNIT_TEST(1) {
  for (const KernelCase& one : kKernelCases) {
    const size_t n = one.rows * one.columns;
    Floats matrix = values(1, n + 1);  // The last element must stay as it is.
    const Floats biases = values(2, one.rows);
    const DeviceArray<float> y = to_gpu(matrix), b = to_gpu(biases);
    activate<<<one.blocks(), kBlockSize>>>(y.data(), b.data(), one.rows, one.columns);
    activate_alone(matrix.data(), biases.data(), one.rows, n);
    expect_array(one.with() + "values", y, matrix);
  }
  const DeviceArray<float> b = to_gpu(Floats(kBlockSize, 1));
  expect_shared_out([&](dim3 blocks, float* y, size_t rows, size_t columns) {
    activate<<<blocks, kBlockSize>>>(y, b.data(), rows, columns);
  });
}

UNIT_TEST(2) {
  for (const KernelCase& one : kKernelCases) {
    const size_t n = one.rows * one.columns;
    Floats matrix = values(1, n + 1), sums = values(2, one.rows);
    const Floats outputs = values(3, n + 1);
    const DeviceArray<float> d = to_gpu(matrix), y = to_gpu(outputs), b = to_gpu(sums);
    const Watched launch([&] {
      activate_backward<<<one.blocks(), kBlockSize>>>(d.data(), y.data(), b.data(), one.rows,
                                                      one.columns);
    });
    differentiate_alone(matrix.data(), outputs.data(), sums.data(), one.rows, n);
    expect_array(one.with() + "deltas", d, matrix);
    expect_array(one.with() + "bias_gradients", b, sums);
    const double atomics = launch.figure("total/atomics");
    expect(atomics <= one.rows * one.high,
           one.with() + text("the kernel makes %.0f atomic additions.", atomics),
           "Atomics on one address run one after another. Add up a thread's deltas in a variable "
           "first.");
  }
  const DeviceArray<float> y = to_gpu(Floats(kBlockSize, 0.5f)), b = to_gpu(Floats(kBlockSize));
  expect_shared_out([&](dim3 blocks, float* d, size_t rows, size_t columns) {
    activate_backward<<<blocks, kBlockSize>>>(d, y.data(), b.data(), rows, columns);
  });
}

UNIT_TEST(3) {
  for (const size_t examples : {34, 0}) {
    const Rank rank(Network(kSizes), examples);
    const Floats parameters = fill(rank.parameters, 1);
    for (const DeviceArray<float>& matrix : rank.activations) fill(matrix, 2);
    Floats x = fill(rank.activations[0], 3);
    expect_only_queued(Watched([&] { forward(rank); }));

    for (size_t l = 0; l < rank.layers.size(); ++l) {
      const Layer& layer = rank.layers[l];
      const size_t rows = layer.outputs, inputs = layer.inputs;
      Floats y(rows * examples);
      for (size_t i = 0; i < y.size(); ++i) {
        for (size_t k = 0; k < inputs; ++k) {
          y[i] += parameters[layer.weights + k * rows + i % rows] * x[i / rows * inputs + k];
        }
      }
      activate_alone(y.data(), &parameters[layer.biases], rows, y.size());
      expect_array(text("With %zu inputs, %zu outputs and %zu examples, activations[%zu]", inputs,
                        rows, examples, l + 1),
                   rank.activations[l + 1], y, rank.compute_stream);
      x = y;
    }
    finish_all_gpus();
  }
}

UNIT_TEST(4) {
  for (const size_t examples : {34, 0}) {
    const Rank rank(Network(kSizes), examples);
    const Floats parameters = fill(rank.parameters, 1);
    for (size_t l = rank.layers.size(); l-- > 0;) {
      const Layer& layer = rank.layers[l];
      const size_t rows = layer.outputs, inputs = layer.inputs;
      const Floats x = fill(rank.activations[l], 2);
      const Floats y = fill(rank.activations[l + 1], 3);
      Floats d = fill(rank.deltas[l], 4), gradients = fill(rank.gradients, 5);
      if (l > 0) fill(rank.deltas[l - 1], 6);
      expect_only_queued(Watched([&] { backward_layer(rank, l); }));

      std::fill(gradients.data() + layer.weights, gradients.data() + layer.end, 0.0f);
      differentiate_alone(d.data(), y.data(), &gradients[layer.biases], rows, d.size());
      Floats earlier(x.size());
      for (size_t i = 0; i < d.size(); ++i) {
        for (size_t k = 0; k < inputs; ++k) {
          const size_t weight = layer.weights + k * rows + i % rows, input = i / rows * inputs + k;
          gradients[weight] += d[i] * x[input];
          earlier[input] += d[i] * parameters[weight];
        }
      }
      const std::string with =
          text("With %zu examples, after layer %zu, whose W begins at %zu and b at %zu, ", examples,
               l, layer.weights, layer.biases);
      expect_array(with + "gradients", rank.gradients, gradients, rank.compute_stream,
                   examples > 0 ? ""
                                : "A rank with no examples still holds the sums of the step "
                                  "before. It must add zeros to the next all-reduce.");
      if (l == 0) continue;
      expect_array(with + "deltas[l - 1]", rank.deltas[l - 1], earlier, rank.compute_stream);
    }
    finish_all_gpus();
  }
}

UNIT_TEST(5) { expect_right_steps(step_serial, /*in_buckets=*/false); }

UNIT_TEST(6) {
  expect_right_steps(step_overlapped, /*in_buckets=*/true);

  // Only the last bucket has no backward pass to hide behind, and it is small.
  const Network network({4, 256, 256, 256, 3});
  for (const char* const transport : {"nccl", "ring"}) {
    const Trainer trainer(network, 3, 20'000, gpus(), transport);
    prepare(trainer);
    const double step = microseconds_of(trainer, [&] { step_overlapped(trainer); });
    const double reduction = microseconds_of(trainer, [&] { reduce_everything(trainer); });
    const double computation = microseconds_of(trainer, [&] {
      const Rank& rank = trainer.ranks[0];
      CHECK(cudaSetDevice(trainer.devices[0]));
      fake_forward(rank);
      start_backward(rank, 1);
      for (size_t l = rank.layers.size(); l > 0; --l) fake_backward(rank, l - 1);
      update(rank, 0);
    });
    expect(step - computation <= 0.6 * reduction,
           text("With --transport %s, the all-reduces overlap the backward pass too little: they "
                "add %.0f µs to a step, and may add %.0f µs (modelled).",
                transport, step - computation, 0.6 * reduction),
           "A bucket's all-reduce belongs in the reduce streams, and waits for an event that is "
           "recorded right after that bucket's layers. The compute stream waits for the reduce "
           "stream only before the update.");
    expect_backward_pass_goes_on(trainer);
  }
}
