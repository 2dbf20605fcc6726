// Lesson 17, edition 1: data-parallel training of a small neural network.
//
// Every rank holds a replica of the network, and a share of the batch. It computes the gradient for
// its share, an all-reduce adds up the ranks' gradients, and all ranks take the same step. Matrices
// are stored column by column, as cuBLAS expects, and each example is a column.
//
//   nvcc -O3 -arch=native -I. -Xcompiler=-fopenmp lessons/17_data_parallel/main.cu -lcublas

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

#include "common/grid.h"
#include "common/lesson.h"
#include "support/blas.h"
#include "support/communicator.h"
#include "support/priority_stream.h"
#include "support/training/network.h"
#include "support/training/reference.h"
#include "support/training/task.h"
#include "support/wait_for_all.h"

using namespace manygpu;

constexpr unsigned kBlockSize = 128;
[[maybe_unused]] constexpr float kOne = 1, kZero = 0;  // cuBLAS takes alpha and beta by address.

// In this kernel and the next, thread x of the grid has row x, if there is one. Blocks that differ
// in blockIdx.y divide the columns among them. There may be more or fewer columns than gridDim.y.
__global__ void activate(float* __restrict__ values, const float* __restrict__ biases, size_t rows,
                         size_t columns) {
  // EXERCISE 1: Afterwards, each value must be the tanh of its old value plus its row's bias.
  // (about 7 lines)
  todo(1);
  // END EXERCISE
}

// The chain rule for `activate`, whose results are `outputs`.
__global__ void activate_backward(float* __restrict__ deltas, const float* __restrict__ outputs,
                                  float* bias_gradients, size_t rows, size_t columns) {
  // EXERCISE 2: Afterwards, each delta must have been multiplied by the slope of tanh, which is
  // 1 - output², and each row's new deltas added to its bias gradient. A thread may add to
  // that only once. (about 10 lines)
  todo(2);
  // END EXERCISE
}

// The grid of both kernels, for blocks of kBlockSize threads. It is never empty.
dim3 blocks_for(size_t rows, size_t columns) {
  const size_t high = std::clamp<size_t>(divide_up(columns, 32), 1, 1024);
  return {static_cast<unsigned>(divide_up(rows, kBlockSize)), static_cast<unsigned>(high)};
}

// An example's loss is half the squared distance of its output from its target.
__global__ void loss_backward(float* __restrict__ deltas, const float* __restrict__ outputs,
                              const float* __restrict__ targets, size_t n, float scale) {
  const size_t i = thread_index();
  if (i < n) deltas[i] = scale * (outputs[i] - targets[i]);
}

// Layer l reads activations[l] and writes activations[l + 1]. deltas[l] is the gradient of the loss
// with respect to what it wrote. Each is a matrix with a column for each of the rank's examples.
struct Rank {
  Rank(const Network& network, size_t share)
      : layers(network.layers),
        examples(static_cast<int>(share)),
        parameters(network.parameters),
        gradients(network.parameters),
        targets(layers.back().outputs * share),
        ready(layers.size()) {
    activations.emplace_back(layers.front().inputs * share);
    for (const Layer& layer : layers) {
      activations.emplace_back(layer.outputs * share);
      deltas.emplace_back(layer.outputs * share);
    }
  }

  std::vector<Layer> layers;
  int examples;  // may be 0
  DeviceArray<float> parameters, gradients, targets;
  std::vector<DeviceArray<float>> activations, deltas;
  Stream compute_stream;
  PriorityStream reduce_stream;
  BlasHandle blas{compute_stream};  // Its routines run in that stream.
  std::vector<Event> ready;         // one event per bucket
  Event all_reduced;
};

// The next four functions need the rank's GPU to be current, and only queue work in its compute
// stream. The host must never wait in them.
void forward(const Rank& rank) {
  // EXERCISE 3: For each layer in turn, its outputs must become tanh(W X + b), where X holds its
  // inputs. (about 12 lines)
  todo(3);
  // END EXERCISE
}

// Sets the last layer's deltas. The loss that the backward pass then differentiates is `scale`
// times the sum of the losses of the rank's examples.
void start_backward(const Rank& rank, float scale) {
  const size_t n = rank.targets.size();
  if (n == 0) return;
  loss_backward<<<divide_up(n, kBlockSize), kBlockSize, 0, rank.compute_stream>>>(
      rank.deltas.back().data(), rank.activations.back().data(), rank.targets.data(), n, scale);
  CHECK(cudaGetLastError());
}

// It needs deltas[l], which `activate_backward` turns into the matrix D.
void backward_layer(const Rank& rank, size_t l) {
  // EXERCISE 4: Afterwards, the layer's part of `gradients` must hold D Xᵀ for W, and the sums of
  // D's rows for b, whatever it held before. With no examples, that is all zeros. deltas[l - 1]
  // must be Wᵀ D, unless this is the first layer. (about 18 lines)
  todo(4);
  // END EXERCISE
}

// parameters -= rate * gradients
void update(const Rank& rank, float rate) {
  const float alpha = -rate;
  CHECK(cublasSaxpy(rank.blas, static_cast<int>(rank.parameters.size()), &alpha,
                    rank.gradients.data(), 1, rank.parameters.data(), 1));
}

// Neighboring layers whose gradients travel in one all-reduce.
struct Bucket {
  Range layers;
  Range gradients;  // their place in Rank::gradients
};

// In the order of the backward pass. A bucket is full once it has `least` floats.
std::vector<Bucket> make_buckets(const std::vector<Layer>& layers, size_t least) {
  std::vector<Bucket> buckets;
  size_t end = layers.size();
  for (size_t l = end; l-- > 0;) {
    const Range gradients{layers[l].weights, layers[end - 1].end};
    if (gradients.size() < least && l > 0) continue;
    buckets.push_back({{l, end}, gradients});
    end = l;
  }
  return buckets;
}

struct Trainer {
  Trainer(const Network& network, size_t its_batch, size_t bucket_floats,
          const std::vector<int>& its_devices, const std::string& transport)
      : batch(its_batch),
        learning_rate(network.learning_rate()),
        buckets(make_buckets(network.layers, bucket_floats)),
        devices(its_devices),
        communicator(transport, devices, network.parameters) {
    for (size_t r = 0; r < devices.size(); ++r) {
      CHECK(cudaSetDevice(devices[r]));
      ranks.emplace_back(network, split(batch, devices.size(), r).size());
    }
  }

  size_t batch;  // the examples of all ranks together
  float learning_rate;
  std::vector<Bucket> buckets;
  std::vector<int> devices;
  Communicator communicator;
  std::vector<Rank> ranks;
};

// communicator.all_reduce(operands, count) is lesson 15's all-reduce. One thread calls it for all
// ranks, with an Operand {values, stream} for each. It only queues work, in those streams.
void step_serial(const Trainer& trainer) {
  // EXERCISE 5: Queue one step in the compute streams, with one all-reduce. Every replica must move
  // by -learning_rate times the gradient of the mean loss of the whole batch. The shares may differ
  // in size. The host must not wait. (about 11 lines)
  todo(5);
  // END EXERCISE
}

void step_overlapped(const Trainer& trainer) {
  // EXERCISE 6: Queue the same step with one all-reduce per bucket, in the reduce streams. Each may
  // start as soon as its bucket's gradients are ready, while the backward pass goes on. Only the
  // update may wait for them, and the host must not. (about 26 lines)
  todo(6);
  // END EXERCISE
}

void upload(const DeviceArray<float>& to, const std::vector<float>& values) {
  if (values.empty()) return;
  CHECK(cudaMemcpy(to.data(), values.data(), to.bytes(), cudaMemcpyHostToDevice));
  // From pageable memory, the copy may return before its data has arrived.
  CHECK(cudaDeviceSynchronize());
}

// A real program would load another batch for each step. This one reuses a single batch.
void load_batch(const Trainer& trainer, const Batch& batch) {
  for_each_rank(trainer.devices, [&](int r) {
    const Rank& rank = trainer.ranks[r];
    const Range share = split(batch.size(), trainer.ranks.size(), r);
    upload(rank.activations[0], batch.inputs(share));
    upload(rank.targets, batch.targets(share));
  });
}

struct Variant {
  const char* name;
  void (*queue_step)(const Trainer&);
};

// All replicas start from the same `parameters`. Returns the time of the steps.
double train(const Trainer& trainer, Variant variant, const std::vector<float>& parameters,
             size_t steps) {
  std::vector<Operand> replicas(trainer.ranks.size());
  for_each_rank(trainer.devices, [&](int r) {
    const Rank& rank = trainer.ranks[r];
    upload(rank.parameters, parameters);
    replicas[r] = {rank.parameters.data(), rank.compute_stream};
  });
  return seconds_of(variant.name, [&] {
    for (size_t step = 0; step < steps; ++step) variant.queue_step(trainer);
    wait_for_all(replicas, trainer.devices);
  });
}

std::vector<float> download_replica(const Trainer& trainer, size_t r) {
  const DeviceArray<float>& replica = trainer.ranks[r].parameters;
  std::vector<float> values(replica.size());
  CHECK(cudaSetDevice(trainer.devices[r]));
  CHECK(cudaMemcpy(values.data(), replica.data(), replica.bytes(), cudaMemcpyDeviceToHost));
  return values;
}

struct Outcome {
  double loss = 0;
  double change_error = 0;
  size_t unlike_replicas = 0;  // those that differ from the first in any bit
};

Outcome inspect(const Trainer& trainer, const Reference& reference) {
  const std::vector<float> first = download_replica(trainer, 0);
  Outcome outcome{reference.loss(first), reference.change_error(first)};
  for (size_t r = 1; r < trainer.ranks.size(); ++r) {
    const std::vector<float> other = download_replica(trainer, r);
    const size_t bytes = first.size() * sizeof(float);
    if (std::memcmp(first.data(), other.data(), bytes) != 0) ++outcome.unlike_replicas;
  }
  return outcome;
}

bool passes(Variant variant, const Outcome& outcome, const Reference& reference) {
  if (outcome.loss < reference.first_loss() && outcome.unlike_replicas == 0 &&
      outcome.change_error <= reference.tolerance()) {
    return true;
  }
  std::fprintf(stderr,
               "error: the %s steps are wrong\n"
               "  The loss went from %.2f to %.2f, and %zu replicas differ from the first.\n"
               "  The change of the parameters is off by %.1f%%, where %.1f%% is allowed.\n",
               variant.name, reference.first_loss(), outcome.loss, outcome.unlike_replicas,
               100 * outcome.change_error, 100 * reference.tolerance());
  return false;
}

// More GPUs make room for more examples, but not for more parameters: each rank has them all.
void require_room(const Options& options, const Network& network) {
  const double replica = static_cast<double>(network.parameters) * sizeof(float);
  const double data = static_cast<double>(options.size) * sizeof(float) *
                      (network.layers.front().inputs + network.layers.back().outputs);
  require_memory(options.devices,
                 2 * replica * options.ranks() + network.bytes_per_example() * options.size,
                 Reference::host_bytes(network) + 2 * replica + data);
}

int main(int argc, char** argv) {
  const Lesson lesson{"17_data_parallel",
                      "Trains a small neural network, with a share of the batch on each GPU.",
                      "examples in the batch",
                      TrainingTask::kDefaultBatch,
                      by_backend<size_t>(3, 1),
                      {"serial", "overlapped"},
                      TrainingTask::kLargestBatch};
  TrainingTask task;
  size_t bucket_floats = 1 << 18;
  std::string transport;
  Flags flags = task.flags();
  flags.add_count("--bucket", "floats that fill a bucket", &bucket_floats, 1, size_t{1} << 40);
  add_transport_flag(&flags, &transport);
  const Options options = parse_options(lesson, argc, argv, flags);

  const Network network = task.network();
  const Batch batch(network, options.size);
  require_room(options, network);
  Report report(options);
  const Trainer trainer(network, batch.size(), bucket_floats, options.devices, transport);
  load_batch(trainer, batch);
  const Reference reference(network, batch, task.steps);
  report.add_text("transport", trainer.communicator.transport());
  report.add_count("iterations", task.steps);
  report.add_count("parameters", network.parameters);
  report.add_count("buckets", trainer.buckets.size());

  const double bytes = network.bytes_per_example() * batch.size() * task.steps;
  Outcome worst;
  for (const Variant variant : {Variant{"serial", step_serial}, {"overlapped", step_overlapped}}) {
    if (!options.runs(variant.name)) continue;
    const double seconds = median_of(options.repeat, [&] {
      return train(trainer, variant, reference.first_parameters(), task.steps);
    });
    const Outcome outcome = inspect(trainer, reference);
    report.add_variant(variant.name, {passes(variant, outcome, reference), seconds, bytes});
    worst = {std::max(outcome.loss, worst.loss), std::max(outcome.change_error, worst.change_error),
             std::max(outcome.unlike_replicas, worst.unlike_replicas)};
  }
  const auto rounded = [](double value, int digits) {
    return std::stod(text("%.*g", digits, value));
  };
  report.add("first_loss", rounded(reference.first_loss(), 4));
  report.add("last_loss", rounded(worst.loss, 4));
  report.add("change_error", rounded(worst.change_error, 2));
  report.add_count("unlike_replicas", worst.unlike_replicas);
  return report.finish();
}
