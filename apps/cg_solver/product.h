// w = A z on one rank's tiles. Each row's result is handed on while it is still in a register.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cstring>
#include <type_traits>

#include "apps/cg_solver/tiles.h"
#include "common/grid.h"

namespace manygpu::solver {

// A TiledMatrix and its Schedule, in a GPU's memory.
template <typename T>
struct TilesView {
  static constexpr int kThreads = kBlockSize, kBlocks = kBlocksPerMultiprocessor;

  const T* values;
  const LocalIndex* indices;
  const std::int16_t* offsets;
  const Tile* tiles;
  const LocalIndex* starts;
  const Tile* huge_rows;
  LocalIndex huge_row_count;
};

// A lane's part of one step: something for each of its rows, which lie a warp's width apart.
template <typename T, typename U = T>
using ForRows = U[kRowsPerLane<T>];

// Gets such a part in one load. The matrix is read once per iteration, and __ldcs, which says so,
// keeps it from driving z out of the caches.
template <typename U, int kCount>
__device__ void read_part(const U* from, U (&to)[kCount]) {
  using Word = std::conditional_t<sizeof(to) == 16, uint4,
                                  std::conditional_t<sizeof(to) == 8, uint2, unsigned>>;
  const Word word = __ldcs(reinterpret_cast<const Word*>(from));
  memcpy(to, &word, sizeof(to));
}

// Adds `count` steps of a tile, at most kSteps, to a lane's sums. gather(step, factors) fetches a
// step's entries of z.
template <int kSteps, typename T, typename Gather>
__device__ void add_batch(const T* values, size_t first, size_t count, const Gather& gather,
                          ForRows<T>& sums) {
  // A batch of each size has its own code: at a branch, the next load would wait for the last.
  if constexpr (kSteps > 1) {
    if (count < kSteps) return add_batch<kSteps - 1>(values, first, count, gather, sums);
  }
  ForRows<T> entries[kSteps], factors[kSteps];
  for (int s = 0; s < kSteps; ++s) read_part(values + (first + s) * kTileRows<T>, entries[s]);
  for (int s = 0; s < kSteps; ++s) gather(first + s, factors[s]);
  for (int s = 0; s < kSteps; ++s) {
    for (int r = 0; r < kRowsPerLane<T>; ++r) sums[r] += entries[s][r] * factors[s][r];
  }
}

template <typename T>
__device__ void add_short_rows(const TilesView<T>& a, const Tile& tile, unsigned lane, const T* z,
                               ForRows<T>& sums) {
  constexpr size_t kRows = kRowsPerLane<T>;
  const LocalIndex row = tile.first_row + lane;
  const size_t first_index = tile.first_index + lane * kRows;
  const auto add = [&](const auto& gather) {
    const T* const values = a.values + tile.first_value + lane * kRows;
#pragma unroll 1
    for (size_t first = 0; first < tile.length; first += kBatch) {
      add_batch<kBatch>(values, first, tile.length - first, gather, sums);
    }
  };

  if (tile.form == Form::kDiagonals) {
    add([&](size_t step, ForRows<T>& factors) {
      const T* const along = z + LocalIndex{row + a.indices[tile.first_index + step]};
      for (size_t r = 0; r < kRows; ++r) factors[r] = along[r * kWarpSize];
    });
  } else if (tile.form == Form::kNear) {
    add([&](size_t step, ForRows<T>& factors) {
      ForRows<T, std::int16_t> offsets;
      read_part(a.offsets + first_index + step * kTileRows<T>, offsets);
      for (size_t r = 0; r < kRows; ++r) factors[r] = (z + row + r * kWarpSize)[offsets[r]];
    });
  } else {
    add([&](size_t step, ForRows<T>& factors) {
      ForRows<T, LocalIndex> columns;
      read_part(a.indices + first_index + step * kTileRows<T>, columns);
      for (size_t r = 0; r < kRows; ++r) factors[r] = z[columns[r]];
    });
  }
}

// One thread's share of a row that kThreads threads work on.
template <int kThreads, typename T>
__device__ T share_of_long_row(const TilesView<T>& a, const Tile& tile, unsigned thread,
                               const T* z) {
  constexpr int kLoads = 4;
  const T* const values = a.values + tile.first_value;
  const LocalIndex* const columns = a.indices + tile.first_index;
  T sum = 0;
  for (LocalIndex first = thread; first < tile.length; first += kLoads * kThreads) {
    T entries[kLoads] = {}, factors[kLoads] = {};
    for (int i = 0; i < kLoads; ++i) {
      const LocalIndex k = first + i * kThreads;
      if (k >= tile.length) continue;
      entries[i] = __ldcs(values + k);
      factors[i] = z[__ldcs(columns + k)];
    }
    for (int i = 0; i < kLoads; ++i) sum += entries[i] * factors[i];
  }
  return sum;
}

// Called by all threads of the grid. For each row of the matrix, one of them calls use(row, w): w
// is an array of the results for `row`, `row + kWarpSize` and so on.
template <typename T, typename Use>
__device__ void multiply(const TilesView<T>& a, const T* z, const Use& use) {
  namespace cg = cooperative_groups;
  for (LocalIndex h = blockIdx.x; h < a.huge_row_count; h += gridDim.x) {
    const Tile tile = a.huge_rows[h];
    const T w[] = {block_sum(share_of_long_row<kBlockSize>(a, tile, threadIdx.x, z))};
    if (threadIdx.x == 0) use(tile.first_row, w);
  }

  const auto warp = cg::tiled_partition<kWarpSize>(cg::this_thread_block());
  const unsigned lane = warp.thread_rank();
  const LocalIndex* const mine = a.starts + thread_index() / kWarpSize;
  for (LocalIndex t = mine[0], end = mine[1]; t < end; ++t) {
    const Tile tile = a.tiles[t];
    if (tile.form == Form::kLongRow) {
      const T share = share_of_long_row<kWarpSize>(a, tile, lane, z);
      const T w[] = {cg::reduce(warp, share, cg::plus<T>())};
      if (lane == 0) use(tile.first_row, w);
    } else {
      ForRows<T> w = {};
      add_short_rows(a, tile, lane, z, w);
      use(tile.first_row + lane, w);
    }
  }
}

}  // namespace manygpu::solver
