#include "checks/communication.hpp"

#include "checks/libraries.hpp"
#include "checks/race_words.hpp"
#include "support/text.hpp"

namespace manygpu::sim {
namespace {

using ActivityKind = Activity::Kind;

// "kernel pack", "the host".
std::string subject(const Diagnosis& words, const Side& side) {
  const std::string what = words.what_is(side);
  return what == "host code" ? "the host" : what;
}

Finding race_with_message(const Diagnosis& words, const Side& message, const Side& other) {
  const Activity& work = words.journal()[other.activity];
  if (work.stream < 0 || other.activity > message.activity)
    return race_with_open_message(words, message, other);
  const Activity& issued = words.journal().as_issued(other.activity);
  return {"host-race",
          text(words.what_is(message), " ", does(message), " memory that GPU ", work.gpu,
               " may still be ", doing(other)),
          text("MPI does not wait for streams, even where it is CUDA-aware. Before the call, ",
               "synchronize ", stream_of(issued), " of GPU ", issued.gpu,
               ", or an event recorded after that work."),
          {other, message}};
}

Finding race_with_transfer(const Diagnosis& words, const Side& transfer, const Side& other) {
  const std::string call = words.what_is(transfer);
  const bool is_local = words.process_of(transfer) == words.process_of(other);
  std::string cure =
      "If the data is wanted: a put has arrived only after a barrier, or after a wait for a signal "
      "that is sent with it or after nvshmem_fence. A barrier or a fence covers only the puts "
      "before it: in its stream, in a kernel that the host has waited for, or before "
      "__syncthreads(). An NVSHMEM sync or an MPI barrier is enough only after nvshmem_quiet. If "
      "the put is too early: use a second buffer, or let the target say when it is done with this "
      "one.";
  const bool both_put = words.journal()[other.activity].kind == ActivityKind::transfer &&
                        transfer.action == other.action;
  if (is_local) {
    cure = text(call, " returns before its work is done. Put nvshmem_",
                both_put ? "fence" : "quiet", " between the two.");
  } else if (both_put) {
    cure = "Give each PE its own destination, or put a barrier between the two puts.";
  }
  return {"put-race",
          text(subject(words, other), " ", does(other), " memory that ", call, " may still be ",
               doing(transfer)),
          cure,
          {transfer, other}};
}

Finding race_between_processes(const Diagnosis& words, const Allocation& allocation,
                               const Side& earlier, const Side& later) {
  std::string cure =
      "A barrier or a message between the hosts does not wait for their GPUs. Let the one process "
      "synchronize its stream before it tells the other, or order the two streams with an "
      "interprocess event, which must be recorded before the other process waits for it.";
  if (const char* own = library_that_frees(allocation).process_race_cure) cure = own;
  if (earlier.action == later.action)
    cure += " If they should not share this memory, give each its own buffer.";
  return {"process-race",
          text("process ", words.process_of(later).value_or(0), " ", does(later),
               " memory that process ", words.process_of(earlier).value_or(0), " may still be ",
               doing(earlier)),
          cure,
          {earlier, later}};
}

}  // namespace

std::optional<Finding> race_with_library(const Diagnosis& words, const Allocation& allocation,
                                         const Side& earlier, const Side& later) {
  const Activity& first = words.journal()[earlier.activity];
  const Activity& second = words.journal()[later.activity];
  Finding found;
  if (first.kind == ActivityKind::transfer) {
    found = race_with_transfer(words, earlier, later);
  } else if (second.kind == ActivityKind::transfer) {
    found = race_with_transfer(words, later, earlier);
  } else if (first.stranger || second.stranger) {
    found = race_between_processes(words, allocation, earlier, later);
  } else if (first.kind == ActivityKind::message) {
    found = race_with_message(words, earlier, later);
  } else if (second.kind == ActivityKind::message) {
    found = race_with_message(words, later, earlier);
  } else {
    return std::nullopt;
  }
  found.memory = describe(allocation);
  return found;
}

Finding race_with_open_message(const Diagnosis& words, const Side& message, const Side& use) {
  const std::string call = words.what_is(message);
  if (call == "MPI_Sendrecv" && call == words.what_is(use)) {
    return {"message-race",
            "the two buffers of MPI_Sendrecv overlap",
            "Receive into a second buffer, or use MPI_Sendrecv_replace.",
            {message, use}};
  }
  return {
      "message-race",
      text(subject(words, use), " ", does(use), " memory that ",
           call == words.what_is(use) ? "another " : "", call, " may still be ", doing(message)),
      text("The buffer belongs to MPI from ", call,
           " until its request is complete. Call MPI_Wait ", "first, or use a second buffer."),
      {message, use}};
}

void report_use_after_owners_free(Findings& findings, const Allocation& allocation,
                                  const Side& use) {
  const Allocation::Freed freed = allocation.freed.value_or(Allocation::Freed{});
  findings.report_mistake(
      {"use-after-free",
       text(subject(findings.words(), use), " uses memory that its owner has freed"),
       "The owner may free shared memory only after all others have finished with it and closed "
       "it. Put a barrier in between.",
       {use, {"free", freed.site, freed.by, freed.call}},
       describe(allocation)});
}

void check_buffer_of_rank(Findings& findings, const Allocation* allocation, int gpu,
                          const Side& call) {
  if (allocation == nullptr) {
    findings.report_mistake({"pageable-access",
                             text(call.call, " is given pageable host memory"),
                             "A kernel does the work, so the buffers must be on the rank's GPU. "
                             "Copy the data to memory from cudaMalloc.",
                             {call}});
  } else if (allocation->kind == MemoryKind::device && allocation->gpu != gpu) {
    findings.report_mistake({"wrong-device",
                             text(call.call, " is given memory of GPU ", allocation->gpu,
                                  ", but its communicator belongs to GPU ", gpu),
                             "Each rank needs buffers on its own GPU. Call cudaSetDevice before "
                             "allocating them, and index buffers, streams and communicators alike.",
                             {call},
                             describe(*allocation)});
  }
}

void report_wait_inside_group(Findings& findings, const Side& held, const Side& wait) {
  findings.report_mistake(
      {"missing-group",
       text(wait.call, " comes before the end of a group, and so does not wait for ", held.call),
       "The calls of a group are queued only by ncclGroupEnd. Call that first.",
       {held, wait}});
}

void report_unended_group(Findings& findings, const Side& held) {
  findings.report_mistake({"missing-group",
                           "a group of NCCL calls is never ended",
                           "The calls of a group are queued only by ncclGroupEnd.",
                           {held}});
}

void report_device_memory_in_plain_mpi(Findings& findings, const Allocation& allocation,
                                       const Side& call) {
  findings.report_mistake({"host-access",
                           text(call.call, " is given memory of GPU ", allocation.gpu,
                                ", and this MPI is not CUDA-aware"),
                           "Copy the data through a buffer on the host. MPIX_Query_cuda_support "
                           "tells whether an MPI library accepts device memory.",
                           {call},
                           describe(allocation)});
}

}  // namespace manygpu::sim
