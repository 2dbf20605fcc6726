// Stream capture and graphs: calls that a capture refuses, mistakes that show only in a replay,
// those of graphs that are built node by node, and correct idioms.
#include <thread>
#include <vector>

#include "catalogue.hpp"

using namespace scene;

namespace {

__global__ void add(int* total, int amount) { *total += amount; }

void follow(cudaStream_t waiter, cudaStream_t leader, int leaders_gpu = 0) {
  cudaEvent_t event = event_on(leaders_gpu);
  CHECK(cudaEventRecord(event, leader));
  CHECK(cudaStreamWaitEvent(waiter, event));
}

void begin(cudaStream_t stream) {
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
}

// Destroys the graph. The result is released after the case.
cudaGraphExec_t instance_of(cudaGraph_t graph) {
  cudaGraphExec_t executable = nullptr;
  CHECK(cudaGraphInstantiate(&executable, graph, 0));
  CHECK(cudaGraphDestroy(graph));
  owned.push_back({executable, [](void* handle) {
                     return cudaGraphExecDestroy(static_cast<cudaGraphExec_t>(handle));
                   }});
  return executable;
}

cudaGraph_t recording_of(cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  CHECK(cudaStreamEndCapture(stream, &graph));
  return graph;
}

cudaGraphExec_t end(cudaStream_t stream) { return instance_of(recording_of(stream)); }

// A capture that is under way, and has one node: it adds 1 to `total`.
struct Counting {
  explicit Counting(cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
    CHECK(cudaStreamBeginCapture(origin, mode));
    add<<<1, 1, 0, origin>>>(total, 1);
  }

  int after_two_replays(cudaGraphExec_t executable) const {
    CHECK(cudaGraphLaunch(executable, origin));
    CHECK(cudaGraphLaunch(executable, origin));
    return result(total);
  }
  int after_two_replays() const { return after_two_replays(end(origin)); }

  int* total = on_gpu(0);
  cudaStream_t origin = stream_on(0);
  cudaStream_t other = stream_on(0);
  cudaEvent_t event = event_on(0);
};

using Node = cudaGraphNode_t;

constexpr cudaMemcpyKind any_way = cudaMemcpyDefault;

cudaGraph_t new_graph() {
  cudaGraph_t graph = nullptr;
  CHECK(cudaGraphCreate(&graph, 0));
  return graph;
}

// One thread of a kernel that takes two pointers.
struct OneThread : cudaKernelNodeParams {
  OneThread(void (*kernel)(const int*, int*), const int* in, int* out)
      : cudaKernelNodeParams{}, from(in), to(out) {
    func = reinterpret_cast<void*>(kernel);
    gridDim = blockDim = dim3(1);
    kernelParams = arguments;
  }
  OneThread(const OneThread&) = delete;

  const int* from;
  int* to;
  void* arguments[2] = {static_cast<void*>(&from), static_cast<void*>(&to)};
};

cudaMemsetParams all_to(int* data, unsigned value) { return {data, 0, value, sizeof(int), n, 1}; }

cudaMemAllocNodeParams array_on(int gpu) {
  cudaMemAllocNodeParams parameters{};
  parameters.poolProps.allocType = cudaMemAllocationTypePinned;
  parameters.poolProps.location = {cudaMemLocationTypeDevice, gpu};
  parameters.bytesize = bytes;
  return parameters;
}

void add_edge(cudaGraph_t graph, Node from, Node to) {
#if CUDART_VERSION >= 13000
  CHECK(cudaGraphAddDependencies(graph, &from, &to, nullptr, 1));
#else
  CHECK(cudaGraphAddDependencies(graph, &from, &to, 1));
#endif
}

void launch_twice(cudaGraph_t graph) {
  cudaGraphExec_t executable = instance_of(graph);
  for (int launch = 0; launch < 2; ++launch) CHECK(cudaGraphLaunch(executable, nullptr));
}

}  // namespace

// ---- Calls that fail ----

namespace fork_never_joined {
bool run(bool mended) {
  const Counting c;
  follow(c.other, c.origin);
  add<<<1, 1, 0, c.other>>>(c.total, 10);  // HERE
  if (mended) follow(c.origin, c.other);
  cudaGraph_t graph = nullptr;
  CHECK(cudaStreamEndCapture(c.origin, &graph));  // HERE
  return c.after_two_replays(instance_of(graph)) == 22;
}
}  // namespace fork_never_joined
MISTAKE(fork_never_joined, "cudaErrorStreamCaptureUnjoined");

namespace join_without_a_fork {
bool run(bool mended) {
  const Counting c;
  if (mended) follow(c.other, c.origin);
  add<<<1, 1, 0, c.other>>>(c.total, 10);
  CHECK(cudaEventRecord(c.event, c.other));
  CHECK(cudaStreamWaitEvent(c.origin, c.event));  // HERE
  return c.after_two_replays() == 22;
}
}  // namespace join_without_a_fork
MISTAKE(join_without_a_fork, "cudaErrorStreamCaptureIsolation");

// The kernel that was left out of the capture would read too soon, but the failed call is the
// cause.
namespace fork_forgotten_before_a_read {
bool run(bool mended) {
  int* amount = nullptr;
  CHECK(cudaMalloc(&amount, bytes));
  owned.push_back({amount, cudaFree});
  const Counting c;
  CHECK(cudaMemsetAsync(amount, 0, bytes, c.origin));
  if (mended) follow(c.other, c.origin);
  add<<<1, 1, 0, c.other>>>(amount, 10);
  CHECK(cudaEventRecord(c.event, c.other));
  CHECK(cudaStreamWaitEvent(c.origin, c.event));  // HERE
  return c.after_two_replays() == 2 && result(amount) == 10;
}
}  // namespace fork_forgotten_before_a_read
MISTAKE(fork_forgotten_before_a_read, "cudaErrorStreamCaptureIsolation");

namespace a_capture_for_each_stream {
bool run(bool mended) {
  const Counting c;
  if (!mended) CHECK(cudaStreamBeginCapture(c.other, cudaStreamCaptureModeGlobal));  // HERE
  CHECK(cudaEventRecord(c.event, c.origin));
  CHECK(cudaStreamWaitEvent(c.other, c.event));  // HERE
  return c.after_two_replays() == 2;
}
}  // namespace a_capture_for_each_stream
MISTAKE(a_capture_for_each_stream, "cudaErrorStreamCaptureMerge");

namespace ended_in_a_fork {
bool run(bool mended) {
  const Counting c;
  follow(c.other, c.origin);
  cudaGraph_t graph = nullptr;
  CHECK(cudaStreamEndCapture(mended ? c.origin : c.other, &graph));  // HERE
  return c.after_two_replays(instance_of(graph)) == 2;
}
}  // namespace ended_in_a_fork
MISTAKE(ended_in_a_fork, "cudaErrorStreamCaptureUnmatched");

namespace ended_in_another_thread {
bool run(bool mended) {
  const Counting c(mended ? cudaStreamCaptureModeRelaxed : cudaStreamCaptureModeThreadLocal);
  cudaGraph_t graph = nullptr;
  cudaError_t error = cudaSuccess;
  std::thread([&] { error = cudaStreamEndCapture(c.origin, &graph); }).join();  // HERE
  CHECK(error);
  return c.after_two_replays(instance_of(graph)) == 2;
}
}  // namespace ended_in_another_thread
MISTAKE(ended_in_another_thread, "cudaErrorStreamCaptureWrongThread");

namespace launch_without_a_stream {
bool run(bool mended) {
  const Counting c;
  add<<<1, 1, 0, mended ? c.origin : nullptr>>>(c.total, 10);  // HERE
  CHECK(cudaGetLastError());
  return c.after_two_replays() == 22;
}
}  // namespace launch_without_a_stream
MISTAKE(launch_without_a_stream, "cudaErrorStreamCaptureImplicit");

namespace waits_for_the_captured_stream {
bool run(bool mended) {
  const Counting c(cudaStreamCaptureModeRelaxed);
  if (!mended) CHECK(cudaStreamSynchronize(c.origin));  // HERE
  return c.after_two_replays() == 2;
}
}  // namespace waits_for_the_captured_stream
MISTAKE(waits_for_the_captured_stream, "cudaErrorStreamCaptureUnsupported");

namespace waits_for_a_captured_event {
bool run(bool mended) {
  const Counting c;
  CHECK(cudaEventRecord(c.event, c.origin));
  if (!mended) CHECK(cudaEventSynchronize(c.event));  // HERE
  return c.after_two_replays() == 2;
}
}  // namespace waits_for_a_captured_event
MISTAKE(waits_for_a_captured_event, "cudaErrorCapturedEvent");

namespace expects_a_replay_to_record {
bool run(bool mended) {
  const Counting c;
  CHECK(cudaEventRecord(c.event, c.origin));  // HERE
  CHECK(cudaGraphLaunch(end(c.origin), c.origin));
  if (mended) CHECK(cudaEventRecord(c.event, c.origin));
  CHECK(cudaEventSynchronize(c.event));  // HERE
  return result(c.total) == 1;
}
}  // namespace expects_a_replay_to_record
MISTAKE(expects_a_replay_to_record, "cudaErrorInvalidValue");

namespace another_thread_allocates {
bool run(bool mended) {
  const Counting c(mended ? cudaStreamCaptureModeThreadLocal : cudaStreamCaptureModeGlobal);
  void* memory = nullptr;
  cudaError_t error = cudaSuccess;
  std::thread([&] { error = cudaMalloc(&memory, bytes); }).join();  // HERE
  CHECK(error);
  owned.push_back({memory, cudaFree});
  return c.after_two_replays() == 2;
}
}  // namespace another_thread_allocates
MISTAKE(another_thread_allocates, "cudaErrorStreamCaptureUnsupported");

namespace peer_copy_in_a_capture {
bool run(bool mended) {
  int* there = on_gpu(1);
  enable_peer(0, 1);
  const Counting c;
  if (mended) CHECK(cudaMemcpyAsync(there, c.total, 4, cudaMemcpyDefault, c.origin));
  if (!mended) CHECK(cudaMemcpyPeerAsync(there, 1, c.total, 0, 4, c.origin));  // HERE
  return c.after_two_replays() == 2 && result(there) == 2;
}
}  // namespace peer_copy_in_a_capture
MISTAKE(peer_copy_in_a_capture, "cudaErrorStreamCaptureUnsupported");

// The first error goes unchecked, and the note on the second points back to it.
namespace goes_on_after_an_error {
bool run(bool mended) {
  const Counting c;
  if (!mended) cudaDeviceSynchronize();  // HERE
  cudaGraph_t graph = nullptr;
  CHECK(cudaStreamEndCapture(c.origin, &graph));  // HERE
  return c.after_two_replays(instance_of(graph)) == 2;
}
}  // namespace goes_on_after_an_error
MISTAKE(goes_on_after_an_error, "cudaErrorStreamCaptureInvalidated");

namespace update_with_another_shape {
bool run(bool mended) {
  const Counting c;
  cudaGraphExec_t executable = end(c.origin);
  begin(c.origin);
  add<<<1, 1, 0, c.origin>>>(c.total, 5);
  if (!mended) add<<<1, 1, 0, c.origin>>>(c.total, 0);
  cudaGraph_t graph = recording_of(c.origin);
  CHECK(cudaGraphLaunch(executable, c.origin));  // This launch keeps the old argument.
  cudaGraphExecUpdateResultInfo info{};
  CHECK(cudaGraphExecUpdate(executable, graph, &info));  // HERE
  CHECK(cudaGraphDestroy(graph));
  return c.after_two_replays(executable) == 11;
}
}  // namespace update_with_another_shape
MISTAKE(update_with_another_shape, "cudaErrorGraphExecUpdateFailure");

// ---- Mistakes in a replay ----

namespace missing_edge_between_gpus {
__global__ void produce(int* data) { data[threadIdx.x] = 4; }  // HERE

bool run(bool mended) {
  int* data = on_gpu(0);
  int* copy = on_gpu(1);
  enable_peer(1, 0);
  cudaStream_t producer = stream_on(0);
  cudaStream_t consumer = stream_on(1);
  begin(producer);
  follow(consumer, producer);
  produce<<<1, n, 0, producer>>>(data);
  if (mended) follow(consumer, producer);
  CHECK(cudaMemcpyAsync(copy, data, bytes, cudaMemcpyDefault, consumer));  // HERE
  follow(producer, consumer, 1);
  CHECK(cudaGraphLaunch(end(producer), producer));
  return result(copy + n - 1) == 4;
}
}  // namespace missing_edge_between_gpus
MISTAKE(missing_edge_between_gpus, "stream-race");

// The stream that a graph was captured from has nothing to do with its replays.
namespace follows_the_captured_stream {
bool run(bool mended) {
  int* data = on_gpu(0);
  int* host = pinned();
  cudaStream_t captured = stream_on(0);
  cudaStream_t launching = stream_on(0);
  begin(captured);
  CHECK(cudaMemsetAsync(data, 1, bytes, captured));  // HERE
  CHECK(cudaGraphLaunch(end(captured), launching));
  cudaStream_t next = mended ? launching : captured;
  CHECK(cudaMemcpyAsync(host, data, bytes, cudaMemcpyDeviceToHost, next));  // HERE
  return result(host) == 0x01010101;
}
}  // namespace follows_the_captured_stream
MISTAKE(follows_the_captured_stream, "stream-race");

// Launches of one executable graph take turns. Those of two do not.
namespace two_instances_at_once {
__global__ void count(int* total) { *total += 1; }  // HERE

bool run(bool mended) {
  int* total = on_gpu(0);
  cudaStream_t streams[] = {stream_on(0), stream_on(0)};
  cudaGraphExec_t instances[2];
  for (cudaGraphExec_t& instance : instances) {
    begin(streams[0]);
    count<<<1, 1, 0, streams[0]>>>(total);
    instance = end(streams[0]);
  }
  CHECK(cudaGraphLaunch(instances[0], streams[0]));
  CHECK(cudaGraphLaunch(instances[mended ? 0 : 1], streams[1]));
  return result(total) == 2;
}
}  // namespace two_instances_at_once
MISTAKE(two_instances_at_once, "stream-race");

namespace input_changed_during_a_replay {
bool run(bool mended) {
  int* input = pinned();
  int* data = on_gpu(0);
  cudaStream_t stream = stream_on(0);
  begin(stream);
  CHECK(cudaMemcpyAsync(data, input, bytes, cudaMemcpyHostToDevice, stream));  // HERE
  cudaGraphExec_t executable = end(stream);
  for (int round = 1; round <= 2; ++round) {
    *input = round;  // HERE
    CHECK(cudaGraphLaunch(executable, stream));
    if (mended) CHECK(cudaStreamSynchronize(stream));
  }
  return result(data) == 2;
}
}  // namespace input_changed_during_a_replay
MISTAKE(input_changed_during_a_replay, "host-race");

namespace captured_pointer_freed {
__global__ void through(int* scratch, int* out) { *out = *scratch = 7; }  // HERE

bool run(bool mended) {
  int* out = on_gpu(0);
  int* scratch = nullptr;
  CHECK(cudaMalloc(&scratch, bytes));  // ALLOCATED
  cudaStream_t stream = stream_on(0);
  begin(stream);
  through<<<1, 1, 0, stream>>>(scratch, out);
  cudaGraphExec_t executable = end(stream);
  if (!mended) CHECK(cudaFree(scratch));  // HERE
  CHECK(cudaGraphLaunch(executable, stream));
  if (mended) CHECK(cudaFree(scratch));
  return result(out) == 7;
}
}  // namespace captured_pointer_freed
MISTAKE(captured_pointer_freed, "use-after-free");

// A warning, and one for the line however often it is captured.
namespace pageable_source {
bool run(bool mended) {
  std::vector<int> pageable(n);
  int* input = mended ? pinned() : pageable.data();
  const Counting c;
  for (int copy = 0; copy < 2; ++copy) {
    CHECK(cudaMemcpyAsync(c.total, input, 4, cudaMemcpyHostToDevice, c.origin));  // HERE
  }
  *input = 7;
  return c.after_two_replays() == 7;
}
}  // namespace pageable_source
WARNING(pageable_source, "pageable-in-graph");

namespace pageable_destination {
bool run(bool mended) {
  std::vector<int> pageable(n);
  int* output = mended ? pinned() : pageable.data();
  const Counting c;
  CHECK(cudaMemcpyAsync(output, c.total, 4, cudaMemcpyDeviceToHost, c.origin));  // HERE
  return c.after_two_replays() == 2 && *output == 2;
}
}  // namespace pageable_destination
WARNING(pageable_destination, "pageable-in-graph");

// Captured work has not run.
namespace never_launched {
__global__ void read(const int* data, int* out) { *out = *data; }  // HERE

bool run(bool mended) {
  int* out = on_gpu(0);
  int* data = nullptr;
  CHECK(cudaMalloc(&data, bytes));  // ALLOCATED
  owned.push_back({data, cudaFree});
  cudaStream_t stream = stream_on(0);
  begin(stream);
  CHECK(cudaMemsetAsync(data, 1, bytes, stream));
  cudaGraphExec_t executable = end(stream);
  if (mended) CHECK(cudaGraphLaunch(executable, stream));
  read<<<1, 1, 0, stream>>>(data, out);
  return result(out) == 0x01010101;
}
}  // namespace never_launched
MISTAKE(never_launched, "uninitialized-read");

namespace node_without_peer_access {
__global__ void send(int* there) { *there = 3; }  // HERE

bool run(bool mended) {
  int* there = on_gpu(1);
  if (mended) enable_peer(0, 1);
  cudaStream_t stream = stream_on(0);
  begin(stream);
  send<<<1, 1, 0, stream>>>(there);
  CHECK(cudaGraphLaunch(end(stream), stream));
  return result(there) == 3;
}
}  // namespace node_without_peer_access
MISTAKE(node_without_peer_access, "peer-access");

namespace node_behind_its_partner {
__global__ void wait_for(const volatile int* flag) {
  while (*flag == 0) {  // HERE
  }
}
__global__ void set(int* flag) { atomicExch(flag, 1); }

bool run(bool mended) {
  int* flag = on_gpu(0);
  cudaStream_t stream = stream_on(0);
  begin(stream);
  if (mended) set<<<1, 1, 0, stream>>>(flag);
  wait_for<<<1, 1, 0, stream>>>(flag);
  if (!mended) set<<<1, 1, 0, stream>>>(flag);  // HERE
  CHECK(cudaGraphLaunch(end(stream), stream));
  return result(flag) == 1;
}
}  // namespace node_behind_its_partner
MISTAKE(node_behind_its_partner, "deadlock");

// ---- Graphs that are built node by node ----

// The order of the calls orders nothing.
namespace node_without_its_dependency {
__global__ void next(const int* in, int* out) { *out = *in + 1; }  // HERE

bool run(bool mended) {
  int* data = on_gpu(0);
  int* out = on_gpu(0);
  cudaGraph_t graph = new_graph();
  Node first = nullptr;
  Node second = nullptr;
  const cudaMemsetParams fill = all_to(data, 4);
  const OneThread kernel(next, data, out);
  CHECK(cudaGraphAddMemsetNode(&first, graph, nullptr, 0, &fill));  // HERE
  CHECK(
      cudaGraphAddKernelNode(&second, graph, &first, mended ? 1 : 0, &kernel));  // SAYS , added at
  launch_twice(graph);      // SAYS call cudaGraphAddDependencies
  return result(out) == 5;  // AVOIDS record an event
}
}  // namespace node_without_its_dependency
MISTAKE(node_without_its_dependency, "stream-race");

// Each node runs on the GPU that was current when it was added.
namespace nodes_of_two_gpus_without_an_edge {
__global__ void next(const int* in, int* out) { *out = *in + 1; }  // HERE

bool run(bool mended) {
  int* data = on_gpu(0);
  int* out = on_gpu(1);
  enable_peer(1, 0);
  cudaGraph_t graph = new_graph();
  Node consumer = nullptr;
  Node producer = nullptr;
  {
    const Visit visit(1);
    const OneThread kernel(next, data, out);
    CHECK(cudaGraphAddKernelNode(&consumer, graph, nullptr, 0, &kernel));  // SAYS GPU 1
  }
  const cudaMemsetParams fill = all_to(data, 4);
  CHECK(cudaGraphAddMemsetNode(&producer, graph, nullptr, 0, &fill));  // HERE
  if (mended) add_edge(graph, producer, consumer);
  launch_twice(graph);
  return result(out) == 5;
}
}  // namespace nodes_of_two_gpus_without_an_edge
MISTAKE(nodes_of_two_gpus_without_an_edge, "stream-race");

// The stream that two nodes were captured in orders them only through its edges.
namespace captured_edge_destroyed {
bool run(bool mended) {
  int* data = on_gpu(0);
  int* other = on_gpu(0);
  cudaStream_t stream = stream_on(0);
  begin(stream);
  CHECK(cudaMemsetAsync(data, 1, bytes, stream));  // HERE
  CHECK(cudaMemsetAsync(other, 0, bytes, stream));
  CHECK(cudaMemcpyAsync(other, data, bytes, cudaMemcpyDefault, stream));  // HERE
  cudaGraph_t graph = recording_of(stream);
  Node nodes[3];
  std::size_t count = 3;
  CHECK(cudaGraphGetNodes(graph, nodes, &count));
  CHECK(cudaGraphDestroyNode(nodes[1]));
  if (mended) add_edge(graph, nodes[0], nodes[2]);  // SAYS call cudaGraphAddDependencies
  launch_twice(graph);
  return result(other) == 0x01010101;
}
}  // namespace captured_edge_destroyed
MISTAKE(captured_edge_destroyed, "stream-race");

namespace child_beside_its_reader {
bool run(bool mended) {
  int* data = on_gpu(0);
  int* host = pinned();
  cudaGraph_t graph = new_graph();
  cudaGraph_t inner = new_graph();
  Node child = nullptr;
  Node node = nullptr;
  const cudaMemsetParams fill = all_to(data, 4);
  CHECK(cudaGraphAddMemsetNode(&node, inner, nullptr, 0, &fill));  // HERE
  CHECK(cudaGraphAddChildGraphNode(&child, graph, nullptr, 0, inner));
  CHECK(cudaGraphDestroy(inner));
  CHECK(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, host, data, 4, any_way));  // HERE
  if (mended) add_edge(graph, child, node);
  launch_twice(graph);
  return result(host) == 4;
}
}  // namespace child_beside_its_reader
MISTAKE(child_beside_its_reader, "stream-race");

namespace host_node_before_its_copy {
void double_it(void* data) {
  int* values = static_cast<int*>(data);
  values[1] = 2 * values[0];  // HERE
}

bool run(bool mended) {
  int* data = on_gpu(0);
  int* host = pinned();
  add<<<1, 1>>>(data, 4);
  cudaGraph_t graph = new_graph();
  Node copy = nullptr;
  Node node = nullptr;
  const cudaHostNodeParams function{double_it, host};
  CHECK(cudaGraphAddMemcpyNode1D(&copy, graph, nullptr, 0, host, data, 4, any_way));  // HERE
  CHECK(cudaGraphAddHostNode(&node, graph, &copy, mended ? 1 : 0,
                             &function));  // SAYS No path of edges
  launch_twice(graph);
  return result(host + 1) == 8;
}
}  // namespace host_node_before_its_copy
MISTAKE(host_node_before_its_copy, "host-race");

// A wait node waits for the record that was the last when its graph was launched.
namespace waiting_graph_launched_first {
bool run(bool mended) {
  int* data = on_gpu(0);
  int* host = pinned();
  cudaEvent_t filled = event_on(0);
  cudaGraph_t graphs[] = {new_graph(), new_graph()};
  Node first = nullptr;
  Node node = nullptr;
  const cudaMemsetParams fill = all_to(data, 4);
  CHECK(cudaGraphAddMemsetNode(&first, graphs[0], nullptr, 0, &fill));  // HERE
  CHECK(cudaGraphAddEventRecordNode(&node, graphs[0], &first, 1, filled));
  CHECK(cudaGraphAddEventWaitNode(&first, graphs[1], nullptr, 0, filled));
  CHECK(cudaGraphAddMemcpyNode1D(&node, graphs[1], &first, 1, host, data, 4, any_way));  // HERE
  cudaStream_t streams[] = {stream_on(0), stream_on(0)};
  for (int i = 0; i < 2; ++i)
    CHECK(cudaGraphLaunch(instance_of(graphs[mended ? i : 1 - i]), streams[i]));
  return result(host) == 4;  // AVOIDS captured
}
}  // namespace waiting_graph_launched_first
MISTAKE(waiting_graph_launched_first, "stream-race");

namespace edges_in_a_circle {
bool run(bool mended) {
  cudaGraph_t graph = new_graph();
  Node first = nullptr;
  Node second = nullptr;
  CHECK(cudaGraphAddEmptyNode(&first, graph, nullptr, 0));
  CHECK(cudaGraphAddEmptyNode(&second, graph, &first, mended ? 0 : 1));
  add_edge(graph, second, first);
  cudaGraphExec_t executable = nullptr;
  CHECK(cudaGraphInstantiate(&executable, graph, 0));      // HERE
  return cudaGraphExecDestroy(executable) == cudaSuccess;  // SAYS form a cycle
}
}  // namespace edges_in_a_circle
MISTAKE(edges_in_a_circle, "cudaErrorInvalidValue");

namespace node_of_a_destroyed_graph {
bool run(bool mended) {
  int* data = on_gpu(0);
  cudaGraph_t graph = new_graph();
  Node node = nullptr;
  cudaMemsetParams fill = all_to(data, 4);
  CHECK(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  cudaGraphExec_t executable = nullptr;
  CHECK(cudaGraphInstantiate(&executable, graph, 0));
  if (!mended) CHECK(cudaGraphDestroy(graph));  // SAYS keep the graph
  fill.value = 5;
  CHECK(cudaGraphExecMemsetNodeSetParams(executable, node, &fill));  // HERE
  CHECK(cudaGraphLaunch(executable, nullptr));
  return result(data) == 5;
}
}  // namespace node_of_a_destroyed_graph
MISTAKE(node_of_a_destroyed_graph, "cudaErrorInvalidValue");

namespace memset_width_in_bytes {
bool run(bool mended) {
  int* data = on_gpu(0);
  cudaGraph_t graph = new_graph();
  Node node = nullptr;
  cudaMemsetParams fill = all_to(data, 4);
  if (!mended) fill.width = bytes;
  CHECK(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));  // HERE
  launch_twice(graph);
  return result(data + n - 1) == 4;
}
}  // namespace memset_width_in_bytes
MISTAKE(memset_width_in_bytes, "out-of-bounds");

namespace node_given_freed_memory {
bool run(bool mended) {
  int* data = nullptr;
  CHECK(cudaMalloc(&data, bytes));  // ALLOCATED
  cudaGraph_t graph = new_graph();
  Node node = nullptr;
  const cudaMemsetParams fill = all_to(data, 4);
  CHECK(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));  // HERE
  if (!mended) CHECK(cudaFree(data));                              // HERE
  launch_twice(graph);  // SAYS update the node's parameters
  const bool right = mended && result(data) == 4;
  if (mended) CHECK(cudaFree(data));
  return right;
}
}  // namespace node_given_freed_memory
MISTAKE(node_given_freed_memory, "use-after-free");

// ---- Memory that a graph allocates ----

namespace use_beside_the_allocation_node {
bool run(bool mended) {
  int* host = pinned();
  cudaGraph_t graph = new_graph();
  Node nodes[4];
  cudaMemAllocNodeParams memory = array_on(0);
  CHECK(cudaGraphAddMemAllocNode(&nodes[0], graph, nullptr, 0, &memory));  // HERE
  const cudaMemsetParams fill = all_to(static_cast<int*>(memory.dptr), 4);
  CHECK(cudaGraphAddMemsetNode(&nodes[1], graph, nodes, mended ? 1 : 0, &fill));  // HERE
  CHECK(cudaGraphAddMemcpyNode1D(&nodes[2], graph, nodes, 2, host, fill.dst, 4, cudaMemcpyDefault));
  CHECK(cudaGraphAddMemFreeNode(&nodes[3], graph, &nodes[2], 1, memory.dptr));
  launch_twice(graph);  // SAYS make each use depend on that node
  return result(host) == 4;
}
}  // namespace use_beside_the_allocation_node
MISTAKE(use_beside_the_allocation_node, "stream-ordered-memory");

namespace use_beside_the_free_node {
bool run(bool mended) {
  cudaGraph_t graph = new_graph();
  Node nodes[3];
  cudaMemAllocNodeParams memory = array_on(0);
  CHECK(cudaGraphAddMemAllocNode(&nodes[0], graph, nullptr, 0, &memory));   // ALLOCATED
  CHECK(cudaGraphAddMemFreeNode(&nodes[1], graph, nodes, 1, memory.dptr));  // HERE
  const cudaMemsetParams fill = all_to(static_cast<int*>(memory.dptr), 4);
  CHECK(cudaGraphAddMemsetNode(&nodes[2], graph, nodes, 1, &fill));  // HERE
  if (mended) add_edge(graph, nodes[2], nodes[1]);  // SAYS Make the free node depend
  launch_twice(graph);
  return cudaDeviceSynchronize() == cudaSuccess;
}
}  // namespace use_beside_the_free_node
MISTAKE(use_beside_the_free_node, "stream-ordered-memory");

namespace captured_free_beside_a_use {
bool run(bool mended) {
  int* scratch = nullptr;
  cudaStream_t origin = stream_on(0);
  cudaStream_t other = stream_on(0);
  begin(origin);
  CHECK(cudaMallocAsync(&scratch, bytes, origin));  // ALLOCATED
  follow(other, origin);
  CHECK(cudaMemsetAsync(scratch, 0, bytes, other));  // HERE
  if (mended) follow(origin, other);
  CHECK(cudaFreeAsync(scratch, origin));  // HERE
  follow(origin, other);
  launch_twice(recording_of(origin));  // SAYS In the capture, record an event
  return cudaDeviceSynchronize() == cudaSuccess;
}
}  // namespace captured_free_beside_a_use
MISTAKE(captured_free_beside_a_use, "stream-race");

// The address stays from one launch to the next, but not the contents.
namespace contents_of_the_last_launch {
__global__ void count(int* launches, int* scratch, bool starts_anew) {
  if (starts_anew || *launches == 0) *scratch = *launches;
  *launches = *scratch + 1;  // HERE
}

bool run(bool mended) {
  int* launches = on_gpu(0);
  int* scratch = nullptr;
  cudaStream_t stream = stream_on(0);
  begin(stream);
  CHECK(cudaMallocAsync(&scratch, bytes, stream));  // ALLOCATED
  count<<<1, 1, 0, stream>>>(launches, scratch, mended);
  CHECK(cudaFreeAsync(scratch, stream));
  launch_twice(recording_of(stream));
  return result(launches) == 2;
}
}  // namespace contents_of_the_last_launch
MISTAKE(contents_of_the_last_launch, "uninitialized-read");

namespace launched_again_before_the_free {
bool run(bool mended) {
  int* data = nullptr;
  cudaStream_t stream = stream_on(0);
  begin(stream);
  CHECK(cudaMallocAsync(&data, bytes, stream));  // HERE
  CHECK(cudaMemsetAsync(data, 1, bytes, stream));
  cudaGraphExec_t executable = end(stream);
  CHECK(cudaGraphLaunch(executable, stream));
  if (mended) CHECK(cudaFreeAsync(data, stream));
  CHECK(cudaGraphLaunch(executable, stream));  // HERE
  owned.push_back({data, cudaFree});
  return result(data) == 0x01010101;
}
}  // namespace launched_again_before_the_free
MISTAKE(launched_again_before_the_free, "cudaErrorInvalidValue");

// Peer access does not reach it.
namespace graph_memory_without_access {
__global__ void next(const int* in, int* out) { *out = *in + 1; }  // HERE

bool run(bool mended) {
  int* data = on_gpu(0);
  int* host = pinned();
  enable_peer(0, 1);
  cudaGraph_t graph = new_graph();
  Node nodes[4];
  const cudaMemAccessDesc access{{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtReadWrite};
  cudaMemAllocNodeParams memory = array_on(1);
  memory.accessDescs = &access;
  memory.accessDescCount = mended ? 1 : 0;
  CHECK(cudaGraphAddMemAllocNode(&nodes[0], graph, nullptr, 0, &memory));  // ALLOCATED
  const OneThread kernel(next, data, static_cast<int*>(memory.dptr));
  CHECK(cudaGraphAddKernelNode(&nodes[1], graph, &nodes[0], 1, &kernel));
  CHECK(cudaGraphAddMemcpyNode1D(&nodes[2], graph, &nodes[1], 1, host, kernel.to, 4,
                                 cudaMemcpyDefault));
  CHECK(cudaGraphAddMemFreeNode(&nodes[3], graph, &nodes[2], 1, memory.dptr));
  launch_twice(graph);  // SAYS accessDescs
  return result(host) == 1;
}
}  // namespace graph_memory_without_access
MISTAKE(graph_memory_without_access, "peer-access");

// ---- Correct idioms ----

// Every GPU has a branch, and an empty node joins them in each round.
namespace rounds_built_over_all_gpus {
__global__ void next(const int* in, int* out) { *out = *in + 1; }

bool run() {
  constexpr int rounds = 20;
  const int gpus = gpu_count();
  int* rows[] = {pinned(), pinned()};
  cudaGraph_t graph = new_graph();
  Node joined = nullptr;
  CHECK(cudaGraphAddEmptyNode(&joined, graph, nullptr, 0));
  for (int round = 0; round < rounds; ++round) {
    std::vector<Node> branches(gpus);
    for (int gpu = 0; gpu < gpus; ++gpu) {
      const Visit visit(gpu);
      const OneThread kernel(next, rows[round % 2] + (gpu + 1) % gpus, rows[1 - round % 2] + gpu);
      CHECK(cudaGraphAddKernelNode(&branches[gpu], graph, &joined, 1, &kernel));
    }
    CHECK(cudaGraphAddEmptyNode(&joined, graph, branches.data(), branches.size()));
  }
  launch_twice(graph);
  CHECK(cudaStreamSynchronize(nullptr));
  return rows[0][0] == 2 * rounds && rows[0][gpus - 1] == 2 * rounds;
}
}  // namespace rounds_built_over_all_gpus
IDIOM(rounds_built_over_all_gpus);

// Nodes that no edge orders can wait for each other, whichever was added first.
namespace branches_that_meet {
__global__ void wait_for(const int* flag, int* seen) {
  while (*static_cast<const volatile int*>(flag) == 0) {
  }
  *seen = 1;
}
__global__ void set(const int* /*unused*/, int* flag) { atomicExch(flag, 1); }

bool run() {
  int* flag = on_gpu(0);
  int* seen = on_gpu(0);
  cudaGraph_t graph = new_graph();
  Node root = nullptr;
  Node node = nullptr;
  const OneThread waiter(wait_for, flag, seen);
  const OneThread setter(set, nullptr, flag);
  CHECK(cudaGraphAddEmptyNode(&root, graph, nullptr, 0));
  CHECK(cudaGraphAddKernelNode(&node, graph, &root, 1, &waiter));
  CHECK(cudaGraphAddKernelNode(&node, graph, &root, 1, &setter));
  launch_twice(graph);
  return result(seen) == 1;
}
}  // namespace branches_that_meet
IDIOM(branches_that_meet);

// The host runs ahead of the launches, and of the frees between them.
namespace graph_memory_used_after_each_launch {
bool run() {
  int* host = pinned();
  int* data = nullptr;
  cudaStream_t stream = stream_on(0);
  begin(stream);
  CHECK(cudaMallocAsync(&data, bytes, stream));
  CHECK(cudaMemsetAsync(data, 0, bytes, stream));
  cudaGraphExec_t executable = end(stream);
  for (int round = 0; round < 6; ++round) {
    CHECK(cudaGraphLaunch(executable, stream));
    add<<<1, 1, 0, stream>>>(data, round);
    CHECK(cudaMemcpyAsync(host + round, data, sizeof(int), cudaMemcpyDeviceToHost, stream));
    CHECK(cudaFreeAsync(data, stream));
    if (round % 2 == 0) CHECK(cudaStreamSynchronize(stream));
  }
  return result(host + 5) == 5 && host[2] == 2;
}
}  // namespace graph_memory_used_after_each_launch
IDIOM(graph_memory_used_after_each_launch);

// Two halves of each slice lie between each other, and do not overlap.
namespace halves_of_a_box_in_two_streams {
bool run() {
  const cudaExtent whole = make_cudaExtent(sizeof(int), 4, 3);
  int* host = pinned();
  cudaMemcpy3DParms copy{};
  CHECK(cudaMalloc3D(&copy.srcPtr, whole));
  owned.push_back({copy.srcPtr.ptr, cudaFree});
  CHECK(cudaMemset3D(copy.srcPtr, 1, whole));
  copy.dstPtr = make_cudaPitchedPtr(host, sizeof(int), 1, whole.height);
  copy.extent = make_cudaExtent(sizeof(int), 2, 3);
  copy.kind = cudaMemcpyDeviceToHost;
  finish();
  for (const std::size_t y : {0, 2}) {
    copy.srcPos.y = copy.dstPos.y = y;
    CHECK(cudaMemcpy3DAsync(&copy, stream_on(0)));
  }
  return result(host + 11) == 0x01010101 && host[4] == 0x01010101 && host[12] == 0;
}
}  // namespace halves_of_a_box_in_two_streams
IDIOM(halves_of_a_box_in_two_streams);

// To wait for the stream of the launch is to wait for every GPU's nodes.
namespace fork_and_join_over_all_gpus {
struct Sums {
  int* parts;
  int gpus;
  int total;
};

void add_up(void* data) {
  Sums& sums = *static_cast<Sums*>(data);
  for (int gpu = 0; gpu < sums.gpus; ++gpu) sums.total += sums.parts[gpu];
}

bool run() {
  Sums sums{pinned(), gpu_count(), 0};
  std::vector<int*> counts(sums.gpus);
  for (int gpu = 0; gpu < sums.gpus; ++gpu) counts[gpu] = on_gpu(gpu);
  cudaStream_t origin = stream_on(0);
  cudaEvent_t begun = event_on(0);
  begin(origin);
  CHECK(cudaEventRecord(begun, origin));
  for (int gpu = 0; gpu < sums.gpus; ++gpu) {
    const Visit visit(gpu);
    cudaStream_t stream = stream_on(gpu);
    CHECK(cudaStreamWaitEvent(stream, begun));
    add<<<1, 1, 0, stream>>>(counts[gpu], 1);
    CHECK(cudaMemcpyAsync(sums.parts + gpu, counts[gpu], 4, cudaMemcpyDeviceToHost, stream));
    follow(origin, stream, gpu);
  }
  CHECK(cudaLaunchHostFunc(origin, add_up, &sums));
  cudaGraphExec_t executable = end(origin);
  for (int launch = 0; launch < 3; ++launch) CHECK(cudaGraphLaunch(executable, origin));
  CHECK(cudaStreamSynchronize(origin));
  return sums.total == (1 + 2 + 3) * sums.gpus && sums.parts[sums.gpus - 1] == 3;
}
}  // namespace fork_and_join_over_all_gpus
IDIOM(fork_and_join_over_all_gpus);

namespace all_destroyed_while_it_runs {
bool run() {
  int* total = on_gpu(0);
  for (int round = 0; round < 200; ++round) {
    cudaStream_t stream = nullptr;
    CHECK(cudaStreamCreate(&stream));
    begin(stream);
    add<<<1, 1, 0, stream>>>(total, round);
    cudaGraph_t graph = recording_of(stream);
    CHECK(cudaStreamDestroy(stream));
    cudaGraphExec_t executable = nullptr;
    CHECK(cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
    CHECK(cudaGraphDestroy(graph));
    CHECK(cudaGraphLaunch(executable, nullptr));
    CHECK(cudaGraphExecDestroy(executable));
  }
  return result(total) == 199 * 200 / 2;
}
}  // namespace all_destroyed_while_it_runs
IDIOM(all_destroyed_while_it_runs);

// A library allocates in the middle of its caller's capture, and asks about it first.
namespace relaxed_for_a_moment {
bool run() {
  const Counting c;
  cudaStreamCaptureStatus status{};
  cudaGraph_t graph = nullptr;
  CHECK(cudaStreamGetCaptureInfo(c.origin, &status, nullptr, &graph));
  std::size_t nodes = 0;
  CHECK(cudaGraphGetNodes(graph, nullptr, &nodes));

  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  CHECK(cudaThreadExchangeStreamCaptureMode(&mode));
  int* host = pinned();
  CHECK(cudaThreadExchangeStreamCaptureMode(&mode));
  CHECK(cudaMemcpyAsync(host, c.total, 4, cudaMemcpyDeviceToHost, c.origin));
  return status == cudaStreamCaptureStatusActive && nodes == 1 && c.after_two_replays() == 2 &&
         *host == 2;
}
}  // namespace relaxed_for_a_moment
IDIOM(relaxed_for_a_moment);

namespace launch_in_the_default_stream {
bool run(bool mended) {
  int* total = on_gpu(0);
  cudaStream_t stream = stream_on(0, cudaStreamNonBlocking);
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));  // HERE
  add<<<1, 1, 0, mended ? stream : nullptr>>>(total, 1);               // HERE
  cudaGraphExec_t executable = end(stream);
  finish();
  CHECK(cudaGraphLaunch(executable, stream));
  CHECK(cudaGraphLaunch(executable, stream));
  return result(total) == 2;
}
}  // namespace launch_in_the_default_stream
WARNING(launch_in_the_default_stream, "outside-capture");

namespace fill_in_a_stream_that_was_not_forked {
bool run(bool mended) {
  const Counting c;
  CHECK(cudaMemsetAsync(c.total, 0, sizeof(int), mended ? c.origin : c.other));  // HERE
  cudaGraphExec_t executable = end(c.origin);  // SAYS make its own stream wait
  finish();
  return c.after_two_replays(executable) == 0;
}
}  // namespace fill_in_a_stream_that_was_not_forked
WARNING(fill_in_a_stream_that_was_not_forked, "outside-capture");

namespace copy_beside_the_capture {
bool run(bool mended) {
  int* host = pinned();
  const Counting c;
  cudaStream_t stream = mended ? c.origin : c.other;
  CHECK(cudaMemcpyAsync(host, c.total, sizeof(int), cudaMemcpyDeviceToHost, stream));  // HERE
  cudaGraphExec_t executable = end(c.origin);
  finish();
  return c.after_two_replays(executable) == 2 && *host == 2;
}
}  // namespace copy_beside_the_capture
WARNING(copy_beside_the_capture, "outside-capture");

namespace other_work_during_a_capture {
bool run() {
  int* aside = on_gpu(0);
  const Counting c;
  std::thread([&] { add<<<1, 1, 0, c.other>>>(aside, 1); }).join();
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  CHECK(cudaThreadExchangeStreamCaptureMode(&mode));
  add<<<1, 1, 0, c.other>>>(aside, 2);
  CHECK(cudaThreadExchangeStreamCaptureMode(&mode));
  return c.after_two_replays() == 2 && result(aside) == 3;
}
}  // namespace other_work_during_a_capture
IDIOM(other_work_during_a_capture);

int main(int argc, char** argv) { return catalogue::main(argc, argv); }
