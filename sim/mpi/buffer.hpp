// The memory that a call is given, and what it holds.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "mpi/entry.hpp"

namespace manygpu::mpi {

// What the two ends of a message have to agree on.
struct Contents {
  // "16 of MPI_FLOAT", "64 bytes".
  std::string text() const;
  // Types that differ only in name or sign pass, and so do bytes.
  bool fits_type_of(const Contents& other) const;

  std::size_t bytes = 0;
  int element_bytes = 0;  // 0 for a derived type.
  bool is_floating = false;
  std::array<char, 32> type{};
};

struct Buffer {
  // The `index`th of its like in a row of them.
  Buffer block(int index) const { return at(static_cast<MPI_Aint>(index) * count, count); }
  // `length` elements, from the `first` on.
  Buffer at(MPI_Aint first, int length) const;

  Contents contents() const;
  // Exactly the bytes that MPI touches: a column of a matrix leaves the other columns free.
  std::vector<sim::Span> spans() const;
  std::vector<char> packed() const;

  bool is_empty() const { return count <= 0 || type == MPI_DATATYPE_NULL; }

  const void* start = nullptr;
  int count = 0;
  MPI_Datatype type = MPI_DATATYPE_NULL;
};

}  // namespace manygpu::mpi
