#include "api/call.hpp"

#include <algorithm>
#include <utility>

#include "api/capturing.hpp"
#include "checks/communication.hpp"
#include "process/lifetime.hpp"

namespace manygpu::sim {
namespace {

std::string cause_of_sticky_error(const Gpu& gpu) {
  if (gpu.sticky_error == cudaErrorECCUncorrectable) {
    return text("GPU ", gpu.number, " has failed, as fail= in MANYGPU_SIM requested.");
  }
  const char* what = "failed";
  if (gpu.sticky_error == cudaErrorAssert) what = "failed an assert";
  if (gpu.sticky_error == cudaErrorLaunchFailure) what = "called __trap()";
  if (gpu.sticky_error == cudaErrorLaunchTimeout) what = "was ended by the display's watchdog";
  return text(
      "An earlier kernel on GPU ", gpu.number, " ", what,
      ". Every later call for that GPU returns this error. Only restarting the process clears it.");
}

}  // namespace

void refuse_in_kernel(const char* name) {
  if (abi::in_kernel()) abi::refuse(text(name, " in a kernel").c_str());
}

Call::Call(const char* name)
    : name_(thread().library_call != nullptr ? thread().library_call : name) {
  if (thread().free_calls > 0) {
    --thread().free_calls;
  } else {
    thread().now() += sim_.preset.latencies.call;
  }
  locals.repeated_polls = 0;
  sim_.collector.collect_if_due();
  hear_from_partners();
}

void Call::hear_from_partners() const {
  sim_.partners.post.collect();
  sim_.partners.host_order.catch_up(thread());
}

Site Call::site() {
  if (!site_) site_ = sim_.sites.of_caller(thread().stack_top);
  return *site_;
}

Side Call::side(const char* action) { return {action, site(), thread().actor.activity, name_}; }

cudaError_t Call::fail(const Failure& failure) {
  sim_.findings.report_failed_call(side("call"), cudaGetErrorName(failure.error), failure.cause,
                                   failure.others);
  thread().stopped_at_failure = true;
  return thread().last_error = failure.error;
}

void Call::require_runtime() const {
  require(!thread().runs_host_function, cudaErrorNotPermitted,
          "A host function in a stream must not call CUDA.");
  require(!rules().shuts_down_before_statics || use_runtime(), cudaErrorCudartUnloading,
          "The program is ending, and CUDA has shut down. It does so before the destructors of "
          "static objects that were constructed before the first CUDA call. Make the owner a local "
          "variable of main, or release its resources before main returns.");
}

Gpu& Call::gpu(int number) const {
  const auto count = static_cast<int>(sim_.gpus.size());
  if (count == 0) {
    throw Failure{cudaErrorNoDevice, text("No simulated GPU is visible: see gpus= in MANYGPU_SIM, ",
                                          sim_.settings.hip ? "ROCR_VISIBLE_DEVICES " : "",
                                          "and CUDA_VISIBLE_DEVICES.")};
  }
  if (number < 0 || number >= count) {
    throw Failure{cudaErrorInvalidDevice, text("There is no GPU ", number, ": the program sees ",
                                               count_of(count, "GPU"), ", numbered from 0.")};
  }
  return sim_.gpus[number];
}

Gpu& Call::healthy(int number) const {
  Gpu& found = gpu(number);
  require(!found.reset_in_vain, cudaErrorDevicesUnavailable,
          "The GPU had a sticky error, which cudaDeviceReset does not clear. Only restarting the "
          "process clears it.");
  if (found.sticky_error != cudaSuccess) {
    throw Failure{found.sticky_error, cause_of_sticky_error(found)};
  }
  return found;
}

Gpu& Call::open(int number) const {
  Gpu& found = healthy(number);
  make_context(found);
  return found;
}

void Call::make_context(Gpu& gpu) const {
  if (!sim_.partners.job.open_gpu(gpu.number)) {
    throw Failure{
        cudaErrorDevicesUnavailable,
        text("GPU ", gpu.number, " is in exclusive-process mode, and another process has ",
             "it open. Give each process a GPU of its own. A process starts on GPU 0, so it has to "
             "call cudaSetDevice first.")};
  }
  gpu.open();
}

cudaStream_t Call::create_stream(Gpu& gpu, unsigned flags, int priority) {
  Stream& stream = gpu.add_stream();
  stream.flags = flags;
  stream.priority = priority;
  stream.agent = sim_.history.new_agent(thread().clock);
  stream.created = side("create");
  // A library call may also be the first to use the thread's own stream, which is a blocking one.
  stream.of_library = thread().library_call != nullptr && !stream.blocking();
  stream.rank = {stream.gpu, thread().number, thread().streams_created++};
  const auto handle = new_handle<cudaStream_t>();
  sim_.streams[handle] = &stream;
  return handle;
}

Stream& Call::stream(cudaStream_t handle) {
  Stream& found = find_stream(handle);
  forbid_implicit_wait(*this, found);
  return found;
}

Stream& Call::find_stream(cudaStream_t handle) {
  if (handle == nullptr) return default_stream(gpu());
  if (handle == cudaStreamLegacy) return gpu().default_stream();
  if (handle == cudaStreamPerThread) return per_thread_stream(gpu());
  const auto found = sim_.streams.find(handle);
  require(found != sim_.streams.end(), cudaErrorInvalidResourceHandle,
          "This stream was never created, or has been destroyed.");
  healthy(found->second->gpu);
  return *found->second;
}

Stream& Call::default_stream(Gpu& gpu) {
  return PerThreadDefault::is_on() ? per_thread_stream(gpu) : gpu.default_stream();
}

Stream& Call::per_thread_stream(Gpu& gpu) {
  cudaStream_t& own = thread().own_streams.at(gpu.number);
  if (!sim_.streams.contains(own)) {
    own = create_stream(gpu, cudaStreamDefault, 0);
    sim_.streams.at(own)->per_thread = true;
  }
  return *sim_.streams.at(own);
}

Event& Call::event(cudaEvent_t handle) const {
  const auto found = sim_.events.find(handle);
  require(found != sim_.events.end(), cudaErrorInvalidResourceHandle,
          "This event was never created, or has been destroyed.");
  Event& event = found->second;
  healthy(event.gpu);
  if (event.shared) event.record = sim_.partners.events.latest_record(*event.shared);
  return event;
}

Activity Call::placed(Activity activity, const Stream& stream, bool captured) {
  if (activity.kind != Activity::Kind::kernel) activity.name = name_;
  activity.site = site();
  activity.gpu = stream.gpu;
  activity.stream = stream.number;
  activity.in_per_thread_stream = stream.per_thread;
  activity.in_library_stream = stream.of_library;
  const Side call = side("call");
  for (const auto& check : sim_.checks) check->work_issued(activity, captured, call);
  return activity;
}

ActivityId Call::enter(const Stream& stream, Activity activity) {
  forbid_implicit_wait(*this, stream);
  forbid_in_captured_stream(*this, stream);
  warn_if_outside_capture(*this, stream, activity);
  activity.host_thread = thread().number;
  activity.range = thread().range;
  activity.issued = thread().now();
  thread().time += sim_.preset.latencies.to_issue(activity.nodes);
  return sim_.journal.add(placed(std::move(activity), stream, /*captured=*/false));
}

std::shared_ptr<const Completion> Call::submit(Stream& stream, std::unique_ptr<Operation> operation,
                                               ActivityId activity, Completions after) {
  const Completions before = sim_.gpus[stream.gpu].work_before(stream);
  after.insert(after.end(), before.begin(), before.end());
  operation->issue({.agent = stream.agent, .activity = activity, .gpu = stream.gpu},
                   sim_.journal[activity], std::move(after), thread().release(), thread().now());
  sim_.scheduler.submit(stream, std::move(operation));
  const std::uint64_t waits = std::exchange(thread().waits_since_work, 0);
  if (thread().last_wait_range == thread().range) counts().early_waits += waits;
  thread().queued_under_lock = thread().locks_held > 0;
  if (stream.is_default()) ++counts().default_stream_calls;
  thread().stopped_at_failure = false;
  thread().backlog.push_back(stream.last);
  run_queued_work_at_exit(sim_);
  return stream.last;
}

std::shared_ptr<const Completion> Call::queue(Stream& stream, std::unique_ptr<Operation> operation,
                                              Activity activity, Completions also_after) {
  return submit(stream, std::move(operation), enter(stream, std::move(activity)),
                std::move(also_after));
}

std::shared_ptr<const Completion> Call::mark(Stream& stream, Completions also_after) {
  forbid_implicit_wait(*this, stream);
  return submit(stream, std::make_unique<Operation>(), no_activity, std::move(also_after));
}

void Call::queue_or_capture(Stream& stream, Work work) {
  Capture* capture = capture_of(*this, stream);
  if (capture == nullptr) {
    queue(stream, work.recipe(), std::move(work.activity));
    return;
  }
  thread().now() += sim_.preset.latencies.capture_node;
  work.activity = placed(std::move(work.activity), stream, /*captured=*/true);
  capture->append(stream, std::move(work));
}

void Call::spend(double seconds, const char* purpose) {
  const double start = thread().now();
  thread().free_calls = 0;
  thread().time += seconds;
  if (!sim_.journal.tracing()) return;
  sim_.journal.add(Activity{.kind = Activity::Kind::host_wait,
                            .name = text(name_, purpose),
                            .site = site(),
                            .host_thread = thread().number,
                            .range = thread().range,
                            .issued = start,
                            .start = start,
                            .end = thread().time,
                            .done = true});
}

void Call::wait(const Completions& work) {
  ++counts().waits;
  HostThread& waiter = thread();
  if (waiter.queued_under_lock) ++counts().locked_waits;
  if (std::exchange(waiter.last_wait_range, waiter.range) != waiter.range) {
    waiter.waits_since_work = 0;
  }
  ++waiter.waits_since_work;
  sim_.scheduler.wait(entry_, work, side("waits"));
  const double end = join_into(thread().clock, work);
  hear_from_partners();
  thread().clock.compact(Clock::few_for_a_thread);
  sim_.partners.host_order.publish();
  if (end > thread().now()) spend(end - thread().time + sim_.preset.latencies.wake, "");
}

void Call::check_for_held_work(int gpu, std::optional<cudaStream_t> stream) {
  for (const HostThread::HeldWork& held : thread().held_work) {
    if (held.gpu == gpu && stream.value_or(held.stream) == held.stream && sim_.findings.checking())
      return report_wait_inside_group(sim_.findings, held.call, side("waits"));
  }
}

bool Call::has_ended(const Completions& work) {
  sim_.scheduler.run_ahead(entry_, work);
  if (!all_done(work)) {
    sim_.scheduler.poll(entry_, name_);
    return false;
  }
  thread().free_calls = 0;
  double end = 0;
  for (const auto& completion : work) end = std::max(end, completion->time);
  if (end <= thread().now()) return true;
  // A loop of queries ends after a few dozen, however long the work takes.
  thread().time += (end - thread().time) / 4;
  return false;
}

cudaError_t Call::query(const Completions& work) {
  if (!has_ended(work)) return cudaErrorNotReady;
  wait(work);
  return cudaSuccess;
}

}  // namespace manygpu::sim
