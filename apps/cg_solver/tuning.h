// The numbers that were chosen by measuring. docs/cg-solver-design.md says what each is worth.
#pragma once

#include <algorithm>

#include "common/range.h"

namespace manygpu::solver {

// Two such blocks on a multiprocessor leave each thread 64 registers.
constexpr int kBlockSize = 512;
constexpr int kBlocksPerMultiprocessor = 2;
constexpr int kWarpsPerBlock = kBlockSize / kWarpSize;

// A lane works on several rows, and loads several entries of each before it uses any: memory runs
// at full speed only with many requests in flight.
template <typename T>
constexpr int kRowsPerLane = 16 / sizeof(T);
constexpr int kBatch = 3;

template <typename T>
constexpr int kTileRows = kRowsPerLane<T>* kWarpSize;

// A row is long, and gets a warp to itself, or huge, and gets a block, if it has more than `least`
// entries and also more than this fraction of all the rank's entries.
struct RowLimit {
  size_t least;
  double fraction;

  size_t entries(size_t nonzeros) const {
    return std::max(least, static_cast<size_t>(fraction * static_cast<double>(nonzeros)));
  }
};
constexpr RowLimit kLongRowLimit = {32, 0x1p-19};
constexpr RowLimit kHugeRowLimit = {2048, 0x1p-13};

// Rows are sorted by length within windows of this many, where that saves enough padding. A wider
// window pads less, and scatters neighbours further.
constexpr size_t kSortingWindow = 8192;
constexpr double kMostPadding = 1.25;

// A panel's block has a multiprocessor to itself. Its sums take this share of the shared memory.
// The rest serves as L1 cache, which holds the loads that are in flight.
constexpr int kPanelBlockSize = 1024;
constexpr int kWarpsPerPanel = kPanelBlockSize / kWarpSize;
constexpr double kSharedMemoryForSums = 0.7;
constexpr int kRoundsInFlight = 4;

// With this many, no sum needs more than half of a panel's rounds.
constexpr size_t kSpareSums = size_t{2} * kPanelBlockSize;

// Panels are chosen above this scatter, if each would have this many entries: in all, and per cache
// line of the vector. The vector counts as cached if it fits in this share of the L2 cache.
constexpr double kLeastScatter = 0.6;
constexpr size_t kLeastPanelEntries = 32768;
constexpr double kLeastEntriesPerLine = 0.15;
constexpr double kLeastEntriesPerCachedLine = 1;
constexpr double kCacheForVector = 0.7;

}  // namespace manygpu::solver
