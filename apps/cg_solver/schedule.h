// Which warp takes which tiles. The host decides it once, so that the warps finish together, and
// so that sums are always formed in the same order: a solve gives the same bits every time.
#pragma once

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "apps/cg_solver/tiles.h"

namespace manygpu::solver {

struct Schedule {
  std::vector<Tile> huge_rows;  // assigned to the blocks round-robin
  std::vector<Tile> tiles;      // warp w takes those from starts[w] up to starts[w + 1]
  std::vector<LocalIndex> starts = {0};
};

// In loads a lane. The vectors and the wait for the tile's own description count as a few steps.
template <typename T>
size_t cost_of(const Tile& tile) {
  constexpr size_t kOverhead = 4 * kRowsPerLane<T>;
  const bool one_row = tile.form == Form::kLongRow;
  return kOverhead + (one_row ? divide_up(tile.length, kWarpSize) : tile.length * kRowsPerLane<T>);
}

// Each tile goes to the warp that has least so far. They are assigned from the last row to the
// first: the long rows come first that way, and the pass ends where the next one over the vectors
// begins, with data that is still in the cache.
template <typename T>
Schedule deal_tiles(const TiledMatrix<T>& matrix, size_t blocks, size_t warps_per_block) {
  Schedule schedule;
  std::vector<Tile> waiting = matrix.tiles;
  const size_t longest_for_warp = kHugeRowLimit.entries(matrix.nonzeros);
  std::vector<size_t> block_loads(blocks);
  while (!waiting.empty() && waiting.back().form == Form::kLongRow &&
         waiting.back().length > longest_for_warp) {
    block_loads[schedule.huge_rows.size() % blocks] += cost_of<T>(waiting.back());
    schedule.huge_rows.push_back(waiting.back());
    waiting.pop_back();
  }

  // A costly tile that came late would leave one warp working alone.
  const size_t warps = blocks * warps_per_block;
  size_t total = 0;
  for (const Tile& tile : waiting) total += cost_of<T>(tile);
  const auto urgency = [&](const Tile& tile) {
    return std::max(cost_of<T>(tile), total / warps / 8);
  };
  std::stable_sort(waiting.begin(), waiting.end(), [&](const Tile& one, const Tile& other) {
    return urgency(one) < urgency(other);
  });

  using LoadAndWarp = std::pair<size_t, size_t>;
  std::priority_queue<LoadAndWarp, std::vector<LoadAndWarp>, std::greater<>> idlest;
  for (size_t warp = 0; warp < warps; ++warp) {
    idlest.emplace(block_loads[warp / warps_per_block] / warps_per_block, warp);
  }
  std::vector<std::vector<Tile>> lists(warps);
  for (; !waiting.empty(); waiting.pop_back()) {
    const auto [load, warp] = idlest.top();
    idlest.pop();
    idlest.emplace(load + cost_of<T>(waiting.back()), warp);
    lists[warp].push_back(waiting.back());
  }
  for (const std::vector<Tile>& list : lists) {
    schedule.tiles.insert(schedule.tiles.end(), list.begin(), list.end());
    schedule.starts.push_back(static_cast<LocalIndex>(schedule.tiles.size()));
  }
  return schedule;
}

}  // namespace manygpu::solver
