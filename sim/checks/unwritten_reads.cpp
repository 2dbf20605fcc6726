#include "checks/unwritten_reads.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "checks/libraries.hpp"
#include "support/text.hpp"

namespace manygpu::sim {
namespace {

// The checks do not see what a system library writes, as `fread` does. That leaves bytes
// changed that have no writer.
bool was_written_unseen(const Allocation& allocation) {
  const std::byte* bytes = pointer_to(allocation.base);
  for (std::size_t offset = 0; offset < allocation.bytes; ++offset) {
    if (bytes[offset] != allocation.fresh_byte(offset) && !allocation.shadow.last_write(offset))
      return true;
  }
  return false;
}

// Memory that starts as zeros tells nothing, since zeros may have been written there.
bool is_surely_fresh(const Allocation& allocation, std::uintptr_t address) {
  constexpr std::size_t word = sizeof(std::uint32_t);
  const std::size_t start = (address - allocation.base) / word * word;
  const std::size_t end = std::min(start + word, allocation.bytes);
  if (end > allocation.soiled_bytes) return false;
  const std::byte* bytes = pointer_to(allocation.base);
  for (std::size_t offset = start; offset < end; ++offset) {
    if (bytes[offset] != allocation.fresh_byte(offset)) return false;
  }
  return true;
}

std::pair<const char*, const char*> noun_and_cure(MemoryKind kind) {
  switch (kind) {
    case MemoryKind::shared:
      return {"shared",
              "Shared memory starts with garbage in every block. Write each element that is read, "
              "also in the threads that have no data, and then call __syncthreads()."};
    case MemoryKind::managed:
      return {"managed",
              "cudaMallocManaged is not guaranteed to clear memory, although it is often zero. "
              "Give it a value first, on the host, with cudaMemset or in a kernel."};
    case MemoryKind::pinned:
      return {"pinned",
              "cudaMallocHost is not guaranteed to clear memory, although it is often zero. Give "
              "it a value first, or check that a copy to it covered every byte."};
    default:
      return {"device",
              "cudaMalloc does not clear memory. Copy the data there, clear it with cudaMemset, or "
              "have a kernel write it first; and check that this covered every byte."};
  }
}

std::optional<Finding> unwritten_read(const Findings& findings, Allocation& allocation,
                                      std::uintptr_t address, const Side& side) {
  if (!allocation.starts_undefined() || findings.has_lost_writes()) return std::nullopt;
  const auto is_of_unchecked_call = [](const Finding& note) {
    return note.kind == unchecked_call_kind;
  };
  const bool host_reaches_it =
      allocation.kind == MemoryKind::managed || allocation.kind == MemoryKind::pinned;
  if (host_reaches_it && findings.has_unseen_accesses() && !is_surely_fresh(allocation, address))
    return std::nullopt;
  if (host_reaches_it || (allocation.kind == MemoryKind::device &&
                          std::ranges::any_of(findings.notes(), is_of_unchecked_call))) {
    if (!allocation.written_unseen) allocation.written_unseen = was_written_unseen(allocation);
    if (*allocation.written_unseen) return std::nullopt;
  }
  const auto [noun, cure] = noun_and_cure(allocation.kind);
  const char* librarys_cure = library_that_frees(allocation).unwritten_read_cure;
  return Finding{unwritten_read_kind,
                 text("a read of ", noun, " memory that was never written, at byte ",
                      address - allocation.base),
                 librarys_cure != nullptr ? librarys_cure : cure,
                 {side},
                 describe(allocation)};
}

}  // namespace

void report_unwritten_read(Findings& findings, Allocation& allocation, std::uintptr_t address,
                           const Side& side) {
  if (auto read = unwritten_read(findings, allocation, address, side))
    findings.report_mistake(std::move(*read));
}

void suspect_unwritten_read(Findings& findings, Allocation& allocation, std::uintptr_t address,
                            const Side& side) {
  // Tests of bandwidth copy pinned memory as they got it, and pageable memory is not checked
  // either.
  if (allocation.kind == MemoryKind::pinned &&
      findings.journal()[side.activity].kind == Activity::Kind::copy)
    return;
  if (findings.only_warns_of(unwritten_read_kind))
    return report_unwritten_read(findings, allocation, address, side);
  if (findings.suspicion().pending() != nullptr) return;
  if (auto read = unwritten_read(findings, allocation, address, side))
    findings.suspicion().raise(std::move(*read));
}

}  // namespace manygpu::sim
