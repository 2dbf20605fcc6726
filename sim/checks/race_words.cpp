#include "checks/race_words.hpp"

#include <optional>
#include <tuple>
#include <utility>

#include "support/text.hpp"

namespace manygpu::sim {
namespace {

bool is_host(const Journal& journal, const Side& side) {
  const Activity::Kind kind = journal[side.activity].kind;
  return kind == Activity::Kind::host_thread || kind == Activity::Kind::host_function;
}

// For calls that look as if they had finished when they return.
std::string early_return(const Activity& activity) {
  const bool surprises = activity.kind != Activity::Kind::kernel && !activity.asynchronous;
  return surprises ? text(" (This ", activity.name, " can return before its bytes have arrived.)")
                   : "";
}

// CUDA's header promises more order than hardware gives.
std::string weak_peer_copy(const Activity& one, const Activity& other) {
  const auto passes = [](const Activity& copy, const Activity& work) {
    return copy.name == "cudaMemcpyPeer" && work.stream > 0;
  };
  if (!passes(one, other) && !passes(other, one)) return "";
  return " CUDA's header says that cudaMemcpyPeer is ordered with all work of its GPUs, but on "
         "hardware it does not wait for non-blocking streams. The simulator assumes that weaker "
         "order.";
}

bool are_of_one_launch(const Activity& first, const Activity& second) {
  return first.in_graph() && first.graph_launch == second.graph_launch;
}

// Whether only an edit of the graph can order two of its nodes, and no change to a capture.
bool need_an_edge_by_hand(const Activity& first, const Activity& second) {
  const bool one_stream = first.gpu == second.gpu && first.stream == second.stream;
  return are_of_one_launch(first, second) &&
         (first.added_by_hand || second.added_by_hand || one_stream);
}

// The fix where a node of a graph is one of two pieces of queued work.
std::optional<std::string> graph_cure(const Journal& journal, const Side& earlier,
                                      const Side& later) {
  const Activity& first = journal[earlier.activity];
  const Activity& second = journal[later.activity];
  if ((!first.in_graph() && !second.in_graph()) || second.stream < 0) return std::nullopt;
  if (need_an_edge_by_hand(first, second)) {
    return "No path of edges orders these two nodes, and the order in which they were added does "
           "not. List the one that must run first among the dependencies of the other, or call "
           "cudaGraphAddDependencies.";
  }
  if (first.graph_launch == second.graph_launch) {
    return text(
        "No edge of the graph orders these two nodes. In the capture, record an event after ",
        first.title(), ", and make ", stream_of(second), " of GPU ", second.gpu, " wait for it.");
  }
  const Activity& one = journal.as_issued(earlier.activity);
  const Activity& other = journal.as_issued(later.activity);
  const bool by_hand = first.added_by_hand || second.added_by_hand;
  return text("A graph is ordered by the stream that it is launched in",
              by_hand ? "" : ", not by those that it was captured from", ". Record an event after ",
              one.title(), " in ", stream_of(one), " of GPU ", one.gpu, ", and make ",
              stream_of(other), " of GPU ", other.gpu, " wait for it.");
}

Finding host_race(const Journal& journal, const Allocation& allocation, const Side& device,
                  const Side& host) {
  const Activity& work = journal[device.activity];
  const Activity& issued = journal.as_issued(device.activity);
  std::string cure = text("Wait for that work first: synchronize ", stream_of(issued), " of GPU ",
                          issued.gpu, ", an event recorded after it, or that GPU.");
  if (const auto for_graphs = graph_cure(journal, device, host)) {
    cure = *for_graphs;
  } else if (journal[host.activity].kind == Activity::Kind::host_function) {
    cure =
        "Queue the host function in the same stream as that work, or make its stream wait for an "
        "event.";
  } else if (work.host_thread != journal[host.activity].host_thread) {
    cure += " Another host thread issued it, so the two threads need a barrier or a join as well.";
  }
  return {
      "host-race",
      text("the host ", does(host), " memory that GPU ", work.gpu, " may still be ", doing(device)),
      cure + early_return(work),
      {device, host},
      describe(allocation)};
}

Finding stream_race(const Journal& journal, const Allocation& allocation, const Side& earlier,
                    const Side& later) {
  const Activity& first = journal[earlier.activity];
  const Activity& second = journal[later.activity];
  const bool one_gpu = first.gpu == second.gpu;
  const bool one_launch = first.graph_launch == second.graph_launch;
  const auto name = [=](const Activity& activity) -> std::string {
    if (one_gpu && need_an_edge_by_hand(first, second))
      return activity.kind == Activity::Kind::kernel ? activity.title() : "the " + activity.name;
    if (one_gpu && !one_launch && activity.in_graph()) return "a graph";
    return one_gpu ? stream_of(activity) : text("GPU ", activity.gpu);
  };
  const bool copies = second.kind == Activity::Kind::copy && later.action == "read";
  std::string cure =
      graph_cure(journal, earlier, later)
          .value_or(text("Nothing orders these two streams. Record an event after ",
                         first.kind == Activity::Kind::kernel ? "the kernel" : first.name,
                         ", and make ", stream_of(second),
                         one_gpu ? "" : text(" of GPU ", second.gpu), " wait for it."));
  if (second.in_library_stream) {
    cure = text("The library works in streams of its own, which need not wait for yours. ",
                "Synchronize ", stream_of(first), " of GPU ", first.gpu, " before the call.");
  }
  if (first.host_thread != second.host_thread) {
    cure +=
        " The thread that waits must do so after the other has recorded: put a barrier between the "
        "two calls.";
  }
  if (one_gpu && (first.in_per_thread_stream || second.in_per_thread_stream)) {
    cure +=
        " Unlike the legacy default stream, a per-thread stream is not ordered with other streams.";
  }
  if (first.fenced && second.kind == Activity::Kind::kernel) {
    cure += text(" If a flag is meant to order them, it needs ",
                 one_gpu ? "__threadfence()" : "__threadfence_system()", " on both sides.");
  }
  // An event between two kernels that wait for each other would only be a deadlock.
  if ((first.cooperative && second.cooperative) || (first.uses_flags && second.uses_flags)) {
    cure = text(
        "No barrier orders these two kernels. Pass the data through a flag: a release store "
        "after the one access, and an acquire load before the other, at ",
        one_gpu ? "device" : "system", " scope.");
  }
  return {"stream-race",
          text(name(second), " ", copies ? "copies" : does(later), " memory that ", name(first),
               " may still be ", doing(earlier)),
          cure + early_return(first) + weak_peer_copy(first, second),
          {earlier, later},
          describe(allocation)};
}

// Nothing else lets two kernels of one stream overlap.
bool is_early_start(const Activity& first, const Activity& second) {
  return first.kind == Activity::Kind::kernel && second.kind == Activity::Kind::kernel &&
         first.gpu == second.gpu && first.stream == second.stream && !first.in_graph() &&
         !second.in_graph() && !first.stranger && !second.stranger;
}

Finding race_after_early_start(const Journal& journal, const Allocation& allocation,
                               const Side& earlier, const Side& later) {
  return {"stream-race",
          text(journal[later.activity].title(), " ", does(later),
               " memory that the kernel before it may still be ", doing(earlier)),
          "With programmatic stream serialization, a kernel can start before the one ahead of it "
          "has ended. Call cudaGridDependencySynchronize() before this access.",
          {earlier, later},
          describe(allocation)};
}

// Waiting for the free would not fix it.
Finding use_after_queued_free(const Journal& journal, const Allocation& allocation,
                              const Side& free, const Side& use) {
  if (journal[free.activity].in_graph()) {
    return {"stream-ordered-memory",
            text(journal[use.activity].title(), " ", does(use),
                 " memory that a graph may already have freed"),
            journal[free.activity].added_by_hand
                ? "Make the free node depend on every node that uses the memory."
                : "In the capture, call cudaFreeAsync in a stream that waits for every use of the "
                  "memory.",
            {free, use},
            describe(allocation)};
  }
  return {"stream-ordered-memory",
          text(journal[use.activity].title(), " ", does(use),
               " memory that has already been given to cudaFreeAsync"),
          "Call cudaFreeAsync after the last use: in the stream of that use, or in one that waits "
          "for an event recorded after it.",
          {free, use},
          describe(allocation)};
}

}  // namespace

const char* verb_of(Style style, bool writes) {
  if (is_atomic(style)) return "atomic";
  return writes || style == Style::destroying ? "write" : "read";
}

std::string does(const Side& side) { return side.action == "atomic" ? "uses" : side.action + "s"; }

std::string doing(const Side& side) {
  if (side.action == "free") return "freeing";
  if (side.action == "write") return "writing";
  return side.action == "read" ? "reading" : "using";
}

std::string stream_of(const Activity& activity) {
  return (activity.stream == 0 || activity.in_per_thread_stream ? "the " : "") +
         activity.stream_name();
}

Finding race_in_kernel(const Allocation& allocation, const Side& earlier, const Side& later,
                       Reach apart, WarpShape warps) {
  const bool same_warp = earlier.gpu_thread && later.gpu_thread &&
                         warps.in_one_warp(earlier.gpu_thread->thread, later.gpu_thread->thread);
  const bool shared = allocation.kind == MemoryKind::shared;
  std::string cure = "Put __syncthreads() between the two accesses";
  if (apart != Reach::block) {
    cure =
        "Blocks run in any order. Put a grid barrier or the end of the kernel between the two "
        "accesses, or a flag with __threadfence() on both sides";
  } else if (same_warp && warps.runs_in_lockstep()) {
    cure =
        "The lanes of a warp run in lockstep on this GPU, but the compiler may reorder their "
        "accesses, or keep values in registers. Put __syncwarp() or __syncthreads() between the "
        "two accesses";
  } else if (same_warp) {
    cure =
        "The lanes of a warp do not run in lockstep. Put __syncwarp() or __syncthreads() between "
        "the two accesses";
  }
  return {shared ? "shared-race" : "global-race",
          text("a thread ", does(later), shared ? " shared" : " global",
               " memory that another thread may still be ", doing(earlier)),
          cure +
              ". If both write, even the same value, use an atomic; if they should not share this "
              "address, check the index.",
          {earlier, later},
          describe(allocation)};
}

std::string flag_cure(const std::string& kind) {
  return text("The load is volatile or atomic, as for a flag, but the store is plain. Make it an ",
              "atomic or volatile store too: through cuda::atomic_ref",
              kind == "host-race" ? " at system scope" : "",
              ", or a volatile pointer. If it is not a flag, ",
              "order the two accesses with an event or a wait.");
}

Finding missing_order(const Journal& journal, const Allocation& allocation, Side one, Side other) {
  // By modelled time, since it is chance which of two host threads reached the journal first.
  // The nodes of one launch are there in the order of their capture.
  const auto issue = [&journal](const Side& side) {
    return std::tuple(journal[side.activity].issued, journal[side.activity].host_thread,
                      side.activity);
  };
  if (is_host(journal, one) || (!is_host(journal, other) && issue(one) > issue(other)))
    std::swap(one, other);
  if (journal[one.activity].kind == Activity::Kind::release)
    return use_after_queued_free(journal, allocation, one, other);
  if (is_early_start(journal[one.activity], journal[other.activity]))
    return race_after_early_start(journal, allocation, one, other);
  return is_host(journal, other) ? host_race(journal, allocation, one, other)
                                 : stream_race(journal, allocation, one, other);
}

}  // namespace manygpu::sim
