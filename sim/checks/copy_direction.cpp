#include "checks/copy_direction.hpp"

#include "support/text.hpp"

namespace manygpu::sim {
namespace {

// What a copy's kind may call this memory.
struct Nature {
  bool host;
  bool device;
};

Nature nature_of(const Allocation* allocation) {
  if (allocation == nullptr) return {true, false};
  return {allocation->kind != MemoryKind::device, true};
}

void check_kind(Findings& findings, cudaMemcpyKind kind, const Allocation* to,
                const Allocation* from, const Side& side) {
  if (kind == cudaMemcpyDefault) return;
  const bool from_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyHostToDevice;
  const bool to_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost;
  const auto fits = [](const Allocation* end, bool called_host) {
    return called_host ? nature_of(end).host : nature_of(end).device;
  };
  if (fits(from, from_host) && fits(to, to_host)) return;

  const auto word = [](bool host) { return host ? "Host" : "Device"; };
  const auto really_host = [](const Allocation* end) {
    return end == nullptr || end->in_host_memory();
  };
  const auto place = [&](const Allocation* end) -> std::string {
    if (really_host(end)) return "the host";
    return end->kind == MemoryKind::managed ? "managed memory" : text("GPU ", end->gpu);
  };
  const Allocation* culprit = fits(from, from_host) || from == nullptr ? to : from;
  findings.report_mistake(
      {"copy-direction",
       text("a copy says cudaMemcpy", word(from_host), "To", word(to_host), ", but goes from ",
            place(from), " to ", place(to)),
       really_host(from) && really_host(to)
           ? "Neither pointer is to device memory. Pass the pointer that cudaMalloc gave, and not "
             "its address: there is no & before it in a copy."
           : text(
                 "The destination is the first argument. If the pointers are right, use cudaMemcpy",
                 word(really_host(from)), "To", word(really_host(to)), " or cudaMemcpyDefault."),
       {side},
       culprit != nullptr ? std::optional(describe(*culprit)) : std::nullopt});
}

void check_owner(Findings& findings, const Allocation& allocation, int gpu, const Side& side) {
  if (allocation.kind != MemoryKind::device || allocation.gpu == gpu) return;
  findings.report_mistake(
      {"copy-direction",
       text("a peer copy names GPU ", gpu, " for memory of GPU ", allocation.gpu),
       "The arguments are: destination, its GPU, source, its GPU.",
       {side},
       describe(allocation)});
}

}  // namespace

void CopyDirection::copy_requested(const CopyRequest& copy, const Side& call) {
  check_kind(findings(), copy.kind, copy.to, copy.from, call);
  if (copy.to_gpu && copy.to != nullptr) check_owner(findings(), *copy.to, *copy.to_gpu, call);
  if (copy.from_gpu && copy.from != nullptr)
    check_owner(findings(), *copy.from, *copy.from_gpu, call);
}

}  // namespace manygpu::sim
