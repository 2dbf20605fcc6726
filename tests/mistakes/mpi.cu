// MPI does not wait for streams: it uses a buffer from the call that starts a message until the
// call that completes it, whatever the GPU is doing.
#include <chrono>
#include <thread>
#include <vector>

#include "job.hpp"

using namespace scene;

namespace {

// Longer than the simulator lets a job stand still.
constexpr std::chrono::seconds a_long_time(3);

// Column `column` of a square of n × n numbers starts at `square + column`.
MPI_Datatype make_column_type() {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_vector(n, 1, n, MPI_INT, &type);
  MPI_Type_commit(&type);
  return type;
}

}  // namespace

namespace sent_while_a_kernel_fills_it {
__global__ void fill(int* data) { data[threadIdx.x] = 7; }  // HERE

bool run(bool mended) {
  int* data = on_gpu(my_gpu);
  if (rank == 0) {
    fill<<<1, n>>>(data);
    if (mended) CHECK(cudaDeviceSynchronize());
    MPI_Send(data, n, MPI_INT, 1, 0, world);  // HERE
  } else {
    MPI_Recv(data, n, MPI_INT, 0, 0, world, MPI_STATUS_IGNORE);
  }
  return result(data + n - 1) == 7;
}
}  // namespace sent_while_a_kernel_fills_it
JOB_MISTAKE(2, sent_while_a_kernel_fills_it, "host-race");

namespace staged_and_sent_before_the_copy_ends {
bool run(bool mended) {
  const int* device = counting_on_gpu(my_gpu);
  int* staging = pinned();
  cudaStream_t stream = stream_on(my_gpu);
  if (rank == 1) {
    CHECK(cudaMemcpyAsync(staging, device, bytes, cudaMemcpyDeviceToHost, stream));  // HERE
    if (mended) CHECK(cudaStreamSynchronize(stream));
  }
  MPI_Bcast(staging, n, MPI_INT, 1, world);  // HERE
  return staging[5] == 5;
}
}  // namespace staged_and_sent_before_the_copy_ends
JOB_MISTAKE(2, staged_and_sent_before_the_copy_ends, "host-race");

// The last step's kernel has yet to read the halo that the next message replaces.
namespace received_while_a_kernel_reads_it {
__global__ void use(const int* halo, int* out) { *out = halo[3]; }  // HERE

bool run(bool mended) {
  int* halo = rank == 0 ? counting_on_gpu(my_gpu) : on_gpu(my_gpu);
  int* out = on_gpu(my_gpu);
  if (rank == 0) {
    MPI_Send(halo, n, MPI_INT, 1, 0, world);
    return true;
  }
  use<<<1, 1>>>(halo, out);
  if (mended) CHECK(cudaDeviceSynchronize());
  MPI_Recv(halo, n, MPI_INT, 0, 0, world, MPI_STATUS_IGNORE);  // HERE
  return result(out) == 0 && result(halo + 3) == 3;
}
}  // namespace received_while_a_kernel_reads_it
JOB_MISTAKE(2, received_while_a_kernel_reads_it, "host-race");

// Every rank makes the mistake, and there is still one diagnosis.
namespace reduced_after_waiting_for_another_stream {
__global__ void count(int* total) { atomicAdd(total, 1); }  // HERE

bool run(bool mended) {
  int* total = on_gpu(my_gpu);
  cudaStream_t compute = stream_on(my_gpu);
  cudaStream_t copy = stream_on(my_gpu);
  count<<<1, n, 0, compute>>>(total);
  CHECK(cudaStreamSynchronize(mended ? compute : copy));
  MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INT, MPI_SUM, world);  // HERE
  return result(total) == ranks * n;
}
}  // namespace reduced_after_waiting_for_another_stream
JOB_MISTAKE(3, reduced_after_waiting_for_another_stream, "host-race");

// The kernel may well run after the wait, but nothing makes it.
namespace halo_used_before_the_wait {
__global__ void use(const int* halo, int* out) { *out = halo[3]; }  // HERE

bool run(bool mended) {
  const int* edge = counting_on_gpu(my_gpu);
  int* halo = on_gpu(my_gpu);
  int* out = on_gpu(my_gpu);
  MPI_Request arrival = MPI_REQUEST_NULL;
  MPI_Irecv(halo, n, MPI_INT, previous_rank(), 0, world, &arrival);  // HERE
  MPI_Send(edge, n, MPI_INT, next_rank(), 0, world);
  if (!mended) use<<<1, 1>>>(halo, out);
  MPI_Wait(&arrival, MPI_STATUS_IGNORE);
  if (mended) use<<<1, 1>>>(halo, out);
  return result(out) == 3;
}
}  // namespace halo_used_before_the_wait
JOB_MISTAKE(2, halo_used_before_the_wait, "message-race");

namespace outbox_refilled_before_the_wait {
bool run(bool mended) {
  std::vector<int> box(n, rank);
  if (rank == 0) {
    MPI_Recv(box.data(), n, MPI_INT, 1, 0, world, MPI_STATUS_IGNORE);
    return box[0] == 1;
  }
  MPI_Request departure = MPI_REQUEST_NULL;
  MPI_Isend(box.data(), n, MPI_INT, 0, 0, world, &departure);  // HERE
  if (mended) MPI_Wait(&departure, MPI_STATUS_IGNORE);
  box[0] = 2;  // HERE
  MPI_Wait(&departure, MPI_STATUS_IGNORE);
  return true;
}
}  // namespace outbox_refilled_before_the_wait
JOB_MISTAKE(2, outbox_refilled_before_the_wait, "message-race");

namespace outbox_freed_before_the_wait {
bool run(bool mended) {
  if (rank == 0) {
    int* inbox = on_gpu(my_gpu);
    MPI_Recv(inbox, n, MPI_INT, 1, 0, world, MPI_STATUS_IGNORE);
    return result(inbox) == 0x01010101;
  }
  void* outbox = nullptr;
  CHECK(cudaMalloc(&outbox, bytes));
  CHECK(cudaMemset(outbox, 1, bytes));
  finish();
  MPI_Request departure = MPI_REQUEST_NULL;
  MPI_Isend(outbox, n, MPI_INT, 0, 0, world, &departure);  // HERE
  if (mended) MPI_Wait(&departure, MPI_STATUS_IGNORE);
  CHECK(cudaFree(outbox));  // HERE
  MPI_Wait(&departure, MPI_STATUS_IGNORE);
  return true;
}
}  // namespace outbox_freed_before_the_wait
JOB_MISTAKE(2, outbox_freed_before_the_wait, "message-race");

namespace sum_read_before_the_wait {
bool run(bool mended) {
  const int share = rank + 1;
  int sum = 0;
  MPI_Request summing = MPI_REQUEST_NULL;
  MPI_Iallreduce(&share, &sum, 1, MPI_INT, MPI_SUM, world, &summing);  // HERE
  if (mended) MPI_Wait(&summing, MPI_STATUS_IGNORE);
  const bool right = sum == 3;  // HERE
  MPI_Wait(&summing, MPI_STATUS_IGNORE);
  return right;
}
}  // namespace sum_read_before_the_wait
JOB_MISTAKE(2, sum_read_before_the_wait, "message-race");

namespace both_halos_received_into_one_place {
bool run(bool mended) {
  const int* edge = counting_on_gpu(my_gpu);
  int* above = on_gpu(my_gpu, 2 * n);
  int* below = mended ? above + n : above;
  MPI_Request arrivals[2] = {};
  MPI_Irecv(above, n, MPI_INT, previous_rank(), 0, world, &arrivals[0]);  // HERE
  MPI_Irecv(below, n, MPI_INT, next_rank(), 1, world, &arrivals[1]);      // HERE
  MPI_Send(edge, n, MPI_INT, next_rank(), 0, world);
  MPI_Send(edge, n, MPI_INT, previous_rank(), 1, world);
  MPI_Waitall(2, arrivals, MPI_STATUSES_IGNORE);
  return result(above + n + 3) == 3;
}
}  // namespace both_halos_received_into_one_place
JOB_MISTAKE(2, both_halos_received_into_one_place, "message-race");

// Column 0 is the halo, and column n - 2 is on its way. A kernel may work between them, although
// the two messages span nearly the whole array.
namespace interior_that_includes_a_sent_column {
__global__ void relax(int* square, int last_column) {
  for (int column = 1; column <= last_column; ++column) {
    square[threadIdx.x * n + column] = -1;  // HERE
  }
}

bool run(bool mended) {
  int* square = counting_on_gpu(my_gpu, n * n);
  MPI_Datatype column = make_column_type();
  MPI_Request requests[2] = {};
  MPI_Irecv(square, 1, column, previous_rank(), 0, world, &requests[0]);
  MPI_Isend(square + n - 2, 1, column, next_rank(), 0, world, &requests[1]);  // HERE
  relax<<<1, n>>>(square, mended ? n - 3 : n - 2);
  CHECK(cudaDeviceSynchronize());
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Type_free(&column);
  return result(square + n) == 2 * n - 2;
}
}  // namespace interior_that_includes_a_sent_column
JOB_MISTAKE(2, interior_that_includes_a_sent_column, "message-race");

namespace count_given_in_bytes {
bool run(bool mended) {
  int* data = counting_on_gpu(my_gpu);
  const int count = mended ? n : bytes;
  if (rank == 0) {
    MPI_Send(data, count, MPI_INT, 1, 0, world);  // HERE
    return true;
  }
  std::vector<int> inbox(count);
  MPI_Recv(inbox.data(), count, MPI_INT, 0, 0, world, MPI_STATUS_IGNORE);
  return inbox.back() == n - 1;
}
}  // namespace count_given_in_bytes
JOB_MISTAKE(2, count_given_in_bytes, "out-of-bounds");

// The count of a gather is what each rank gives.
namespace gathered_into_room_for_one_rank {
// SAYS 512 bytes
bool run(bool mended) {
  const int* share = counting_on_gpu(my_gpu);
  int* all = on_gpu(my_gpu, mended ? ranks * n : n);
  MPI_Gather(share, n, MPI_INT, all, n, MPI_INT, 0, world);  // HERE
  return rank != 0 || result(all + n + 3) == 3;
}
}  // namespace gathered_into_room_for_one_rank
JOB_MISTAKE(2, gathered_into_room_for_one_rank, "out-of-bounds");

namespace message_longer_than_its_receive {
bool run(bool mended) {
  if (rank == 0) {
    MPI_Send(counting_on_gpu(my_gpu), n, MPI_INT, 1, 0, world);  // HERE
    return true;
  }
  int* inbox = on_gpu(my_gpu);
  MPI_Recv(inbox, mended ? n : n - 2, MPI_INT, 0, 0, world, MPI_STATUS_IGNORE);  // HERE
  return result(inbox + n - 1) == n - 1;
}
}  // namespace message_longer_than_its_receive
JOB_MISTAKE(2, message_longer_than_its_receive, "message-mismatch");

namespace reduction_on_the_root_alone {
bool run(bool mended) {
  const int share = 1;
  int sum = 0;
  if (mended || rank == 0) MPI_Reduce(&share, &sum, 1, MPI_INT, MPI_SUM, 0, world);  // HERE
  MPI_Bcast(&sum, 1, MPI_INT, 0, world);                                             // HERE
  return sum == ranks;
}
}  // namespace reduction_on_the_root_alone
JOB_MISTAKE(2, reduction_on_the_root_alone, "collective-mismatch");

namespace each_rank_its_own_root {
// SAYS root
bool run(bool mended) {
  int* data = rank == 0 ? counting_on_gpu(my_gpu) : on_gpu(my_gpu);
  MPI_Bcast(data, n, MPI_INT, mended ? 0 : rank, world);  // HERE
  return result(data + 3) == 3;
}
}  // namespace each_rank_its_own_root
JOB_MISTAKE(2, each_rank_its_own_root, "collective-mismatch");

// The receiver has its data, so the program seems to work.
namespace send_never_waited_for {
int message = 0;

bool run(bool mended) {
  if (rank == 0) {
    MPI_Recv(&message, 1, MPI_INT, 1, 0, world, MPI_STATUS_IGNORE);
  } else {
    message = 7;
    MPI_Request departure = MPI_REQUEST_NULL;
    MPI_Isend(&message, 1, MPI_INT, 0, 0, world, &departure);  // HERE
    if (mended) MPI_Wait(&departure, MPI_STATUS_IGNORE);
  }
  return message == 7;
}
}  // namespace send_never_waited_for
JOB_MISTAKE(2, send_never_waited_for, "open-request");

namespace device_memory_for_a_plain_mpi {
// SAYS CUDA-aware
bool run(bool mended) {
  int* device = counting_on_gpu(my_gpu);
  int* staging = pinned();
  CHECK(cudaMemcpy(staging, device, bytes, cudaMemcpyDeviceToHost));
  MPI_Allreduce(MPI_IN_PLACE, mended ? staging : device, n, MPI_INT, MPI_SUM, world);  // HERE
  return staging[3] == 3 * ranks;
}
}  // namespace device_memory_for_a_plain_mpi
JOB_MISTAKE_UNDER("cuda-aware=off", 2, device_memory_for_a_plain_mpi, "host-access");

// This works until the problem grows, and MPI no longer buffers the messages.
namespace both_send_a_little_first {
bool run(bool mended) {
  const int* edge = counting_on_gpu(my_gpu);
  int* halo = on_gpu(my_gpu);
  const bool sends_first = !mended || rank == 0;
  if (sends_first) MPI_Send(edge, n, MPI_INT, next_rank(), 0, world);  // HERE
  MPI_Recv(halo, n, MPI_INT, previous_rank(), 0, world, MPI_STATUS_IGNORE);
  if (!sends_first) MPI_Send(edge, n, MPI_INT, next_rank(), 0, world);
  return result(halo + 3) == 3;
}
}  // namespace both_send_a_little_first
JOB_WARNING(2, both_send_a_little_first, "buffered-send");

namespace all_send_a_lot_first {
bool run(bool mended) {
  constexpr int count = n * n;
  int* data = counting_on_gpu(my_gpu, count);
  const int to = next_rank();
  const int from = previous_rank();
  if (mended) {
    MPI_Sendrecv_replace(data, count, MPI_INT, to, 0, from, 0, world, MPI_STATUS_IGNORE);
  } else {
    MPI_Send(data, count, MPI_INT, to, 0, world);  // HERE
    MPI_Recv(data, count, MPI_INT, from, 0, world, MPI_STATUS_IGNORE);
  }
  return result(data + 3) == 3;
}
}  // namespace all_send_a_lot_first
JOB_MISTAKE(3, all_send_a_lot_first, "deadlock");

namespace tags_that_differ {
// SAYS tag 6 is awaited
// AVOIDS MPI_Sendrecv
bool run(bool mended) {
  int value = rank == 1 ? 0 : 7;
  if (rank == 0) MPI_Ssend(&value, 1, MPI_INT, 1, 5, world);                                 // HERE
  if (rank == 1) MPI_Recv(&value, 1, MPI_INT, 0, mended ? 5 : 6, world, MPI_STATUS_IGNORE);  // HERE
  MPI_Barrier(world);                                                                        // HERE
  return value == 7;
}
}  // namespace tags_that_differ
JOB_MISTAKE(3, tags_that_differ, "deadlock");

// The kernel is pending from before the messages start until after they end. It reads the columns
// that are sent, and writes only those between them.
namespace strided_halos_beside_a_kernel {
__global__ void relax(int* square) {
  int* row = square + std::size_t{threadIdx.x} * n;
  for (int column = 2; column < n - 2; ++column) row[column] = row[1] + row[n - 2];
}

bool run() {
  int* square = counting_on_gpu(my_gpu, n * n);
  MPI_Datatype column = make_column_type();
  const int left = rank == 0 ? MPI_PROC_NULL : rank - 1;
  const int right = rank == ranks - 1 ? MPI_PROC_NULL : rank + 1;
  relax<<<1, n>>>(square);
  MPI_Request requests[4] = {};
  MPI_Irecv(square, 1, column, left, 0, world, &requests[0]);
  MPI_Irecv(square + n - 1, 1, column, right, 0, world, &requests[1]);
  MPI_Isend(square + 1, 1, column, left, 0, world, &requests[2]);
  MPI_Isend(square + n - 2, 1, column, right, 0, world, &requests[3]);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  MPI_Type_free(&column);
  return result(square + n) == (rank == 0 ? n : 2 * n - 2) && result(square + 2) == n - 1;
}
}  // namespace strided_halos_beside_a_kernel
JOB_IDIOM(3, strided_halos_beside_a_kernel);

// A receive may be longer than its message, too.
namespace wildcards {
bool run() {
  int* data = counting_on_gpu(my_gpu);
  if (rank != 0) {
    MPI_Send(data, rank, MPI_INT, 0, 10 + rank, world);
    return true;
  }
  int total = 0;
  for (int message = 1; message < ranks; ++message) {
    MPI_Status status;
    MPI_Recv(data, n, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, world, &status);
    int count = 0;
    MPI_Get_count(&status, MPI_INT, &count);
    if (count != status.MPI_SOURCE || status.MPI_TAG != 10 + count) return false;
    total += count;
  }
  return total == 1 + 2 + 3;
}
}  // namespace wildcards
JOB_IDIOM(4, wildcards);

// A test that succeeds completes a request as a wait does. Two sends may share a buffer.
namespace tested_until_done {
__global__ void add(int* edge, const int* halos) {
  edge[threadIdx.x] += halos[threadIdx.x] + halos[n + threadIdx.x];
}

bool run() {
  int* edge = counting_on_gpu(my_gpu);
  int* halos = on_gpu(my_gpu, 2 * n);
  MPI_Request requests[4] = {};
  MPI_Isend(edge, n, MPI_INT, next_rank(), 0, world, &requests[0]);
  MPI_Isend(edge, n, MPI_INT, previous_rank(), 1, world, &requests[1]);
  MPI_Irecv(halos, n, MPI_INT, previous_rank(), 0, world, &requests[2]);
  for (int found = 0; found == 0;) MPI_Iprobe(next_rank(), 1, world, &found, MPI_STATUS_IGNORE);
  MPI_Irecv(halos + n, n, MPI_INT, next_rank(), 1, world, &requests[3]);
  for (int done = 0; done == 0;) MPI_Test(&requests[3], &done, MPI_STATUS_IGNORE);
  for (int done = 0; done == 0;) MPI_Testall(3, requests, &done, MPI_STATUSES_IGNORE);
  add<<<1, n>>>(edge, halos);
  return result(edge + 5) == 15;
}
}  // namespace tested_until_done
JOB_IDIOM(3, tested_until_done);

// Their buffers are the program's except from MPI_Start to the wait.
namespace persistent_requests {
__global__ void step(int* edge, const int* halo) { edge[threadIdx.x] = halo[threadIdx.x] + 1; }

bool run() {
  constexpr int steps = 5;
  int* edge = on_gpu(my_gpu);
  int* halo = on_gpu(my_gpu);
  MPI_Request requests[2] = {};
  MPI_Recv_init(halo, n, MPI_INT, previous_rank(), 0, world, &requests[0]);
  MPI_Send_init(edge, n, MPI_INT, next_rank(), 0, world, &requests[1]);
  for (int i = 0; i < steps; ++i) {
    step<<<1, n>>>(edge, halo);
    CHECK(cudaDeviceSynchronize());
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  for (MPI_Request& request : requests) MPI_Request_free(&request);
  return result(halo) == steps;
}
}  // namespace persistent_requests
JOB_IDIOM(2, persistent_requests);

// Ranks must agree within a communicator only.
namespace halves_with_different_collectives {
bool run() {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(world, rank % 2, rank, &half);
  int* data = counting_on_gpu(my_gpu);
  if (rank % 2 == 0) {
    MPI_Allreduce(MPI_IN_PLACE, data, n, MPI_INT, MPI_SUM, half);
  } else {
    MPI_Bcast(data, n / 2, MPI_INT, 1, half);
  }
  MPI_Comm_free(&half);
  MPI_Allreduce(MPI_IN_PLACE, data, n, MPI_INT, MPI_SUM, world);
  return result(data + 1) == 2 + 1 + 2 + 1;
}
}  // namespace halves_with_different_collectives
JOB_IDIOM(4, halves_with_different_collectives);

namespace packed_while_a_kernel_fills_it {
__global__ void fill(int* data) { data[threadIdx.x] = 7; }  // HERE

bool run(bool mended) {
  int* data = on_gpu(my_gpu);
  int* packed = on_gpu(my_gpu);
  fill<<<1, n>>>(data);
  if (mended) CHECK(cudaDeviceSynchronize());
  int position = 0;
  MPI_Pack(data, n, MPI_INT, packed, bytes, &position, world);  // HERE
  return result(packed + n - 1) == 7;
}
}  // namespace packed_while_a_kernel_fills_it
JOB_MISTAKE(1, packed_while_a_kernel_fills_it, "host-race");

namespace received_before_its_stream_has_allocated_it {
bool run(bool mended) {
  cudaStream_t stream = stream_on(my_gpu);
  int* data = nullptr;
  CHECK(cudaMallocAsync(&data, bytes, stream));  // HERE
  if (mended) CHECK(cudaStreamSynchronize(stream));
  MPI_Allreduce(&ranks, data, 1, MPI_INT, MPI_SUM, world);  // HERE
  const int sum = result(data);
  CHECK(cudaFreeAsync(data, stream));
  return sum == ranks * ranks;
}
}  // namespace received_before_its_stream_has_allocated_it
JOB_MISTAKE(2, received_before_its_stream_has_allocated_it, "stream-ordered-memory");

namespace one_buffer_for_both_directions {
// SAYS MPI_Sendrecv_replace
bool run(bool mended) {
  int out = rank;
  int other = 0;
  int* in = mended ? &other : &out;
  MPI_Status status;
  const int peer = next_rank();
  MPI_Sendrecv(&out, 1, MPI_INT, peer, 0, in, 1, MPI_INT, peer, 0, world, &status);  // HERE
  return *in == peer;
}
}  // namespace one_buffer_for_both_directions
JOB_MISTAKE(2, one_buffer_for_both_directions, "message-race");

// A pause between the questions does not make the wait any less endless.
namespace polled_for_a_message_that_nobody_sends {
bool run(bool mended) {
  if (rank == 1 && mended) MPI_Send(&rank, 1, MPI_INT, 0, 0, world);
  if (rank == 1) return true;
  int sender = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&sender, 1, MPI_INT, 1, 0, world, &request);  // HERE
  for (int done = 0; done == 0; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);  // HERE
  }
  return sender == 1;
}
}  // namespace polled_for_a_message_that_nobody_sends
JOB_MISTAKE(2, polled_for_a_message_that_nobody_sends, "deadlock");

// MPI's queues overflow, so a rank that is done still has to answer the others' sends.
namespace thousands_of_open_requests {
bool run() {
  constexpr std::size_t messages = 2000;
  constexpr int length = 1250;
  const std::vector<int> out(messages * length, rank);
  std::vector<int> in(out.size());
  std::vector<MPI_Request> requests(2 * messages);
  for (std::size_t i = 0; i < messages; ++i) {
    MPI_Irecv(&in[i * length], length, MPI_INT, previous_rank(), 0, world, &requests[2 * i]);
    MPI_Isend(&out[i * length], length, MPI_INT, next_rank(), 0, world, &requests[2 * i + 1]);
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  return in.back() == previous_rank();
}
}  // namespace thousands_of_open_requests
JOB_IDIOM_UNDER("gpus=4", 4, thousands_of_open_requests);

// Neither of the next two is a deadlock. They take long, and so run on one machine.
namespace one_rank_sleeps {
bool run() {
  if (rank == 1) std::this_thread::sleep_for(a_long_time);
  int sum = 1;
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, world);
  return sum == ranks;
}
}  // namespace one_rank_sleeps
JOB_IDIOM_UNDER("gpus=4", 3, one_rank_sleeps);

// Nor does a send count as buffered because its receiver is late.
namespace one_rank_computes {
bool run() {
  int token = rank;
  if (rank == 0) {
    const auto end = std::chrono::steady_clock::now() + a_long_time;
    while (std::chrono::steady_clock::now() < end) continue;
    MPI_Recv(&token, 1, MPI_INT, 1, 0, world, MPI_STATUS_IGNORE);
  } else if (rank == 1) {
    MPI_Send(&token, 1, MPI_INT, 0, 0, world);
  }
  MPI_Bcast(&token, 1, MPI_INT, 0, world);
  return token == 1;
}
}  // namespace one_rank_computes
JOB_IDIOM_UNDER("gpus=4", 3, one_rank_computes);

int main(int argc, char** argv) { return catalogue::main(argc, argv); }
