// The CUDA API: instantiating graphs, updating them and launching them.
#include <algorithm>
#include <utility>

#include "api/capturing.hpp"
#include "api/graph_editing.hpp"
#include "api/graph_handles.hpp"
#include "api/graph_memory.hpp"

using namespace manygpu::sim;

namespace {

// The priorities of nodes are not used, so their flag changes nothing.
constexpr unsigned long long lasting_flags =
    cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUseNodePriority;

std::vector<Step> without_a_cycle(std::optional<std::vector<Step>> steps) {
  if (steps) return std::move(*steps);
  throw Failure{cudaErrorInvalidValue,
                "The graph's edges form a cycle. cudaGraphDebugDotPrint draws them."};
}

std::size_t nodes_in(std::span<const Step> steps) {
  return std::ranges::count_if(steps, [](const Step& step) { return step.node != nullptr; });
}

void spend_on_nodes(Call& call, std::span<const Step> steps, double seconds_each,
                    const char* purpose) {
  call.spend(seconds_each * static_cast<double>(nodes_in(steps)), purpose);
}

ExecutableGraph& instantiate(Call& call, cudaGraphExec_t* handle, cudaGraph_t graph,
                             unsigned long long flags) {
  Machine& sim = call.sim();
  require((flags & ~lasting_flags) == 0, cudaErrorInvalidValue,
          "The call does not accept this flag.");
  const Graph& found = graph_at(call, graph);
  const auto is_its_instance = [=](const auto& entry) { return entry.second.source == graph; };
  if (std::ranges::any_of(sim.executables, is_its_instance)) {
    forbid_with_memory_nodes(found, "have two instances. Destroy the first one");
  }
  call.gpu();
  std::vector<Step> steps = without_a_cycle(steps_of(found));
  result(handle) = call.new_handle<cudaGraphExec_t>();
  ExecutableGraph& executable =
      sim.executables
          .try_emplace(*handle, sim.platform, sim.scheduler, std::move(steps), call.thread())
          .first->second;
  executable.source = graph;
  executable.flags = flags;
  spend_on_nodes(call, executable.steps(), sim.preset.latencies.instantiate_node, "");
  return executable;
}

void update_steps(Call& call, ExecutableGraph& executable, std::span<Step> old,
                  std::vector<Step> steps, cudaGraphExecUpdateResultInfo& info) {
  info = difference_between(old, steps);
  require(info.result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure,
          "An update cannot change a graph's edges, or the types and GPUs of its nodes. "
          "Instantiate the new graph.");
  executable.update(old, std::move(steps), call.thread());
  spend_on_nodes(call, old, call.sim().preset.latencies.upload_node, "");
}

void pay_for_upload(Call& call, ExecutableGraph& executable) {
  if (std::exchange(executable.uploaded, true)) return;
  spend_on_nodes(call, executable.steps(), call.sim().preset.latencies.upload_node,
                 " uploads the graph");
}

void upload(Call& call, ExecutableGraph& executable, Stream& stream) {
  forbid_in_captured_stream(call, stream, "Upload outside the capture.");
  pay_for_upload(call, executable);
  executable.last_use = {call.mark(stream, executable.last_use)};
}

// This also brings news of the events that other processes record.
void require_events(Call& call, std::span<const Step> steps) {
  for (const Step& step : steps) {
    if (const auto* record = step.work.as<RecordNode>()) call.event(record->event);
    if (const auto* wait = step.work.as<WaitNode>()) call.event(wait->event);
  }
}

void launch(Call& call, ExecutableGraph& executable, Stream& stream) {
  const std::size_t nodes = nodes_in(executable.steps());
  const ActivityId id = call.enter(stream, {.kind = Activity::Kind::graph_launch, .nodes = nodes});
  const auto mark = [&](GraphMark::At at, const Completions& after) {
    return call.submit(stream, std::make_unique<GraphMark>(id, at), no_activity, after);
  };
  const auto start = mark(GraphMark::At::start, executable.last_use);
  executable.last_use = {
      mark(GraphMark::At::end, executable.queue_nodes(id, start, call.sim().events))};
  auto& backlog = call.thread().backlog;
  backlog.insert(backlog.end(), nodes, executable.last_use.front());
}

Step& switchable_step(Call& call, cudaGraphExec_t executable, cudaGraphNode_t node) {
  Step& step = step_at(call, executable, node);
  const cudaGraphNodeType type = step.work.type();
  require(type == cudaGraphNodeTypeKernel || type == cudaGraphNodeTypeMemcpy ||
              type == cudaGraphNodeTypeMemset,
          cudaErrorInvalidValue, "Only kernel, memcpy and memset nodes can be disabled.");
  return step;
}

}  // namespace

void manygpu::sim::update_child(Call& call, cudaGraphExec_t executable, cudaGraphNode_t node,
                                cudaGraph_t child) {
  Step& step = step_at(call, executable, node);
  require_type(step.work, ChildNode::type);
  cudaGraphExecUpdateResultInfo info{};
  update_steps(call, executable_at(call, executable), {&step - step.inner_steps, &step},
               without_a_cycle(steps_as_child(graph_at(call, child))), info);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  return api(__func__, [&](Call& call) { instantiate(call, executable, graph, flags); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return api(__func__, [&](Call& call) { instantiate(call, executable, graph, flags); });
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  return api(__func__, [&](Call& call) {
    cudaGraphInstantiateParams& options = result(parameters);
    options.errNode_out = nullptr;
    options.result_out = cudaGraphInstantiateError;
    if (!steps_of(graph_at(call, graph))) options.result_out = cudaGraphInstantiateInvalidStructure;
    const unsigned long long uploads = options.flags & cudaGraphInstantiateFlagUpload;
    ExecutableGraph& made = instantiate(call, executable, graph, options.flags - uploads);
    if (uploads != 0) upload(call, made, call.stream(options.uploadStream));
    options.result_out = cudaGraphInstantiateSuccess;
  });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return api(__func__, [&](Call& call) { result(flags) = executable_at(call, executable).flags; });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  return api(__func__, [&](Call& call) {
    result(info) = {cudaGraphExecUpdateError, nullptr, nullptr};
    ExecutableGraph& old = executable_at(call, executable);
    update_steps(call, old, old.steps(), without_a_cycle(steps_of(graph_at(call, graph))), *info);
  });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return api(__func__, [&](Call& call) { update_child(call, executable, node, child); });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned enabled) {
  return api(__func__,
             [&](Call& call) { switchable_step(call, executable, node).enabled = enabled != 0; });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned* enabled) {
  return api(__func__, [&](Call& call) {
    result(enabled) = switchable_step(call, executable, node).enabled ? 1 : 0;
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    ExecutableGraph& found = executable_at(call, executable);
    upload(call, found, call.stream(stream));
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    ExecutableGraph& found = executable_at(call, executable);
    Stream& in = call.stream(stream);
    forbid_in_captured_stream(call, in, "End the capture first.");
    require_events(call, found.steps());
    note_launch_of_memory_nodes(call, found);
    pay_for_upload(call, found);
    launch(call, found, in);
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return api(__func__, [&](Call& call) {
    executable_at(call, executable);
    call.sim().executables.erase(executable);
  });
}
