// Conjugate gradients in one kernel per rank.
//
//   x = p = q = 0,  z = b / D
//   repeat:  x += alpha p,  p = z + beta p,  q = A p       alpha = r·z / p·q
//            z -= alpha q / D                              beta = new r·z / old r·z
#pragma once

#include <cooperative_groups.h>

#include "apps/cg_solver/passes.h"

namespace manygpu::solver {

enum class Method {
  // q = A z + beta q. That needs no other row's new p, and z is complete once its dot product is
  // known: two barriers an iteration. But q keeps the rounding errors of all iterations before.
  kFused,
  // q = A p, with a third barrier. It copes with matrices whose rows differ vastly in size.
  kTextbook
};

// All that a solve carries from one launch to the next, besides the vectors.
struct State {
  CgOutcome outcome{};
  double rz = 0, beta = 0;
  unsigned long long barriers = 0;  // of all solves so far
};

inline __host__ __device__ bool goes_on(const CgRule& rule, const CgOutcome& now) {
  return rule.goes_on(now.iterations, now.rr, now.bb, now.pq);
}

// A launch runs a stretch of the iterations, so that the host can report between two.
struct Stretch {
  CgRule rule;
  unsigned iterations;  // at most
  double* history;      // r·r after each of its iterations, in device memory
  double* history_out;  // the same, and the state at its end, in pinned memory
  State* state_out;
};

// Sums `dots`, and on the same barrier passes on the entries of z or p that others need. No owner
// changes those before the next barrier, by when all have been fetched.
template <Method kMethod, typename T>
__device__ Dots share(const View<T>& v, const Barrier& barrier, Dots dots, State* state) {
  T* const& vector = kMethod == Method::kFused ? v.z : v.p;
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  if (v.posts > 0) {
    grid.sync();
    for (size_t i = thread_index(); i < v.posts; i += thread_count()) {
      v.outbox[i] = vector[v.posted[i]];
    }
  }
  dots = barrier.sum(dots, ++state->barriers);
  if (v.ghosts > 0) {
    for (size_t i = thread_index(); i < v.ghosts; i += thread_count()) {
      vector[v.slots + i] = *v.ghost_sources[i];
    }
    grid.sync();
  }
  return dots;
}

// Turns the shares of a new z's dots into r·z and r·r.
template <Method kMethod, typename T>
__device__ Dots sum_residual(const View<T>& v, const Barrier& barrier, Dots dots, State* state) {
  if (kMethod == Method::kFused) return share<kMethod>(v, barrier, dots, state);
  return barrier.sum(dots, ++state->barriers);
}

// Makes the new x, p and q, and returns p·q.
template <Method kMethod, typename T, typename A>
__device__ double next_direction(const A& a, const View<T>& v, const Barrier& barrier, T alpha,
                                 State* state) {
  const auto beta = static_cast<T>(state->beta);
  if (kMethod == Method::kFused)
    return barrier.sum(advance(a, v, alpha, beta), ++state->barriers).first;
  turn(v, alpha, beta);
  share<kMethod>(v, barrier, Dots{}, state);
  return barrier.sum(multiply_p(a, v), ++state->barriers).first;
}

// Every thread of every rank keeps the same state, to the last bit, so all leave the loop together.
template <typename T, typename A, Method kMethod>
__global__ void __launch_bounds__(A::kThreads, A::kBlocks)
    iterate(A a, View<T> v, Barrier barrier, State state, Stretch stretch) {
  CgOutcome& now = state.outcome;
  if (now.iterations == 0) {
    const Dots dots = sum_residual<kMethod>(v, barrier, start(v), &state);
    state.rz = dots.first;
    now.rr = now.bb = dots.second;
  }

  T alpha = 0;
  unsigned done = 0;
  while (done < stretch.iterations && goes_on(stretch.rule, now)) {
    now.pq = next_direction<kMethod>(a, v, barrier, alpha, &state);
    alpha = now.pq > 0 ? static_cast<T>(state.rz / now.pq) : 0;
    const Dots dots = sum_residual<kMethod>(v, barrier, update_residual(v, alpha), &state);
    state.beta = ratio(dots.first, state.rz);
    state.rz = dots.first;
    now.rr = dots.second;
    if (thread_index() == 0) stretch.history[done] = now.rr;
    ++now.iterations;
    ++done;
  }
  catch_up(v, alpha);

  // A write to the host would have held up each barrier, so the history goes there only now.
  if (blockIdx.x != 0) return;
  __syncthreads();
  for (unsigned i = threadIdx.x; i < done; i += blockDim.x) {
    stretch.history_out[i] = stretch.history[i];
  }
  if (threadIdx.x == 0) *stretch.state_out = state;
}

template <typename T, typename A>
auto kernel_of(Method method) {
  return method == Method::kFused ? iterate<T, A, Method::kFused>
                                  : iterate<T, A, Method::kTextbook>;
}

}  // namespace manygpu::solver
