// `free`, and through it `delete`, where they are given memory that CUDA knows.
#include <malloc.h>

#include <cstdlib>

#include "checks/bounds.hpp"
#include "checks/races.hpp"
#include "hooks/host_access.hpp"
#include "interpose/interpose.hpp"

// Looking the real one up by name could itself free memory.
extern "C" void __libc_free(void* pointer);

namespace manygpu::sim {
namespace {

// Returns whether the C library may have the memory.
bool check_free(Machine& sim, std::uintptr_t address) {
  const Entry entry(sim.hosts);
  Allocation* allocation = sim.memory.find(address);
  HostThread& thread = entry.thread();
  const auto side = [&] {
    return Side{"free", sim.sites.of_caller(thread.stack_top), thread.actor.activity,
                "free or delete"};
  };
  if (allocation == nullptr) {
    sim.loans.check(address, malloc_usable_size(pointer_to(address)), /*writes=*/true, side);
    return true;
  }
  if (allocation->kind != MemoryKind::registered) {
    report_invalid_free(sim.findings, allocation, address, side());
    return false;
  }
  // The allocator will write there, which races with whatever is still queued.
  sim.races.check(*allocation, {allocation->base, allocation->bytes, true, Style::plain, 0},
                  side().site, thread.viewpoint());
  return true;
}

}  // namespace
}  // namespace manygpu::sim

MANYGPU_EXPORT void free(void* pointer) noexcept {
  using namespace manygpu::sim;
  if (called_by_program() && machine().settings.check &&
      concerns_cuda(machine(), address_of(pointer)) &&
      !check_free(machine(), address_of(pointer))) {
    return;
  }
  __libc_free(pointer);
}
