#include "arrays.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <string>
#include <utility>

namespace manygpu::cublas {
namespace {

// The addresses of a first byte and of the one behind the last.
using Range = std::pair<std::uintptr_t, std::uintptr_t>;

Range hull_of(const sim::Operand& operand) {
  const auto start = reinterpret_cast<std::uintptr_t>(operand.start);
  return {start, start + (operand.rows - 1) * operand.pitch + operand.width};
}

bool any_two_meet(std::vector<Range> ranges) {
  std::sort(ranges.begin(), ranges.end());
  const auto meet = [](const Range& one, const Range& next) { return next.first < one.second; };
  return std::adjacent_find(ranges.begin(), ranges.end(), meet) != ranges.end();
}

std::string ld_name(const char* matrix) {
  return std::string("ld") + static_cast<char>(std::tolower(*matrix));
}

}  // namespace

std::size_t bytes_in(Index count, Index element_bytes) {
  Index bytes = 0;
  if (__builtin_mul_overflow(count, element_bytes, &bytes) || bytes == INT64_MIN)
    return PTRDIFF_MAX;
  return std::abs(bytes);
}

void VectorShape::require_increment() const {
  require(increment != 0, "inc", name, " must not be 0. It is 1 for contiguous elements.");
}

sim::Operand VectorShape::at(const void* data, Index element_bytes) const {
  const auto width = static_cast<std::size_t>(element_bytes);
  return {data,
          width,
          static_cast<std::size_t>(size),
          bytes_in(increment, element_bytes),
          width,
          text(name, ", of length ", size, " with inc", name, " = ", increment)};
}

bool transposes(cublasOperation_t operation) {
  require(operation >= CUBLAS_OP_N && operation <= CUBLAS_OP_C,
          "An operation is CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C, and not a letter.");
  return operation != CUBLAS_OP_N;
}

MatrixShape MatrixShape::used_as(const char* name, cublasOperation_t operation, Index rows,
                                 Index columns, Index ld) {
  const bool transposed = transposes(operation);
  if (transposed) std::swap(rows, columns);
  if (ld >= std::max<Index>(rows, 1)) return {name, rows, columns, ld, transposed};

  require(rows > 0, ld_name(name), " is ", ld, ", and must be at least 1, even for no rows.");
  const char* const row_major =
      " If your matrices are stored row by row, cuBLAS sees each one transposed: exchange the "
      "numbers of rows and columns, and for C = A B ask for the product of B and A.";
  throw Failure{CUBLAS_STATUS_INVALID_VALUE,
                text(ld_name(name), " is ", ld, ", but ", name, " has ", rows, " rows",
                     transposed ? " before it is transposed. " : ". ", column_major,
                     ld >= columns ? row_major : "")};
}

sim::Operand MatrixShape::at(const void* data, Index element_bytes) const {
  return {data,
          bytes_in(rows, element_bytes),
          static_cast<std::size_t>(columns),
          bytes_in(ld, element_bytes),
          static_cast<std::size_t>(element_bytes),
          text(name, number ? text("[", *number, "]") : "", ", ", rows, " x ", columns, " with ",
               ld_name(name), " = ", ld)};
}

bool overlap(const std::vector<sim::Operand>& operands) {
  std::vector<Range> ranges(operands.size());
  std::transform(operands.begin(), operands.end(), ranges.begin(), hull_of);
  if (!any_two_meet(std::move(ranges))) return false;

  // Blocks of one matrix interleave, and need not meet.
  ranges = {};
  for (const sim::Operand& operand : operands) {
    const auto [start, end] = hull_of(operand);
    const bool is_dense = operand.pitch <= operand.width;
    const std::size_t width = is_dense ? end - start : operand.width;
    for (std::uintptr_t row = start; row < end; row += is_dense ? width : operand.pitch)
      ranges.emplace_back(row, row + width);
  }
  return any_two_meet(std::move(ranges));
}

void forbid_overlap(sim::KernelRun& gpu, const sim::Operand& input, const sim::Operand& output) {
  if (!overlap({input, output})) return;
  gpu.report_mistake("buffer-overlap", "the output of a cuBLAS call overlaps its input",
                     text("The GPU would still read ", input.detail, ", while it already writes ",
                          output.detail, ". Give the result memory of its own."));
}

void forbid_partial_overlap(sim::KernelRun& gpu, const sim::Operand& input,
                            const sim::Operand& output) {
  const bool is_in_place = input.start == output.start && input.pitch == output.pitch;
  if (!is_in_place) forbid_overlap(gpu, input, output);
}

}  // namespace manygpu::cublas
