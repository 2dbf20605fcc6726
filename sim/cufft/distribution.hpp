// Which GPU holds which elements of an array, and in which order.
//
// Everything counts complex elements: a padded row of reals is as long as its complex row.
#pragma once

#include <cstddef>
#include <vector>

#include "cufftXt.h"
#include "problem.hpp"

namespace manygpu::cufft {

// The formats that have a layout of their own. All others are in natural order too.
inline constexpr int natural = CUFFT_XT_FORMAT_INPLACE;
inline constexpr int shuffled = CUFFT_XT_FORMAT_INPLACE_SHUFFLED;
inline constexpr int input_shuffled = CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED;

// `rows` runs of `width` elements of the whole array, which lie there `pitch` apart from `start`
// on.
struct Tile {
  Index start;
  Index width;
  Index rows;
  Index pitch;

  Index size() const { return width * rows; }
};

// A GPU stores its tiles one after another, with no gaps between their rows.
using Part = std::vector<Tile>;
using Layout = std::vector<Part>;

// The array is a matrix, and each GPU gets some of its rows, or some of its columns. A column is
// `depth` elements wide. Where they do not divide evenly, the first GPUs get one more.
Layout split_rows(Index rows, Index row_size, int gpus);
Layout split_columns(Index rows, Index columns, Index depth, int gpus);

class Distribution {
 public:
  enum class Scheme {
    batches,  // Whole transforms are distributed, and nothing is exchanged.
    slabs,    // One 2D or 3D transform, split along x or, when shuffled, along y.
    strings,  // One 1D transform, taken as a matrix of its two factors.
  };

  // Fails where cuFFT refuses to spread `problem` over so many GPUs.
  Distribution(const Problem& problem, int gpus);

  Scheme scheme() const { return scheme_; }

  // Of the scheme `strings`.
  const cufftXt1dFactors& factors() const { return factors_; }

  Layout layout(int format) const;

  // What each GPU needs to hold its part in any format.
  const std::vector<std::size_t>& part_bytes() const { return part_bytes_; }

 private:
  Layout natural_layout() const;
  Layout shuffled_layout() const;
  Layout input_shuffled_layout() const;

  int gpus_;
  Index batch_;
  Shape shape_;
  Scheme scheme_ = Scheme::batches;
  cufftXt1dFactors factors_{};
  std::vector<std::size_t> part_bytes_;
};

}  // namespace manygpu::cufft
