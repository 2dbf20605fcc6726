#include "nccl/overlaps.hpp"

#include <cstdint>

#include "library/text.hpp"

namespace manygpu::nccl {
namespace {

std::uintptr_t start_of(const sim::Span& span) {
  return reinterpret_cast<std::uintptr_t>(span.start);
}

// The smaller buffer has to be this rank's block of the larger.
bool is_in_place(const Call& call) {
  const Terms& terms = call.terms;
  const std::size_t own_block = call.comm->rank * terms.block_bytes();
  if (terms.kind == Kind::all_to_all) return call.comm->size() == 1;
  return start_of(call.source()) + (terms.sends_blocks() ? own_block : 0) ==
         start_of(call.target()) + (terms.receives_blocks() ? own_block : 0);
}

bool is_to_itself(const Call& call) {
  return !call.terms.is_collective() && call.terms.other == call.comm->rank;
}

}  // namespace

bool overlap(const sim::Span& one, const sim::Span& other) {
  return one.bytes > 0 && other.bytes > 0 && start_of(one) < start_of(other) + other.bytes &&
         start_of(other) < start_of(one) + one.bytes;
}

void check_for_overlaps(const Call& call, const std::vector<Call>& earlier) {
  if (overlap(call.source(), call.target()) && !is_in_place(call)) {
    sim::report_between("buffer-overlap",
                        sim::text("the two buffers of ", sim::call_at(call.made),
                                  " overlap, but it is not in place"),
                        "In place, the buffers are the same, or the smaller one is this rank's "
                        "block of the larger: "
                        "buffer + rank * count. An all-to-all cannot be in place.",
                        {{"calls", call.made, sim::text("rank ", call.comm->rank)}});
  }
  for (const Call& other : earlier) {
    const bool reads_first = overlap(other.source(), call.target());
    const bool reads_second = overlap(other.target(), call.source());
    if (!reads_first && !reads_second && !overlap(other.target(), call.target())) continue;
    // Such a copy onto itself changes nothing.
    if (is_to_itself(call) && is_to_itself(other) && call.terms.kind != other.terms.kind) continue;
    sim::report_between(
        "buffer-overlap", "two calls of one NCCL group use the same bytes, and one of them writes",
        "The calls of a group run at the same time. Receive into a second buffer, or "
        "put the later call after ncclGroupEnd.",
        {{reads_first ? "read" : "write", other.made},
         {reads_second ? "read" : "write", call.made}});
  }
}

}  // namespace manygpu::nccl
