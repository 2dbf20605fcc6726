// The CUDA API: allocating, registering, describing and freeing memory.
#include <algorithm>

#include "api/call.hpp"
#include "api/capturing.hpp"
#include "api/graph_memory.hpp"
#include "api/pools.hpp"
#include "checks/bounds.hpp"
#include "checks/placement.hpp"
#include "checks/races.hpp"
#include "checks/stream_order.hpp"
#include "manygpu/hip/coherence.h"
#include "manygpu/hip/properties.h"
#include "runtime/memory_operations.hpp"

using namespace manygpu::sim;

namespace {

std::size_t free_memory(Call& call, const Gpu& gpu) {
  const std::size_t all = call.sim().topology.memory_per_gpu();
  const std::size_t by_others = call.sim().partners.job.memory_used_by_others(gpu.number);
  return all - std::min(all, gpu.bytes_in_use + by_others);
}

Allocation* allocate(Call& call, Gpu& gpu, MemoryKind kind, void** pointer, std::size_t bytes) {
  const Allocation* holder = call.sim().memory.in_arena(address_of(static_cast<void*>(pointer)));
  if (holder != nullptr && call.sim().settings.check && !host_may_touch(*holder, call.rules())) {
    report_host_access(call.sim().findings, *holder, call.side("write"));
  }
  result(pointer) = nullptr;
  forbid_unsafe_call(call);
  if (bytes == 0) return nullptr;
  const std::size_t free_bytes = free_memory(call, gpu);
  if (kind == MemoryKind::device && bytes > free_bytes) {
    throw Failure{cudaErrorMemoryAllocation,
                  text("It asks for ", size_text(bytes), ", and GPU ", gpu.number, " has ",
                       size_text(free_bytes), " free. Set memory= in MANYGPU_SIM for more.")};
  }
  Allocation* allocation = call.sim().memory.allocate(kind, bytes, gpu.number, call.site());
  if (allocation == nullptr) {
    throw Failure{cudaErrorMemoryAllocation,
                  text("The simulator has no address space left for ", size_text(bytes), ".")};
  }
  if (kind == MemoryKind::device) count_allocation(call.sim().platform, *allocation);
  allocation->coarse_grained = kind == MemoryKind::device && call.rules().has_coarse_grained_memory;
  // For a program that goes on, managed and pinned memory is zero, as it happens to be on hardware.
  const Findings& findings = call.sim().findings;
  if (kind == MemoryKind::device ||
      (findings.checking() && !findings.only_warns_of(unwritten_read_kind))) {
    allocation->soil();
  }
  *pointer = pointer_to(allocation->base);
  return allocation;
}

// Of memory from cudaHostAlloc. In HIP, a flag that seems to have no bearing on it can turn it off.
bool is_coherent(const Rules& rules, unsigned flags) {
  if (flags == 0 || (flags & (hipHostMallocCoherent | cudaHostAllocMapped)) != 0) return true;
  if ((flags & hipHostMallocNonCoherent) != 0) return false;
  return (flags & hipHostMallocNumaUser) != 0 || rules.pinned_memory_is_coherent;
}

bool is_for_free_async(const Allocation& allocation) {
  return allocation.kind == MemoryKind::device || allocation.pool != nullptr;
}

bool is_for_free(const Allocation& allocation) {
  return is_for_free_async(allocation) || allocation.kind == MemoryKind::managed;
}

bool is_for_free_host(const Allocation& allocation) {
  return allocation.kind == MemoryKind::pinned && allocation.pool == nullptr;
}

// The living allocation that starts at `pointer`, if it is one that the call `frees`.
Allocation& to_be_freed(Call& call, const void* pointer, bool (*frees)(const Allocation&)) {
  forbid_unsafe_call(call);
  const std::uintptr_t address = address_of(pointer);
  Allocation* allocation = call.sim().memory.find(address);
  const bool fits = allocation != nullptr &&
                    (allocation->base == address || allocation->stands_for_many) &&
                    allocation->variable == nullptr &&
                    (allocation->freed_by == nullptr || call.thread().library_call != nullptr) &&
                    frees(*allocation);
  if (fits && allocation->of_graph != nullptr) {
    note_free_of_graph_memory(call, *allocation);
    return *allocation;
  }
  if (fits && !allocation->freed) return *allocation;
  if (call.sim().settings.check && fits) {
    report_double_free(call.sim().findings, *allocation, call.side("free"));
  } else if (call.sim().settings.check) {
    report_invalid_free(call.sim().findings, allocation, address, call.side("free"));
  }
  throw Failure{cudaErrorInvalidValue, "The pointer is not one that this call frees."};
}

// Hardware makes these calls wait for the GPU, but CUDA promises that only for device memory. For
// other memory the checks therefore see the free first, and pending work as a mistake.
void free_and_wait(Call& call, Allocation& allocation) {
  const bool checking = call.sim().settings.check;
  const bool waits_first =
      allocation.kind == MemoryKind::device || call.rules().all_frees_wait || !checking;
  const int gpu = allocation.gpu;
  const auto wait = [&] { call.wait(call.gpu(gpu).all_work()); };
  if (waits_first) {
    wait();
  } else {
    // This orders nothing. It lets an earlier mistake, such as a read of the result, come first.
    call.sim().scheduler.run_ahead(call.entry(), all_work(call.sim().gpus));
  }
  if (checking)
    call.sim().races.check_free(allocation, call.side("free"), call.thread().viewpoint());
  if (!allocation.freed) free_allocation(call.sim().platform, allocation, call.side("free"));
  if (!waits_first) wait();
  call.healthy(gpu);
}

void free_without_wait(Call& call, Allocation& allocation) {
  Machine& sim = call.sim();
  // This orders nothing. It shows who may still be using the memory.
  sim.scheduler.run_ahead(call.entry(), all_work(sim.gpus));
  const Side side = call.side("free");
  if (allocation.freed) {  // By a cudaFreeAsync that was still queued.
    if (sim.settings.check) report_double_free(sim.findings, allocation, side);
    return;
  }
  if (sim.settings.check) {
    check_free_without_wait(sim.findings, sim.races, sim.history, allocation, side,
                            call.thread().viewpoint());
  }
  if (allocation.exists()) free_allocation(sim.platform, allocation, side);
}

MemoryKind kind_of(const Pool::Source& source) {
  if (source.managed) return MemoryKind::managed;
  return source.place == on_host ? MemoryKind::pinned : MemoryKind::device;
}

void allocate_in_stream(Call& call, const std::shared_ptr<Pool>& pool, cudaStream_t handle,
                        void** pointer, std::size_t bytes) {
  require(!pool->imported_from, cudaErrorInvalidValue, "An imported pool cannot allocate.");
  if (const Capture* capture = capture_of(call, call.stream(handle))) {
    void*& address = result(pointer);
    address = capture_allocation(call, call.stream(handle), capture->graph(), *pool, bytes);
    return;
  }
  const MemoryKind kind = kind_of(pool->source);
  const int place = pool->source.place.value_or(on_host);
  Gpu& gpu = call.healthy(place != on_host ? place : call.stream(handle).gpu);
  const auto fits_pool = [&] {
    return pool->max_bytes == 0 || bytes <= pool->max_bytes - pool->used.current;
  };
  // Frees that are still queued may make the room.
  if (!fits_pool() || bytes > free_memory(call, gpu)) {
    call.sim().scheduler.run_ahead(call.entry(), all_work(call.sim().gpus));
  }
  Stream& stream = call.stream(handle);
  require(fits_pool(), cudaErrorMemoryAllocation, "The pool would exceed its maxSize.");
  Allocation* allocation = allocate(call, gpu, kind, pointer, bytes);
  if (allocation == nullptr) return;
  for (ManagedPage& page : allocation->pages) page.preferred = pool->source.place;
  allocation->pool = pool;
  pool->take(bytes);
  const ActivityId id = call.enter(stream, {.kind = Activity::Kind::allocation});
  allocation->allocator = {.agent = stream.agent, .activity = id, .gpu = stream.gpu};
  call.submit(stream, std::make_unique<AllocateInStream>(*allocation), id, {});
}

void allocate_rows(Call& call, void** pointer, std::size_t& pitch, std::size_t width,
                   std::size_t height) {
  constexpr std::size_t alignment = 512;
  pitch = (width + alignment - 1) / alignment * alignment;
  std::size_t bytes = 0;
  require(pitch >= width && !__builtin_mul_overflow(pitch, height, &bytes),
          cudaErrorMemoryAllocation, "The size overflows.");
  allocate(call, call.gpu(), MemoryKind::device, pointer, bytes);
}

const Allocation* living_at(Call& call, const void* pointer) {
  const Allocation* allocation = call.sim().memory.find(address_of(pointer));
  const bool living =
      allocation != nullptr && !allocation->is_gone() && allocation->holds(address_of(pointer), 1);
  return living ? allocation : nullptr;
}

cudaPointerAttributes describe_pointer(Call& call, const void* pointer) {
  call.healthy(call.thread().device);
  void* same = const_cast<void*>(pointer);
  const Allocation* allocation = living_at(call, pointer);
  if (allocation == nullptr)
    return {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
  if (allocation->kind == MemoryKind::device)
    return {cudaMemoryTypeDevice, allocation->gpu, same, nullptr};
  return {allocation->in_host_memory() ? cudaMemoryTypeHost : cudaMemoryTypeManaged,
          allocation->gpu, same, same};
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  return api(__func__,
             [&](Call& call) { allocate(call, call.gpu(), MemoryKind::device, pointer, bytes); });
}

cudaError_t hipExtMallocWithFlags(void** pointer, std::size_t bytes, unsigned flags) {
  return api(__func__, [&](Call& call) {
    require(flags == hipDeviceMallocDefault || flags == hipDeviceMallocFinegrained ||
                flags == hipDeviceMallocUncached,
            cudaErrorInvalidValue, "The call does not accept this flag.");
    Allocation* allocation = allocate(call, call.gpu(), MemoryKind::device, pointer, bytes);
    if (allocation == nullptr) return;
    allocation->flags = flags;
    allocation->coarse_grained = flags == hipDeviceMallocDefault;
  });
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width,
                            std::size_t height) {
  return api(__func__,
             [&](Call& call) { allocate_rows(call, pointer, result(pitch), width, height); });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* box, cudaExtent extent) {
  return api(__func__, [&](Call& call) {
    result(box) = {nullptr, 0, extent.width, extent.height};
    std::size_t rows = 0;
    require(!__builtin_mul_overflow(extent.height, extent.depth, &rows), cudaErrorMemoryAllocation,
            "The size overflows.");
    allocate_rows(call, &box->ptr, box->pitch, extent.width, rows);
  });
}

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    Gpu& gpu = call.gpu(call.stream(stream).gpu);
    allocate_in_stream(call, current_pool(call, gpu), stream, pointer, bytes);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, std::size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    allocate_in_stream(call, pool_at(call, pool), stream, pointer, bytes);
  });
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
  return api(__func__,
             [&](Call& call) { allocate(call, call.gpu(), MemoryKind::pinned, pointer, bytes); });
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned flags) {
  return api(__func__, [&](Call& call) {
    require_flags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined |
                             call.rules().more_host_flags);
    require((flags & hipHostMallocCoherent) == 0 || (flags & hipHostMallocNonCoherent) == 0,
            cudaErrorInvalidValue, "The memory cannot be both coherent and non-coherent.");
    Allocation* allocation = allocate(call, call.gpu(), MemoryKind::pinned, pointer, bytes);
    if (allocation == nullptr) return;
    allocation->flags = flags;
    allocation->coarse_grained = !is_coherent(call.rules(), flags);
  });
}

cudaError_t cudaMallocManaged(void** pointer, std::size_t bytes, unsigned flags) {
  return api(__func__, [&](Call& call) {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, cudaErrorInvalidValue,
            "The flags must be cudaMemAttachGlobal or cudaMemAttachHost.");
    Allocation* allocation = allocate(call, call.gpu(), MemoryKind::managed, pointer, bytes);
    if (allocation != nullptr && flags == cudaMemAttachHost) {
      allocation->attachment = Allocation::Attachment::host;
    }
  });
}

cudaError_t cudaFree(void* pointer) {
  return api(__func__, [&](Call& call) {
    call.gpu();
    if (pointer == nullptr) return;
    Allocation& allocation = to_be_freed(call, pointer, is_for_free);
    (allocation.pool != nullptr ? free_without_wait : free_and_wait)(call, allocation);
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    Stream& in = call.stream(stream);
    const Capture* capture = capture_of(call, in);
    if (pointer == nullptr) return;
    if (capture != nullptr)
      return call.queue_or_capture(in, free_work(call, capture->graph(), pointer));
    Allocation& allocation = to_be_freed(call, pointer, is_for_free_async);
    call.queue(in, std::make_unique<FreeInStream>(allocation), {.kind = Activity::Kind::release});
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return api(__func__, [&](Call& call) {
    call.gpu();
    if (pointer == nullptr) return;
    free_and_wait(call, to_be_freed(call, pointer, is_for_free_host));
  });
}

cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned flags) {
  return api(__func__, [&](Call& call) {
    require_flags(flags, cudaHostRegisterPortable | cudaHostRegisterMapped |
                             cudaHostRegisterIoMemory | cudaHostRegisterReadOnly);
    forbid_unsafe_call(call);
    const std::uintptr_t address = address_of(pointer);
    require(pointer != nullptr && bytes > 0, cudaErrorInvalidValue, "The range is empty.");
    require(!call.sim().memory.spans(address), cudaErrorInvalidValue,
            "CUDA allocated this memory itself.");
    require(call.sim().memory.adopted(address, bytes) == nullptr,
            cudaErrorHostMemoryAlreadyRegistered, "A part of this range is registered already.");
    Allocation& allocation = call.sim().memory.adopt(MemoryKind::registered, address, bytes,
                                                     call.gpu().number, call.site());
    allocation.flags = flags;
    allocation.coarse_grained =
        call.rules().has_coarse_grained_memory && (flags & hipExtHostRegisterCoarseGrained) != 0;
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api(__func__, [&](Call& call) {
    call.gpu();
    forbid_unsafe_call(call);
    Allocation* allocation = call.sim().memory.find(address_of(pointer));
    if (allocation == nullptr) {
      throw Failure{cudaErrorHostMemoryNotRegistered, "This memory is not registered."};
    }
    require(allocation->kind == MemoryKind::registered && allocation->base == address_of(pointer),
            cudaErrorInvalidValue, "This is not the pointer that cudaHostRegister was given.");
    free_and_wait(call, *allocation);
  });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags) {
  return api(__func__, [&](Call& call) {
    call.gpu();
    require_flags(flags, 0);
    const Allocation* allocation = living_at(call, host_pointer);
    require(allocation != nullptr && allocation->kind != MemoryKind::device, cudaErrorInvalidValue,
            "This memory is not pinned. Use cudaHostAlloc or cudaHostRegister.");
    result(device_pointer) = host_pointer;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return api(__func__, [&](Call& call) {
    call.gpu();
    const Allocation* allocation = living_at(call, pointer);
    require(allocation != nullptr && allocation->in_host_memory(), cudaErrorInvalidValue,
            "This memory is not pinned.");
    // Under unified addressing all of it is mapped. NVIDIA's hardware reports no more of the flags
    // than these.
    const unsigned reported = allocation->kind == MemoryKind::pinned ? cudaHostAllocWriteCombined
                                                                     : cudaHostRegisterPortable;
    result(flags) = call.rules().reports_all_host_flags
                        ? allocation->flags
                        : (allocation->flags & reported) | cudaHostAllocMapped;
  });
}

cudaError_t cudaMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes) {
  return api(__func__, [&](Call& call) {
    const Gpu& gpu = call.gpu();
    if (free_bytes != nullptr) *free_bytes = free_memory(call, gpu);
    if (total_bytes != nullptr) *total_bytes = call.sim().topology.memory_per_gpu();
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api(__func__, [&](Call& call) { result(attributes) = describe_pointer(call, pointer); });
}

cudaError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* pointer) {
  return api(__func__, [&](Call& call) {
    hipPointerAttribute_t& found = result(attributes) = {describe_pointer(call, pointer), 0, 0};
    found.isManaged = found.type == cudaMemoryTypeManaged ? 1 : 0;
    if (const Allocation* allocation = living_at(call, pointer)) {
      found.allocationFlags = allocation->flags;
    } else {
      found.hostPointer = nullptr;
    }
  });
}
