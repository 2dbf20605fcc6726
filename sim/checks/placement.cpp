#include "checks/placement.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <utility>

#include "checks/bounds.hpp"
#include "checks/stream_order.hpp"
#include "support/text.hpp"

namespace manygpu::sim {
namespace {

bool reachable(const Allocation& allocation, const Activity& kernel) {
  return allocation.is_mapped_for(kernel.gpu, kernel.peers);
}

bool is_mapped(std::uintptr_t address) {
  const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  unsigned char resident = 0;
  return mincore(pointer_to(address / page * page), 1, &resident) == 0;
}

void report_closed_host_pool(Findings& findings, const Allocation& allocation, int gpu,
                             const Side& side) {
  findings.report_mistake(
      {"peer-access",
       text("a kernel on GPU ", gpu, " touches host memory without access to its pool"),
       text("At first only the host can access the memory of a host pool. Give GPU ", gpu,
            " access with cudaMemPoolSetAccess."),
       {side, allocating_side(allocation)},
       describe(allocation)});
}

void report_peer_access(Findings& findings, const Topology& topology, const Allocation& allocation,
                        int gpu, const Side& side) {
  if (allocation.in_host_memory()) return report_closed_host_pool(findings, allocation, gpu, side);
  const int owner = allocation.gpu;
  std::string cure = text("If GPU ", gpu, " should use its own memory, call cudaSetDevice before ",
                          "allocating and before launching. ");
  if (!topology.linked(gpu, owner)) {
    cure +=
        "These two GPUs do not support peer access, as cudaDeviceCanAccessPeer reports. Copy the "
        "data with cudaMemcpyPeerAsync.";
  } else if (allocation.of_graph != nullptr) {
    cure += text("If it should access the other GPU's memory, list GPU ", gpu,
                 " in the allocation node's accessDescs, or give it access to the pool before the "
                 "capture. cudaDeviceEnablePeerAccess does not cover a graph's memory.");
  } else if (allocation.pool != nullptr) {
    cure += text("If it should access the other GPU's memory, give GPU ", gpu,
                 " access to the pool with ",
                 "cudaMemPoolSetAccess, or allocate with cudaMalloc. cudaDeviceEnablePeerAccess ",
                 "does not cover stream-ordered memory.");
  } else {
    cure += text("If it should access the other GPU's memory, call cudaDeviceEnablePeerAccess(",
                 owner, ", 0) before the launch, while GPU ", gpu, " is current.");
    if (topology.has_access(owner, gpu) && !topology.has_access(gpu, owner))
      cure += " Peer access is one-way, and only the opposite direction is enabled.";
  }
  Finding mistake{"peer-access",
                  text("a kernel on GPU ", gpu, " touches memory of GPU ", owner, " without ",
                       allocation.pool != nullptr ? "access to its pool" : "peer access"),
                  cure,
                  {side},
                  describe(allocation)};
  if (allocation.pool != nullptr && !allocation.is_mirror())
    mistake.sides.push_back(allocating_side(allocation));
  findings.report_mistake(std::move(mistake));
}

}  // namespace

bool kernel_may_touch(const Allocation* allocation, std::uintptr_t address, std::size_t bytes,
                      const Activity& kernel) {
  return allocation != nullptr && !allocation->freed && allocation->holds(address, bytes) &&
         reachable(*allocation, kernel);
}

bool is_pageable(const AddressSpace& memory, std::uintptr_t address) {
  return is_mapped(address) && !memory.spans(address);
}

bool lands_in_slack(const AddressSpace& memory, const Allocation* allocation,
                    std::uintptr_t address, const Activity& kernel) {
  constexpr std::uintptr_t slack = std::uintptr_t{256} * 1024;
  return allocation != nullptr && memory.in_arena(address) == allocation && !allocation->freed &&
         reachable(*allocation, kernel) &&
         address + slack - allocation->base < allocation->bytes + 2 * slack;
}

bool report_kernel_access(Findings& findings, const Topology& topology, const AddressSpace& memory,
                          const Allocation* allocation, std::uintptr_t address, std::size_t bytes,
                          const Side& side) {
  if (allocation == nullptr && !is_pageable(memory, address)) {
    report_wild_access(findings, address, side);
    return false;
  }
  if (allocation == nullptr) {
    findings.report_mistake(
        {"pageable-access",
         "a kernel touches pageable host memory",
         text("A GPU cannot access memory from malloc, new or the host's stack",
              topology.rules().kernels_move_managed_pages ? "" : ", unless HSA_XNACK is 1",
              ". Copy the data to memory from cudaMalloc, or allocate it with cudaMallocHost or "
              "cudaMallocManaged. Look for host pointers inside structs, too."),
         {side}});
    return true;
  }
  if (allocation->freed) {
    report_use_after_free(findings, *allocation, side);
    return false;
  }
  const Activity& kernel = findings.journal()[side.activity];
  if (!reachable(*allocation, kernel))
    report_peer_access(findings, topology, *allocation, kernel.gpu, side);
  if (allocation->holds(address, bytes)) return true;
  report_out_of_bounds(findings, *allocation, address, bytes, side);
  return false;
}

void report_variable_as_argument(Findings& findings, const Allocation& copy, const Side& side) {
  findings.report_mistake(
      {"pageable-access",
       "a kernel was given the host's address of a device variable",
       "Let the kernel name the variable itself, or pass it the address from cudaGetSymbolAddress.",
       {side},
       describe(copy)});
}

void report_host_access(Findings& findings, const Allocation& allocation, const Side& side) {
  findings.report_mistake({"host-access",
                           text("the host touches memory of GPU ", allocation.gpu),
                           allocation.variable != nullptr
                               ? "Access it with cudaMemcpyToSymbol and cudaMemcpyFromSymbol."
                               : "Only kernels can dereference a pointer from cudaMalloc. Copy the "
                                 "data to or from host memory with cudaMemcpy.",
                           {side},
                           describe(allocation)});
}

void report_managed_access_during_kernel(Findings& findings, const Allocation& allocation,
                                         const Side& side, ActivityId kernel) {
  findings.report_mistake(
      {"host-race",
       "the host touches managed memory while a kernel may be running",
       "This machine has no concurrent managed access, as on Windows and WSL: any kernel locks the "
       "host out of all managed memory. Synchronize every GPU first.",
       {{"runs", findings.journal()[kernel].site, kernel}, side},
       describe(allocation)});
}

void report_wrong_device(Findings& findings, const Handle& handle, const std::string& other,
                         int other_gpu, const Side& side) {
  Side creation = handle.created;
  creation.call = text("the ", handle.noun, ", while GPU ", handle.gpu, " was current");
  findings.report_mistake(
      {"wrong-device",
       text("the ", handle.noun, " belongs to GPU ", handle.gpu, ", but ", other, " GPU ",
            other_gpu),
       "A stream or an event belongs to the GPU that was current when it was created. Give "
       "each GPU its own, and call cudaSetDevice before creating and before launching.",
       {side, creation}});
}

}  // namespace manygpu::sim
