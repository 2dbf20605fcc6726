// The CUDA API: memory that graphs allocate.
#include "api/graph_memory.hpp"

#include <cstdint>
#include <map>
#include <span>
#include <utility>

#include "api/pools.hpp"
#include "checks/bounds.hpp"
#include "runtime/graph_memory.hpp"
#include "runtime/memory_operations.hpp"

using namespace manygpu::sim;

namespace {

// A GPU keeps the memory of its graphs until it is trimmed.
const std::shared_ptr<Pool>& graph_pool(Call& call, int gpu) {
  std::shared_ptr<Pool>& pool = call.sim().graph_pools[call.gpu(gpu).number];
  if (pool == nullptr) {
    pool = std::make_shared<Pool>(Pool{.handle = nullptr, .source = {gpu}});
    pool->release_threshold = UINT64_MAX;
  }
  return pool;
}

// With the queued launches and frees counted.
Pool& settled_graph_pool(Call& call, int gpu) {
  Pool& pool = *graph_pool(call, gpu);
  call.sim().scheduler.run_ahead(call.entry(), all_work(call.sim().gpus));
  return pool;
}

bool is_high_mark(cudaGraphMemAttributeType attribute) {
  return attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
}

// Only the address. The memory exists once a launch has reached the node.
Allocation& reserve_address(Call& call, int gpu, std::size_t bytes) {
  Machine& sim = call.sim();
  Allocation* memory = bytes <= sim.topology.memory_per_gpu()
                           ? sim.memory.allocate(MemoryKind::device, bytes, gpu, call.site())
                           : nullptr;
  if (memory == nullptr) {
    throw Failure{cudaErrorMemoryAllocation, text("GPU ", gpu, " cannot hold ", size_text(bytes),
                                                  ". Set memory= in MANYGPU_SIM for more.")};
  }
  memory->pool = graph_pool(call, gpu);
  memory->in_a_graph = true;
  memory->allocator.activity = sim.journal.add_uncounted(
      {.kind = Activity::Kind::allocation, .name = call.name(), .site = call.site(), .done = true});
  return *memory;
}

Failure about_graph_memory(Call& call, const Allocation& memory, std::string cause) {
  const Side node{"allocate", memory.site, call.thread().actor.activity, "a node of a graph"};
  return {cudaErrorInvalidValue, std::move(cause), {node}};
}

}  // namespace

Work manygpu::sim::allocation_work(Call& call, const Graph& graph,
                                   cudaMemAllocNodeParams& parameters) {
  const cudaMemPoolProps& properties = parameters.poolProps;
  require(properties.allocType == cudaMemAllocationTypePinned, cudaErrorInvalidValue,
          "poolProps.allocType must be cudaMemAllocationTypePinned.");
  require(names_a_gpu(call, properties.location), cudaErrorInvalidValue,
          "poolProps.location names no GPU.");
  require(parameters.bytesize > 0, cudaErrorInvalidValue, "bytesize is 0.");
  require(parameters.accessDescs != nullptr || parameters.accessDescCount == 0,
          cudaErrorInvalidValue, "accessDescs is null, but its length is not 0.");
  const int gpu = properties.location.id;
  const std::span wishes(parameters.accessDescs, parameters.accessDescCount);
  Places access = just(gpu);
  for (const cudaMemAccessDesc& wish : wishes) {
    access = access_after(call, *graph_pool(call, gpu), access, wish);
  }

  Allocation& allocation = reserve_address(call, gpu, parameters.bytesize);
  allocation.of_graph = std::make_unique<GraphOwnership>(GraphOwnership{graph.handle(), access});
  parameters.dptr = pointer_to(allocation.base);
  const std::shared_ptr<Allocation> memory = hold_address(allocation);
  return {[memory] { return std::make_unique<AllocateInGraph>(memory); },
          {.kind = Activity::Kind::allocation},
          AllocationNode{memory, properties, {wishes.begin(), wishes.end()}}};
}

Work manygpu::sim::free_work(Call& call, const Graph& graph, const void* pointer) {
  Allocation* found = call.sim().memory.in_arena(address_of(pointer));
  if (found == nullptr || found->base != address_of(pointer) || found->of_graph == nullptr) {
    throw Failure{cudaErrorInvalidValue,
                  "A graph can free only what a graph has allocated. Free other memory outside."};
  }
  GraphOwnership& ownership = *found->of_graph;
  std::set<cudaGraph_t>& freed_by = ownership.freed_by;
  if (freed_by.contains(graph.handle()) || freed_by.contains(ownership.allocated_by) ||
      (graph.handle() == ownership.allocated_by && !freed_by.empty())) {
    throw about_graph_memory(call, *found, "Another node frees this memory already.");
  }
  freed_by.insert(graph.handle());
  const std::shared_ptr<Allocation> memory = hold_address(*found);
  return {[memory] { return std::make_unique<FreeInStream>(*memory); },
          {.kind = Activity::Kind::release},
          FreeNode{memory}};
}

void* manygpu::sim::capture_allocation(Call& call, Stream& stream, const Graph& graph,
                                       const Pool& pool, std::size_t bytes) {
  const int home = pool.source.place.value_or(on_host);
  if (home == on_host || pool.source.managed)
    abi::refuse("a graph that allocates host or managed memory");
  if (bytes == 0) return nullptr;
  std::vector<cudaMemAccessDesc> access;
  for (const Gpu& gpu : call.sim().gpus) {
    if (gpu.number == home || (pool.access & just(gpu.number)) == 0) continue;
    access.push_back({{cudaMemLocationTypeDevice, gpu.number}, cudaMemAccessFlagsProtReadWrite});
  }
  cudaMemAllocNodeParams parameters{{}, access.data(), access.size(), bytes, nullptr};
  parameters.poolProps.allocType = cudaMemAllocationTypePinned;
  parameters.poolProps.location = {cudaMemLocationTypeDevice, home};
  call.queue_or_capture(stream, allocation_work(call, graph, parameters));
  return parameters.dptr;
}

void manygpu::sim::note_launch_of_memory_nodes(Call& call, ExecutableGraph& executable) {
  const bool frees_first = (executable.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0;
  // A launch that fails changes nothing.
  std::map<GraphOwnership*, bool> afterwards;
  const auto set_outstanding = [&](const Allocation& memory, bool outstanding) {
    GraphOwnership* ownership = memory.of_graph.get();
    return std::exchange(afterwards.try_emplace(ownership, ownership->outstanding).first->second,
                         outstanding);
  };
  for (const Step& step : executable.steps()) {
    const auto* allocation = step.work.as<AllocationNode>();
    if (allocation != nullptr && set_outstanding(*allocation->memory, true) && !frees_first) {
      throw about_graph_memory(call, *allocation->memory,
                               "What the last launch allocated has not been freed. Free it, or "
                               "instantiate with cudaGraphInstantiateFlagAutoFreeOnLaunch.");
    }
    const auto* free = step.work.as<FreeNode>();
    if (free != nullptr && !set_outstanding(*free->memory, false)) {
      throw about_graph_memory(
          call, *free->memory,
          "The graph frees memory that is not allocated. Launch the graph that "
          "allocates it first, and again after each free.");
    }
  }
  for (const auto& [ownership, outstanding] : afterwards) ownership->outstanding = outstanding;
}

void manygpu::sim::note_free_of_graph_memory(Call& call, Allocation& memory) {
  if (std::exchange(memory.of_graph->outstanding, false)) return;
  if (memory.freed && call.sim().settings.check) {
    report_double_free(call.sim().findings, memory, call.side("free"));
  }
  throw about_graph_memory(call, memory,
                           "A graph's memory can be freed once after each launch, and only if the "
                           "graph does not free it itself.");
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return api(__func__, [&](Call& call) { settled_graph_pool(call, device).trim_to(0); });
}

// As on hardware, memory counts as used until it is trimmed.
cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return api(__func__, [&](Call& call) {
    const Pool::Gauge& reserved = settled_graph_pool(call, device).reserved;
    require(
        attribute >= cudaGraphMemAttrUsedMemCurrent && attribute <= cudaGraphMemAttrReservedMemHigh,
        cudaErrorInvalidValue, "There is no such attribute.");
    result(static_cast<std::uint64_t*>(value)) =
        is_high_mark(attribute) ? reserved.high : reserved.current;
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return api(__func__, [&](Call& call) {
    Pool::Gauge& reserved = settled_graph_pool(call, device).reserved;
    require(is_high_mark(attribute) && given(static_cast<const std::uint64_t*>(value)) == 0,
            cudaErrorInvalidValue, "Only a high watermark can be set, and only to 0.");
    reserved.high = 0;
  });
}
