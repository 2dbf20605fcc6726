// What NCCL computes, and what it answers to bad arguments.
#include <nccl.h>

#include <cinttypes>
#include <cstdint>
#include <limits>
#include <utility>

#include "job.hpp"

// Prints a call, and the array `out` after it. The call may also name the array `in`.
#define SHOW_RESULT(...) \
  show_result(#__VA_ARGS__, [&]([[maybe_unused]] int* in, int* out) { return __VA_ARGS__; })

namespace conformance {

inline void show(const char* what, ncclResult_t result) {
  std::fprintf(output, "%s -> %d\n", what, result);
}

}  // namespace conformance

using namespace conformance;

namespace {

ncclComm_t comm = nullptr;
cudaStream_t stream = nullptr;

constexpr std::pair<const char*, ncclRedOp_t> operations[] = {
    {"sum", ncclSum}, {"prod", ncclProd}, {"max", ncclMax}, {"min", ncclMin}, {"avg", ncclAvg}};

__global__ void add_one(int* values) { values[threadIdx.x] += 1; }

ncclUniqueId shared_id() {
  ncclUniqueId id{};
  if (rank == 0) MUST(ncclGetUniqueId(&id));
  if (ranks > 1) MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
  return id;
}

// NCCL lets processes share a GPU only if it takes them for different hosts.
void connect() {
  setenv("NCCL_HOSTID", ("host-" + std::to_string(rank)).c_str(), 1);
  MUST(ncclCommInitRank(&comm, ranks, shared_id(), rank));
  stream = new_stream();
}

void show_place(ncclComm_t communicator) {
  int count = -1;
  int place = -1;
  int gpu = -1;
  ncclResult_t state = ncclInternalError;
  MUST(ncclCommCount(communicator, &count));
  MUST(ncclCommUserRank(communicator, &place));
  MUST(ncclCommCuDevice(communicator, &gpu));
  MUST(ncclCommGetAsyncError(communicator, &state));
  std::fprintf(output, "rank %d of %d on GPU %d, in state %d\n", place, count, gpu, state);
}

template <typename Call>
void show_result(const char* what, Call call) {
  const int count = 2 * ranks + 1;
  std::vector<int> before(count);
  std::iota(before.begin(), before.end(), 10 * rank);
  int* out = on_device(before);
  MUST(call(on_device(numbered(count)), out));
  show_array(what, out, count);
}

void collectives() {
  const int root = ranks - 1;
  SHOW_RESULT(ncclAllReduce(in, out, 2, ncclInt, ncclSum, comm, stream));
  SHOW_RESULT(ncclReduce(in, out, 2, ncclInt, ncclSum, root, comm, stream));
  SHOW_RESULT(ncclBroadcast(in, out, 2, ncclInt, root, comm, stream));
  SHOW_RESULT(ncclAllGather(in, out, 2, ncclInt, comm, stream));
  SHOW_RESULT(ncclReduceScatter(in, out, 2, ncclInt, ncclSum, comm, stream));
  SHOW_RESULT(ncclAlltoAll(in, out, 2, ncclInt, comm, stream));
  SHOW_RESULT(ncclGather(in, out, 2, ncclInt, root, comm, stream));
  SHOW_RESULT(ncclScatter(in, out, 2, ncclInt, root, comm, stream));
}

void in_place() {
  const int root = ranks - 1;
  const int mine = 2 * rank;
  SHOW_RESULT(ncclAllReduce(out, out, 2, ncclInt, ncclSum, comm, stream));
  SHOW_RESULT(ncclReduce(out, out, 2, ncclInt, ncclSum, root, comm, stream));
  SHOW_RESULT(ncclBcast(out, 2, ncclInt, root, comm, stream));
  SHOW_RESULT(ncclAllGather(out + mine, out, 2, ncclInt, comm, stream));
  SHOW_RESULT(ncclReduceScatter(out, out + mine, 2, ncclInt, ncclSum, comm, stream));
  SHOW_RESULT(ncclGather(out + mine, out, 2, ncclInt, root, comm, stream));
  SHOW_RESULT(ncclScatter(out, out + mine, 2, ncclInt, root, comm, stream));
}

void unused_buffers() {
  const auto at_root = [](int* array) { return rank == 0 ? array : nullptr; };
  SHOW_RESULT(ncclReduce(in, at_root(out), 2, ncclInt, ncclMax, 0, comm, stream));
  SHOW_RESULT(ncclBroadcast(at_root(in), out, 2, ncclInt, 0, comm, stream));
  SHOW_RESULT(ncclGather(in, at_root(out), 2, ncclInt, 0, comm, stream));
  SHOW_RESULT(ncclScatter(at_root(in), out, 2, ncclInt, 0, comm, stream));
  SHOW_RESULT(ncclAllReduce(in, out, 0, ncclInt, ncclSum, comm, stream));
  SHOW(ncclAllGather(nullptr, nullptr, 0, ncclInt, comm, stream));
}

template <typename T>
T* all_reduce(const std::vector<T>& values, ncclDataType_t type, ncclRedOp_t operation) {
  T* array = on_device(values);
  MUST(ncclAllReduce(array, array, values.size(), type, operation, comm, stream));
  return array;
}

// The later columns overflow.
template <typename T>
void show_integers(const std::string& name, ncclDataType_t type) {
  using Limits = std::numeric_limits<T>;
  const std::vector<T> inputs[] = {{1, static_cast<T>(-7), 100, Limits::max(), Limits::min()},
                                   {2, 2, 100, Limits::max(), static_cast<T>(-1)},
                                   {4, static_cast<T>(-3), 100, 1, 3}};
  for (const auto& [label, operation] : operations) {
    show_array(name + " " + label, all_reduce(inputs[rank], type, operation), inputs[rank].size());
  }
}

void integers() {
  show_integers<std::int8_t>("int8", ncclInt8);
  show_integers<std::uint8_t>("uint8", ncclUint8);
  show_integers<std::int32_t>("int32", ncclInt32);
  show_integers<std::uint32_t>("uint32", ncclUint32);
  show_integers<std::int64_t>("int64", ncclInt64);
  show_integers<std::uint64_t>("uint64", ncclUint64);
}

// A floating-point type, whose numbers are handled as their bits.
template <typename Bits, int fraction_bits>
struct Format {
  static constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
  static constexpr Bits octave = Bits{1} << fraction_bits;  // Adding this doubles a number.
  static constexpr Bits infinity = sign - octave;
  static constexpr Bits one = sign / 2 - octave;

  // By column: exact results, a tie, a negative number, overflow, subnormals, infinity and NaN.
  // With two ranks at most, no result depends on the order of the operations.
  void show_operations() const {
    const std::vector<Bits> inputs[] = {
        {one, one + 1, sign + one + octave / 2, infinity - 1, 3, infinity, sign - 1},
        {one + octave, one + 2, one - octave, infinity - 1, 3, one, one}};
    for (const auto& [label, operation] : operations) show_bits(label, inputs[rank], operation);
  }

  // Multiplying by a rounded third differs from dividing by three. Only rank 0's numbers are not 0,
  // so again the order is of no account.
  void show_average() const {
    std::vector<Bits> inputs(8);
    for (int i = 0; rank == 0 && i < 8; ++i) inputs[i] = one + i * (octave / 8);
    show_bits("avg", inputs, ncclAvg);
  }

  void show_bits(const char* label, const std::vector<Bits>& inputs, ncclRedOp_t operation) const {
    std::fprintf(output, "%s %s =", name, label);
    for (const Bits bits : fetch(all_reduce(inputs, type, operation), inputs.size())) {
      if ((bits & (sign - 1)) > infinity) {
        std::fputs(" nan", output);
      } else {
        std::fprintf(output, " %" PRIx64, std::uint64_t{bits});
      }
    }
    std::fputc('\n', output);
  }

  const char* name;
  ncclDataType_t type;
};

template <typename Visit>
void for_each_format(Visit visit) {
  visit(Format<std::uint16_t, 10>{"half", ncclHalf});
  visit(Format<std::uint16_t, 7>{"bfloat16", ncclBfloat16});
  visit(Format<std::uint32_t, 23>{"float", ncclFloat});
  visit(Format<std::uint64_t, 52>{"double", ncclDouble});
}

void floating_point() {
  for_each_format([](const auto& format) { format.show_operations(); });
}

void rounding_of_an_average() {
  for_each_format([](const auto& format) { format.show_average(); });
}

// Messages between two ranks match in the order of the calls.
void sends_and_receives() {
  int* sent = on_device(numbered(4));
  int* received = device_array<int>(5);
  MUST(ncclGroupStart());
  MUST(ncclRecv(received, 1, ncclInt, previous_rank(), comm, stream));
  MUST(ncclSend(sent + 2, 1, ncclInt, next_rank(), comm, stream));
  MUST(ncclSend(sent, 2, ncclInt, next_rank(), comm, stream));
  MUST(ncclRecv(received + 1, 2, ncclInt, previous_rank(), comm, stream));
  MUST(ncclSend(sent + 3, 1, ncclInt, rank, comm, stream));
  MUST(ncclRecv(received + 3, 1, ncclInt, rank, comm, stream));
  MUST(ncclSend(sent, 0, ncclInt, next_rank(), comm, stream));
  MUST(ncclRecv(received + 4, 0, ncclInt, previous_rank(), comm, stream));
  SHOW(ncclGroupEnd());
  SHOW_ARRAY(received, 5);
}

void relay_without_a_group() {
  int* relayed = on_device(numbered(2));
  if (rank > 0) MUST(ncclRecv(relayed, 2, ncclInt, rank - 1, comm, stream));
  add_one<<<1, 2, 0, stream>>>(relayed);
  if (rank + 1 < ranks) MUST(ncclSend(relayed, 2, ncclInt, rank + 1, comm, stream));
  SHOW_ARRAY(relayed, 2);
}

// A group's calls enter their streams at the outermost ncclGroupEnd, after the kernel.
void groups() {
  int* in = on_device(numbered(2));
  int* out = device_array<int>(3);
  cudaStream_t other = new_stream();
  MUST(ncclGroupStart());
  SHOW(ncclGroupEnd());
  MUST(ncclGroupStart());
  MUST(ncclGroupStart());
  MUST(ncclAllReduce(in, out, 1, ncclInt, ncclSum, comm, stream));
  SHOW(ncclGroupEnd());
  add_one<<<1, 1, 0, stream>>>(in);
  MUST(ncclBroadcast(in + 1, out + 1, 1, ncclInt, 0, comm, other));
  MUST(ncclSend(in + 1, 1, ncclInt, next_rank(), comm, stream));
  MUST(ncclRecv(out + 2, 1, ncclInt, previous_rank(), comm, stream));
  SHOW(ncclGroupEnd());
  SHOW_ARRAY(out, 3);
}

// Only events order the communication between the kernels.
void beside_another_stream() {
  constexpr int many = 300'000;
  int* values = on_device(numbered(many));
  cudaStream_t compute = new_stream(cudaStreamNonBlocking);
  cudaEvent_t computed = new_event();
  cudaEvent_t reduced = new_event();
  for (int step = 0; step < 2; ++step) {
    add_one<<<1, 1, 0, compute>>>(values + many - 1);
    MUST(cudaEventRecord(computed, compute));
    MUST(cudaStreamWaitEvent(stream, computed));
    MUST(ncclAllReduce(values, values, many, ncclInt, ncclSum, comm, stream));
    MUST(cudaEventRecord(reduced, stream));
    MUST(cudaStreamWaitEvent(compute, reduced));
  }
  SHOW_ARRAY(values + many - 2, 2);
}

// The call returns before the other ranks have made theirs, once the ranks are connected.
void calls_do_not_wait() {
  int* values = on_device(numbered(1));
  MUST(ncclAllReduce(values, values, 1, ncclInt, ncclSum, comm, stream));
  MUST(cudaStreamSynchronize(stream));
  if (rank != 0) MPI_Barrier(MPI_COMM_WORLD);
  MUST(ncclAllReduce(values, values, 1, ncclInt, ncclSum, comm, stream));
  if (rank == 0) {
    SHOW(cudaStreamQuery(stream));
    MPI_Barrier(MPI_COMM_WORLD);
  }
  SHOW_ARRAY(values, 1);
}

// Calls of a communicator that does not block may answer "in progress", and must then be polled.
ncclResult_t settled(ncclResult_t result, const ncclComm_t& communicator) {
  while (result == ncclInProgress) MUST(ncclCommGetAsyncError(communicator, &result));
  return result;
}

void second_communicator_without_blocking() {
  ncclComm_t second = nullptr;
  ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
  config.blocking = 0;
  MUST(settled(ncclCommInitRankConfig(&second, ranks, shared_id(), ranks - 1 - rank, &config),
               second));
  show_place(second);
  SHOW_RESULT(settled(ncclAllGather(in, out, 1, ncclInt, second, stream), second));
  MUST(settled(ncclCommFinalize(second), second));
  SHOW(ncclCommDestroy(second));
}

void capture_and_replay() {
  int* values = on_device(numbered(3));
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  add_one<<<1, 2, 0, stream>>>(values);
  SHOW(ncclAllReduce(values, values, 1, ncclInt, ncclSum, comm, stream));
  MUST(ncclGroupStart());
  MUST(ncclSend(values + 1, 1, ncclInt, next_rank(), comm, stream));
  MUST(ncclRecv(values + 2, 1, ncclInt, previous_rank(), comm, stream));
  SHOW(ncclGroupEnd());
  SHOW(cudaStreamEndCapture(stream, &graph));
  SHOW_ARRAY(values, 3);
  MUST(cudaGraphInstantiate(&replay, graph, 0));
  MUST(cudaGraphLaunch(replay, stream));
  MUST(ncclBcast(values + 1, 1, ncclInt, 0, comm, stream));
  MUST(cudaGraphLaunch(replay, stream));
  SHOW_ARRAY(values, 3);
  MUST(cudaGraphExecDestroy(replay));
  MUST(cudaGraphDestroy(graph));
}

void kinds_of_memory() {
  constexpr std::size_t bytes = 4096;
  int* pinned = pinned_array<int>(2);
  store(pinned, numbered(2));
  void* own = nullptr;
  void* handle = nullptr;
  ncclWindow_t window = nullptr;
  SHOW(ncclMemAlloc(&own, bytes));
  cudaPointerAttributes attributes{};
  MUST(cudaPointerGetAttributes(&attributes, own));
  SHOW_VALUE(attributes.type == cudaMemoryTypeDevice);

  SHOW(ncclCommRegister(comm, own, bytes, &handle));
  MUST(ncclAllReduce(pinned, own, 2, ncclInt, ncclSum, comm, stream));
  MUST(cudaStreamSynchronize(stream));
  SHOW(ncclCommDeregister(comm, handle));
  SHOW(ncclCommWindowRegister(comm, own, bytes, &window, NCCL_WIN_COLL_SYMMETRIC));
  MUST(ncclAllReduce(own, pinned, 2, ncclInt, ncclSum, comm, stream));
  MUST(cudaStreamSynchronize(stream));
  SHOW(ncclCommWindowDeregister(comm, window));
  SHOW(ncclMemFree(own));
  SHOW_ARRAY(pinned, 2);
}

void show_split(int color, int key) {
  ncclComm_t part = comm;
  MUST(ncclCommSplit(comm, color, key, &part, nullptr));
  SHOW_VALUE(part == nullptr);
  if (part == nullptr) return;
  show_place(part);
  SHOW_RESULT(ncclAllGather(in, out, 1, ncclInt, part, stream));
  MUST(ncclCommDestroy(part));
}

void splits() {
  show_split(rank % 2, -rank);
  show_split(rank == 0 ? NCCL_SPLIT_NOCOLOR : 5, 0);
}

void end() {
  show_place(comm);
  SHOW(ncclCommFinalize(comm));
  SHOW(ncclCommDestroy(comm));
}

// Groups are left out: a rank that is alone starts its collectives before their group ends.
void one_rank() {
  connect();
  for (const auto part : {collectives, in_place, unused_buffers, integers, floating_point,
                          sends_and_receives, capture_and_replay, kinds_of_memory, splits, end}) {
    part();
  }
  free_everything();
}

void two_ranks() {
  connect();
  PART(integers);
  PART(floating_point);
  PART(sends_and_receives);
  PART(capture_and_replay);
  PART(beside_another_stream);
  PART(calls_do_not_wait);
  PART(second_communicator_without_blocking);
  PART(kinds_of_memory);
  PART(end);
}

void three_ranks() {
  connect();
  PART(collectives);
  PART(in_place);
  PART(unused_buffers);
  PART(integers);
  PART(rounding_of_an_average);
  PART(sends_and_receives);
  PART(relay_without_a_group);
  PART(groups);
  PART(capture_and_replay);
  PART(splits);
  PART(end);
}

void ways_to_start() {
  int version = 0;
  SHOW(ncclGetVersion(&version));
  SHOW_VALUE(version / 100 == NCCL_VERSION_CODE / 100);
  SHOW(ncclCommInitAll(&comm, 1, nullptr));
  show_place(comm);
  SHOW_RESULT(ncclAllReduce(in, out, 2, ncclInt, ncclSum, comm, nullptr));
  SHOW(ncclCommAbort(comm));

  MUST(ncclGroupStart());
  SHOW(ncclCommInitRank(&comm, 1, shared_id(), 0));
  SHOW(ncclGroupEnd());
  end();

  ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
  config.blocking = 1;
  SHOW(ncclCommInitRankConfig(&comm, 1, shared_id(), 0, &config));
  end();
  free_everything();
}

void error_strings() {
  for (int result = ncclSuccess; result <= ncclNumResults; ++result) {
    std::printf("%d: %s\n", result, ncclGetErrorString(static_cast<ncclResult_t>(result)));
  }
  std::printf("last error: \"%s\"\n", ncclGetLastError(nullptr));
}

void misuse_of_initialization() {
  ncclComm_t comms[2] = {};
  const int twice[] = {0, 0};
  const int missing[] = {1};
  ncclConfig_t zeroed{};
  SHOW(ncclGetVersion(nullptr));
  SHOW(ncclGetUniqueId(nullptr));
  SHOW(ncclCommInitAll(comms, 2, twice));
  SHOW(ncclCommInitAll(comms, 1, missing));
  SHOW(ncclCommInitAll(comms, -1, nullptr));
  SHOW(ncclCommInitAll(nullptr, 1, nullptr));
  SHOW(ncclCommInitRank(comms, 1, shared_id(), 1));
  SHOW(ncclCommInitRank(comms, 1, shared_id(), -1));
  SHOW(ncclCommInitRank(comms, 0, shared_id(), 0));
  SHOW(ncclCommInitRankConfig(comms, 1, shared_id(), 0, &zeroed));
  SHOW_VALUE(*ncclGetLastError(nullptr) != '\0');
}

void misuse_of_null() {
  int* data = device_array<int>(1);
  int number = 0;
  ncclResult_t state = ncclSuccess;
  SHOW(ncclAllReduce(data, data, 1, ncclInt, ncclSum, nullptr, stream));
  SHOW(ncclSend(data, 1, ncclInt, 0, nullptr, stream));
  SHOW(ncclCommCount(nullptr, &number));
  SHOW(ncclCommUserRank(nullptr, &number));
  SHOW(ncclCommCuDevice(nullptr, &number));
  SHOW(ncclCommGetAsyncError(nullptr, &state));
  SHOW(ncclCommFinalize(nullptr));
  SHOW(ncclCommDestroy(nullptr));
  SHOW(ncclCommAbort(nullptr));
  SHOW(ncclMemFree(nullptr));
  connect();
  SHOW(ncclCommCount(comm, nullptr));
  SHOW(ncclCommDeregister(comm, nullptr));
  end();
}

void misuse_of_arguments() {
  connect();
  int* data = device_array<int>(2);
  SHOW(ncclBcast(data, 1, ncclInt, 1, comm, stream));
  SHOW(ncclBcast(data, 0, ncclInt, 1, comm, stream));
  SHOW(ncclReduce(data, data, 1, ncclInt, ncclSum, -1, comm, stream));
  SHOW(ncclGather(data, data, 1, ncclInt, 1, comm, stream));
  SHOW(ncclSend(data, 1, ncclInt, 1, comm, stream));
  SHOW(ncclRecv(data, 1, ncclInt, -1, comm, stream));
  SHOW(ncclAllReduce(data, data, 1, ncclNumTypes, ncclSum, comm, stream));
  SHOW(ncclAllReduce(data, data, 1, ncclInt, ncclNumOps, comm, stream));
  SHOW(ncclGroupEnd());

  // One bad call fails its whole group.
  store(data, {1, 2});
  SHOW(ncclGroupStart());
  SHOW(ncclBcast(data, 1, ncclInt, 1, comm, stream));
  SHOW(ncclGroupEnd());
  SHOW(ncclAllReduce(data, data + 1, 1, ncclInt, ncclSum, comm, stream));
  SHOW_ARRAY(data, 2);
  end();
}

void one_gpu_twice() { SHOW(ncclCommInitRank(&comm, ranks, shared_id(), rank)); }

void misuse_of_one_gpu() { PART(one_gpu_twice); }

}  // namespace

int main(int argc, char** argv) {
  setenv("NCCL_SOCKET_IFNAME", "lo", 1);
  return run_case(argc, argv,
                  {CASE(one_rank), JOB(two_ranks, 2), JOB(three_ranks, 3), CASE(ways_to_start),
                   CASE(error_strings), CASE(misuse_of_initialization), CASE(misuse_of_null),
                   CASE(misuse_of_arguments), JOB(misuse_of_one_gpu, 2)});
}
