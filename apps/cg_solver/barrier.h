// The barrier across GPUs, carrying two sums. It is lesson 11's, with less waiting: a rank polls
// its own memory while the others write to it, and a lone rank needs one grid barrier, not two.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cuda/atomic>

#include "common/grid.h"
#include "support/wait_for_rank.h"

namespace manygpu::solver {

struct alignas(16) Dots {
  double first, second;

  __device__ Dots operator+(const Dots& other) const {
    return {first + other.first, second + other.second};
  }
};

// What one rank tells another. Each has one writer, so it takes no atomic read-modify-write, and
// works in pinned host memory too, where the links have no native atomics.
struct alignas(64) Letter {
  Dots terms[2];  // of even and odd rounds: a rank can be one round ahead of another, not two
  unsigned long long round;
};

// One rank's part in the barrier.
struct Barrier {
  Dots* block_terms;       // for even and for odd rounds, one per block
  Dots* total;             // one
  Letter* const* inboxes;  // one per rank, each with a letter from every rank; zero at first
  int rank, ranks;

  // Waits for all threads of all ranks, and gives each the same sums, to the last bit. What any
  // thread wrote before the call, every thread can read after it. Rounds count up from 1.
  __device__ Dots sum(Dots term, unsigned long long round) const {
    const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    Dots* const terms = block_terms + round % 2 * gridDim.x;
    term = block_sum(term);
    if (threadIdx.x == 0) terms[blockIdx.x] = term;
    grid.sync();
    if (ranks == 1) return sum_in_every_block(terms);

    if (thread_index() < kWarpSize) exchange(sum_in_warp(terms, gridDim.x), round);
    grid.sync();
    return *total;
  }

 private:
  using Round = cuda::atomic_ref<unsigned long long, cuda::thread_scope_system>;

  __device__ static Dots sum_in_warp(Dots term) {
    namespace cg = cooperative_groups;
    const auto warp = cg::tiled_partition<kWarpSize>(cg::this_thread_block());
    return cg::reduce(warp, term, cg::plus<Dots>());
  }

  __device__ static Dots sum_in_warp(const Dots* terms, unsigned count) {
    Dots share{};
    for (unsigned i = threadIdx.x % kWarpSize; i < count; i += kWarpSize) share = share + terms[i];
    return sum_in_warp(share);
  }

  // The grid's barrier comes between two calls, so all have read `sums` before it changes.
  __device__ static Dots sum_in_every_block(const Dots* terms) {
    __shared__ Dots sums;
    if (threadIdx.x < kWarpSize) {
      const Dots found = sum_in_warp(terms, gridDim.x);
      if (threadIdx.x == 0) sums = found;
    }
    __syncthreads();
    return sums;
  }

  // Called by one warp, in which lane i deals with rank i.
  __device__ void exchange(Dots term, unsigned long long round) const {
    const int partner = static_cast<int>(threadIdx.x);
    Dots theirs{};
    if (partner < ranks) {
      Letter& sent = inboxes[partner][rank];
      sent.terms[round % 2] = term;
      Round(sent.round).store(round, cuda::memory_order_release);
    }
    __syncwarp();  // All have written before any waits.
    if (partner < ranks) theirs = receive(partner, round);
    const Dots sums = sum_in_warp(theirs);
    if (partner == 0) *total = sums;
  }

  __device__ Dots receive(int partner, unsigned long long round) const {
    Letter& letter = inboxes[rank][partner];
    wait_until_partner_reaches_round(&letter.round, round, rank, partner);
    return letter.terms[round % 2];
  }
};

}  // namespace manygpu::solver
