// MPI's collective calls: who gives what to whom in each.
#include <climits>
#include <numeric>

#include "mpi/collective.hpp"

using namespace manygpu::mpi;

namespace {

// A buffer for each rank.
using Row = std::function<Buffer(int)>;

Row same(Buffer buffer) {
  return [=](int) { return buffer; };
}

Row blocks(Buffer first) {
  return [=](int rank) { return first.block(rank); };
}

Row pieces(const void* start, const int* counts, const int* firsts, MPI_Datatype type) {
  return [=](int rank) { return Buffer{start, 0, type}.at(firsts[rank], counts[rank]); };
}

Row typed_pieces(const void* start, const int* counts, const int* offsets,
                 const MPI_Datatype* types) {
  return [=](int rank) {
    return Buffer{static_cast<const char*>(start) + offsets[rank], counts[rank], types[rank]};
  };
}

// The part of a row for the ranks from `first` to `last`.
Row only(int first, int last, const Row& row) {
  return [=](int rank) { return rank >= first && rank <= last ? row(rank) : Buffer{}; };
}

Row only(int rank, Buffer buffer) { return only(rank, rank, same(buffer)); }

Row except(int left_out, const Row& row) {
  return [=](int rank) { return rank != left_out ? row(rank) : Buffer{}; };
}

int rank_in(MPI_Comm comm) {
  int rank = 0;
  PMPI_Comm_rank(comm, &rank);
  return rank;
}

Shape broadcast(Buffer buffer, int root, MPI_Comm comm) {
  if (rank_in(comm) == root) return {except(root, same(buffer)), {}, root};
  return {{}, only(root, buffer), root};
}

Shape gather(Buffer own, const Row& all, int root, MPI_Comm comm) {
  if (rank_in(comm) != root) return {only(root, own), {}, root};
  if (own.start == MPI_IN_PLACE) return {{}, except(root, all), root};
  return {only(root, own), all, root};
}

Shape scatter(const Row& all, Buffer own, int root, MPI_Comm comm) {
  const Shape reverse = gather(own, all, root, comm);
  return {reverse.from, reverse.to, root};
}

Shape all_gather(Buffer own, const Row& all, MPI_Comm comm) {
  if (own.start != MPI_IN_PLACE) return {same(own), all};
  const int rank = rank_in(comm);
  return {except(rank, same(all(rank))), except(rank, all)};
}

Shape all_to_all(const void* from, const Row& sent, const Row& received) {
  return {from == MPI_IN_PLACE ? received : sent, received};
}

struct Reduction {
  Buffer input(int count) const { return {from == MPI_IN_PLACE ? to : from, count, type}; }
  Buffer output(int count) const { return {to, count, type}; }

  Shape to_root(int count, int root, MPI_Comm comm) const {
    return {only(root, input(count)), rank_in(comm) == root ? same(output(count)) : Row{}, root,
            op};
  }

  Shape to_all(int count) const { return {same(input(count)), same(output(count)), no_root, op}; }

  Shape scanned(int count, bool with_own, MPI_Comm comm) const {
    const int rank = rank_in(comm);
    const int gap = with_own ? 0 : 1;
    return {only(rank + gap, INT_MAX, same(input(count))), only(0, rank - gap, same(output(count))),
            no_root, op};
  }

  Shape in_blocks(int count) const {
    return {blocks(input(count)), same(output(count)), no_root, op};
  }

  Shape in_pieces(const int* counts, MPI_Comm comm) const {
    const auto piece = [whole = input(0), counts](int rank) {
      return whole.at(std::accumulate(counts, counts + rank, MPI_Aint{0}), counts[rank]);
    };
    return {piece, same(output(counts[rank_in(comm)])), no_root, op};
  }

  const void* from;
  const void* to;
  MPI_Datatype type;
  MPI_Op op;
};

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)

// Defines the blocking and the nonblocking form. The last parameter of both is `comm`.
#define MANYGPU_LIST(...) __VA_ARGS__
#define MANYGPU_COLLECTIVE(Name, Iname, parameters, arguments, ...)                            \
  MANYGPU_MPI MPI_##Name(MANYGPU_LIST parameters) {                                            \
    const manygpu::sim::LockedCall call(__func__);                                             \
    return collective(comm, __VA_ARGS__, [&] { return PMPI_##Name(MANYGPU_LIST arguments); }); \
  }                                                                                            \
  MANYGPU_MPI MPI_##Iname(MANYGPU_LIST parameters, MPI_Request* handle) {                      \
    const manygpu::sim::LockedCall call(__func__);                                             \
    return start_collective(comm, __VA_ARGS__, handle,                                         \
                            [&] { return PMPI_##Iname(MANYGPU_LIST arguments, handle); });     \
  }

MANYGPU_COLLECTIVE(Barrier, Ibarrier, (MPI_Comm comm), (comm), Shape{})

MANYGPU_COLLECTIVE(Bcast, Ibcast,
                   (void* data, int count, MPI_Datatype type, int root, MPI_Comm comm),
                   (data, count, type, root, comm), broadcast({data, count, type}, root, comm))

MANYGPU_COLLECTIVE(Gather, Igather,
                   (const void* from, int from_count, MPI_Datatype from_type, void* to,
                    int to_count, MPI_Datatype to_type, int root, MPI_Comm comm),
                   (from, from_count, from_type, to, to_count, to_type, root, comm),
                   gather({from, from_count, from_type}, blocks({to, to_count, to_type}), root,
                          comm))

MANYGPU_COLLECTIVE(Gatherv, Igatherv,
                   (const void* from, int from_count, MPI_Datatype from_type, void* to,
                    const int* counts, const int* firsts, MPI_Datatype to_type, int root,
                    MPI_Comm comm),
                   (from, from_count, from_type, to, counts, firsts, to_type, root, comm),
                   gather({from, from_count, from_type}, pieces(to, counts, firsts, to_type), root,
                          comm))

MANYGPU_COLLECTIVE(Scatter, Iscatter,
                   (const void* from, int from_count, MPI_Datatype from_type, void* to,
                    int to_count, MPI_Datatype to_type, int root, MPI_Comm comm),
                   (from, from_count, from_type, to, to_count, to_type, root, comm),
                   scatter(blocks({from, from_count, from_type}), {to, to_count, to_type}, root,
                           comm))

MANYGPU_COLLECTIVE(Scatterv, Iscatterv,
                   (const void* from, const int* counts, const int* firsts, MPI_Datatype from_type,
                    void* to, int to_count, MPI_Datatype to_type, int root, MPI_Comm comm),
                   (from, counts, firsts, from_type, to, to_count, to_type, root, comm),
                   scatter(pieces(from, counts, firsts, from_type), {to, to_count, to_type}, root,
                           comm))

MANYGPU_COLLECTIVE(Allgather, Iallgather,
                   (const void* from, int from_count, MPI_Datatype from_type, void* to,
                    int to_count, MPI_Datatype to_type, MPI_Comm comm),
                   (from, from_count, from_type, to, to_count, to_type, comm),
                   all_gather({from, from_count, from_type}, blocks({to, to_count, to_type}), comm))

MANYGPU_COLLECTIVE(Allgatherv, Iallgatherv,
                   (const void* from, int from_count, MPI_Datatype from_type, void* to,
                    const int* counts, const int* firsts, MPI_Datatype to_type, MPI_Comm comm),
                   (from, from_count, from_type, to, counts, firsts, to_type, comm),
                   all_gather({from, from_count, from_type}, pieces(to, counts, firsts, to_type),
                              comm))

MANYGPU_COLLECTIVE(Alltoall, Ialltoall,
                   (const void* from, int from_count, MPI_Datatype from_type, void* to,
                    int to_count, MPI_Datatype to_type, MPI_Comm comm),
                   (from, from_count, from_type, to, to_count, to_type, comm),
                   all_to_all(from, blocks({from, from_count, from_type}),
                              blocks({to, to_count, to_type})))

MANYGPU_COLLECTIVE(Alltoallv, Ialltoallv,
                   (const void* from, const int* from_counts, const int* from_firsts,
                    MPI_Datatype from_type, void* to, const int* to_counts, const int* to_firsts,
                    MPI_Datatype to_type, MPI_Comm comm),
                   (from, from_counts, from_firsts, from_type, to, to_counts, to_firsts, to_type,
                    comm),
                   all_to_all(from, pieces(from, from_counts, from_firsts, from_type),
                              pieces(to, to_counts, to_firsts, to_type)))

MANYGPU_COLLECTIVE(Alltoallw, Ialltoallw,
                   (const void* from, const int* from_counts, const int* from_offsets,
                    const MPI_Datatype* from_types, void* to, const int* to_counts,
                    const int* to_offsets, const MPI_Datatype* to_types, MPI_Comm comm),
                   (from, from_counts, from_offsets, from_types, to, to_counts, to_offsets,
                    to_types, comm),
                   all_to_all(from, typed_pieces(from, from_counts, from_offsets, from_types),
                              typed_pieces(to, to_counts, to_offsets, to_types)))

MANYGPU_COLLECTIVE(Reduce, Ireduce,
                   (const void* from, void* to, int count, MPI_Datatype type, MPI_Op op, int root,
                    MPI_Comm comm),
                   (from, to, count, type, op, root, comm),
                   Reduction{from, to, type, op}.to_root(count, root, comm))

MANYGPU_COLLECTIVE(Reduce_scatter, Ireduce_scatter,
                   (const void* from, void* to, const int* counts, MPI_Datatype type, MPI_Op op,
                    MPI_Comm comm),
                   (from, to, counts, type, op, comm),
                   Reduction{from, to, type, op}.in_pieces(counts, comm))

#define MANYGPU_REDUCTION(Name, Iname, shape)                                               \
  MANYGPU_COLLECTIVE(                                                                       \
      Name, Iname,                                                                          \
      (const void* from, void* to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm), \
      (from, to, count, type, op, comm), Reduction{from, to, type, op}.shape)

MANYGPU_REDUCTION(Allreduce, Iallreduce, to_all(count))
MANYGPU_REDUCTION(Reduce_scatter_block, Ireduce_scatter_block, in_blocks(count))
MANYGPU_REDUCTION(Scan, Iscan, scanned(count, /*with_own=*/true, comm))
MANYGPU_REDUCTION(Exscan, Iexscan, scanned(count, /*with_own=*/false, comm))

// NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)
