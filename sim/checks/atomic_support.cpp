#include "checks/atomic_support.hpp"

#include "support/text.hpp"

namespace manygpu::sim {

// One GPU alone may count in host memory, as long as it claims no wider scope.
bool update_is_a_mistake(const Allocation& allocation, Reach reach) {
  return allocation.kind == MemoryKind::device ||
         (allocation.in_host_memory() && reach == Reach::system);
}

void report_unsupported_atomic(Findings& findings, const Allocation& allocation,
                               const std::vector<Side>& sides) {
  std::string memory = "another GPU's memory";
  std::string attribute = "cudaDevP2PAttrNativeAtomicSupported";
  if (allocation.kind == MemoryKind::managed) {
    memory = "managed memory that others use too";
    attribute = "cudaDevAttrConcurrentManagedAccess";
  } else if (allocation.in_host_memory()) {
    memory = "host memory";
    attribute = "cudaDevAttrHostNativeAtomicSupported";
  }
  findings.report_mistake(
      {"atomic-unsupported",
       text("this machine cannot make a read-modify-write atomic on ", memory),
       text(attribute, " is 0 here",
            allocation.kind == MemoryKind::device ? ""
                                                  : ", so only loads and stores are atomic there",
            ". Give each GPU a word that it alone writes, and let the reader combine them."),
       sides, describe(allocation)});
}

void warn_of_peer_atomic(Findings& findings, const Allocation& allocation, const Side& side) {
  findings.warn_once(
      {"peer-atomic",
       "an atomic load or store goes to another GPU's memory, over a link without native atomics",
       "That usually works, but CUDA guarantees it only where cudaDevP2PAttrNativeAtomicSupported "
       "is 1. Query that attribute, and if it is 0, keep the word in pinned host memory.",
       {side},
       describe(allocation)});
}

void report_narrow_atomic(Findings& findings, const Allocation& allocation, const Side& one,
                          const Side& other, Reach apart, const Preset& preset) {
  if (apart == Reach::system && allocation.kind == MemoryKind::managed &&
      !preset.concurrent_managed_access) {
    return report_unsupported_atomic(findings, allocation, {one, other});
  }
  if (apart != Reach::system) {
    return findings.report_mistake(
        {"atomic-scope",
         "an atomic has block scope, but several blocks share its word",
         "Use device scope: atomicAdd without _block, or cuda::thread_scope_device.",
         {one, other},
         describe(allocation)});
  }
  findings.report_mistake({"atomic-scope",
                           "an atomic has device scope, but its word is shared beyond that GPU",
                           allocation.in_host_memory() && !preset.native_host_atomics
                               ? "Use cuda::thread_scope_system on every side. In host memory only "
                                 "loads and stores are then atomic, so give each word one writer."
                               : "Use system scope on every side: atomicAdd_system and the other "
                                 "_system functions, or cuda::thread_scope_system.",
                           {one, other},
                           describe(allocation)});
}

}  // namespace manygpu::sim
