// Passes an array from GPU to GPU, each of which adds one to it. Remove the cudaStreamWaitEvent,
// and the simulator names the two lines that race.
#include <cstdio>
#include <cstdlib>
#include <vector>

#ifndef BLOCK_SIZE
#define BLOCK_SIZE 256
#endif

#define CHECK(call) check(call, #call)

constexpr int kCount = 1000;
constexpr size_t kBytes = kCount * sizeof(int);

struct Station {
  int* values = nullptr;
  cudaStream_t stream = nullptr;
  cudaEvent_t done = nullptr;
};

void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", call, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

__global__ void add_one(int* values) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < kCount) values[i] += 1;
}

// Only queues the work: the host does not wait between one GPU and the next.
void relay(const std::vector<Station>& stations, const std::vector<int>& input) {
  for (int gpu = 0; gpu < static_cast<int>(stations.size()); ++gpu) {
    const Station& mine = stations[gpu];
    CHECK(cudaSetDevice(gpu));
    if (gpu == 0) {
      CHECK(cudaMemcpyAsync(mine.values, input.data(), kBytes, cudaMemcpyDefault, mine.stream));
    } else {
      const Station& before = stations[gpu - 1];
      CHECK(cudaStreamWaitEvent(mine.stream, before.done));
      CHECK(cudaMemcpyPeerAsync(mine.values, gpu, before.values, gpu - 1, kBytes, mine.stream));
    }
    add_one<<<(kCount + BLOCK_SIZE - 1) / BLOCK_SIZE, BLOCK_SIZE, 0, mine.stream>>>(mine.values);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(mine.done, mine.stream));
  }
}

int main() {
  int gpus = 0;
  CHECK(cudaGetDeviceCount(&gpus));
  std::vector<Station> stations(gpus);
  for (int gpu = 0; gpu < gpus; ++gpu) {
    CHECK(cudaSetDevice(gpu));
    CHECK(cudaMalloc(&stations[gpu].values, kBytes));
    CHECK(cudaStreamCreate(&stations[gpu].stream));
    CHECK(cudaEventCreate(&stations[gpu].done));
  }

  std::vector<int> values(kCount);
  for (int i = 0; i < kCount; ++i) values[i] = i;
  relay(stations, values);
  CHECK(cudaEventSynchronize(stations.back().done));
  CHECK(cudaMemcpy(values.data(), stations.back().values, kBytes, cudaMemcpyDefault));

  for (const Station& station : stations) {
    CHECK(cudaEventDestroy(station.done));
    CHECK(cudaStreamDestroy(station.stream));
    CHECK(cudaFree(station.values));
  }

  int wrong = 0;
  for (int i = 0; i < kCount; ++i) wrong += values[i] != i + gpus ? 1 : 0;
  std::printf("%d GPUs, %d wrong values\n", gpus, wrong);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
