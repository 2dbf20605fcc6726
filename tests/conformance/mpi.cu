// What MPI delivers, and what its statuses and requests say, with each kind of buffer.
#include <array>
#include <cstddef>
#include <list>
#include <map>

#include "job.hpp"

// Shows the result of a collective and of its non-blocking form. The arguments may name the arrays
// `in` and `out`.
#define SHOW_BOTH(blocking, nonblocking, ...)                                                     \
  show_collective(#blocking, [&]([[maybe_unused]] int* in, int* out) { blocking(__VA_ARGS__); }); \
  show_collective(#nonblocking, [&]([[maybe_unused]] int* in, int* out) {                         \
    MPI_Request request = MPI_REQUEST_NULL;                                                       \
    nonblocking(__VA_ARGS__, &request);                                                           \
    MPI_Wait(&request, MPI_STATUS_IGNORE);                                                        \
  })

#define SHOW_ERROR(...) show_error(#__VA_ARGS__, __VA_ARGS__)

using namespace conformance;

namespace {

enum class Memory { pageable, pinned, device };
Memory memory = Memory::pageable;

constexpr int tag = 7;

template <typename T>
T* buffer(const std::vector<T>& values) {
  static std::list<std::vector<T>> pageable;
  if (memory == Memory::pageable) return pageable.emplace_back(values).data();
  if (memory == Memory::device) return on_device(values);
  T* array = pinned_array<T>(values.size());
  store(array, values);
  return array;
}

int* source(int count) { return buffer(numbered(count)); }
int* blank(int count) { return buffer(std::vector<int>(count, -1)); }

// MPI's constants differ between implementations, so they are shown by name.
std::string source_of(const MPI_Status& status) {
  if (status.MPI_SOURCE == MPI_ANY_SOURCE) return "any";
  return status.MPI_SOURCE == MPI_PROC_NULL ? "null" : std::to_string(status.MPI_SOURCE);
}

void show_status(const char* what, const MPI_Status& status, MPI_Datatype type = MPI_INT) {
  int count = 0;
  MPI_Get_count(&status, type, &count);
  std::fprintf(output, "%s: source %s, tag %s, count %s\n", what, source_of(status).c_str(),
               status.MPI_TAG == MPI_ANY_TAG ? "any" : std::to_string(status.MPI_TAG).c_str(),
               count == MPI_UNDEFINED ? "undefined" : std::to_string(count).c_str());
}

MPI_Request start_send(const void* data, int count, MPI_Datatype type = MPI_INT, int label = tag) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Isend(data, count, type, next_rank(), label, MPI_COMM_WORLD, &request);
  return request;
}

MPI_Request start_receive(void* data, int count, MPI_Datatype type = MPI_INT, int label = tag) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(data, count, type, previous_rank(), label, MPI_COMM_WORLD, &request);
  return request;
}

MPI_Status wait(MPI_Request request) {
  MPI_Status status;
  MPI_Wait(&request, &status);
  return status;
}

// Passes a message on round the ring of ranks.
MPI_Status shift(const void* from, int sent, MPI_Datatype sent_type, void* to, int room,
                 MPI_Datatype received_type) {
  MPI_Status status;
  MPI_Sendrecv(from, sent, sent_type, next_rank(), tag, to, room, received_type, previous_rank(),
               tag, MPI_COMM_WORLD, &status);
  return status;
}

void send_modes() {
  std::vector<char> attached(1024);
  int bytes = static_cast<int>(attached.size());
  MPI_Buffer_attach(attached.data(), bytes);
  int* sent = source(8);
  int* received = blank(8);
  std::array<MPI_Request, 12> requests{};
  requests.fill(MPI_REQUEST_NULL);
  for (int i = 0; i < 8; ++i) requests[i] = start_receive(received + i, 1);
  MPI_Barrier(MPI_COMM_WORLD);  // A ready send needs its receive to be posted.
  int i = 0;
  for (const auto send : {MPI_Send, MPI_Ssend, MPI_Bsend, MPI_Rsend}) {
    send(sent + i++, 1, MPI_INT, next_rank(), tag, MPI_COMM_WORLD);
  }
  for (const auto send : {MPI_Isend, MPI_Issend, MPI_Ibsend, MPI_Irsend}) {
    send(sent + i, 1, MPI_INT, next_rank(), tag, MPI_COMM_WORLD, &requests[4 + i]);
    ++i;
  }
  MPI_Waitall(requests.size(), requests.data(), MPI_STATUSES_IGNORE);
  SHOW_ARRAY(received, 8);
  void* detached = nullptr;
  MPI_Buffer_detach(static_cast<void*>(&detached), &bytes);
}

void matching() {
  int* sent = source(4);
  int* received = blank(8);
  std::array sends{start_send(sent, 1, MPI_INT, 1), start_send(sent + 1, 2, MPI_INT, 2),
                   start_send(sent + 3, 1, MPI_INT, 1)};
  MPI_Status status;
  MPI_Recv(received, 3, MPI_INT, previous_rank(), 2, MPI_COMM_WORLD, &status);
  show_status("a later message, by its tag", status);
  MPI_Recv(received + 3, 2, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
  show_status("wildcards", status);
  MPI_Recv(received + 5, 3, MPI_INT, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Waitall(sends.size(), sends.data(), MPI_STATUSES_IGNORE);
  SHOW_ARRAY(received, 8);
}

void exchanges() {
  int* received = blank(4);
  MPI_Status status;
  show_status("empty", shift(nullptr, 0, MPI_INT, received, 4, MPI_INT));
  MPI_Sendrecv(source(4), 4, MPI_INT, MPI_PROC_NULL, tag, received, 4, MPI_INT, MPI_PROC_NULL, tag,
               MPI_COMM_WORLD, &status);
  show_status("with nobody", status);
  MPI_Sendrecv(source(2), 2, MPI_INT, rank, tag, received + 1, 3, MPI_INT, rank, tag,
               MPI_COMM_WORLD, &status);
  show_status("with itself", status);
  SHOW_ARRAY(received, 4);

  int* replaced = source(4);
  MPI_Sendrecv_replace(replaced, 3, MPI_INT, next_rank(), tag, previous_rank(), tag, MPI_COMM_WORLD,
                       &status);
  show_status("in place", status);
  SHOW_ARRAY(replaced, 4);

  constexpr int many = 100'000;
  int* large = blank(many);
  show_status("large", shift(source(many), many, MPI_INT, large, many, MPI_INT));
  SHOW_ARRAY(large + many - 2, 2);
}

void probes() {
  int found = 0;
  MPI_Status status;
  MPI_Iprobe(MPI_ANY_SOURCE, tag + 1, MPI_COMM_WORLD, &found, &status);
  SHOW_VALUE(found);

  int* sent = source(6);
  int* received = blank(6);
  std::array sends{start_send(sent, 3), start_send(sent + 3, 2), start_send(sent + 5, 1)};
  MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
  show_status("MPI_Probe", status);
  while (found == 0) MPI_Iprobe(previous_rank(), tag, MPI_COMM_WORLD, &found, &status);
  show_status("MPI_Iprobe", status);
  wait(start_receive(received, 3));

  MPI_Message message = MPI_MESSAGE_NULL;
  MPI_Mprobe(previous_rank(), tag, MPI_COMM_WORLD, &message, &status);
  MPI_Mrecv(received + 3, 2, MPI_INT, &message, &status);
  show_status("MPI_Mrecv", status);
  do {
    MPI_Improbe(previous_rank(), tag, MPI_COMM_WORLD, &found, &message, &status);
  } while (found == 0);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Imrecv(received + 5, 1, MPI_INT, &message, &request);
  show_status("MPI_Imrecv", wait(request));
  MPI_Waitall(sends.size(), sends.data(), MPI_STATUSES_IGNORE);
  SHOW_ARRAY(received, 6);
}

// Repeats `complete` until it has ended the second of two requests, of which the first is null.
// It returns the status of that request.
template <typename Complete>
void show_completion(const char* what, Complete complete) {
  int* received = blank(2);
  std::array<MPI_Request, 2> requests{MPI_REQUEST_NULL, start_receive(received, 2)};
  MPI_Send(source(1), 1, MPI_INT, next_rank(), tag, MPI_COMM_WORLD);
  MPI_Status status;
  while (requests[1] != MPI_REQUEST_NULL) status = complete(requests.data());
  show_status(what, status);
  SHOW_ARRAY(received, 2);
}

void waits_and_tests() {
  std::array<MPI_Status, 2> statuses{};
  std::array<int, 2> indices{};
  int done = 0;
  int index = 0;
  int count = 0;
  show_completion("MPI_Waitall", [&](MPI_Request* requests) {
    MPI_Waitall(2, requests, statuses.data());
    return statuses[1];
  });
  show_status("a null request", statuses[0]);
  show_completion("MPI_Testall", [&](MPI_Request* requests) {
    MPI_Testall(2, requests, &done, statuses.data());
    return statuses[1];
  });
  show_completion("MPI_Test", [&](MPI_Request* requests) {
    MPI_Test(&requests[1], &done, statuses.data());
    return statuses[0];
  });
  show_completion("MPI_Waitany", [&](MPI_Request* requests) {
    MPI_Waitany(2, requests, &index, statuses.data());
    SHOW_VALUE(index);
    return statuses[0];
  });
  show_completion("MPI_Testany", [&](MPI_Request* requests) {
    MPI_Testany(2, requests, &index, &done, statuses.data());
    if (done != 0) SHOW_VALUE(index);
    return statuses[0];
  });
  for (const auto some : {MPI_Waitsome, MPI_Testsome}) {
    show_completion(some == MPI_Waitsome ? "MPI_Waitsome" : "MPI_Testsome",
                    [&](MPI_Request* requests) {
                      some(2, requests, &count, indices.data(), statuses.data());
                      for (int i = 0; i < count; ++i) SHOW_VALUE(indices[i]);
                      return statuses[0];
                    });
  }
}

void requests_without_a_message() {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Status status;
  int index = 0;
  int done = 0;
  int count = 0;
  show_status("null", wait(request));
  MPI_Waitany(1, &request, &index, &status);
  SHOW_VALUE(index == MPI_UNDEFINED);
  MPI_Testany(1, &request, &index, &done, &status);
  SHOW_VALUE(done && index == MPI_UNDEFINED);
  MPI_Waitsome(1, &request, &count, &index, &status);
  SHOW_VALUE(count == MPI_UNDEFINED);

  int* untouched = blank(2);
  MPI_Irecv(untouched, 2, MPI_INT, MPI_PROC_NULL, tag, MPI_COMM_WORLD, &request);
  show_status("from nobody", wait(request));
  request = start_receive(untouched, 2);
  MPI_Test(&request, &done, &status);
  SHOW_VALUE(done);
  MPI_Cancel(&request);
  status = wait(request);
  int cancelled = 0;
  MPI_Test_cancelled(&status, &cancelled);
  SHOW_VALUE(cancelled);
  SHOW_ARRAY(untouched, 2);
}

// Neither request is ended by its wait. The answer tells the sender that its message has arrived.
void requests_ended_otherwise() {
  int* sent = source(2);
  int* received = blank(2);
  MPI_Request send = start_send(sent, 2);
  MPI_Request_free(&send);
  MPI_Request receive = start_receive(received, 2);
  MPI_Status status;
  for (int done = 0; done == 0;) MPI_Request_get_status(receive, &done, &status);
  show_status("MPI_Request_get_status", status);
  SHOW_ARRAY(received, 2);
  MPI_Request_free(&receive);
  MPI_Sendrecv(nullptr, 0, MPI_INT, previous_rank(), tag + 1, nullptr, 0, MPI_INT, next_rank(),
               tag + 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  store(sent, {0, 0});
}

void persistent_requests() {
  int* sent = source(2);
  int* received = blank(2);
  std::array<MPI_Request, 2> requests{};
  MPI_Recv_init(received, 2, MPI_INT, previous_rank(), tag, MPI_COMM_WORLD, &requests[0]);
  MPI_Send_init(sent, 2, MPI_INT, next_rank(), tag, MPI_COMM_WORLD, &requests[1]);
  MPI_Startall(2, requests.data());
  MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
  SHOW_ARRAY(received, 2);
  SHOW_VALUE(requests[0] == MPI_REQUEST_NULL);
  show_status("inactive", wait(requests[0]));

  store(sent, {rank, -rank});
  for (MPI_Request& request : requests) MPI_Start(&request);
  show_status("started again", wait(requests[0]));
  wait(requests[1]);
  SHOW_ARRAY(received, 2);
  for (MPI_Request& request : requests) MPI_Request_free(&request);
  SHOW_VALUE(requests[0] == MPI_REQUEST_NULL);
}

// A column of a matrix of 3 rows and 4 columns.
MPI_Datatype column_type() {
  MPI_Datatype column = MPI_DATATYPE_NULL;
  MPI_Type_vector(3, 1, 4, MPI_INT, &column);
  MPI_Type_commit(&column);
  return column;
}

// The columns interleave without overlapping, so all may be in use at once.
void halo_columns() {
  MPI_Datatype column = column_type();
  int* matrix = source(12);
  std::array requests{start_receive(matrix, 1, column), start_receive(matrix + 3, 1, column),
                      start_send(matrix + 2, 1, column), start_send(matrix + 2, 1, column)};
  MPI_Type_free(&column);
  store(matrix + 5, {0});
  MPI_Waitall(requests.size(), requests.data(), MPI_STATUSES_IGNORE);
  SHOW_ARRAY(matrix, 12);
}

void derived_types() {
  MPI_Datatype column = column_type();
  int* part_of_a_column = blank(12);
  const MPI_Status status = shift(source(2), 2, MPI_INT, part_of_a_column, 1, column);
  show_status("in columns", status, column);
  int elements = 0;
  MPI_Get_elements(&status, column, &elements);
  SHOW_VALUE(elements);
  SHOW_ARRAY(part_of_a_column, 12);

  MPI_Datatype narrow = MPI_DATATYPE_NULL;
  MPI_Type_create_resized(column, 0, sizeof(int), &narrow);
  MPI_Type_commit(&narrow);
  int* transposed = blank(12);
  shift(source(12), 4, narrow, transposed, 12, MPI_INT);
  SHOW_ARRAY(transposed, 12);
  int* gathered = blank(12);
  MPI_Allgather(source(3), 3, MPI_INT, gathered, 1, narrow, MPI_COMM_WORLD);
  SHOW_ARRAY(gathered, 12);

  const std::array whole{3, 4};
  const std::array part{2, 2};
  const std::array start{1, 1};
  const std::array lengths{1, 3};
  const std::array offsets{2, -4};
  MPI_Datatype tile = MPI_DATATYPE_NULL;
  MPI_Datatype backwards = MPI_DATATYPE_NULL;
  MPI_Type_create_subarray(2, whole.data(), part.data(), start.data(), MPI_ORDER_C, MPI_INT, &tile);
  MPI_Type_indexed(2, lengths.data(), offsets.data(), MPI_INT, &backwards);
  MPI_Type_commit(&tile);
  MPI_Type_commit(&backwards);
  int* scattered = blank(7);
  shift(source(12), 1, tile, scattered + 4, 1, backwards);
  SHOW_ARRAY(scattered, 7);
  for (MPI_Datatype type : {column, narrow, tile, backwards}) MPI_Type_free(&type);
}

void absolute_addresses() {
  const std::array arrays{source(2), source(1)};
  const std::array lengths{2, 1};
  std::array<MPI_Aint, 2> addresses{};
  for (int i = 0; i < 2; ++i) MPI_Get_address(arrays[i], &addresses[i]);
  MPI_Datatype both = MPI_DATATYPE_NULL;
  MPI_Type_create_hindexed(2, lengths.data(), addresses.data(), MPI_INT, &both);
  MPI_Type_commit(&both);
  int* received = blank(3);
  shift(MPI_BOTTOM, 1, both, received, 3, MPI_INT);
  SHOW_ARRAY(received, 3);
  MPI_Type_free(&both);
}

void packed_data() {
  const std::vector<int> values = numbered(2);
  std::vector<char> packed(64);
  int bytes = 0;
  MPI_Pack(values.data(), 2, MPI_INT, packed.data(), static_cast<int>(packed.size()), &bytes,
           MPI_COMM_WORLD);
  int* received = blank(4);
  show_status("packed", shift(packed.data(), bytes, MPI_PACKED, received, 2, MPI_INT));
  MPI_Bcast(rank == 0 ? static_cast<void*>(packed.data()) : received + 2, rank == 0 ? bytes : 2,
            rank == 0 ? MPI_PACKED : MPI_INT, 0, MPI_COMM_WORLD);
  SHOW_ARRAY(received, 4);
}

void structures() {
  struct Particle {
    double mass;
    int cell;
  };
  const std::array lengths{1, 1};
  const std::array<MPI_Aint, 2> offsets{offsetof(Particle, mass), offsetof(Particle, cell)};
  const std::array<MPI_Datatype, 2> types{MPI_DOUBLE, MPI_INT};
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_create_struct(2, lengths.data(), offsets.data(), types.data(), &type);
  MPI_Type_commit(&type);
  Particle* sent = buffer<Particle>({{0.5 + rank, rank}, {2.5 - rank, rank}});
  Particle* particles = buffer(std::vector<Particle>(4));
  show_status("structures", shift(sent, 2, type, particles, 2, type), type);
  MPI_Type_free(&type);
  MPI_Allreduce(sent, particles + 2, 2, MPI_DOUBLE_INT, MPI_MAXLOC, MPI_COMM_WORLD);
  for (const Particle& each : fetch(particles, 4)) {
    std::fprintf(output, "%g in %d\n", each.mass, each.cell);
  }
}

template <typename Call>
void show_collective(const char* what, Call call) {
  const int count = 3 * ranks;
  std::vector<int> before(count);
  std::iota(before.begin(), before.end(), 10 * rank);
  int* out = buffer(before);
  call(source(count), out);
  show_array(what, out, count);
}

// Rank r has r + 1 elements, and the ranks' blocks are in reverse order, with gaps.
struct Blocks {
  Blocks() {
    for (int r = 0; r < ranks; ++r) {
      counts.push_back(r + 1);
      offsets.push_back(3 * (ranks - 1 - r));
    }
  }

  std::vector<int> counts;
  std::vector<int> offsets;
};

void collectives() {
  MPI_Comm world = MPI_COMM_WORLD;
  constexpr int root = 1;
  SHOW_BOTH(MPI_Bcast, MPI_Ibcast, out, 2, MPI_INT, root, world);
  SHOW_BOTH(MPI_Gather, MPI_Igather, in, 2, MPI_INT, rank == root ? out : nullptr, 2, MPI_INT, root,
            world);
  SHOW_BOTH(MPI_Scatter, MPI_Iscatter, rank == root ? in : nullptr, 2, MPI_INT, out, 2, MPI_INT,
            root, world);
  SHOW_BOTH(MPI_Allgather, MPI_Iallgather, in, 2, MPI_INT, out, 2, MPI_INT, world);
  SHOW_BOTH(MPI_Alltoall, MPI_Ialltoall, in, 2, MPI_INT, out, 2, MPI_INT, world);
  SHOW_BOTH(MPI_Reduce, MPI_Ireduce, in, out, 2, MPI_INT, MPI_SUM, root, world);
  SHOW_BOTH(MPI_Allreduce, MPI_Iallreduce, in, out, 2, MPI_INT, MPI_MAX, world);
  SHOW_BOTH(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, in, out, 2, MPI_INT, MPI_SUM,
            world);
  SHOW_BOTH(MPI_Scan, MPI_Iscan, in, out, 2, MPI_INT, MPI_SUM, world);
  SHOW_BOTH(MPI_Exscan, MPI_Iexscan, in, rank == 0 ? blank(2) : out, 2, MPI_INT, MPI_SUM, world);
}

void uneven_collectives() {
  MPI_Comm world = MPI_COMM_WORLD;
  constexpr int root = 1;
  const Blocks blocks;
  const int* counts = blocks.counts.data();
  const int* offsets = blocks.offsets.data();
  const int mine = counts[rank];
  const std::vector<int> from_each(ranks, mine);
  const std::vector<MPI_Datatype> types(ranks, MPI_INT);
  std::vector<int> bytes = blocks.offsets;
  for (int& offset : bytes) offset *= sizeof(int);
  SHOW_BOTH(MPI_Gatherv, MPI_Igatherv, in, mine, MPI_INT, out, rank == root ? counts : nullptr,
            rank == root ? offsets : nullptr, MPI_INT, root, world);
  SHOW_BOTH(MPI_Scatterv, MPI_Iscatterv, in, counts, offsets, MPI_INT, out, mine, MPI_INT, root,
            world);
  SHOW_BOTH(MPI_Allgatherv, MPI_Iallgatherv, in, mine, MPI_INT, out, counts, offsets, MPI_INT,
            world);
  SHOW_BOTH(MPI_Alltoallv, MPI_Ialltoallv, in, counts, offsets, MPI_INT, out, from_each.data(),
            offsets, MPI_INT, world);
  SHOW_BOTH(MPI_Alltoallw, MPI_Ialltoallw, in, counts, bytes.data(), types.data(), out,
            from_each.data(), bytes.data(), types.data(), world);
  SHOW_BOTH(MPI_Reduce_scatter, MPI_Ireduce_scatter, in, out, counts, MPI_INT, MPI_SUM, world);
}

void collectives_in_place() {
  MPI_Comm world = MPI_COMM_WORLD;
  constexpr int root = 1;
  const auto at_root = [](int* otherwise) { return rank == root ? MPI_IN_PLACE : otherwise; };
  SHOW_BOTH(MPI_Gather, MPI_Igather, at_root(in), 2, MPI_INT, out, 2, MPI_INT, root, world);
  SHOW_BOTH(MPI_Scatter, MPI_Iscatter, in, 2, MPI_INT, at_root(out), 2, MPI_INT, root, world);
  SHOW_BOTH(MPI_Allgather, MPI_Iallgather, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, out, 2, MPI_INT,
            world);
  SHOW_BOTH(MPI_Alltoall, MPI_Ialltoall, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, out, 2, MPI_INT,
            world);
  SHOW_BOTH(MPI_Reduce, MPI_Ireduce, at_root(in), out, 2, MPI_INT, MPI_SUM, root, world);
  SHOW_BOTH(MPI_Allreduce, MPI_Iallreduce, MPI_IN_PLACE, out, 2, MPI_INT, MPI_SUM, world);
  SHOW_BOTH(MPI_Scan, MPI_Iscan, MPI_IN_PLACE, out, 2, MPI_INT, MPI_SUM, world);

  const Blocks blocks;
  const int* counts = blocks.counts.data();
  const int* offsets = blocks.offsets.data();
  const std::vector<int> twos(ranks, 2);
  SHOW_BOTH(MPI_Gatherv, MPI_Igatherv, at_root(in), counts[rank], MPI_INT, out, counts, offsets,
            MPI_INT, root, world);
  SHOW_BOTH(MPI_Scatterv, MPI_Iscatterv, in, counts, offsets, MPI_INT, at_root(out), counts[rank],
            MPI_INT, root, world);
  SHOW_BOTH(MPI_Allgatherv, MPI_Iallgatherv, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, out, counts,
            offsets, MPI_INT, world);
  SHOW_BOTH(MPI_Alltoallv, MPI_Ialltoallv, MPI_IN_PLACE, nullptr, nullptr, MPI_DATATYPE_NULL, out,
            twos.data(), offsets, MPI_INT, world);

  // Only the start of the buffer is defined afterwards.
  int* scattered = source(3 * ranks);
  MPI_Reduce_scatter(MPI_IN_PLACE, scattered, counts, MPI_INT, MPI_SUM, world);
  SHOW_ARRAY(scattered, counts[rank]);
}

// An operation that does not commute: it writes the left number's digits before the right one's.
void append_digits(void* left, void* right, int* count, MPI_Datatype*) {
  for (int i = 0; i < *count; ++i) {
    int& result = static_cast<int*>(right)[i];
    result = std::stoi(std::to_string(static_cast<int*>(left)[i]) + std::to_string(result));
  }
}

void unusual_collectives() {
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Op append = MPI_OP_NULL;
  MPI_Op_create(append_digits, 0, &append);
  SHOW_BOTH(MPI_Allreduce, MPI_Iallreduce, in, out, 1, MPI_INT, append, world);
  MPI_Op_free(&append);
  SHOW_BOTH(MPI_Allreduce, MPI_Iallreduce, in, out, 0, MPI_INT, MPI_SUM, world);

  // The ranks may describe the same data with different types and counts.
  MPI_Datatype pair = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  SHOW_BOTH(MPI_Bcast, MPI_Ibcast, out, rank == 0 ? 1 : 2, rank == 0 ? pair : MPI_INT, 0, world);
  MPI_Type_free(&pair);

  int* overlapped = source(2);
  std::array<MPI_Request, 3> requests{};
  MPI_Ibcast(overlapped, 1, MPI_INT, 0, world, &requests[0]);
  MPI_Ibarrier(world, &requests[1]);
  MPI_Iallreduce(MPI_IN_PLACE, overlapped + 1, 1, MPI_INT, MPI_SUM, world, &requests[2]);
  if (rank == 0) std::reverse(requests.begin(), requests.end());
  for (MPI_Request request : requests) wait(request);
  SHOW_ARRAY(overlapped, 2);
}

// Shows who is in a communicator, and whom a wildcard finds there. Then frees it.
void show_members(const char* what, MPI_Comm communicator) {
  if (communicator == MPI_COMM_NULL) {
    std::fprintf(output, "%s = null\n", what);
    return;
  }
  int place = 0;
  int size = 0;
  MPI_Comm_rank(communicator, &place);
  MPI_Comm_size(communicator, &size);
  int* members = blank(size);
  MPI_Allgather(source(1), 1, MPI_INT, members, 1, MPI_INT, communicator);
  show_array(what, members, size);
  MPI_Status status;
  MPI_Sendrecv_replace(members, 1, MPI_INT, (place + 1) % size, tag, MPI_ANY_SOURCE, tag,
                       communicator, &status);
  show_status(what, status);
  MPI_Comm_free(&communicator);
}

void communicators() {
  // This message stays under way, and no other communicator may deliver it.
  MPI_Request pending = start_send(source(2), 2);
  MPI_Comm made = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &made);
  show_members("MPI_Comm_dup", made);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Comm_idup(MPI_COMM_WORLD, &made, &request);
  wait(request);
  show_members("MPI_Comm_idup", made);
  MPI_Comm_dup(MPI_COMM_SELF, &made);
  show_members("MPI_COMM_SELF", made);
  MPI_Comm_split(MPI_COMM_WORLD, rank == 1 ? MPI_UNDEFINED : 0, -rank, &made);
  show_members("MPI_Comm_split", made);
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &made);
  show_members("MPI_Comm_split_type", made);

  const int periodic = 1;
  MPI_Cart_create(MPI_COMM_WORLD, 1, &ranks, &periodic, 0, &made);
  MPI_Comm row = MPI_COMM_NULL;
  MPI_Cart_sub(made, &periodic, &row);
  show_members("MPI_Cart_create", made);
  show_members("MPI_Cart_sub", row);

  const int first = 0;
  MPI_Group all = MPI_GROUP_NULL;
  MPI_Group others = MPI_GROUP_NULL;
  MPI_Comm_group(MPI_COMM_WORLD, &all);
  MPI_Group_excl(all, 1, &first, &others);
  MPI_Comm_create(MPI_COMM_WORLD, others, &made);
  show_members("MPI_Comm_create", made);
  if (rank != first) {
    MPI_Comm_create_group(MPI_COMM_WORLD, others, tag + 1, &made);
    show_members("MPI_Comm_create_group", made);
  }
  MPI_Group_free(&others);
  MPI_Group_free(&all);
  show_status("MPI_COMM_WORLD", wait(start_receive(blank(2), 2)));
  wait(pending);
}

__global__ void double_each(int* values) { values[threadIdx.x] *= 2; }

void between_kernels() {
  cudaStream_t stream = new_stream(cudaStreamNonBlocking);
  int* values = on_device(numbered(4));
  int* staged = blank(4);
  for (int step = 0; step < 2; ++step) {
    double_each<<<1, 4, 0, stream>>>(values);
    MUST(cudaMemcpyAsync(staged, values, 4 * sizeof(int), cudaMemcpyDefault, stream));
    MUST(cudaStreamSynchronize(stream));
    MPI_Allreduce(MPI_IN_PLACE, staged, 4, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MUST(cudaMemcpyAsync(values, staged, 4 * sizeof(int), cudaMemcpyDefault, stream));
  }
  MUST(cudaStreamSynchronize(stream));
  SHOW_ARRAY(values, 4);
}

void all_parts(Memory kind) {
  memory = kind;
  PART(send_modes);
  PART(matching);
  PART(exchanges);
  PART(probes);
  PART(waits_and_tests);
  PART(requests_without_a_message);
  PART(requests_ended_otherwise);
  PART(persistent_requests);
  PART(halo_columns);
  PART(derived_types);
  PART(absolute_addresses);
  PART(packed_data);
  PART(structures);
  PART(collectives);
  PART(uneven_collectives);
  PART(collectives_in_place);
  PART(unusual_collectives);
  PART(between_kernels);
  // Last, since the simulator checks less after some of these calls.
  PART(communicators);
}

void pageable_memory() { all_parts(Memory::pageable); }

void pinned_memory() { all_parts(Memory::pinned); }

// A real MPI takes device memory in some calls at most. The simulator's takes it in all, and must
// deliver what the real one delivers in host memory.
void device_memory_on_the_simulator() {
#ifdef __MANYGPU_SIM__
  all_parts(Memory::device);
#else
  all_parts(Memory::pinned);
#endif
}

void show_error(const char* what, int code) {
  const std::map<int, const char*> names{{MPI_SUCCESS, "none"},    {MPI_ERR_RANK, "rank"},
                                         {MPI_ERR_TAG, "tag"},     {MPI_ERR_COUNT, "count"},
                                         {MPI_ERR_TYPE, "type"},   {MPI_ERR_ROOT, "root"},
                                         {MPI_ERR_OP, "operation"}};
  int kind = 0;
  MPI_Error_class(code, &kind);
  std::fprintf(output, "%s -> error: %s\n", what,
               names.count(kind) != 0 ? names.at(kind) : "other");
}

void returned_errors() {
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN);
  int* data = source(2);
  SHOW_ERROR(MPI_Send(data, 1, MPI_INT, ranks, tag, world));
  SHOW_ERROR(MPI_Send(data, 1, MPI_INT, next_rank(), -5, world));
  SHOW_ERROR(MPI_Send(data, -1, MPI_INT, next_rank(), tag, world));
  SHOW_ERROR(MPI_Send(data, 1, MPI_DATATYPE_NULL, next_rank(), tag, world));
  SHOW_ERROR(MPI_Recv(data, 1, MPI_INT, ranks, tag, world, MPI_STATUS_IGNORE));
  SHOW_ERROR(MPI_Bcast(data, 1, MPI_INT, ranks, world));
  SHOW_ERROR(MPI_Allreduce(data, data + 1, 1, MPI_INT, MPI_OP_NULL, world));
  SHOW_ERROR(MPI_Allreduce(data, data + 1, 1, MPI_INT, MPI_SUM, world));
  SHOW_ARRAY(data, 2);
}

void misuse_of_arguments() {
  memory = Memory::pinned;
  PART(returned_errors);
}

}  // namespace

int main(int argc, char** argv) {
  return run_case(argc, argv,
                  {JOB(pageable_memory, 2), JOB(pinned_memory, 2),
                   JOB(device_memory_on_the_simulator, 3), JOB(misuse_of_arguments, 2)});
}
