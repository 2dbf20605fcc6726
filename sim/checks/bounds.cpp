#include "checks/bounds.hpp"

#include "checks/libraries.hpp"
#include "checks/race_words.hpp"
#include "memory/variables.hpp"
#include "support/text.hpp"

namespace manygpu::sim {
namespace {

Side freeing_side(const Allocation& allocation) {
  const Allocation::Freed freed = allocation.freed.value_or(Allocation::Freed{});
  return {"free", freed.site, freed.by, freed.call};
}

std::optional<MemoryNote> describe_if_any(const Allocation* allocation) {
  if (allocation == nullptr) return std::nullopt;
  return describe(*allocation);
}

// The array is `size` bytes from `base`.
std::string stray_access(std::uintptr_t base, std::size_t size, std::uintptr_t address,
                         std::size_t bytes) {
  const std::uintptr_t end = base + size;
  std::string where;
  if (address < base) {
    where = text("starts ", count_of(base - address, "byte"), " before");
  } else if (address >= end) {
    where = address == end ? "starts right at the end of"
                           : text("starts ", count_of(address - end, "byte"), " past the end of");
  } else {
    where = text("runs ", count_of(bytes - (end - address), "byte"), " past the end of");
  }
  return text("an access of ", count_of(bytes, "byte"), " ", where, " its array");
}

std::string bounds_cure(const Journal& journal, const Allocation& allocation,
                        std::uintptr_t address, const Side& side) {
  // The program's own kernels may have any name.
  const bool names_itself = !side.call.empty() || side.gpu_thread;
  const Library& library = library_of(names_itself ? side.call : journal[side.activity].name);
  if (library.out_of_bounds_cure != nullptr) return library.out_of_bounds_cure;
  if (!side.gpu_thread) {
    return "Compare the offset and the size with those of the allocation. CUDA counts in bytes, "
           "pointer arithmetic in elements.";
  }
  if (address < allocation.base) {
    return "The index is negative. Look at the first element's neighbor, and at any offset that is "
           "subtracted.";
  }
  if (allocation.variable != nullptr && allocation.variable->dynamic)
    return "An extern __shared__ array has as many bytes as the third value in <<< >>> gives it.";
  const std::string compare = "Compare the index with the size of this array";
  if (allocation.kind == MemoryKind::shared) return compare + ", which each block indexes from 0.";
  const std::uint64_t blocks = journal[side.activity].blocks;
  if (blocks > 1 && side.gpu_thread->block == blocks - 1)
    return compare +
           ". The last block may have more threads than elements, and a GPU's slice is indexed "
           "from 0.";
  return compare + ". An allocation's size is in bytes, and a GPU's slice is indexed from 0.";
}

}  // namespace

void report_out_of_bounds(Findings& findings, const Allocation& allocation, std::uintptr_t address,
                          std::size_t bytes, const Side& side) {
  findings.report_mistake({"out-of-bounds",
                           stray_access(allocation.base, allocation.bytes, address, bytes),
                           bounds_cure(findings.journal(), allocation, address, side),
                           {side},
                           describe(allocation)});
}

void report_outside_local_array(Findings& findings, const MemoryNote& array, std::uintptr_t base,
                                std::uintptr_t address, std::size_t bytes, const Side& side) {
  findings.report_mistake(
      {"out-of-bounds",
       stray_access(base, array.bytes, address, bytes),
       "Keep the index within this local array. A GPU would touch the thread's other variables, "
       "mostly without an error.",
       {side},
       array});
}

void report_dead_local(Findings& findings, const Side& side) {
  findings.report_mistake(
      {"use-after-free",
       "a thread uses a local array whose scope has ended",
       "A local array lives until its closing brace. Declare it in the caller, and pass it in.",
       {side}});
}

void report_wild_access(Findings& findings, std::uintptr_t address, const Side& side) {
  constexpr std::uintptr_t null_pages = 1 << 20;
  findings.report_mistake(
      {"out-of-bounds",
       address < null_pages ? "a kernel dereferences a null pointer"
                            : "a kernel touches an address outside every allocation",
       "Check that the pointer was allocated before the launch, and that the index has "
       "not overflowed.",
       {side}});
}

void report_foreign_local(Findings& findings, const Side& side) {
  findings.report_mistake(
      {"out-of-bounds",
       "a thread touches a local variable of another thread",
       "Local variables are private to their thread. Share the value through __shared__ memory.",
       {side}});
}

void report_misaligned(Findings& findings, const Allocation* allocation, std::uintptr_t address,
                       std::size_t alignment, const Side& side) {
  findings.report_mistake(
      {"misaligned",
       text("an access that needs a multiple of ", alignment, " bytes lies ",
            count_of(address % alignment, "byte"), " past one"),
       "A GPU loads a float4 or a double only from a multiple of its size. Start each "
       "slice at such a multiple, or handle its first elements one by one.",
       {side},
       describe_if_any(allocation)});
}

void report_use_after_free(Findings& findings, const Allocation& allocation, const Side& side) {
  const Journal& journal = findings.journal();
  const Activity& user = journal[side.activity];
  const auto is_beside = [&](const Activity& free) {
    return free.stream != journal.as_issued(side.activity).stream ||
           (user.in_graph() && free.graph_launch == user.graph_launch);
  };
  if (user.stream >= 0 && allocation.freed && side.activity < allocation.freed->next_activity &&
      is_beside(journal[allocation.freed->by])) {
    return findings.report_mistake(
        missing_order(journal, allocation, side, freeing_side(allocation)));
  }
  const char* cure =
      "Free it after its last use. An owner such as a std::unique_ptr frees it at the end of its "
      "scope.";
  if (allocation.is_mirror()) {
    cure = "Close the handle after the last use of its pointer.";
  } else if (allocation.of_graph != nullptr) {
    cure =
        "A graph's memory lasts from its allocation node to its free node, in each launch. Order "
        "each use between the two.";
  } else if (user.added_by_hand) {
    cure =
        "A node keeps the addresses that it was given. Free the memory after the last launch, or "
        "update the node's parameters.";
  } else if (user.in_graph()) {
    cure =
        "A graph keeps the addresses that it was captured with. Free the memory after the last "
        "launch, or capture the graph again.";
  } else if (allocation.freed && journal[allocation.freed->by].kind == Activity::Kind::release) {
    cure = "Call cudaFreeAsync after the last use has been queued.";
  }
  findings.report_mistake({"use-after-free",
                           text(findings.words().what_is(side), " uses memory that has been ",
                                allocation.is_mirror() ? "closed" : "freed"),
                           cure,
                           {side, freeing_side(allocation)},
                           describe(allocation)});
}

void report_double_free(Findings& findings, const Allocation& allocation, const Side& side) {
  findings.report_mistake(
      {"double-free",
       "memory is freed twice",
       "Give each allocation one owner. In a loop over the GPUs, check that each frees "
       "its own pointer.",
       {side, freeing_side(allocation)},
       describe(allocation)});
}

void report_invalid_free(Findings& findings, const Allocation* allocation, std::uintptr_t address,
                         const Side& side) {
  std::string given = "memory that CUDA did not allocate";
  std::string cure = "Memory from malloc or new must be freed with free or delete.";
  if (allocation != nullptr && allocation->variable != nullptr) {
    given = "the address of a variable";
    cure = "A variable lives as long as the program. Leave this call out.";
  } else if (allocation != nullptr && address != allocation->base) {
    given = "a pointer that is not the start of its allocation";
    cure = "Keep the pointer that the allocation returned, and free that.";
  } else if (allocation != nullptr) {
    given = "memory that another call frees";
    cure = text("Free this memory with ", right_call_for(*allocation), ".");
  }
  findings.report_mistake({"invalid-free",
                           text(side.call, " is given ", given),
                           cure,
                           {side},
                           describe_if_any(allocation)});
}

const char* right_call_for(const Allocation& allocation) {
  if (allocation.freed_by != nullptr) return allocation.freed_by;
  if (allocation.kind == MemoryKind::pinned)
    return allocation.pool != nullptr ? "cudaFreeAsync" : "cudaFreeHost";
  return allocation.kind == MemoryKind::registered ? "cudaHostUnregister" : "cudaFree";
}

}  // namespace manygpu::sim
