// CUDA IPC: a guest process opens memory and events that another owns. A pipe or an MPI message
// orders the two hosts, and not the work that they have queued.
#include "catalogue.hpp"
#include "fork.hpp"

#ifndef WITHOUT_MPI
#include "job.hpp"
#endif

using namespace scene;

namespace {

cudaIpcMemHandle_t handle_of(int* memory) {
  cudaIpcMemHandle_t handle{};
  CHECK(cudaIpcGetMemHandle(&handle, memory));
  return handle;
}

cudaIpcEventHandle_t handle_of(cudaEvent_t event) {
  cudaIpcEventHandle_t handle{};
  CHECK(cudaIpcGetEventHandle(&handle, event));
  return handle;
}

int* open_memory(const cudaIpcMemHandle_t& handle) {
  void* memory = nullptr;
  CHECK(cudaIpcOpenMemHandle(&memory, handle, cudaIpcMemLazyEnablePeerAccess));
  return static_cast<int*>(memory);
}

// The event is destroyed after the case.
cudaEvent_t keep(cudaEvent_t event) {
  owned.push_back(
      {event, [](void* handle) { return cudaEventDestroy(static_cast<cudaEvent_t>(handle)); }});
  return event;
}

cudaEvent_t open_event(const cudaIpcEventHandle_t& handle) {
  cudaEvent_t event = nullptr;
  CHECK(cudaIpcOpenEventHandle(&event, handle));
  return keep(event);
}

cudaEvent_t make_shareable_event() {
  cudaEvent_t event = nullptr;
  CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming | cudaEventInterprocess));
  return keep(event);
}

// The owner's memory holds 0, 1, 2 and so on.
int* offer_memory(Partner guest) {
  int* memory = counting_on_gpu(0);
  guest.send(handle_of(memory));
  return memory;
}

int* accept_memory(Partner owner) { return open_memory(owner.receive<cudaIpcMemHandle_t>()); }

cudaEvent_t offer_event(Partner partner) {
  cudaEvent_t event = make_shareable_event();
  partner.send(handle_of(event));
  return event;
}

cudaEvent_t accept_event(Partner partner) {
  return open_event(partner.receive<cudaIpcEventHandle_t>());
}

void close_memory(int* memory) {
  finish();
  CHECK(cudaIpcCloseMemHandle(memory));
}

// For a case in which only the guest does something.
bool only_offer(Partner guest, bool /*mended*/) {
  offer_memory(guest);
  return true;
}

}  // namespace

namespace told_before_the_kernel_ends {
__global__ void fill(int* data) { data[threadIdx.x] = 7; }          // HERE
__global__ void use(const int* data, int* out) { *out = data[3]; }  // HERE

bool owner(Partner guest, bool mended) {
  fill<<<1, n>>>(offer_memory(guest));
  if (mended) CHECK(cudaDeviceSynchronize());
  guest.tell();
  guest.hear();
  finish();
  guest.tell();
  return true;
}

bool guest(Partner owner, bool /*mended*/) {
  int* data = accept_memory(owner);
  int* out = on_gpu(0);
  owner.hear();
  use<<<1, 1>>>(data, out);
  finish();
  owner.tell();
  owner.hear();
  close_memory(data);
  return result(out) == 7;
}

bool run(bool mended) { return forked(owner, guest, mended); }
}  // namespace told_before_the_kernel_ends
MISTAKE(told_before_the_kernel_ends, "process-race");

namespace cleared_while_the_guest_copies {
bool owner(Partner guest, bool /*mended*/) {
  int* data = offer_memory(guest);
  guest.hear();
  CHECK(cudaMemset(data, 0, bytes));  // HERE
  finish();
  guest.tell();
  return true;
}

bool guest(Partner owner, bool mended) {
  int* data = accept_memory(owner);
  int* copy = on_gpu(0);
  CHECK(cudaMemcpy(copy, data, bytes, cudaMemcpyDeviceToDevice));  // HERE
  if (mended) CHECK(cudaDeviceSynchronize());
  owner.tell();
  owner.hear();
  close_memory(data);
  return result(copy + 3) == 3;
}

bool run(bool mended) { return forked(owner, guest, mended); }
}  // namespace cleared_while_the_guest_copies
MISTAKE(cleared_while_the_guest_copies, "process-race");

// A wait is for the event's last record so far, so the hosts must agree on when that was made.
namespace wait_before_the_owners_record {
__global__ void fill(int* data) { data[threadIdx.x] = 7; }          // HERE
__global__ void use(const int* data, int* out) { *out = data[3]; }  // HERE

bool owner(Partner guest, bool /*mended*/) {
  int* data = offer_memory(guest);
  cudaEvent_t filled = offer_event(guest);
  guest.hear();
  fill<<<1, n>>>(data);
  CHECK(cudaEventRecord(filled));
  guest.tell();
  guest.hear();
  finish();
  guest.tell();
  return true;
}

bool guest(Partner owner, bool mended) {
  int* data = accept_memory(owner);
  cudaEvent_t filled = accept_event(owner);
  int* out = on_gpu(0);
  if (!mended) CHECK(cudaStreamWaitEvent(nullptr, filled));
  owner.tell();
  owner.hear();
  if (mended) CHECK(cudaStreamWaitEvent(nullptr, filled));
  use<<<1, 1>>>(data, out);
  finish();
  owner.tell();
  owner.hear();
  close_memory(data);
  return result(out) == 7;
}

bool run(bool mended) { return forked(owner, guest, mended); }
}  // namespace wait_before_the_owners_record
MISTAKE(wait_before_the_owners_record, "process-race");

namespace freed_by_its_owner_too_soon {
__global__ void use(const int* data, int* out) { *out = data[3]; }  // HERE

bool owner(Partner guest, bool mended) {
  int* data = nullptr;
  CHECK(cudaMalloc(&data, bytes));
  CHECK(cudaMemset(data, 1, bytes));
  finish();
  guest.send(handle_of(data));
  guest.hear();
  if (!mended) CHECK(cudaFree(data));  // HERE
  guest.tell();
  guest.hear();
  if (mended) CHECK(cudaFree(data));
  return true;
}

bool guest(Partner owner, bool /*mended*/) {
  int* data = accept_memory(owner);
  int* out = on_gpu(0);
  owner.tell();
  owner.hear();
  use<<<1, 1>>>(data, out);
  close_memory(data);
  owner.tell();
  return result(out) == 0x01010101;
}

bool run(bool mended) { return forked(owner, guest, mended); }
}  // namespace freed_by_its_owner_too_soon
MISTAKE(freed_by_its_owner_too_soon, "use-after-free");

namespace used_after_it_was_closed {
// SAYS has been closed
__global__ void use(const int* data, int* out) { *out = data[3]; }  // HERE

bool guest(Partner owner, bool mended) {
  int* data = accept_memory(owner);
  int* out = on_gpu(0);
  if (!mended) CHECK(cudaIpcCloseMemHandle(data));  // HERE
  use<<<1, 1>>>(data, out);
  if (mended) close_memory(data);
  return result(out) == 3;
}

bool run(bool mended) { return forked(only_offer, guest, mended); }
}  // namespace used_after_it_was_closed
MISTAKE(used_after_it_was_closed, "use-after-free");

namespace freed_by_the_guest {
// SAYS cudaIpcCloseMemHandle
bool guest(Partner owner, bool mended) {
  int* data = accept_memory(owner);
  const int value = result(data + 3);
  CHECK(mended ? cudaIpcCloseMemHandle(data) : cudaFree(data));  // HERE
  return value == 3;
}

bool run(bool mended) { return forked(only_offer, guest, mended); }
}  // namespace freed_by_the_guest
MISTAKE(freed_by_the_guest, "invalid-free");

// A handle does not say how large its memory is.
namespace guest_assumes_a_larger_array {
__global__ void increment(int* data) { data[threadIdx.x] += 1; }  // HERE

bool guest(Partner owner, bool mended) {
  int* data = accept_memory(owner);
  increment<<<1, mended ? n : n + 2>>>(data);
  const int value = result(data + 3);
  close_memory(data);
  return value == 4;
}

bool run(bool mended) { return forked(only_offer, guest, mended); }
}  // namespace guest_assumes_a_larger_array
MISTAKE(guest_assumes_a_larger_array, "out-of-bounds");

// Each host tells the other of every record, and neither waits for its GPU until the end.
namespace turns_taken_with_events {
constexpr int turns = 4;

__global__ void add(int* data, int amount) { data[threadIdx.x] += amount; }

void take_turn(Partner partner, int* data, int amount, cudaEvent_t mine) {
  add<<<1, n>>>(data, amount);
  CHECK(cudaEventRecord(mine));
  partner.tell();
}

void await_turn(Partner partner, cudaEvent_t theirs) {
  partner.hear();
  CHECK(cudaStreamWaitEvent(nullptr, theirs));
}

bool owner(Partner guest) {
  int* data = offer_memory(guest);
  cudaEvent_t mine = offer_event(guest);
  cudaEvent_t theirs = accept_event(guest);
  for (int turn = 0; turn < turns; ++turn) {
    take_turn(guest, data, 1, mine);
    await_turn(guest, theirs);
  }
  const int total = result(data);
  guest.tell();
  return total == 11 * turns;
}

bool guest(Partner owner) {
  int* data = accept_memory(owner);
  cudaEvent_t theirs = accept_event(owner);
  cudaEvent_t mine = offer_event(owner);
  for (int turn = 0; turn < turns; ++turn) {
    await_turn(owner, theirs);
    take_turn(owner, data, 10, mine);
  }
  owner.hear();
  close_memory(data);
  return true;
}

bool run() { return forked(owner, guest); }
}  // namespace turns_taken_with_events
IDIOM(turns_taken_with_events);

// Nothing orders the two kernels, and nothing needs to.
namespace even_and_odd_elements {
__global__ void negate(int* data, int parity) { data[2 * threadIdx.x + parity] *= -1; }

bool owner(Partner guest) {
  int* data = offer_memory(guest);
  negate<<<1, n / 2>>>(data, 0);
  guest.hear();
  return result(data + 2) == -2 && result(data + 3) == -3;
}

bool guest(Partner owner) {
  int* data = accept_memory(owner);
  negate<<<1, n / 2>>>(data, 1);
  close_memory(data);
  owner.tell();
  return true;
}

bool run() { return forked(owner, guest); }
}  // namespace even_and_odd_elements
IDIOM(even_and_odd_elements);

#ifndef WITHOUT_MPI
namespace {

// Gives this rank's handle to the previous rank, and returns that of the next.
template <typename Handle>
Handle next_ranks(Handle handle) {
  MPI_Sendrecv_replace(&handle, sizeof handle, MPI_BYTE, previous_rank(), 0, next_rank(), 0, world,
                       MPI_STATUS_IGNORE);
  return handle;
}

// No owner may free its memory until its guest has closed it.
void close_together(int* memory) {
  close_memory(memory);
  MPI_Barrier(world);
}

}  // namespace

namespace barrier_of_the_hosts_alone {
__global__ void post(int* their_halo) { *their_halo = 7; }        // HERE
__global__ void use(const int* halo, int* out) { *out = *halo; }  // HERE

bool run(bool mended) {
  int* halo = on_gpu(my_gpu);
  int* out = on_gpu(my_gpu);
  int* theirs = open_memory(next_ranks(handle_of(halo)));
  post<<<1, 1>>>(theirs);
  if (mended) CHECK(cudaDeviceSynchronize());
  MPI_Barrier(world);
  use<<<1, 1>>>(halo, out);
  close_together(theirs);
  return result(out) == 7;
}
}  // namespace barrier_of_the_hosts_alone
JOB_MISTAKE(2, barrier_of_the_hosts_alone, "process-race");

// The owner of the memory takes no part in the race.
namespace two_guests_with_one_slot {
// SAYS its own buffer
__global__ void post(int* slot, int value) { *slot = value; }  // HERE

bool run(bool mended) {
  int* slots = on_gpu(my_gpu);
  cudaIpcMemHandle_t handle = handle_of(slots);
  MPI_Bcast(&handle, sizeof handle, MPI_BYTE, 0, world);
  if (rank == 0) {
    MPI_Barrier(world);
    MPI_Barrier(world);
    return result(slots + 1) + result(slots + 2) == 3;
  }
  int* theirs = open_memory(handle);
  post<<<1, 1>>>(theirs + (mended ? rank : 0), rank);
  MPI_Barrier(world);
  close_together(theirs);
  return true;
}
}  // namespace two_guests_with_one_slot
JOB_MISTAKE(3, two_guests_with_one_slot, "process-race");

// Each rank fetches the next one's edge once an event says that it is ready. All use GPU 0, since
// not every machine has peer access.
namespace ring_with_events {
__global__ void fill(int* edge, int value) { edge[threadIdx.x] = value; }

bool run() {
  CHECK(cudaSetDevice(0));
  int* edge = on_gpu(0);
  int* halo = on_gpu(0);
  cudaStream_t stream = stream_on(0);
  cudaEvent_t filled = make_shareable_event();
  int* their_edge = open_memory(next_ranks(handle_of(edge)));
  cudaEvent_t they_filled = open_event(next_ranks(handle_of(filled)));
  for (int step = 1; step <= 3; ++step) {
    fill<<<1, n, 0, stream>>>(edge, 10 * step + rank);
    CHECK(cudaEventRecord(filled, stream));
    MPI_Barrier(world);
    CHECK(cudaStreamWaitEvent(stream, they_filled));
    CHECK(cudaMemcpyAsync(halo, their_edge, bytes, cudaMemcpyDeviceToDevice, stream));
    CHECK(cudaStreamSynchronize(stream));
    MPI_Barrier(world);
  }
  close_together(their_edge);
  return result(halo) == 30 + next_rank();
}
}  // namespace ring_with_events
JOB_IDIOM(3, ring_with_events);

// Rank 2 opens rank 0's event while rank 1's record of it is pending. PMPI_Barrier stands for a
// wait that the simulator does not see, and in which it runs no work.
namespace event_opened_after_another_guest_recorded_it {
bool run() {
  cudaIpcEventHandle_t handle = handle_of(make_shareable_event());
  MPI_Bcast(&handle, sizeof handle, MPI_BYTE, 0, world);
  cudaEvent_t event = rank == 1 ? open_event(handle) : nullptr;
  if (rank == 1) CHECK(cudaEventRecord(event));
  PMPI_Barrier(world);
  if (rank == 2) event = open_event(handle);
  PMPI_Barrier(world);
  if (rank != 0) CHECK(cudaEventSynchronize(event));
  PMPI_Barrier(world);
  return rank == 0 || cudaEventQuery(event) == cudaSuccess;
}
}  // namespace event_opened_after_another_guest_recorded_it
JOB_IDIOM_UNDER("gpus=3", 3, event_opened_after_another_guest_recorded_it);
#endif

int main(int argc, char** argv) { return catalogue::main(argc, argv); }
