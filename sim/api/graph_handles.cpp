#include "api/graph_handles.hpp"

#include <algorithm>
#include <set>

#include "api/capturing.hpp"

namespace manygpu::sim {
namespace {

void require_edge_data(const cudaGraphEdgeData& data, cudaGraphNodeType from,
                       cudaGraphNodeType to) {
  require(data.type <= cudaGraphDependencyTypeProgrammatic && data.to_port == 0 &&
              data.from_port <= cudaGraphKernelNodePortLaunchCompletion &&
              std::ranges::count(data.reserved, 0) == std::ssize(data.reserved),
          cudaErrorInvalidValue, "There is no such edge. Start from a zeroed cudaGraphEdgeData.");
  require(is_ordinary(data) || (from == cudaGraphNodeTypeKernel &&
                                (to == from || data.type == cudaGraphDependencyTypeDefault)),
          cudaErrorInvalidValue, "Only edges between kernel nodes can be programmatic.");
}

}  // namespace

Graph& graph_at(Call& call, cudaGraph_t handle) {
  Graph* graph = call.sim().graphs.find(handle);
  if (graph != nullptr) return *graph;
  throw Failure{cudaErrorInvalidValue,
                "This graph was never created or captured, or has been destroyed."};
}

Graph& holder_of(Call& call, cudaGraphNode_t node) {
  Graph* graph = call.sim().graphs.holder_of(node);
  if (graph != nullptr) return *graph;
  throw Failure{cudaErrorInvalidValue,
                "No graph has this node. A node lasts only as long as its graph, so keep the graph "
                "while you use its nodes."};
}

GraphNode& node_at(Call& call, cudaGraphNode_t handle) {
  return holder_of(call, handle).at(handle);
}

GraphNode& node_in(Call& call, Graph& graph, cudaGraphNode_t handle) {
  require(&holder_of(call, handle) == &graph, cudaErrorInvalidValue,
          "A node belongs to another graph. For a clone, cudaGraphNodeFindInClone finds the "
          "corresponding node.");
  return graph.at(handle);
}

ExecutableGraph& executable_at(Call& call, cudaGraphExec_t handle) {
  const auto found = call.sim().executables.find(handle);
  require(found != call.sim().executables.end(), cudaErrorInvalidValue,
          "This executable graph was never instantiated, or has been destroyed.");
  return found->second;
}

Step& step_at(Call& call, cudaGraphExec_t executable, cudaGraphNode_t node) {
  holder_of(call, node);
  Step* step = executable_at(call, executable).find(node);
  if (step != nullptr) return *step;
  throw Failure{cudaErrorInvalidValue,
                "The node was not in the graph that this one was instantiated from, at that time."};
}

void require_type(const Work& work, cudaGraphNodeType type) {
  if (work.type() == type) return;
  throw Failure{cudaErrorInvalidValue, text("The call is for ", name_of(type), "s, and not for ",
                                            name_of(work.type()), "s such as this one.")};
}

std::vector<Edge> edges_from(Call& call, Graph& graph, DependencyList list,
                             cudaGraphNodeType type) {
  require(list.nodes != nullptr || list.count == 0, cudaErrorInvalidValue,
          "The list of dependencies is null, but its length is not 0.");
  std::vector<Edge> edges;
  std::set<cudaGraphNode_t> seen;
  for (std::size_t i = 0; i < list.count; ++i) {
    const Edge edge{list.nodes[i], list.data != nullptr ? list.data[i] : cudaGraphEdgeData{}};
    require_edge_data(edge.data, node_in(call, graph, edge.node).work.type(), type);
    require(seen.insert(edge.node).second, cudaErrorInvalidValue,
            "A node is in the list of dependencies twice.");
    edges.push_back(edge);
  }
  return edges;
}

bool is_ordinary(const cudaGraphEdgeData& data) { return data.type == 0 && data.from_port == 0; }

const char* name_of(cudaGraphNodeType type) {
  switch (type) {
    case cudaGraphNodeTypeKernel:
      return "kernel node";
    case cudaGraphNodeTypeMemcpy:
      return "memcpy node";
    case cudaGraphNodeTypeMemset:
      return "memset node";
    case cudaGraphNodeTypeHost:
      return "host node";
    case cudaGraphNodeTypeGraph:
      return "child graph node";
    case cudaGraphNodeTypeWaitEvent:
      return "event wait node";
    case cudaGraphNodeTypeEventRecord:
      return "event record node";
    case cudaGraphNodeTypeMemAlloc:
      return "allocation node";
    case cudaGraphNodeTypeMemFree:
      return "free node";
    default:
      return "empty node";
  }
}

void forbid_during_capture(Call& call, const Graph& graph) {
  if (const Capture* capture = call.sim().captures.into(graph)) {
    throw capture_failure(*capture, cudaErrorIllegalState,
                          "This graph is still being captured. Call cudaStreamEndCapture first.");
  }
}

void forbid_with_memory_nodes(const Graph& graph, const char* what) {
  if (!graph.has_memory_nodes()) return;
  throw Failure{cudaErrorNotSupported,
                text("A graph that allocates or frees memory cannot ", what, ".")};
}

}  // namespace manygpu::sim
