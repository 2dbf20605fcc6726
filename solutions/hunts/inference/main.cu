// Pipeline-parallel inference. Each layer of a network lives on a GPU and hands its activations to
// the next, so that all layers are busy at once, each with another request.
//
//   nvcc -O3 -arch=native solutions/hunts/inference/main.cu
//   ./a.out [LAYERS [REQUESTS]]

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CUDA_CHECK(expr) exit_on_error((expr), #expr)

void exit_on_error(cudaError_t status, const char* expr) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s failed: %s\n", expr, cudaGetErrorString(status));
  std::exit(1);
}

constexpr long hidden = 128;
constexpr size_t vector_bytes = hidden * sizeof(float);

struct Stage {
  int device;
  cudaStream_t stream;
  cudaEvent_t done;
  float *weights, *input, *output;
};

__global__ void dense_tanh(const float* weights, const float* input, float* output) {
  float sum = 0;
  for (long k = 0; k < hidden; ++k) sum += weights[k * hidden + threadIdx.x] * input[k];
  output[threadIdx.x] = tanhf(sum);
}

Stage load_stage(long layer, int device) {
  std::vector<float> weights(hidden * hidden);  // In place of a checkpoint.
  for (long i = 0; i < hidden * hidden; ++i) weights[i] = ((i * i + layer) % 251 - 125) / 700.0f;
  Stage stage{};
  stage.device = device;
  CUDA_CHECK(cudaSetDevice(device));
  CUDA_CHECK(cudaStreamCreate(&stage.stream));
  CUDA_CHECK(cudaEventCreateWithFlags(&stage.done, cudaEventDisableTiming));
  CUDA_CHECK(cudaMalloc(&stage.weights, hidden * vector_bytes));
  CUDA_CHECK(cudaMalloc(&stage.input, vector_bytes));
  CUDA_CHECK(cudaMalloc(&stage.output, vector_bytes));
  CUDA_CHECK(cudaMemcpy(stage.weights, weights.data(), hidden * vector_bytes, cudaMemcpyDefault));
  return stage;
}

// Queues one request. Its reply takes the place of its features.
void forward(const std::vector<Stage>& stages, float* features) {
  const Stage& front = stages.front();
  CUDA_CHECK(cudaMemcpyAsync(front.input, features, vector_bytes, cudaMemcpyDefault, front.stream));
  for (size_t i = 0; i < stages.size(); ++i) {
    const Stage& stage = stages[i];
    const bool last = i + 1 == stages.size();
    CUDA_CHECK(cudaSetDevice(stage.device));
    if (i > 0) CUDA_CHECK(cudaStreamWaitEvent(stage.stream, stages[i - 1].done));
    dense_tanh<<<1, hidden, 0, stage.stream>>>(stage.weights, stage.input, stage.output);
    CUDA_CHECK(cudaGetLastError());
    // FIX: A buffer that is reused needs ordering in both directions. The copy could overwrite the
    // next stage's input while that stage was still reading the previous request. Only the copy
    // waits for it: if the kernel did too, neighboring stages would take turns.
    if (!last) CUDA_CHECK(cudaStreamWaitEvent(stage.stream, stages[i + 1].done));
    // IN PLACE OF:
    // END FIX
    float* const to = last ? features : stages[i + 1].input;
    CUDA_CHECK(cudaMemcpyAsync(to, stage.output, vector_bytes, cudaMemcpyDefault, stage.stream));
    CUDA_CHECK(cudaEventRecord(stage.done, stage.stream));
  }
}

int main(int argc, char** argv) {
  const long layers = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 4;
  const long requests = argc > 2 ? std::strtol(argv[2], nullptr, 10) : 24;
  if (layers < 1 || requests < 1) {
    std::fprintf(stderr, "LAYERS and REQUESTS must be at least 1\n");
    return 2;
  }
  int devices = 0;
  CUDA_CHECK(cudaGetDeviceCount(&devices));
  std::vector<Stage> stages(layers);
  for (long i = 0; i < layers; ++i) stages[i] = load_stage(i, static_cast<int>(i % devices));
  float* queue = nullptr;
  CUDA_CHECK(cudaMallocHost(&queue, requests * vector_bytes));
  for (long i = 0; i < requests * hidden; ++i) queue[i] = (i * i % 199 - 99) / 99.0f;

  for (long request = 0; request < requests; ++request) forward(stages, queue + request * hidden);
  CUDA_CHECK(cudaEventSynchronize(stages.back().done));

  double checksum = 0;
  for (long i = 0; i < requests * hidden; ++i) checksum += std::fabs(queue[i]) * (i % 7 + 1);
  std::printf("checksum: %.3f\n", checksum);
  CUDA_CHECK(cudaFreeHost(queue));
  for (const Stage& stage : stages) {
    for (float* buffer : {stage.weights, stage.input, stage.output}) CUDA_CHECK(cudaFree(buffer));
  }
}
