// What library/job.hpp promises about the buffers and the streams that a call is given.
#include <algorithm>

#include "api/library_caller.hpp"
#include "checks/bounds.hpp"
#include "checks/communication.hpp"
#include "checks/placement.hpp"
#include "library/job.hpp"
#include "support/exit.hpp"

namespace manygpu::sim {
namespace {

// Returns false where the span must not be touched.
bool check_buffer(Machine& sim, const Allocation& allocation, const Span& span, const Side& call) {
  const std::uintptr_t address = address_of(span.start);
  if (!allocation.freed && allocation.holds(address, span.bytes)) return true;
  if (!sim.findings.checking()) return false;
  if (allocation.freed) {
    report_use_after_free(sim.findings, allocation, call);
  } else {
    report_out_of_bounds(sim.findings, allocation, address, span.bytes, call);
  }
  return false;
}

void lend_span(Machine& sim, Loan loan, const Span& span, bool writes, Side call) {
  call.action = writes ? "write" : "read";
  Allocation* allocation = sim.memory.find(address_of(span.start));
  if (allocation != nullptr) {
    // The rest of a buffer that was registered in part is pageable.
    if (allocation->kind == MemoryKind::registered &&
        !allocation->holds(address_of(span.start), span.bytes)) {
      return;
    }
    if (allocation->kind == MemoryKind::device && !sim.settings.cuda_aware) {
      if (!sim.findings.checking()) crash_as_on_hardware();
      report_device_memory_in_plain_mpi(sim.findings, *allocation, call);
    }
    if (!check_buffer(sim, *allocation, span, call)) return;
    make_current(*allocation);
  }
  if (sim.findings.checking()) sim.loans.add(loan, allocation, span, writes, caller().clock);
}

}  // namespace

// ---- Buffers ----

bool check_gpu_buffer(const Span& span, const char* action, int gpu) {
  Machine& sim = machine();
  const Side call = library_side(action);
  const Allocation* allocation = sim.memory.find(address_of(span.start));
  if (allocation != nullptr && !check_buffer(sim, *allocation, span, call)) return false;
  if (sim.findings.checking()) check_buffer_of_rank(sim.findings, allocation, gpu, call);
  return allocation != nullptr;
}

Loan lend(const std::vector<Span>& reads, const std::vector<Span>& writes, bool outlasts_call) {
  Machine& sim = machine();
  const auto is_cudas = [&](const Span& span) {
    return sim.memory.find(address_of(span.start)) != nullptr;
  };
  // This orders nothing. It shows who may still be using the memory, before wrong data gets out.
  if (sim.findings.checking() &&
      (std::ranges::any_of(reads, is_cudas) || std::ranges::any_of(writes, is_cudas))) {
    Entry entry(sim.hosts);
    sim.scheduler.run_ahead(entry, all_work(sim.gpus));
  }

  const Side call = library_side("call");
  caller().release();
  const Loan loan = sim.loans.open(call, outlasts_call);
  for (const Span& span : reads) lend_span(sim, loan, span, /*writes=*/false, call);
  for (const Span& span : writes) lend_span(sim, loan, span, /*writes=*/true, call);
  sim.partners.memory.publish(/*is_news=*/true);
  sim.findings.report_suspicion_unless(/*work_goes_on=*/!sim.scheduler.idle());
  return loan;
}

void give_back(Loan loan) { machine().loans.close(loan, caller().clock); }

// ---- Work in a stream ----

cudaError_t check_stream_of_rank(cudaStream_t stream, int gpu) {
  if (stream == nullptr || stream == cudaStreamLegacy || stream == cudaStreamPerThread)
    return cudaSuccess;
  return api(__func__, [&](Call& call) {
    const Stream& found = call.find_stream(stream);
    if (found.gpu == gpu) return;
    if (call.sim().findings.checking()) {
      report_wrong_device(call.sim().findings, {"stream", found.gpu, found.created},
                          "the communicator belongs to", gpu, call.side("use"));
    }
    throw Failure{cudaErrorInvalidResourceHandle, "The stream belongs to another GPU."};
  });
}

bool is_captured(cudaStream_t stream) {
  const auto found = machine().streams.find(stream);
  return found != machine().streams.end() && machine().captures.of(*found->second) != nullptr;
}

void note_held_work(int gpu, cudaStream_t stream, const Span& result, const Moment& call) {
  Side side = call->witness.side;
  side.activity = caller().actor.activity;
  caller().held_work.push_back({gpu, stream, result, side});
}

void forget_held_work() { caller().held_work.clear(); }

}  // namespace manygpu::sim
