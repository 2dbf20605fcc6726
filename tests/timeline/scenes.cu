// Small runs to trace. The first argument names one.
#include <nvtx3/nvToolsExt.h>
#include <omp.h>

#include <map>
#include <string>
#include <thread>

#include "common/memory.h"
#include "common/todo.h"

constexpr size_t kPageInts = size_t{64} * 1024 / sizeof(int);
constexpr size_t kPageBytes = kPageInts * sizeof(int);

__global__ void store(int* data) { data[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

__global__ void await(const volatile int* flag) {
  while (*flag == 0) {
  }
}

// Two threads feed a GPU each, through two streams that share its link. Then one GPU copies to the
// other.
void pipeline() {
  int* host = nullptr;
  int* device[2];
  cudaMallocHost(&host, kPageBytes);
#pragma omp parallel for num_threads(2)
  for (int gpu = 0; gpu < 2; ++gpu) {
    cudaSetDevice(gpu);
    cudaMalloc(&device[gpu], 2 * kPageBytes);
    nvtxRangePushA("outer");
    nvtxRangePushA("inner");
    for (int half = 0; half < 2; ++half) {
      cudaStream_t stream;
      cudaStreamCreate(&stream);
      int* const mine = device[gpu] + half * kPageInts;
      cudaMemcpyAsync(mine, host, kPageBytes, cudaMemcpyHostToDevice, stream);
      store<<<2, 32, 0, stream>>>(mine);
    }
    nvtxRangePop();
    cudaDeviceSynchronize();
    nvtxRangePop();
  }
  cudaMemcpyPeer(device[1], 1, device[0], 0, kPageBytes);
  for (int* memory : device) cudaFree(memory);
  cudaFreeHost(host);
}

// Page 0 stays on the host, page 1 goes to GPU 1 and on to GPU 0, and page 2 is duplicated.
void pages() {
  int* data = nullptr;
  cudaMallocManaged(&data, 3 * kPageBytes);
  for (size_t page = 0; page < 3; ++page) data[page * kPageInts] = 1;
  cudaMemAdvise(data + 2 * kPageInts, kPageBytes, cudaMemAdviseSetReadMostly,
                cudaMemLocation{cudaMemLocationTypeDevice, 0});
  for (const int gpu : {1, 0}) {
    cudaSetDevice(gpu);
    store<<<1, 1>>>(data + kPageInts);
    await<<<1, 1>>>(data + 2 * kPageInts);
    cudaDeviceSynchronize();
  }
  cudaFree(data);
}

// Two managed arrays from one line, through a header, and a copy that uses a link.
void arrays() {
  const manygpu::ManagedArray<int> first(kPageInts), second(kPageInts);
  const manygpu::DeviceArray<int> device(1);
  const int zero = 0;
  cudaMemcpy(device.data(), &zero, sizeof(int), cudaMemcpyHostToDevice);
  for (int* data : {first.data(), second.data()}) store<<<1, 1>>>(data);
  cudaDeviceSynchronize();
}

// A small copy over a direct link takes less time than one from the host needs to start.
void peer_copy() {
  const manygpu::DeviceArray<int> source(1);
  cudaMemset(source.data(), 0, sizeof(int));
  cudaDeviceEnablePeerAccess(1, 0);
  cudaSetDevice(1);
  cudaDeviceEnablePeerAccess(0, 0);
  const manygpu::DeviceArray<int> target(1);
  cudaMemcpyPeer(target.data(), 1, source.data(), 0, sizeof(int));
  cudaDeviceSynchronize();
}

// Each thread works briefly, one after another.
void threads() {
  const manygpu::DeviceArray<int> data(1);
  for (int thread = 0; thread < 22; ++thread) {
    std::thread([&] {
      store<<<1, 1>>>(data.data());
      cudaDeviceSynchronize();
    }).join();
  }
}

// Nothing orders the two streams, but other launches delay the second until the first has ended.
void race() {
  const manygpu::DeviceArray<int> data(2);
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaMemsetAsync(data.data(), 0, sizeof(int), first);
  for (int delay = 0; delay < 8; ++delay) store<<<1, 1, 0, second>>>(data.data() + 1);
  store<<<1, 1, 0, second>>>(data.data());
  cudaDeviceSynchronize();
}

void host_race() {
  const manygpu::PinnedArray<int> data(1);
  store<<<1, 1>>>(data.data());
  data[0] = 2;
  cudaDeviceSynchronize();
}

// Ends inside a range, with one kernel running and another behind it.
void deadlock() {
  int* flag = nullptr;
  cudaMalloc(&flag, sizeof(int));
  cudaMemset(flag, 0, sizeof(int));
  nvtxRangePushA("never popped");
  await<<<1, 1>>>(flag);
  store<<<1, 1>>>(flag);
  cudaDeviceSynchronize();
}

void hostile() {
  int* data = nullptr;
  cudaMalloc(&data, sizeof(int));
  nvtxRangePushA("</script><img src=x onerror=\"document.title='broken'\"><!--<script>\\\xff");
  store<<<1, 1>>>(data);  // </script><img src=x onerror="alert(1)">
  cudaDeviceSynchronize();
  nvtxRangePop();
  cudaFree(data);
}

void nothing() {}

void unwritten() { todo(2); }

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> scenes{
      {"pipeline", pipeline}, {"pages", pages},        {"deadlock", deadlock},
      {"hostile", hostile},   {"nothing", nothing},    {"unwritten", unwritten},
      {"arrays", arrays},     {"threads", threads},    {"peer_copy", peer_copy},
      {"race", race},         {"host_race", host_race}};
  if (argc != 2 || scenes.count(argv[1]) == 0) return 2;
  scenes.at(argv[1])();
}
