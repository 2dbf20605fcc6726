// Memory and events that processes share through CUDA IPC. Rank 0 owns them, and rank 1 opens them.
#include "gate.hpp"
#include "job.hpp"

using namespace conformance;

namespace {

constexpr unsigned lazy = cudaIpcMemLazyEnablePeerAccess;
constexpr unsigned shareable = cudaEventInterprocess | cudaEventDisableTiming;
constexpr int count = 4;

__global__ void add(int* values, int amount) { values[threadIdx.x] += amount; }

bool is_owner() { return rank == 0; }

void barrier() { MPI_Barrier(MPI_COMM_WORLD); }

cudaIpcMemHandle_t handle_of(void* memory) {
  cudaIpcMemHandle_t handle{};
  if (is_owner()) MUST(cudaIpcGetMemHandle(&handle, memory));
  MPI_Bcast(&handle, sizeof handle, MPI_BYTE, 0, MPI_COMM_WORLD);
  return handle;
}

cudaIpcEventHandle_t handle_of(cudaEvent_t event) {
  cudaIpcEventHandle_t handle{};
  if (is_owner()) MUST(cudaIpcGetEventHandle(&handle, event));
  MPI_Bcast(&handle, sizeof handle, MPI_BYTE, 0, MPI_COMM_WORLD);
  return handle;
}

int* open_memory(const cudaIpcMemHandle_t& handle) {
  void* memory = nullptr;
  MUST(cudaIpcOpenMemHandle(&memory, handle, lazy));
  return static_cast<int*>(memory);
}

int* owned_memory() { return is_owner() ? on_device(numbered(count)) : nullptr; }

int* shared_memory() {
  int* owned = owned_memory();
  const cudaIpcMemHandle_t handle = handle_of(owned);
  return is_owner() ? owned : open_memory(handle);
}

cudaEvent_t shared_event() {
  cudaEvent_t event = is_owner() ? new_event(shareable) : nullptr;
  const cudaIpcEventHandle_t handle = handle_of(event);
  if (!is_owner()) MUST(cudaIpcOpenEventHandle(&event, handle));
  return event;
}

// The owner may free its memory only after the other process has closed it.
void release(int* memory) {
  if (!is_owner()) SHOW(cudaIpcCloseMemHandle(memory));
  barrier();
  if (is_owner()) SHOW(cudaFree(memory));
}

void kernels_and_copies() {
  int* values = shared_memory();
  if (!is_owner()) {
    cudaPointerAttributes attributes{};
    MUST(cudaPointerGetAttributes(&attributes, values + 1));
    SHOW_VALUE(attributes.type == cudaMemoryTypeDevice);
    SHOW_VALUE(attributes.device);
    SHOW_VALUE(attributes.devicePointer == values + 1);
    SHOW_ARRAY(values, count);
    add<<<1, count>>>(values, 10);
    MUST(cudaMemset(values, 0, sizeof(int)));
    store(values + 1, {7});
  }
  barrier();
  SHOW_ARRAY(values, count);
  release(values);
}

void handle_of_an_interior_pointer() {
  int* owned = owned_memory();
  const cudaIpcMemHandle_t handle = handle_of(is_owner() ? owned + 2 : nullptr);
  int* values = is_owner() ? owned : open_memory(handle);
  SHOW_VALUE(fetch(values));
  release(values);
}

void opening_twice() {
  int* owned = owned_memory();
  const cudaIpcMemHandle_t handle = handle_of(owned);
  const cudaIpcMemHandle_t again = handle_of(owned);
  SHOW_VALUE(std::memcmp(&handle, &again, sizeof handle) == 0);
  int* values = owned;
  if (!is_owner()) {
    values = open_memory(handle);
    SHOW_VALUE(open_memory(again) == values);
    SHOW(cudaIpcCloseMemHandle(values));
    SHOW_ARRAY(values, count);
    SHOW(cudaIpcCloseMemHandle(values));
    values = open_memory(handle);
    SHOW_ARRAY(values, count);
  }
  release(values);
}

// The processes take turns, and only the event orders their kernels. The barrier makes sure that
// the event is recorded before the other process waits for it.
void events_order_streams() {
  int* values = shared_memory();
  cudaEvent_t event = shared_event();
  cudaStream_t stream = new_stream(cudaStreamNonBlocking);
  SHOW(cudaEventQuery(event));
  SHOW(cudaEventSynchronize(event));
  barrier();
  for (int turn = 0; turn < 4; ++turn) {
    if (turn % 2 == rank) {
      MUST(cudaStreamWaitEvent(stream, event));
      add<<<1, count, 0, stream>>>(values, 1000);
      MUST(cudaEventRecord(event, stream));
    }
    barrier();
  }
  SHOW(cudaEventSynchronize(event));
  SHOW(cudaEventQuery(event));
  SHOW_ARRAY(values, count);
  release(values);
  SHOW(cudaEventDestroy(event));
}

// Each process exports its own inbox, and the other writes to it with a copy in a stream.
void both_ways() {
  int* inbox = device_array<int>(count);
  cudaIpcMemHandle_t handle{};
  MUST(cudaIpcGetMemHandle(&handle, inbox));
  MPI_Sendrecv_replace(&handle, sizeof handle, MPI_BYTE, next_rank(), 0, previous_rank(), 0,
                       MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  int* other = open_memory(handle);
  cudaStream_t stream = new_stream(cudaStreamNonBlocking);
  MUST(cudaMemcpyAsync(other + 1, on_device(numbered(2)), 2 * sizeof(int), cudaMemcpyDeviceToDevice,
                       stream));
  MUST(cudaStreamSynchronize(stream));
  MUST(cudaIpcCloseMemHandle(other));
  barrier();
  SHOW_ARRAY(inbox, count);
}

void sharing() {
  PART(kernels_and_copies);
  PART(handle_of_an_interior_pointer);
  PART(opening_twice);
  PART(events_order_streams);
  PART(both_ways);
}

void query_before_and_after() {
  cudaEvent_t event = shared_event();
  volatile int* open = pinned_array<int>(1);
  if (is_owner()) {
    wait_until_open<<<1, 1>>>(open);
    MUST(cudaEventRecord(event));
  }
  barrier();
  SHOW(cudaEventQuery(event));
  barrier();
  *open = 1;
  SHOW(cudaEventSynchronize(event));
  SHOW(cudaEventQuery(event));
}

void pending_event() { PART(query_before_and_after); }

void misuse_of_memory() {
  cudaIpcMemHandle_t handle{};
  cudaIpcMemHandle_t garbage{};
  int pageable = 0;
  int* pinned = pinned_array<int>(count);
  int* memory = device_array<int>(count);
  void* pooled = nullptr;
  void* opened = nullptr;
  MUST(cudaMallocAsync(&pooled, sizeof(int), nullptr));
  SHOW(cudaIpcGetMemHandle(&handle, nullptr));
  SHOW(cudaIpcGetMemHandle(&handle, &pageable));
  SHOW(cudaIpcGetMemHandle(&handle, pinned));
  SHOW(cudaIpcGetMemHandle(&handle, pooled));
  SHOW(cudaIpcOpenMemHandle(&opened, garbage, lazy));
  std::memset(&garbage, 0x5a, sizeof garbage);
  SHOW(cudaIpcOpenMemHandle(&opened, garbage, lazy));
  SHOW(cudaIpcGetMemHandle(&handle, memory));
  SHOW(cudaIpcOpenMemHandle(&opened, handle, lazy));
  SHOW(cudaIpcCloseMemHandle(nullptr));
  SHOW(cudaIpcCloseMemHandle(&pageable));
  SHOW(cudaIpcCloseMemHandle(memory));
  SHOW(cudaGetLastError());
  SHOW(cudaFree(memory));
  SHOW(cudaIpcGetMemHandle(&handle, memory));
  SHOW(cudaDeviceSynchronize());
}

void misuse_of_events() {
  cudaEvent_t event = nullptr;
  cudaIpcEventHandle_t handle{};
  const cudaIpcEventHandle_t zeroed{};
  SHOW(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
  SHOW(cudaIpcGetEventHandle(&handle, new_event()));
  SHOW(cudaIpcGetEventHandle(&handle, new_event(cudaEventDisableTiming)));
  SHOW(cudaIpcGetEventHandle(&handle, nullptr));
  SHOW(cudaIpcOpenEventHandle(&event, zeroed));
  SHOW(cudaIpcGetEventHandle(&handle, new_event(shareable)));
  SHOW(cudaIpcOpenEventHandle(&event, handle));
  SHOW(cudaDeviceSynchronize());
}

void opened_memory() {
  cudaIpcMemHandle_t handle = handle_of(owned_memory());
  if (is_owner()) return;
  void* opened = nullptr;
  SHOW(cudaIpcOpenMemHandle(nullptr, handle, lazy));
  SHOW(cudaIpcOpenMemHandle(&opened, handle, 2));
  SHOW(cudaIpcOpenMemHandle(&opened, handle, 0));
  SHOW(cudaIpcCloseMemHandle(opened));
  int* values = open_memory(handle);
  SHOW(cudaIpcGetMemHandle(&handle, values));
  SHOW(cudaIpcCloseMemHandle(values + 1));
  SHOW(cudaIpcCloseMemHandle(values));
  SHOW(cudaIpcCloseMemHandle(values));
}

void opened_event() {
  cudaEvent_t event = shared_event();
  if (is_owner()) MUST(cudaEventRecord(event));
  barrier();
  if (is_owner()) return;
  float milliseconds = 0;
  cudaIpcEventHandle_t handle{};
  SHOW(cudaEventSynchronize(event));
  SHOW(cudaEventElapsedTime(&milliseconds, event, event));
  SHOW(cudaIpcGetEventHandle(&handle, event));
  SHOW(cudaEventDestroy(event));
}

void misuse_of_what_was_opened() {
  PART(opened_memory);
  PART(opened_event);
}

}  // namespace

int main(int argc, char** argv) {
  return run_case(argc, argv,
                  {JOB(sharing, 2), JOB(pending_event, 2), CASE(misuse_of_memory),
                   CASE(misuse_of_events), JOB(misuse_of_what_was_opened, 2)});
}
