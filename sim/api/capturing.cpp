#include "api/capturing.hpp"

#include <utility>

namespace manygpu::sim {
namespace {

// Invalidates every capture that `forbids` the call, and fails if there is one.
template <class Forbids>
void break_captures(Call& call, Forbids forbids, cudaError_t error, const char* cause) {
  const Capture* broken = nullptr;
  for (Capture& capture : call.sim().captures.all()) {
    if (!forbids(capture)) continue;
    capture.invalidate(call.side("broke it"));
    broken = &capture;
  }
  if (broken != nullptr) throw capture_failure(*broken, error, cause);
}

Failure wait_for_uncaptured_work(Call& call, Capture& capture) {
  return break_capture(
      call, capture, cudaErrorStreamCaptureIsolation,
      "This stream is being captured, and the event was recorded outside the capture. If the "
      "event's stream belongs in the graph, fork it first: make it wait for an event of a captured "
      "stream. Otherwise wait for the event before cudaGraphLaunch.");
}

}  // namespace

Failure capture_failure(const Capture& capture, cudaError_t error, std::string cause) {
  return {error, std::move(cause), {capture.beginning().call}};
}

Failure break_capture(Call& call, Capture& capture, cudaError_t error, std::string cause) {
  capture.invalidate(call.side("broke it"));
  return capture_failure(capture, error, std::move(cause));
}

Failure invalidated(const Capture& capture) {
  Failure failure = capture_failure(capture, cudaErrorStreamCaptureInvalidated,
                                    "An earlier call invalidated this capture, so "
                                    "cudaStreamEndCapture returns no graph. Fix that call.");
  if (const auto& culprit = capture.invalidated_by()) failure.others.push_back(*culprit);
  return failure;
}

Capture* capture_of(Call& call, const Stream& stream) {
  Capture* capture = call.sim().captures.of(stream);
  if (capture != nullptr && capture->invalidated_by()) throw invalidated(*capture);
  return capture;
}

Capture& required_capture(Call& call, const Stream& stream) {
  if (Capture* capture = capture_of(call, stream)) return *capture;
  throw Failure{cudaErrorIllegalState,
                "The stream is not being captured, and this call is only for one that is."};
}

Capture* capture_of(Call& call, const Event& event) {
  if (!event.captured) return nullptr;
  Capture* capture = call.sim().captures.with_id(event.captured->capture);
  if (capture != nullptr && !capture->invalidated_by()) return capture;
  throw Failure{cudaErrorInvalidValue,
                "The event was last recorded in a capture that has ended. There it only created "
                "dependencies, and a graph launch does not record it. Record an event after "
                "cudaGraphLaunch, or capture the record with cudaEventRecordExternal.",
                {event.captured->call}};
}

void forbid_in_captured_stream(Call& call, const Stream& stream, const char* cure) {
  Capture* capture = capture_of(call, stream);
  if (capture == nullptr) return;
  throw break_capture(call, *capture, cudaErrorStreamCaptureUnsupported,
                      text("The stream is being captured, and a graph cannot hold this call. ",
                           cure != nullptr ? cure : "Make it before or after cudaGraphLaunch."));
}

void forbid_on_captured_gpu(Call& call, int gpu) {
  break_captures(
      call, [gpu](const Capture& capture) { return capture.uses(gpu); },
      cudaErrorStreamCaptureUnsupported,
      "A stream of this GPU is being captured, and captured work does not run. Order streams with "
      "events, and wait after cudaGraphLaunch.");
}

void forbid_unsafe_call(Call& call) {
  const int thread = call.thread().number;
  break_captures(
      call, [&](const Capture& capture) { return call.sim().captures.restrains(capture, thread); },
      cudaErrorStreamCaptureUnsupported,
      "A capture is in progress, and launches of its graph would not repeat this call. Move the "
      "call out of the capture. If it has nothing to do with the graph, capture in the "
      "thread-local or the relaxed mode.");
}

void forbid_implicit_wait(Call& call, const Stream& stream) {
  if (!stream.is_default()) return;
  break_captures(
      call, [&](const Capture& capture) { return capture.blocks_default_stream_of(stream.gpu); },
      cudaErrorStreamCaptureImplicit,
      "The default stream would wait for a stream that is being captured. If the work belongs in "
      "the graph, give it a captured stream, and use the Async form of a copy. If not, capture "
      "streams made with cudaStreamNonBlocking.");
}

void forbid_captured_event(Call& call, const Event& event) {
  Capture* capture = capture_of(call, event);
  if (capture == nullptr) return;
  throw break_capture(call, *capture, cudaErrorCapturedEvent,
                      "The event was recorded in a capture, so it never completes. Only a stream "
                      "can wait for it, which adds an edge to the graph.");
}

void warn_if_outside_capture(Call& call, const Stream& stream, const Activity& work) {
  using enum Activity::Kind;
  if (work.kind != kernel && work.kind != copy && work.kind != fill) return;
  Captures& captures = call.sim().captures;
  const int thread = call.thread().number;
  for (const Capture& capture : captures.all()) {
    if (capture.beginning().host_thread != thread || capture.invalidated_by()) continue;
    // That is how a thread says that its next calls are no part of the graph.
    if (captures.mode_of(thread) == cudaStreamCaptureModeRelaxed) return;
    Side side = call.side("escapes");
    if (work.kind == kernel) side.call = work.title();
    call.sim().findings.warn_once(
        {"outside-capture",
         text(side.call, " goes into a stream that is not being captured, during a capture"),
         text("It runs once, now, and is missing from every launch of the graph. ",
              stream.is_default()
                  ? "Give it the captured stream in place of the default stream. "
                  : "Give it the captured stream, or first make its own stream wait for an event "
                    "of that one. ",
              "If it is not part of the graph, move it out of the capture."),
         {side, capture.beginning().call}});
    return;
  }
}

bool capture_record(Call& call, Event& event, const Stream& stream) {
  const Capture* capture = capture_of(call, stream);
  event.captured.reset();
  if (capture == nullptr) return false;
  event.record = nullptr;
  event.captured = {capture->beginning().id, capture->ends_of(stream), call.side("record")};
  return true;
}

void capture_event_node(Call& call, Stream& stream, NodeDetails node) {
  required_capture(call, stream);
  call.queue_or_capture(stream, Work::mark(std::move(node)));
}

bool capture_wait(Call& call, const Stream& stream, const Event& event) {
  Capture* own = capture_of(call, stream);
  Capture* theirs = capture_of(call, event);
  if (theirs == nullptr || !event.captured) {
    if (own != nullptr && event.record != nullptr) throw wait_for_uncaptured_work(call, *own);
    return own != nullptr;
  }
  if (stream.is_default()) {
    throw break_capture(call, *theirs, cudaErrorStreamCaptureImplicit,
                        "The event was recorded in a capture, which the default stream cannot "
                        "join. Use a stream of your own.");
  }
  if (own != nullptr && own != theirs) {
    own->invalidate(call.side("broke it"));
    Failure failure = break_capture(
        call, *theirs, cudaErrorStreamCaptureMerge,
        "The stream and the event belong to two captures. For one graph, begin the capture in one "
        "stream only, and fork the others from it with events.");
    failure.others.push_back(own->beginning().call);
    throw failure;
  }
  theirs->make_wait(stream, event.captured->ends);
  return true;
}

}  // namespace manygpu::sim
