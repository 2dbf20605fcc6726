// Correct ways for host threads to work with GPUs and each other, which must raise no alarm.
#include <omp.h>

#include <unistd.h>
#include <atomic>
#include <barrier>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "catalogue.hpp"

using namespace scene;

__global__ void fill(int* out, int value) { out[threadIdx.x] = value; }
__global__ void increment(int* data) { data[threadIdx.x] += 1; }

namespace host_polls_a_mapped_flag {
__global__ void publish(int* data, volatile int* flag) {
  *data = 11;
  __threadfence_system();
  *flag = 1;
}

bool run() {
  int* data = pinned();
  volatile int* flag = pinned();
  publish<<<1, 1>>>(data, flag);
  while (*flag == 0) continue;
  std::atomic_thread_fence(std::memory_order_acquire);
  return *data == 11;
}
}  // namespace host_polls_a_mapped_flag
IDIOM(host_polls_a_mapped_flag);

// The host takes its time, which is no deadlock.
namespace kernel_waits_for_the_host {
__global__ void serve(const int* request, const volatile int* flag, int* reply) {
  while (*flag == 0) continue;
  __threadfence_system();
  *reply = *request + 1;
}

bool run() {
  int* request = pinned();
  int* reply = pinned();
  volatile int* flag = pinned();
  serve<<<1, 1>>>(request, flag, reply);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  *request = 20;
  std::atomic_thread_fence(std::memory_order_release);
  *flag = 1;
  return result(reply) == 21;
}
}  // namespace kernel_waits_for_the_host
IDIOM(kernel_waits_for_the_host);

namespace polling_an_event_and_a_stream {
bool run() {
  int* first = pinned();
  int* second = pinned();
  cudaStream_t stream = stream_on(0);
  cudaEvent_t filled = event_on(0);
  fill<<<1, n, 0, stream>>>(first, 1);
  CHECK(cudaEventRecord(filled, stream));
  fill<<<1, n, 0, stream>>>(second, 2);
  while (cudaEventQuery(filled) == cudaErrorNotReady) continue;
  const int early = first[n - 1];
  while (cudaStreamQuery(stream) == cudaErrorNotReady) continue;
  return early + second[n - 1] == 3;
}
}  // namespace polling_an_event_and_a_stream
IDIOM(polling_an_event_and_a_stream);

namespace host_function_between_kernels {
bool run() {
  int* data = pinned();
  cudaStream_t stream = stream_on(0);
  const auto triple = [](void* value) { *static_cast<int*>(value) *= 3; };
  fill<<<1, n, 0, stream>>>(data, 2);
  CHECK(cudaLaunchHostFunc(stream, triple, data));
  increment<<<1, n, 0, stream>>>(data);
  CHECK(cudaStreamSynchronize(stream));
  return *data == 7;
}
}  // namespace host_function_between_kernels
IDIOM(host_function_between_kernels);

// The host never synchronises with the stream: the host function's signal is the order.
namespace host_function_signals_a_future {
bool run() {
  int* data = pinned();
  std::promise<void> filled;
  const auto signal = [](void* promise) { static_cast<std::promise<void>*>(promise)->set_value(); };
  const std::future<void> future = filled.get_future();
  fill<<<1, n>>>(data, 8);
  CHECK(cudaLaunchHostFunc(nullptr, signal, &filled));
  future.wait();
  const int answer = *data;
  CHECK(cudaDeviceSynchronize());
  return answer == 8;
}
}  // namespace host_function_signals_a_future
IDIOM(host_function_signals_a_future);

// A staging buffer is refilled once the event of its last copy has passed.
namespace double_buffered_upload {
bool run() {
  constexpr int chunks = 6;
  int* device = on_gpu(0, chunks);
  int* staging[] = {pinned(), pinned()};
  cudaEvent_t sent[] = {event_on(0), event_on(0)};
  cudaStream_t stream = stream_on(0, cudaStreamNonBlocking);
  for (int chunk = 0; chunk < chunks; ++chunk) {
    const int slot = chunk % 2;
    CHECK(cudaEventSynchronize(sent[slot]));
    *staging[slot] = chunk;
    CHECK(cudaMemcpyAsync(device + chunk, staging[slot], sizeof(int), cudaMemcpyDefault, stream));
    CHECK(cudaEventRecord(sent[slot], stream));
  }
  return result(device + 2) == 2 && result(device + 5) == 5;
}
}  // namespace double_buffered_upload
IDIOM(double_buffered_upload);

// An asynchronous copy has read pageable memory by the time it returns.
namespace pageable_source_reused {
bool run() {
  std::vector<int> host(n, 4);
  int* device = on_gpu(0);
  CHECK(cudaMemcpyAsync(device, host.data(), bytes, cudaMemcpyHostToDevice, stream_on(0)));
  host.assign(n, 5);
  return result(device) == 4;
}
}  // namespace pageable_source_reused
IDIOM(pageable_source_reused);

// The default stream orders the other streams, and cudaFree waits for its own GPU.
namespace implicit_order {
bool run() {
  int* out = pinned();
  int* data = nullptr;
  cudaStream_t first = stream_on(0);
  cudaStream_t second = stream_on(0);
  CHECK(cudaMalloc(&data, bytes));
  fill<<<1, n, 0, first>>>(data, 1);
  increment<<<1, n>>>(data);
  CHECK(cudaMemcpyAsync(out, data, bytes, cudaMemcpyDeviceToHost, second));
  CHECK(cudaFree(data));
  return result(out) == 2;
}
}  // namespace implicit_order
IDIOM(implicit_order);

// The host waits for the last GPU only, and the events carry the order back to the first.
namespace events_from_gpu_to_gpu {
bool run() {
  int* data = pinned();
  cudaEvent_t previous = event_on(0);
  for (int gpu = 0; gpu < gpu_count(); ++gpu) {
    cudaEvent_t done = event_on(gpu);
    CHECK(cudaSetDevice(gpu));
    CHECK(cudaStreamWaitEvent(nullptr, previous));
    increment<<<1, n>>>(data);
    CHECK(cudaEventRecord(done));
    previous = done;
  }
  CHECK(cudaEventSynchronize(previous));
  return *data == gpu_count();
}
}  // namespace events_from_gpu_to_gpu
IDIOM(events_from_gpu_to_gpu);

namespace producer_and_consumer {
bool run() {
  constexpr int items = 5;
  int* slot = pinned();
  std::mutex mutex;
  std::condition_variable changed;
  bool full = false;
  const auto wait_until = [&](bool wanted) {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return full == wanted; });
  };
  const auto hand_over = [&] {
    const std::lock_guard lock(mutex);
    full = !full;
    changed.notify_all();
  };

  std::thread producer([&] {
    CHECK(cudaSetDevice(1));
    for (int item = 1; item <= items; ++item) {
      wait_until(false);
      fill<<<1, n>>>(slot, item);
      CHECK(cudaDeviceSynchronize());
      hand_over();
    }
  });
  int total = 0;
  for (int item = 1; item <= items; ++item) {
    wait_until(true);
    total += slot[n - 1];
    hand_over();
  }
  producer.join();
  return total == 15;
}
}  // namespace producer_and_consumer
IDIOM(producer_and_consumer);

// In each round, every GPU takes the array that its neighbour had.
namespace threads_with_a_std_barrier {
bool run() {
  const int gpus = gpu_count();
  std::vector<int*> arrays(gpus);
  for (int*& array : arrays) array = pinned();
  std::barrier round_ends(gpus);
  std::vector<std::thread> threads(gpus);
  for (int gpu = 0; gpu < gpus; ++gpu) {
    threads[gpu] = std::thread([&, gpu] {
      CHECK(cudaSetDevice(gpu));
      for (int round = 0; round < 4; ++round) {
        increment<<<1, n>>>(arrays[(gpu + round) % gpus]);
        CHECK(cudaDeviceSynchronize());
        round_ends.arrive_and_wait();
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  return *arrays.front() == 4 && *arrays.back() == 4;
}
}  // namespace threads_with_a_std_barrier
IDIOM(threads_with_a_std_barrier);

// Each construct ends in a barrier that the next one relies on.
namespace openmp_constructs_in_a_row {
bool run() {
  int* data = pinned();
  double total = 0;
#pragma omp parallel num_threads(gpu_count())
  {
    CHECK(cudaSetDevice(omp_get_thread_num()));
#pragma omp for schedule(dynamic)
    for (int i = 0; i < 8; ++i) {
      fill<<<1, 1>>>(data + i, i);
      CHECK(cudaDeviceSynchronize());
    }
#pragma omp sections
    {
#pragma omp section
      data[0] += 10;
#pragma omp section
      data[7] += 20;
    }
#pragma omp single
    {
      increment<<<1, 8>>>(data);
      CHECK(cudaDeviceSynchronize());
    }
#pragma omp for schedule(guided) reduction(+ : total)
    for (int i = 0; i < 8; ++i) total += data[i];
  }
  return total == 28 + 30 + 8;
}
}  // namespace openmp_constructs_in_a_row
IDIOM(openmp_constructs_in_a_row);

// clang's library spins for the lock. If that held up the GPUs, the turns would never end in time.
namespace openmp_lock_around_a_gpu {
bool run() {
  int* data = pinned();
  omp_lock_t lock;
  omp_init_lock(&lock);
  constexpr int turns = 100;
#pragma omp parallel for num_threads(3)
  for (int turn = 0; turn < turns; ++turn) {
    CHECK(cudaSetDevice(turn % gpu_count()));
    omp_set_lock(&lock);
    increment<<<1, n>>>(data);
    CHECK(cudaDeviceSynchronize());
    omp_unset_lock(&lock);
  }
  omp_destroy_lock(&lock);
  return *data == turns;
}
}  // namespace openmp_lock_around_a_gpu
IDIOM(openmp_lock_around_a_gpu);

// The tasks run, and wait for their GPUs, while their threads stand at the region's last barrier.
// clang's library spins there. If that held up the GPUs, so many rounds would never end in time.
namespace a_task_a_gpu {
__global__ void mark(int* value) { *value = 1; }

bool run() {
  const int gpus = gpu_count();
  int* marks = pinned();
  for (int round = 0; round < 100; ++round) {
#pragma omp parallel num_threads(3)
#pragma omp single nowait
    for (int gpu = 0; gpu < gpus; ++gpu) {
#pragma omp task
      {
        CHECK(cudaSetDevice(gpu));
        mark<<<1, 1>>>(marks + gpu);
        CHECK(cudaDeviceSynchronize());
      }
    }
  }
  return marks[0] == 1 && marks[gpus - 1] == 1;
}
}  // namespace a_task_a_gpu
IDIOM(a_task_a_gpu);

// The same, while their creator waits for them.
namespace tasks_and_a_taskwait {
bool run() {
  int* data = pinned();
#pragma omp parallel num_threads(3)
#pragma omp single
  for (int round = 0; round < 100; ++round) {
    for (int part = 0; part < 2; ++part) {
#pragma omp task
      {
        CHECK(cudaSetDevice(part % gpu_count()));
        increment<<<1, 1>>>(data + part);
        CHECK(cudaDeviceSynchronize());
      }
    }
#pragma omp taskwait
  }
  return data[0] == 100 && data[1] == 100;
}
}  // namespace tasks_and_a_taskwait
IDIOM(tasks_and_a_taskwait);

// None of the simulator's own threads may take it instead.
namespace signal_kept_for_sigwait {
bool run() {
  sigset_t kept;
  sigemptyset(&kept);
  sigaddset(&kept, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &kept, nullptr);
  const int* values = counting_on_gpu(0);
  kill(getpid(), SIGUSR1);
  int received = 0;
  return sigwait(&kept, &received) == 0 && received == SIGUSR1 && result(values + 3) == 3;
}
}  // namespace signal_kept_for_sigwait
IDIOM(signal_kept_for_sigwait);

int main(int argc, char** argv) { return catalogue::main(argc, argv); }
