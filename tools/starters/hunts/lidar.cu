// Simulates the lidar of a robot that drives through a round hall with a ring of pillars. Each GPU
// sends one scan to the host while it casts the beams of the next.
//
//   nvcc -O3 -arch=native lessons/hunts/lidar/main.cu
//   ./a.out [SCANS]

#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

namespace {

constexpr long kBeams = 2048;
constexpr int kPillars = 6;

void verify(cudaError_t code) {
  if (code == cudaSuccess) return;
  std::fprintf(stderr, "[lidar] %s\n", cudaGetErrorString(code));
  std::exit(EXIT_FAILURE);
}

// Memory from the stream-ordered allocator, which is fast enough to call for every scan.
struct DeviceArray {
  DeviceArray(long size, cudaStream_t owner) : stream(owner) {
    verify(cudaMallocAsync(&data, size * sizeof(float), stream));
  }
  ~DeviceArray() { verify(cudaFreeAsync(data, stream)); }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;

  float* data = nullptr;
  cudaStream_t stream;
};

struct Gpu {
  int id;
  cudaStream_t compute, download;
  cudaEvent_t cast;
};

// The robot stands at (x, 0). The hall has a radius of 10 m, and each pillar a radius of 0.5 m.
__global__ void cast_beams(float x, float* ranges) {
  const unsigned beam = blockIdx.x * blockDim.x + threadIdx.x;
  const float dx = cospif(2.0f * beam / kBeams), dy = sinpif(2.0f * beam / kBeams);
  float range = sqrtf(100 - x * dy * x * dy) - x * dx;
  for (int pillar = 0; pillar < kPillars; ++pillar) {
    const float px = 7 * cospif(2.0f * pillar / kPillars) - x;
    const float py = 7 * sinpif(2.0f * pillar / kPillars);
    const float along = px * dx + py * dy, across = px * dy - py * dx;
    if (along <= 0 || fabsf(across) >= 0.5f) continue;
    range = fminf(range, along - sqrtf(0.25f - across * across));
  }
  ranges[beam] = range;
}

void queue_scan(const Gpu& gpu, float x, float* log) {
  verify(cudaSetDevice(gpu.id));
  DeviceArray ranges(kBeams, gpu.compute);
  cast_beams<<<kBeams / 256, 256, 0, gpu.compute>>>(x, ranges.data);
  verify(cudaGetLastError());
  verify(cudaEventRecord(gpu.cast, gpu.compute));
  verify(cudaStreamWaitEvent(gpu.download, gpu.cast));
  verify(cudaMemcpyAsync(log, ranges.data, kBeams * sizeof(float), cudaMemcpyDeviceToHost,
                         gpu.download));
}

}  // namespace

int main(int argc, char** argv) {
  const long scans = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 40;
  if (scans < 1) {
    std::fprintf(stderr, "[lidar] SCANS must be at least 1\n");
    return 2;
  }
  int count = 0;
  verify(cudaGetDeviceCount(&count));
  std::vector<Gpu> gpus(count);
  for (int id = 0; id < count; ++id) {
    gpus[id].id = id;
    verify(cudaSetDevice(id));
    verify(cudaStreamCreateWithFlags(&gpus[id].compute, cudaStreamNonBlocking));
    verify(cudaStreamCreateWithFlags(&gpus[id].download, cudaStreamNonBlocking));
    verify(cudaEventCreateWithFlags(&gpus[id].cast, cudaEventDisableTiming));
  }
  float* log = nullptr;
  verify(cudaMallocHost(&log, scans * kBeams * sizeof(float)));

  for (long scan = 0; scan < scans; ++scan) {
    queue_scan(gpus[scan % count], 6.0f * scan / scans, log + scan * kBeams);
  }
  for (const Gpu& gpu : gpus) {
    verify(cudaSetDevice(gpu.id));
    verify(cudaDeviceSynchronize());
  }

  const long beams = scans * kBeams;
  std::printf("mean range: %.5f m\n", std::accumulate(log, log + beams, 0.0) / beams);
  verify(cudaFreeHost(log));
}
