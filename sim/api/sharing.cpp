#include "api/sharing.hpp"

namespace manygpu::sim {
namespace {

constexpr const char* stale_handle =
    "The handle was not exported by a running process. Send all its bytes, and keep the owner and "
    "its memory alive until the others are done.";

}  // namespace

SharedThing own_thing(Call& call, SharedThing::Kind kind, std::uintptr_t number) {
  Partners& partners = call.sim().partners;
  partners.post.open();
  return {.owner = partners.job.own().address(),
          .number = number,
          .node = partners.job.node(),
          .kind = kind};
}

SharedThing meet_owner(Call& call, std::string_view handle, SharedThing::Kind kind) {
  require(handle.size() >= sizeof(SharedThing), cudaErrorInvalidValue, stale_handle);
  const auto thing = Reader(handle).get<SharedThing>();
  Partners& partners = call.sim().partners;
  partners.post.open();
  require(thing.owner.process != partners.job.self(), cudaErrorDeviceUninitialized,
          "A process cannot open its own handle. Use the pointer, the event or the pool itself.");
  require(thing.kind == kind && partners.job.meet(thing.owner),
          kind == SharedThing::Kind::event ? cudaErrorMapBufferObjectFailed : cudaErrorInvalidValue,
          stale_handle);
  require(thing.node == partners.job.node() || call.thread().library_call != nullptr,
          cudaErrorInvalidResourceHandle,
          "The handle is from another node. CUDA IPC works only among the processes of one node.");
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

SharedMemory::Offer ask_for_memory(Call& call, const SharedThing& thing) {
  const Process owner = thing.owner.process;
  const std::string box =
      call.sim().partners.memory.request(owner, static_cast<std::uint32_t>(thing.number));
  const Letter answer = await_answer(call, owner, box);
  const auto offer = Reader(answer.body).get<SharedMemory::Offer>();
  require(offer.file >= 0, cudaErrorInvalidValue, stale_handle);
  return offer;
}

Allocation& mirror_of(Call& call, const SharedThing& thing, const SharedMemory::Offer& offer,
                      int gpu) {
  SharedMemory& shared = call.sim().partners.memory;
  const Process owner = thing.owner.process;
  const auto number = static_cast<std::uint32_t>(thing.number);
  if (Allocation* mapped = shared.mirror_of(owner, number)) return *mapped;
  Allocation* mirror =
      call.sim().memory.allocate(MemoryKind::device, offer.bytes, gpu, call.site());
  require(mirror != nullptr, cudaErrorMemoryAllocation, "The simulator has no address space left.");
  mirror->mapped_by_library = call.thread().library_call != nullptr;
  require(shared.map(*mirror, owner, number, offer), cudaErrorInvalidValue, stale_handle);
  const Location user = call.sim().partners.job.location_of(gpu);
  if (user.node != offer.location.node || user.gpu != offer.location.gpu)
    mirror->sharing->out_of_sight = {user, offer.location};
  return *mirror;
}

int number_here(Call& call, const Location& gpu) {
  const int own = call.gpu().number;
  const bool same_node = gpu.node == call.sim().partners.job.location_of(own).node;
  return same_node ? call.sim().topology.find(gpu.gpu).value_or(own) : own;
}

}  // namespace manygpu::sim
