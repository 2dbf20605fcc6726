// The CUDA API: memory and events of other processes.
#include "api/call.hpp"
#include "api/capturing.hpp"
#include "api/sharing.hpp"
#include "library/one_sided.hpp"
#include "runtime/memory_operations.hpp"

using namespace manygpu::sim;

namespace {

// Enables access to it, and returns the number under which the mirror counts as that GPU's.
int reach_for(Call& call, const Location& home) {
  const int own = call.gpu().number;
  const int gpu = number_here(call, home);
  if (call.thread().library_call != nullptr) return gpu;
  require(can_map(call.sim().partners.job.location_of(own), home), cudaErrorPeerAccessUnsupported,
          "The current GPU has no peer access to this memory's GPU. Check with "
          "cudaDeviceCanAccessPeer first.");
  if (gpu != own) call.sim().topology.peers_of(own) |= just(gpu);
  return gpu;
}

}  // namespace

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* pointer) {
  return api(__func__, [&](Call& call) {
    call.gpu();
    cudaIpcMemHandle_t& exported = result(handle);
    Allocation* allocation = call.sim().memory.find(address_of(pointer));
    require(allocation != nullptr && !allocation->freed &&
                allocation->holds(address_of(pointer), 1) &&
                allocation->kind == MemoryKind::device && allocation->pool == nullptr &&
                allocation->variable == nullptr && !allocation->is_mirror(),
            cudaErrorInvalidValue, "Only this process's own memory from cudaMalloc can be shared.");
    call.sim().partners.post.open();
    call.sim().partners.memory.offer(*allocation);
    exported = handle_for<cudaIpcMemHandle_t>(
        own_thing(call, SharedThing::Kind::memory, allocation->number));
  });
}

cudaError_t cudaIpcOpenMemHandle(void** pointer, cudaIpcMemHandle_t handle, unsigned flags) {
  return api(__func__, [&](Call& call) {
    call.gpu();
    forbid_unsafe_call(call);
    void*& opened = result(pointer);
    require(flags == cudaIpcMemLazyEnablePeerAccess, cudaErrorInvalidValue,
            "The flags must be cudaIpcMemLazyEnablePeerAccess.");
    const SharedThing thing = meet_owner(call, bytes_of(handle), SharedThing::Kind::memory);
    const SharedMemory::Offer offer = ask_for_memory(call, thing);
    Allocation& mirror = mirror_of(call, thing, offer, reach_for(call, offer.location));
    mirror.freed_by = "cudaIpcCloseMemHandle";
    ++mirror.sharing->opened;
    opened = pointer_to(mirror.base);
  });
}

cudaError_t cudaIpcCloseMemHandle(void* pointer) {
  return api(__func__, [&](Call& call) {
    Gpu& gpu = call.gpu();
    forbid_unsafe_call(call);
    Allocation* mirror = call.sim().memory.find(address_of(pointer));
    require(mirror != nullptr && mirror->is_mirror() && !mirror->freed &&
                mirror->base == address_of(pointer),
            cudaErrorInvalidValue,
            "The pointer is not from cudaIpcOpenMemHandle, or has been closed already.");
    if (--mirror->sharing->opened > 0) return;
    call.wait(gpu.all_work());
    free_allocation(call.sim().platform, *mirror, call.side("free"));
  });
}

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t* handle, cudaEvent_t event) {
  return api(__func__, [&](Call& call) {
    cudaIpcEventHandle_t& exported = result(handle);
    require(event != nullptr, cudaErrorInvalidValue, "The event is null.");
    Event& found = call.event(event);
    Partners& partners = call.sim().partners;
    require((found.flags & cudaEventInterprocess) != 0, cudaErrorInvalidResourceHandle,
            "Create the event with cudaEventInterprocess | cudaEventDisableTiming.");
    partners.post.open();
    if (!found.shared) {
      found.shared = {partners.job.self(), address_of(event)};
      if (found.record != nullptr) partners.events.record(*found.shared, found.record);
    }
    require(found.shared->first == partners.job.self(), cudaErrorInvalidResourceHandle,
            "Only the process that created an event can export it.");
    exported = handle_for<cudaIpcEventHandle_t>(
        own_thing(call, SharedThing::Kind::event, address_of(event)));
  });
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t* event, cudaIpcEventHandle_t handle) {
  return api(__func__, [&](Call& call) {
    const int gpu = call.gpu().number;
    cudaEvent_t& opened = result(event);
    const SharedThing thing = meet_owner(call, bytes_of(handle), SharedThing::Kind::event);
    const SharedEvents::Key key{thing.owner.process, thing.number};
    await_answer(call, key.first, call.sim().partners.events.request(key));
    opened = call.new_handle<cudaEvent_t>();
    call.sim().events[opened] = {.gpu = gpu,
                                 .flags = cudaEventInterprocess | cudaEventDisableTiming,
                                 .created = call.side("create"),
                                 .shared = key};
  });
}

void manygpu::sim::reserve_free(const void* pointer, const char* call) {
  machine().memory.find(address_of(pointer))->freed_by = call;
}
