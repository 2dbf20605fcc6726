// The CUDA API: memory and events of other processes.
#include <cstring>

#include "api/call.hpp"
#include "api/capturing.hpp"
#include "library/one_sided.hpp"
#include "runtime/memory_operations.hpp"

using namespace manygpu::sim;

namespace {

// What both kinds of handle hold.
struct SharedThing {
  Address owner;
  std::uintptr_t number = 0;  // Of the allocation, or the event's own handle.
  int node = 0;
  int is_event = 0;  // No bool, whose padding would make two handles of one thing differ.
};

template <class Handle>
Handle handle_for(Call& call, std::uintptr_t number, bool is_event) {
  const Job& job = call.sim().partners.job;
  Handle handle{};
  const SharedThing thing{job.own().address(), number, job.node(), is_event ? 1 : 0};
  std::memcpy(handle.reserved, &thing, sizeof thing);
  return handle;
}

constexpr const char* stale_handle =
    "The handle is none that a living process has exported. Send all its bytes, and keep the owner "
    "and its memory alive until the others are done.";

template <class Handle>
SharedThing meet_owner(Call& call, const Handle& handle, bool is_event) {
  const auto thing = Reader({handle.reserved, sizeof handle.reserved}).get<SharedThing>();
  Partners& partners = call.sim().partners;
  partners.post.open();
  require(thing.owner.process != partners.job.self(), cudaErrorDeviceUninitialized,
          "A process cannot open its own handle. Use the pointer or the event itself.");
  require((thing.is_event != 0) == is_event && partners.job.meet(thing.owner),
          is_event ? cudaErrorMapBufferObjectFailed : cudaErrorInvalidValue, stale_handle);
  require(thing.node == partners.job.node() || call.thread().library_call != nullptr,
          cudaErrorInvalidResourceHandle,
          "The handle is from another node. CUDA IPC works only among the processes of one.");
  call.gpu();  // The owner may turn out to have this GPU to itself.
  return thing;
}

// The owner answers at once, whatever its program is doing.
Letter await_answer(Call& call, Process owner, const std::string& box) {
  Partners& partners = call.sim().partners;
  const auto answered = [&] { return !partners.post.letters_in(box).empty(); };
  const auto ask = [&] {
    return answered() || !partners.job.find(owner)->is_alive() ? Outlook::over : Outlook::under_way;
  };
  call.sim().scheduler.wait_until(call.entry(), ask,
                                  [&] { return std::vector{call.side("waits")}; });
  partners.post.collect();
  require(answered(), cudaErrorInvalidValue, stale_handle);
  return partners.post.take(box, 0);
}

// Returns the number under which the mirror counts as that GPU's.
int reach_for(Call& call, const Location& home) {
  Topology& topology = call.sim().topology;
  const int own = call.gpu().number;
  const Location here = call.sim().partners.job.location_of(own);
  const int gpu = home.node == here.node ? topology.find(home.gpu).value_or(own) : own;
  if (call.thread().library_call != nullptr) return gpu;
  require(can_map(here, home), cudaErrorPeerAccessUnsupported,
          "The memory is on a GPU to which the current one has no link. Ask "
          "cudaDeviceCanAccessPeer first.");
  if (gpu != own) topology.peers_of(own) |= just(gpu);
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
    exported = handle_for<cudaIpcMemHandle_t>(call, allocation->number, /*is_event=*/false);
  });
}

cudaError_t cudaIpcOpenMemHandle(void** pointer, cudaIpcMemHandle_t handle, unsigned flags) {
  return api(__func__, [&](Call& call) {
    call.gpu();
    forbid_unsafe_call(call);
    void*& opened = result(pointer);
    require(flags == cudaIpcMemLazyEnablePeerAccess, cudaErrorInvalidValue,
            "The flags must be cudaIpcMemLazyEnablePeerAccess.");
    const SharedThing thing = meet_owner(call, handle, /*is_event=*/false);
    const Process owner = thing.owner.process;
    const auto number = static_cast<std::uint32_t>(thing.number);
    SharedMemory& shared = call.sim().partners.memory;

    const Letter answer = await_answer(call, owner, shared.request(owner, number));
    const auto offer = Reader(answer.body).get<SharedMemory::Offer>();
    require(offer.file >= 0, cudaErrorInvalidValue, stale_handle);
    const int gpu = reach_for(call, offer.location);
    Allocation* mirror = shared.mirror_of(owner, number);
    if (mirror == nullptr) {
      mirror = call.sim().memory.allocate(MemoryKind::device, offer.bytes, gpu, call.site());
      require(mirror != nullptr, cudaErrorMemoryAllocation,
              "The simulator has no address space left.");
      mirror->freed_by = "cudaIpcCloseMemHandle";
      mirror->mapped_by_library = call.thread().library_call != nullptr;
      require(shared.map(*mirror, owner, number, offer), cudaErrorInvalidValue, stale_handle);
    }
    ++mirror->sharing->opened;
    opened = pointer_to(mirror->base);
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
    exported = handle_for<cudaIpcEventHandle_t>(call, address_of(event), /*is_event=*/true);
  });
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t* event, cudaIpcEventHandle_t handle) {
  return api(__func__, [&](Call& call) {
    const int gpu = call.gpu().number;
    cudaEvent_t& opened = result(event);
    const SharedThing thing = meet_owner(call, handle, /*is_event=*/true);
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
