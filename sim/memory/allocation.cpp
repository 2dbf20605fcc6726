#include "memory/allocation.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "memory/variables.hpp"
#include "support/mapping.hpp"
#include "support/text.hpp"

namespace manygpu::sim {
namespace {

std::string whereabouts(const Allocation& allocation) {
  if (allocation.is_mirror()) return text("of process ", allocation.sharing->mirror_of.value_or(0));
  switch (allocation.kind) {
    case MemoryKind::device:
      return text("on GPU ", allocation.gpu);
    case MemoryKind::pinned:
      return "of pinned host memory";
    case MemoryKind::registered:
      return "of registered host memory";
    case MemoryKind::managed:
      return "of managed memory";
    case MemoryKind::shared:
      return "of shared memory";
  }
  return {};
}

}  // namespace

void Allocation::soil() {
  soiled_bytes = std::min(bytes, std::size_t{1} << 20);
  std::byte* data = pointer_to(base);
  const std::size_t first = std::min(soiled_bytes, sizeof(std::uint32_t));
  for (std::size_t at = 0; at < first; ++at) data[at] = fresh_byte(at);
  for (std::size_t done = first; done < soiled_bytes; done *= 2)
    std::memcpy(data + done, data, std::min(done, soiled_bytes - done));
}

// Both patterns are NaN. What the host can reach must also differ from any likely data, such as -1.
std::byte Allocation::fresh_byte(std::size_t offset) const {
  constexpr std::array<std::uint8_t, sizeof(std::uint32_t)> unlikely = {0xa5, 0xc3, 0xf9, 0xff};
  if (offset >= soiled_bytes) return std::byte{0};
  return kind == MemoryKind::device ? std::byte{0xff}
                                    : std::byte{unlikely.at(offset % unlikely.size())};
}

MemoryNote describe(const Allocation& allocation) {
  MemoryNote note{
      .allocated = allocation.site, .bytes = allocation.bytes, .where = whereabouts(allocation)};
  if (allocation.variable != nullptr) {
    note.declared = allocation.variable->declared;
    note.name = allocation.variable->name;
  }
  return note;
}

}  // namespace manygpu::sim
