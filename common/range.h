// Splitting a range of indices among ranks.
#pragma once

#include <algorithm>
#include <cstddef>

namespace manygpu {

using std::size_t;

constexpr int kMaxRanks = 16;
constexpr int kWarpSize = 32;

// The indices from begin up to, but not including, end.
struct Range {
  size_t begin = 0;
  size_t end = 0;

  size_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
  bool contains(size_t index) const { return begin <= index && index < end; }
};

constexpr size_t divide_up(size_t count, size_t group) { return (count + group - 1) / group; }

// One of `parts` near-equal parts of 0 … n-1; the first parts take what is left over. Each part
// that is not empty begins at a multiple of `granule`.
inline Range split(size_t n, size_t parts, size_t part, size_t granule = 1) {
  const size_t granules = divide_up(n, granule);
  const auto start = [&](size_t p) {
    return std::min(n, granule * (p * (granules / parts) + std::min(p, granules % parts)));
  };
  return {start(part), start(part + 1)};
}

}  // namespace manygpu
