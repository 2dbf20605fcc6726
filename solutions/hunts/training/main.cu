// Data-parallel training of a click model: logistic regression on hashed features. Every GPU takes
// a part of each batch, sends its gradient to all others, and updates its own copy of the weights.
//
//   nvcc -O3 -arch=native solutions/hunts/training/main.cu
//   ./a.out [STEPS]

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr long kWeights = 8192, kBatch = 2048, kFields = 4;
constexpr size_t kBytes = kWeights * sizeof(float);

struct Replica {
  float* weights;
  float* gradients[2];  // For even and for odd steps. Each has a row for every replica.
  cudaEvent_t sent;
};

void check(bool fine, const char* problem) {
  if (fine) return;
  std::fprintf(stderr, "fatal: %s\n", problem);
  std::exit(1);
}

void check(cudaError_t status) { check(status == cudaSuccess, cudaGetErrorString(status)); }

__device__ long feature(long sample, long field) { return sample * (2 * field + 7) / 3 % kWeights; }

__global__ void backward(const float* weights, long begin, long end, float* gradient) {
  const long sample = begin + long{blockIdx.x} * blockDim.x + threadIdx.x;
  if (sample >= end) return;
  float logit = 0;
  for (long f = 0; f < kFields; ++f) logit += weights[feature(sample, f)];
  const float clicked = sample % 5 < 2 ? 1 : 0, error = 1 / (1 + expf(-logit)) - clicked;
  for (long f = 0; f < kFields; ++f) atomicAdd(&gradient[feature(sample, f)], error);
}

__global__ void descend(const float* gradients, int world, float* weights) {
  const long i = long{blockIdx.x} * blockDim.x + threadIdx.x;
  for (int rank = 0; rank < world; ++rank) weights[i] -= 0.2f * gradients[rank * kWeights + i];
}

void train_step(const std::vector<Replica>& replicas, int world, long step) {
  for (int rank = 0; rank < world; ++rank) {
    const long begin = kBatch * (step * world + rank) / world;
    const long end = kBatch * (step * world + rank + 1) / world;
    const auto row_on = [&](int to) { return replicas[to].gradients[step % 2] + rank * kWeights; };
    check(cudaSetDevice(rank));
    check(cudaMemsetAsync(row_on(rank), 0, kBytes));
    backward<<<(end - begin) / 64 + 1, 64>>>(replicas[rank].weights, begin, end, row_on(rank));
    for (int hop = 1; hop < world; ++hop) {
      const int peer = (rank + hop) % world;
      check(cudaMemcpyPeerAsync(row_on(peer), peer, row_on(rank), rank, kBytes));
    }
    check(cudaEventRecord(replicas[rank].sent));
  }
  for (int rank = 0; rank < world; ++rank) {
    const Replica& own = replicas[rank];
    check(cudaSetDevice(rank));
    for (const Replica& replica : replicas) check(cudaStreamWaitEvent(nullptr, replica.sent));
    descend<<<kWeights / 256, 256>>>(own.gradients[step % 2], world, own.weights);
    check(cudaGetLastError());
  }
}

int main(int argc, char** argv) {
  const long steps = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 6;
  check(steps >= 1, "STEPS must be at least 1");
  int world = 0, links = 0;
  check(cudaGetDeviceCount(&world));
  std::vector<Replica> replicas(world);
  for (int rank = 0; rank < world; ++rank) {
    check(cudaSetDevice(rank));
    check(cudaMalloc(&replicas[rank].weights, kBytes));
    check(cudaMemsetAsync(replicas[rank].weights, 0, kBytes));
    for (float*& rows : replicas[rank].gradients) check(cudaMalloc(&rows, world * kBytes));
    check(cudaEventCreateWithFlags(&replicas[rank].sent, cudaEventDisableTiming));
    for (int peer = 0; peer < world; ++peer) {
      int linked = 0;
      check(cudaDeviceCanAccessPeer(&linked, rank, peer));
      // FIX: cudaDeviceCanAccessPeer only says that peer access is possible. Until it is enabled,
      // a peer copy still works, but is staged through the host's memory.
      if (linked) check(cudaDeviceEnablePeerAccess(peer, 0));
      // IN PLACE OF:
      // END FIX
      links += linked;
    }
  }
  std::printf("%d GPUs, %d direct links\n", world, links / 2);

  for (long step = 0; step < steps; ++step) train_step(replicas, world, step);

  std::vector<float> weights(kWeights);
  check(cudaMemcpy(weights.data(), replicas.back().weights, kBytes, cudaMemcpyDeviceToHost));
  double squares = 0;
  for (const float weight : weights) squares += weight * weight;
  std::printf("weight norm: %.5f\n", std::sqrt(squares));
  for (const Replica& r : replicas) {
    for (float* memory : {r.weights, r.gradients[0], r.gradients[1]}) check(cudaFree(memory));
  }
}
