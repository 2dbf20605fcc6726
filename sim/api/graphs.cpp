// The CUDA API: graphs, and the edges between their nodes.
#include <algorithm>
#include <utility>

#include "api/graph_handles.hpp"

using namespace manygpu::sim;

namespace {

// Without a `list`, gives only the count. Otherwise `count` comes in as the length of the list.
void hand_out(std::vector<Edge> ends, cudaGraphNode_t* list, cudaGraphEdgeData* edge_data,
              std::size_t* count) {
  require(edge_data == nullptr || list != nullptr, cudaErrorInvalidValue,
          "Edge data can be requested only together with a list of nodes.");
  const std::size_t room = result(count);
  *count = list == nullptr ? ends.size() : std::min(room, ends.size());
  if (list == nullptr) return;
  ends.resize(room);
  require(edge_data != nullptr || std::ranges::all_of(ends, is_ordinary, &Edge::data),
          cudaErrorLossyQuery, "Some edges have data. Pass a list for that too.");
  std::ranges::transform(ends, list, &Edge::node);
  if (edge_data != nullptr) std::ranges::transform(ends, edge_data, &Edge::data);
}

template <class Wanted>
std::vector<Edge> nodes_where(const Graph& graph, Wanted wanted) {
  std::vector<Edge> found;
  for (const auto& [handle, node] : graph.nodes()) {
    if (wanted(node)) found.push_back({handle});
  }
  return found;
}

// Calls `change` with each edge that the lists describe, and the edges that its target has.
template <class Change>
void change_edges(Call& call, Graph& graph, DependencyList from, const cudaGraphNode_t* to,
                  Change change) {
  require((from.nodes != nullptr && to != nullptr) || from.count == 0, cudaErrorInvalidValue,
          "A list is null, but the count is not 0.");
  for (std::size_t i = 0; i < from.count; ++i) {
    GraphNode& target = node_in(call, graph, to[i]);
    const DependencyList one{from.nodes + i, 1, from.data != nullptr ? from.data + i : nullptr};
    const Edge edge = edges_from(call, graph, one, target.work.type()).front();
    require(edge.node != to[i], cudaErrorInvalidValue, "A node cannot depend on itself.");
    change(edge, target.after);
  }
}

}  // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return api(__func__, [&](Call& call) {
    require_flags(flags, 0);
    cudaGraph_t& handle = result(graph);
    handle = call.sim().graphs.give_to_program(call.sim().graphs.make());
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t original) {
  return api(__func__, [&](Call& call) {
    cudaGraph_t& handle = result(clone);
    const Graph& found = graph_at(call, original);
    forbid_with_memory_nodes(found, "be cloned");
    handle = call.sim().graphs.give_to_program(found.clone());
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* node, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  return api(__func__, [&](Call& call) {
    holder_of(call, original);
    const std::vector<Edge> twins = nodes_where(
        graph_at(call, clone), [=](const GraphNode& each) { return each.original == original; });
    require(!twins.empty(), cudaErrorInvalidValue, "No node of this graph is a clone of that one.");
    result(node) = twins.front().node;
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api(__func__, [&](Call& call) {
    forbid_during_capture(call, graph_at(call, graph));
    require(call.sim().graphs.take_from_program(graph), cudaErrorInvalidValue,
            "This is a child graph, which is destroyed with its parent.");
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return api(__func__, [&](Call& call) {
    Graph& graph = holder_of(call, node);
    forbid_during_capture(call, graph);
    forbid_with_memory_nodes(graph, "lose nodes");
    graph.remove(node);
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, std::size_t* count) {
  return api(__func__, [&](Call& call) {
    const auto any = [](const GraphNode& /*node*/) { return true; };
    hand_out(nodes_where(graph_at(call, graph), any), nodes, nullptr, count);
  });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, std::size_t* count) {
  return api(__func__, [&](Call& call) {
    const auto is_root = [](const GraphNode& node) { return node.after.empty(); };
    hand_out(nodes_where(graph_at(call, graph), is_root), nodes, nullptr, count);
  });
}

// ---- Edges ----

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* edge_data, std::size_t* count) {
  return api(__func__, [&](Call& call) {
    require((from == nullptr) == (to == nullptr), cudaErrorInvalidValue,
            "Pass lists for both ends of the edges, or no list at all.");
    std::vector<Edge> sources;
    std::vector<Edge> targets;
    for (const auto& [handle, node] : graph_at(call, graph).nodes()) {
      sources.insert(sources.end(), node.after.begin(), node.after.end());
      targets.resize(sources.size(), {handle});
    }
    std::size_t room = result(count);
    hand_out(std::move(sources), from, edge_data, &room);
    hand_out(std::move(targets), to, nullptr, count);
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         cudaGraphEdgeData* edge_data, std::size_t* count) {
  return api(__func__,
             [&](Call& call) { hand_out(node_at(call, node).after, nodes, edge_data, count); });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                           cudaGraphEdgeData* edge_data, std::size_t* count) {
  return api(__func__, [&](Call& call) {
    hand_out(holder_of(call, node).dependents_of(node), nodes, edge_data, count);
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* edge_data,
                                     std::size_t count) {
  return api(__func__, [&](Call& call) {
    const auto add = [](const Edge& edge, std::vector<Edge>& edges) {
      require(std::ranges::find(edges, edge.node, &Edge::node) == edges.end(),
              cudaErrorInvalidValue, "The graph has that edge already.");
      edges.push_back(edge);
    };
    change_edges(call, graph_at(call, graph), {from, count, edge_data}, to, add);
  });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to,
                                        const cudaGraphEdgeData* edge_data, std::size_t count) {
  return api(__func__, [&](Call& call) {
    const auto remove = [](const Edge& edge, std::vector<Edge>& edges) {
      const auto found = std::ranges::find(edges, edge.node, &Edge::node);
      require(found != edges.end(), cudaErrorInvalidValue, "The graph has no such edge.");
      edges.erase(found);
    };
    Graph& found = graph_at(call, graph);
    forbid_with_memory_nodes(found, "lose edges");
    change_edges(call, found, {from, count, edge_data}, to, remove);
  });
}
