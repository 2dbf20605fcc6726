#include "mpi/buffer.hpp"

#include <algorithm>
#include <string_view>

#include "library/text.hpp"

namespace manygpu::mpi {
namespace {

MPI_Aint extent_of(MPI_Datatype type) {
  MPI_Aint lowest = 0;
  MPI_Aint extent = 0;
  PMPI_Type_get_extent(type, &lowest, &extent);
  return extent;
}

const char* moved_by(const void* start, MPI_Aint bytes) {
  return static_cast<const char*>(start) + bytes;
}

}  // namespace

std::string Contents::text() const {
  if (element_bytes == 0) return sim::text(bytes, bytes == 1 ? " byte" : " bytes");
  return sim::text(bytes / element_bytes, " of ", type.data());
}

bool Contents::fits_type_of(const Contents& other) const {
  return element_bytes <= 1 || other.element_bytes <= 1 || bytes == 0 || other.bytes == 0 ||
         (element_bytes == other.element_bytes && is_floating == other.is_floating);
}

Buffer Buffer::at(MPI_Aint first, int length) const {
  if (type == MPI_DATATYPE_NULL) return {};
  return {moved_by(start, first * extent_of(type)), length, type};
}

Contents Buffer::contents() const {
  if (is_empty()) return {};
  int size = 0;
  PMPI_Type_size(type, &size);
  Contents found{static_cast<std::size_t>(size) * count};

  int unused = 0;
  int combiner = 0;
  PMPI_Type_get_envelope(type, &unused, &unused, &unused, &combiner);
  if (combiner != MPI_COMBINER_NAMED) return found;
  std::array<char, MPI_MAX_OBJECT_NAME> name{};
  PMPI_Type_get_name(type, name.data(), &unused);
  const std::string_view words = name.data();
  // Pairs, such as MPI_2INT, match two of their halves.
  if (words.find("MPI_2") == 0) return found;
  words.copy(found.type.data(), found.type.size() - 1);
  found.element_bytes = size;
  found.is_floating = type == MPI_FLOAT || type == MPI_DOUBLE || words.find("REAL") != words.npos ||
                      words.find("PRECISION") != words.npos;
  return found;
}

std::vector<sim::Span> Buffer::spans() const {
  const std::size_t bytes = contents().bytes;
  if (bytes == 0) return {};
  MPI_Aint lowest = 0;
  MPI_Aint true_extent = 0;
  PMPI_Type_get_true_extent(type, &lowest, &true_extent);
  const MPI_Aint stride = extent_of(type);
  const MPI_Aint reach = (count - 1) * stride + true_extent;
  const char* first = moved_by(start, lowest);
  if (static_cast<std::size_t>(reach) == bytes) return {{first, bytes}};

  // A type made of absolute addresses may span the whole address space, and goes unchecked.
  constexpr MPI_Aint farthest = MPI_Aint{1} << 28;
  if (stride < 0 || reach > farthest) return {};

  // MPI itself shows which bytes a type has, if it is given marks to unpack.
  const std::vector<char> marks(bytes, 1);
  std::vector<char> marked(reach);
  int position = 0;
  PMPI_Unpack(marks.data(), static_cast<int>(bytes), &position, marked.data() - lowest, count, type,
              MPI_COMM_SELF);
  std::vector<sim::Span> runs;
  for (auto end = marked.begin();;) {
    const auto begin = std::find(end, marked.end(), 1);
    if (begin == marked.end()) return runs;
    end = std::find(begin, marked.end(), 0);
    runs.push_back({first + (begin - marked.begin()), static_cast<std::size_t>(end - begin)});
  }
}

std::vector<char> Buffer::packed() const {
  std::vector<char> bytes(contents().bytes);
  int position = 0;
  if (!bytes.empty()) {
    PMPI_Pack(start, count, type, bytes.data(), static_cast<int>(bytes.size()), &position,
              MPI_COMM_SELF);
  }
  return bytes;
}

}  // namespace manygpu::mpi
