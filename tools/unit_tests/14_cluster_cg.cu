#include "tools/unit_tests/harness.h"

// No exercise needs another, so there are no stubs. A test runs as one MPI process per GPU.
#define ENTER_1 \
  if (unit::sits_out(blockIdx.x, threadIdx.x)) return

#include LESSON_FILE

namespace unit {

constexpr int kCalls = 3;

// A float cannot hold it.
double share_of(int rank, int call) { return 100 * call + rank + 1.0 / 3; }

// The pieces differ in size, and one is empty.
int piece_size(int from, int to) { return from == 2 && to == 0 ? 0 : 1 + 700 * from + 30 * to; }

template <typename T>
T entry_of(int from, int to, int call, int i) {
  return static_cast<T>(100'000 * from + 10'000 * to + share_of(i, 20 * call));
}

// Made without exercise 5, and by other means. The last process's id is the one that counts.
ncclComm_t own_communicator() {
  std::vector<ncclUniqueId> ids(job_size());
  if (job_rank() == job_size() - 1) CHECK(ncclGetUniqueId(&ids.back()));
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, ids.data(), sizeof ids[0], MPI_BYTE, MPI_COMM_WORLD);
  ncclComm_t made = nullptr;
  CHECK(ncclCommInitRankConfig(&made, job_size(), ids.back(), job_rank(), nullptr));
  return made;
}

// The GPUs are in reverse order, so that a process's rank is not its GPU's number.
void take_gpu() { CHECK(cudaSetDevice(job_size() - 1 - job_rank())); }

// Makes one call of an exercise, and judges what the channel's transport allows it to do.
template <typename T, typename Call>
void watch(const Channel<T>& channel, const Call& call) {
  const Watched watched(call);
  if (channel.nccl != nullptr) {
    expect(watched.figure("host/waits") == 0, "The host waited for the GPU.",
           "NCCL calls are ordered in the stream, so no wait is needed before or after them. The "
           "host should go on and queue the next kernel.");
    expect(watched.figure("host/default_stream_calls") == 0, "A call went into the default stream.",
           "The last argument of NCCL's call must be the channel's stream.");
  }
  if (channel.nccl != nullptr || channel.cuda_aware) {
    expect(watched.figure("total/copies") == 0, "It made a copy, but must make none here.",
           "NCCL and a CUDA-aware MPI take pointers to GPU memory. Pass them the pointers that "
           "your function received.");
  }
}

template <typename AllReduce>
void try_all_reduce(bool cuda_aware, ncclComm_t nccl, const AllReduce& all_reduce) {
  Channel<float> channel{};
  channel.cuda_aware = cuda_aware;
  channel.nccl = nccl;
  channel.host_value[0] = -1;
  std::vector<double> mine(kCalls);
  for (int call = 0; call < kCalls; ++call) mine[call] = share_of(job_rank(), call);
  const DeviceArray<double> shares = to_gpu(mine), values(kCalls);
  for (int call = 0; call < kCalls; ++call) {
    CHECK(cudaMemcpyAsync(values.data() + call, shares.data() + call, sizeof(double),
                          cudaMemcpyDefault, channel.stream));
    watch(channel, [&] { all_reduce(channel, values.data() + call); });
  }
  const std::vector<double> sums = from_gpu(values.data(), kCalls, channel.stream);
  for (int call = 0; call < kCalls; ++call) {
    double sum = 0;
    for (int r = 0; r < job_size(); ++r) sum += share_of(r, call);
    expect_value(text("After call %d, *value of rank %d", call + 1, job_rank()), sums[call], sum,
                 1e-14);
  }
}

// The first three processes are each other's neighbors. Without `nccl`, MPI is CUDA-aware.
template <typename T, typename Exchange>
void try_exchange(const char* type, ncclComm_t nccl, const Exchange& exchange) {
  const int me = job_rank();
  std::vector<Neighbour> others;
  int sent = 0, received = 0;
  for (const int other : {0, 1, 2}) {
    if (other == me) continue;
    others.push_back({other, sent, piece_size(me, other), received, piece_size(other, me)});
    sent += piece_size(me, other);
    received += piece_size(other, me);
  }
  Channel<T> channel{others, nccl == nullptr, PinnedArray<T>(sent), PinnedArray<T>(received)};
  channel.nccl = nccl;
  std::fill(channel.host_outbox.begin(), channel.host_outbox.end(), -1);
  std::fill(channel.host_ghosts.begin(), channel.host_ghosts.end(), -1);
  std::vector<T> outgoing, incoming;
  for (int call = 0; call < kCalls; ++call) {
    for (const Neighbour& n : others) {
      for (int i = 0; i < n.send_count; ++i) outgoing.push_back(entry_of<T>(me, n.rank, call, i));
      for (int i = 0; i < n.receive_count; ++i)
        incoming.push_back(entry_of<T>(n.rank, me, call, i));
    }
  }
  const DeviceArray<T> source = to_gpu(outgoing), outbox(sent), ghosts(received),
                       kept(incoming.size());
  // The copies before and after each call race with work in any other stream.
  for (size_t call = 0; call < kCalls; ++call) {
    CHECK(cudaMemcpyAsync(outbox.data(), source.data() + call * sent, outbox.bytes(),
                          cudaMemcpyDefault, channel.stream));
    watch(channel, [&] { exchange(channel, outbox.data(), ghosts.data()); });
    CHECK(cudaMemcpyAsync(kept.data() + call * received, ghosts.data(), ghosts.bytes(),
                          cudaMemcpyDefault, channel.stream));
  }
  const std::vector<T> all = from_gpu(kept.data(), kept.size(), channel.stream);
  for (size_t i = 0; i < all.size(); ++i) {
    if (all[i] == incoming[i]) continue;
    expect_value(text("With T = %s, after call %zu, ghost %zu of rank %d", type, i / received + 1,
                      i % received, me),
                 all[i], incoming[i]);
  }
}

}  // namespace unit

UNIT_TEST(1) {
  const auto source = [](size_t i) { return static_cast<unsigned>(i * 37 % 500); };
  std::vector<double> entries(500);
  for (size_t i = 0; i < entries.size(); ++i) entries[i] = share_of(static_cast<int>(i), 0);
  const DeviceArray<double> p = to_gpu(entries);
  for (const size_t count : {5, 0, 1003}) {
    std::vector<unsigned> indices(count);
    for (size_t i = 0; i < count; ++i) indices[i] = source(i);
    const DeviceArray<unsigned> posted = to_gpu(indices);
    const DeviceArray<double> outbox = to_gpu(std::vector(count, -1.0));
    const auto launch = [&] {
      pack_outbox<<<3, 64>>>(p.data(), posted.data(), count, outbox.data());
    };
    launch();
    expect_elements(text("With %zu entries and 192 threads, outbox", count),
                    from_gpu(outbox.data(), count), [&](size_t i) { return entries[source(i)]; });

    lone_block = lone_thread = 0;
    const Watched alone(launch);
    finish_all_gpus();
    lone_block = lone_thread = -1;
    const double copied = alone.figure("total/stored_bytes") / sizeof(double);
    expect(copied <= divide_up(count, 192) + 3,
           text("The first of 192 threads copies %.0f of %zu entries.", copied, count),
           "Divide the entries among all threads of the grid.");
  }
}

UNIT_TEST(2) {
  const Job job(nullptr, nullptr);
  // The simulator puts rank r on node r % nodes.
  const char* const setting = std::getenv("MANYGPU_SIM_NODES");
  const int nodes = setting != nullptr ? std::stoi(setting) : 1;
  for (const int visible : {4, 3, 2, 1}) {
    const int mine = choose_gpu(visible);
    std::vector<int> chosen(job_size());
    MPI_Allgather(&mine, 1, MPI_INT, chosen.data(), 1, MPI_INT, MPI_COMM_WORLD);
    for (int r = 0; r < job_size(); ++r) {
      expect(0 <= chosen[r] && chosen[r] < visible,
             text("Rank %d takes GPU %d, but the last GPU that it sees is %d.", r, chosen[r],
                  visible - 1),
             "A node may have more processes than a process sees GPUs.");
      const int on_node = (job_size() - 1 - r % nodes) / nodes + 1;
      for (int other = r + nodes; on_node <= visible && other < job_size(); other += nodes) {
        expect(chosen[r] != chosen[other], text("Ranks %d and %d are on a node with %d processes "
                                                "and %d GPUs, and both take GPU %d.",
                                                r, other, on_node, visible, chosen[r]));
      }
    }
  }
}

UNIT_TEST(3) {
  const Job job(nullptr, nullptr);
  take_gpu();
  try_all_reduce(MPIX_Query_cuda_support() == 1, nullptr, all_reduce_by_mpi<float>);
}

UNIT_TEST(4) {
  const Job job(nullptr, nullptr);
  if (job_rank() >= 3) return;
  take_gpu();
  try_exchange<float>("float", nullptr, exchange_by_mpi<float>);
  try_exchange<double>("double", nullptr, exchange_by_mpi<double>);
}

UNIT_TEST(5) {
  const Job job(nullptr, nullptr);
  take_gpu();
  const int gpu = current_device();
  const ncclComm_t made = connect_by_nccl();
  expect(made != nullptr, "It returned no communicator.");
  int size = 0, place = 0, device = 0;
  CHECK(ncclCommCount(made, &size));
  CHECK(ncclCommUserRank(made, &place));
  CHECK(ncclCommCuDevice(made, &device));
  expect_value("The number of ranks in the communicator", size, job_size());
  expect_value(text("NCCL's rank for process %d", job_rank()), place, job_rank());
  expect_value(text("The communicator's GPU in process %d", job_rank()), device, gpu, 0,
               "The process has chosen its GPU already, and NCCL takes the current one.");
  CHECK(ncclCommDestroy(made));
}

UNIT_TEST(6) {
  const Job job(nullptr, nullptr);
  take_gpu();
  const ncclComm_t nccl = own_communicator();
  try_all_reduce(false, nccl, all_reduce_by_nccl<float>);
  CHECK(ncclCommDestroy(nccl));
}

UNIT_TEST(7) {
  const Job job(nullptr, nullptr);
  take_gpu();
  const ncclComm_t nccl = own_communicator();
  if (job_rank() < 3) {
    try_exchange<float>("float", nccl, exchange_by_nccl<float>);
    try_exchange<double>("double", nccl, exchange_by_nccl<double>);
  }
  CHECK(ncclCommDestroy(nccl));
}
