// Test data, and measures of error.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace manygpu {

// A number in [0, 1) that looks random but depends on the index alone, so any thread can make any
// part of the data. The mixing is that of the SplitMix64 generator.
inline float noise(std::uint64_t index) {
  std::uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return static_cast<float>(bits >> 40) * 0x1p-24f;
}

// Fills in values to be summed, and returns their sum in double precision. They increase, so no two
// slices have the same sum. The last is large, so a dropped tail shows at any size.
inline double fill_summands(float* values, std::size_t n) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (std::size_t i = 0; i < n; ++i) {
    const float value = noise(i) + (i + 1 < n ? static_cast<float>(i) / n : 1 + n / 1024.0f);
    values[i] = value;
    sum += value;
  }
  return sum;
}

constexpr double kSumTolerance = 1e-5;

// A NaN counts as infinitely far off. Left as it is, it would vanish in a maximum.
inline double absolute_error(double value, double expected) {
  const double error = std::fabs(value - expected);
  return std::isnan(error) ? std::numeric_limits<double>::infinity() : error;
}

inline double relative_error(double value, double expected) {
  return absolute_error(value, expected) / std::fabs(expected);
}

}  // namespace manygpu
