// The CUDA API: beginning and ending a stream capture, and asking about it.
#include <utility>

#include "api/capturing.hpp"
#include "api/graph_handles.hpp"

using namespace manygpu::sim;

namespace {

void require_mode(cudaStreamCaptureMode mode) {
  require(mode >= cudaStreamCaptureModeGlobal && mode <= cudaStreamCaptureModeRelaxed,
          cudaErrorInvalidValue, "There is no such capture mode.");
}

// Why the capture gives no graph when `call` ends it in its `origin`, if it does not.
std::optional<Failure> flaw_of(Call& call, const Capture& capture, const Stream& origin) {
  const Capture::Beginning& began = capture.beginning();
  if (began.mode != cudaStreamCaptureModeRelaxed && began.host_thread != call.thread().number) {
    return capture_failure(capture, cudaErrorStreamCaptureWrongThread,
                           "Another host thread began this capture. End it in that thread, or "
                           "begin it with cudaStreamCaptureModeRelaxed.");
  }
  if (capture.invalidated_by()) return invalidated(capture);

  const GraphNode* stray = capture.last_unjoined(origin);
  if (stray == nullptr) return std::nullopt;
  const Activity& work = stray->work.activity;
  Failure failure =
      capture_failure(capture, cudaErrorStreamCaptureUnjoined,
                      text("Stream ", work.stream, " of GPU ", work.gpu,
                           " was not joined. Record an event after its ",
                           "last work, and make the stream that began the capture wait for it."));
  failure.others.push_back({"unjoined", work.site, call.thread().actor.activity, work.title()});
  return failure;
}

// Asking about a capture does not invalidate it.
Capture* capture_asked_about(Call& call, const Stream& stream) {
  for (const Capture& capture : call.sim().captures.all()) {
    if (!stream.is_default() || !capture.blocks_default_stream_of(stream.gpu)) continue;
    throw capture_failure(capture, cudaErrorStreamCaptureImplicit,
                          "The default stream cannot be used while a blocking stream is captured.");
  }
  return call.sim().captures.of(stream);
}

cudaStreamCaptureStatus status_of(const Capture* capture) {
  if (capture == nullptr) return cudaStreamCaptureStatusNone;
  return capture->invalidated_by() ? cudaStreamCaptureStatusInvalidated
                                   : cudaStreamCaptureStatusActive;
}

// The edges that a capture makes are all ordinary ones.
NodeIds nodes_to_follow(Call& call, Graph& graph, DependencyList list) {
  NodeIds nodes;
  for (const Edge& edge : edges_from(call, graph, list, KernelNode::type))
    nodes.push_back(edge.node);
  return nodes;
}

void begin_capture(Call& call, cudaStream_t stream, Graph& graph, DependencyList after,
                   cudaStreamCaptureMode mode, bool is_new) {
  const Stream& origin = call.find_stream(stream);
  Captures& captures = call.sim().captures;
  require_mode(mode);
  require(!origin.is_default(), cudaErrorStreamCaptureUnsupported,
          "The default stream cannot be captured. Create a stream, and issue the work there.");
  if (const Capture* capture = captures.of(origin)) {
    throw capture_failure(*capture, cudaErrorIllegalState,
                          "The stream is being captured already. A stream that has waited for a "
                          "captured event does not need its own cudaStreamBeginCapture.");
  }
  forbid_during_capture(call, graph);
  const NodeIds nodes = nodes_to_follow(call, graph, after);
  Capture& capture = captures.begin(origin, {captures.new_id(), graph.shared_from_this(), mode,
                                             call.thread().number, call.side("began"), is_new});
  capture.make_wait(origin, nodes);
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api(__func__, [&](Call& call) {
    begin_capture(call, stream, *call.sim().graphs.make(), {}, mode, /*is_new=*/true);
  });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData* edge_data, std::size_t count,
                                          cudaStreamCaptureMode mode) {
  return api(__func__, [&](Call& call) {
    begin_capture(call, stream, graph_at(call, graph), {dependencies, count, edge_data}, mode,
                  /*is_new=*/false);
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                const cudaGraphEdgeData* edge_data,
                                                std::size_t count, unsigned flags) {
  return api(__func__, [&](Call& call) {
    require_flags(flags, cudaStreamSetCaptureDependencies);
    const Stream& found = call.find_stream(stream);
    Capture& capture = required_capture(call, found);
    const NodeIds nodes = nodes_to_follow(call, capture.graph(), {dependencies, count, edge_data});
    if (flags == cudaStreamSetCaptureDependencies) capture.drop_dependencies(found);
    capture.make_wait(found, nodes);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return api(__func__, [&](Call& call) {
    const Stream& origin = call.find_stream(stream);
    Capture* capture = call.sim().captures.of(origin);
    // A program that has brought the graph need not ask for it.
    cudaGraph_t unwanted = nullptr;
    if (graph == nullptr && capture != nullptr && !capture->beginning().graph_is_new)
      graph = &unwanted;
    result(graph) = nullptr;
    if (capture == nullptr) {
      throw Failure{cudaErrorIllegalState,
                    "The stream is not being captured. Call cudaStreamBeginCapture first."};
    }
    if (!capture->began_in(origin)) {
      throw break_capture(call, *capture, cudaErrorStreamCaptureUnmatched,
                          "This stream was forked from another. End the capture where it began.");
    }
    const std::optional<Failure> flaw = flaw_of(call, *capture, origin);
    if (!flaw) *graph = capture->graph().handle();
    if (!flaw && capture->beginning().graph_is_new)
      call.sim().graphs.give_to_program(capture->beginning().graph);
    call.sim().captures.end(*capture);
    return flaw ? call.fail(*flaw) : cudaSuccess;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return api(__func__, [&](Call& call) {
    cudaStreamCaptureStatus& answer = result(status);
    answer = status_of(capture_asked_about(call, call.find_stream(stream)));
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** dependencies,
                                     const cudaGraphEdgeData** edge_data, std::size_t* count) {
  return api(__func__, [&](Call& call) {
    require(edge_data == nullptr || dependencies != nullptr, cudaErrorInvalidValue,
            "Edge data can be requested only together with the dependencies.");
    const Stream& found = call.find_stream(stream);
    Capture* capture = capture_asked_about(call, found);
    result(status) = status_of(capture);
    if (capture == nullptr || capture->invalidated_by()) return;

    const Capture::Dependencies& next = capture->dependencies_of(found);
    if (id != nullptr) *id = capture->beginning().id;
    if (graph != nullptr) *graph = capture->graph().handle();
    if (dependencies != nullptr) *dependencies = next.nodes.data();
    if (edge_data != nullptr) *edge_data = next.edges.data();
    if (count != nullptr) *count = next.nodes.size();
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return api(__func__, [&](Call& call) {
    require_mode(result(mode));
    std::swap(*mode, call.sim().captures.mode_of(call.thread().number));
  });
}
