// The CUDA API: streams, events and host functions.
#include <bit>

#include "api/call.hpp"
#include "api/capturing.hpp"
#include "api/events.hpp"
#include "api/launch_attributes.hpp"
#include "api/node_work.hpp"
#include "checks/placement.hpp"
#include "runtime/host_function.hpp"

using namespace manygpu::sim;

namespace {

cudaError_t create_stream(const char* name, cudaStream_t* stream, unsigned flags, int priority) {
  return api(name, [&](Call& call) {
    require_flags(flags, cudaStreamNonBlocking);
    cudaStream_t& handle = result(stream);
    handle = call.create_stream(call.gpu(), flags, nearest_priority(call, priority));
  });
}

cudaError_t create_event(const char* name, cudaEvent_t* event, unsigned flags) {
  return api(name, [&](Call& call) {
    require_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess |
                             call.rules().more_event_flags);
    require(std::popcount(flags & call.rules().more_event_flags) <= 1, cudaErrorInvalidValue,
            "Only one flag can set the event's release scope.");
    require((flags & cudaEventInterprocess) == 0 || (flags & cudaEventDisableTiming) != 0,
            cudaErrorInvalidValue, "cudaEventInterprocess needs cudaEventDisableTiming too.");
    const Event created{call.gpu().number, flags, call.side("create")};
    call.sim().events[result(event) = call.new_handle<cudaEvent_t>()] = created;
  });
}

Completions record_of(const Event& event) {
  return event.record != nullptr ? Completions{event.record} : Completions{};
}

void require_same_gpu(Call& call, const Event& event, const char* other, int other_gpu) {
  if (event.gpu == other_gpu) return;
  if (call.sim().settings.check) {
    report_wrong_device(call.sim().findings, {"event", event.gpu, event.created}, other, other_gpu,
                        call.side("use"));
  }
  throw Failure{cudaErrorInvalidResourceHandle, "The event belongs to another GPU."};
}

void require_timed(Call& call, const Event& event) {
  if (event.captured && capture_of(call, event) != nullptr) {
    throw Failure{cudaErrorCapturedEvent,
                  "An event was recorded in a capture, and so has no time. Record the events "
                  "around cudaGraphLaunch.",
                  {event.captured->call}};
  }
  require(event.record != nullptr, cudaErrorInvalidResourceHandle, "An event was never recorded.");
  require((event.flags & cudaEventDisableTiming) == 0, cudaErrorInvalidResourceHandle,
          "An event was created with cudaEventDisableTiming.");
}

// A stream or an event that the host is about to wait for, or to query.
const Stream& awaited_stream(Call& call, cudaStream_t handle) {
  const Stream& stream = call.stream(handle);
  forbid_in_captured_stream(call, stream,
                            "Captured work does not run: wait after cudaGraphLaunch.");
  forbid_unsafe_call(call);
  return stream;
}

Event awaited_event(Call& call, cudaEvent_t handle) {
  const Event& event = call.event(handle);
  forbid_captured_event(call, event);
  forbid_unsafe_call(call);
  return event;
}

}  // namespace

// ---- Streams ----

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return create_stream(__func__, stream, cudaStreamDefault, default_priority);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return create_stream(__func__, stream, flags, default_priority);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return create_stream(__func__, stream, flags, priority);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return api(__func__, [&](Call& call) {
    call.gpu();
    if (least != nullptr) *least = call.rules().least_priority;
    if (greatest != nullptr) *greatest = call.rules().greatest_priority;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    Stream& found = call.stream(stream);
    require(call.sim().streams.erase(stream) == 1, cudaErrorInvalidResourceHandle,
            "A default stream cannot be destroyed.");
    const Capture* capture = call.sim().captures.of(found);
    if (capture != nullptr && capture->began_in(found)) call.sim().captures.end(*capture);
    call.gpu(found.gpu).destroy(found);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    const Stream& found = awaited_stream(call, stream);
    const int gpu = found.gpu;
    call.check_for_held_work(gpu, stream);
    call.wait(call.gpu(gpu).work_in(found));
    call.healthy(gpu);
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    const Stream& found = awaited_stream(call, stream);
    const int gpu = found.gpu;
    const cudaError_t status = call.query(call.gpu(gpu).work_in(found));
    call.healthy(gpu);
    return status;
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return api(__func__, [&](Call& call) {
    require_flags(flags, cudaEventWaitExternal);
    call.thread().now() += call.sim().preset.latencies.mark;
    Stream& waiter = call.stream(stream);
    const Event& found = call.event(event);
    if (flags == cudaEventWaitExternal) return capture_event_node(call, waiter, WaitNode{event});
    if (!capture_wait(call, waiter, found)) call.mark(waiter, record_of(found));
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api(__func__, [&](Call& call) { result(flags) = call.stream(stream).flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return api(__func__, [&](Call& call) { result(priority) = call.stream(stream).priority; });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return api(__func__, [&](Call& call) { result(device) = call.stream(stream).gpu; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return api(__func__, [&](Call& call) {
    const Stream& found = call.find_stream(stream);
    result(id) = found.serial * max_gpus + found.gpu + 1;
  });
}

// ---- Host functions ----

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void* user_data, unsigned flags) {
  return api(__func__, [&](Call& call) {
    require_flags(flags, 0);
    require(callback != nullptr, cudaErrorInvalidValue, "The function is null.");
    forbid_in_captured_stream(call, call.stream(stream), "Use cudaLaunchHostFunc.");
    const auto bound = [=](cudaError_t status) { callback(stream, status, user_data); };
    call.queue(call.stream(stream),
               std::make_unique<HostFunction>(call.sim().hosts, call.sim().scheduler, bound,
                                              /*hears_of_failures=*/true),
               {.kind = Activity::Kind::host_function});
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* user_data) {
  return api(__func__, [&](Call& call) {
    Work work = host_work(call, {function, user_data});
    call.queue_or_capture(call.stream(stream), std::move(work));
  });
}

// ---- Events ----

void manygpu::sim::record(Call& call, Event& event, Stream& stream) {
  require_same_gpu(call, event, "the stream belongs to", stream.gpu);
  call.thread().now() += call.sim().preset.latencies.mark;
  if (capture_record(call, event, stream)) return;
  event.record = call.mark(stream);
  if (event.shared) call.sim().partners.events.record(*event.shared, event.record);
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return create_event(__func__, event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return create_event(__func__, event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api(__func__, [&](Call& call) {
    call.event(event);
    call.sim().events.erase(event);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    Event& found = call.event(event);
    record(call, found, call.stream(stream));
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return api(__func__, [&](Call& call) {
    require_flags(flags, cudaEventRecordExternal);
    Event& found = call.event(event);
    Stream& in = call.stream(stream);
    if (flags == cudaEventRecordDefault) return record(call, found, in);
    require_same_gpu(call, found, "the stream belongs to", in.gpu);
    capture_event_node(call, in, RecordNode{event});
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api(__func__, [&](Call& call) {
    const Event found = awaited_event(call, event);
    call.wait(record_of(found));
    call.healthy(found.gpu);
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return api(__func__, [&](Call& call) {
    const Event found = awaited_event(call, event);
    const cudaError_t status = call.query(record_of(found));
    call.healthy(found.gpu);
    return status;
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return api(__func__, [&](Call& call) {
    float& elapsed = result(milliseconds);
    const Event first = call.event(start);
    const Event second = call.event(end);
    require_same_gpu(call, second, "the first event belongs to", first.gpu);
    require_timed(call, first);
    require_timed(call, second);
    // Unlike a query, this is no way to wait: CUDA says not to poll with it.
    if (!call.has_ended({first.record, second.record})) {
      call.sim().findings.report_failed_call(
          call.side("call"), cudaGetErrorName(cudaErrorNotReady),
          "An event has not completed yet. Call cudaEventSynchronize first.");
      return cudaErrorNotReady;
    }
    elapsed = static_cast<float>(1e3 * (second.record->time - first.record->time));
    return cudaSuccess;
  });
}
