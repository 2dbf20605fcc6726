// The CUDA API: launching kernels, and asking about them.
#include <algorithm>
#include <climits>
#include <utility>

#include "api/call.hpp"
#include "api/capturing.hpp"
#include "api/events.hpp"
#include "api/launch_attributes.hpp"
#include "api/launching.hpp"
#include "api/loading.hpp"
#include "api/properties.hpp"
#include "checks/placement.hpp"
#include "execution/builtins.hpp"
#include "library/one_sided.hpp"
#include "runtime/joint_operation.hpp"
#include "runtime/kernel.hpp"
#include "runtime/memory_operations.hpp"

using namespace manygpu::sim;
using manygpu::abi::LaunchConfig;

namespace {

// Asking about a kernel loads it too.
const RegisteredKernel& loaded_kernel_at(Call& call, const void* function) {
  const RegisteredKernel& kernel = kernel_at(call, function);
  load_kernel(call, function, kernel);
  return kernel;
}

std::size_t most_shared_bytes(Call& call, const void* function) {
  const Gpu& gpu = call.gpu();
  const auto raised = gpu.dynamic_shared_limits.find(function);
  if (raised != gpu.dynamic_shared_limits.end() && call.rules().shared_memory_needs_opt_in)
    return raised->second;
  return shared_per_block(call.sim().topology, gpu.number);
}

void require_shape(const Rules& rules, dim3 grid, dim3 block, unsigned max_threads) {
  require(volume(grid) > 0 && volume(block) > 0, cudaErrorInvalidValue,
          "The launch has no blocks or no threads. Leave it out for a GPU that has no work.");
  const bool fits_gpu = block.x <= max_threads_per_block && block.y <= max_threads_per_block &&
                        block.z <= rules.most_threads_in_z &&
                        volume(block) <= max_threads_per_block;
  if (!fits_gpu || volume(block) > max_threads) {
    throw Failure{fits_gpu ? rules.error_beyond_launch_bounds : rules.error_beyond_gpu_limits,
                  text("A block of this kernel has at most ", max_threads, " threads, and at most ",
                       rules.most_threads_in_z, " in z. ",
                       fits_gpu ? "Its __launch_bounds__ set this limit."
                                : "The order is <<<blocks, threads>>>.")};
  }
  if (grid.x > INT_MAX || std::max(grid.y, grid.z) > rules.most_blocks_in_y_and_z) {
    throw Failure{rules.error_beyond_gpu_limits,
                  text("A grid has at most 2^31 - 1 blocks in x, and ",
                       rules.most_blocks_in_y_and_z, " in y and in z.")};
  }
  if (std::max({std::uint64_t{grid.x} * block.x, std::uint64_t{grid.y} * block.y,
                std::uint64_t{grid.z} * block.z}) > rules.most_threads_along_grid) {
    throw Failure{
        rules.error_beyond_gpu_limits,
        text("A grid has at most ", rules.most_threads_along_grid,
             " threads in each dimension. Launch fewer blocks, with a grid-stride loop.")};
  }
}

void require_valid(Call& call, const LaunchConfig& config, const Gpu& gpu, const void* function,
                   unsigned max_threads) {
  const dim3 grid = config.grid;
  const dim3 block = config.block;
  require_shape(call.rules(), grid, block, max_threads);
  if (const std::size_t most = most_shared_bytes(call, function); config.shared_bytes > most) {
    throw Failure{cudaErrorInvalidValue,
                  text("That is too much dynamic shared memory. ",
                       call.rules().shared_memory_needs_opt_in
                           ? "For more than 48 KiB, opt in with cudaFuncSetAttribute."
                           : text("A block has at most ", size_text(most), "."))};
  }
  const Occupancy occupancy(call.sim().topology.shape_of(gpu.number), volume(block),
                            config.shared_bytes, call.sim().executor.view.warps);
  if (config.cooperative && volume(grid) > occupancy.blocks) {
    throw Failure{
        cudaErrorCooperativeLaunchTooLarge,
        text("Only ", occupancy.blocks, " such blocks can be resident. Size the grid with ",
             "cudaOccupancyMaxActiveBlocksPerMultiprocessor.")};
  }
}

// On one multiprocessor.
int resident_blocks(Call& call, const void* function, int block_size, std::size_t shared_bytes) {
  require(block_size > 0, cudaErrorInvalidValue, "The block has no threads.");
  const bool fits = std::cmp_less_equal(block_size, loaded_kernel_at(call, function).max_threads) &&
                    shared_bytes <= most_shared_bytes(call, function);
  const Occupancy occupancy(call.sim().topology.shape_of(call.gpu().number), block_size,
                            shared_bytes, call.sim().executor.view.warps);
  return fits ? occupancy.blocks_per_multiprocessor : 0;
}

Stream& stream_of_current_gpu(Call& call, cudaStream_t handle) {
  const int gpu = call.gpu().number;
  Stream& stream = call.stream(handle);
  if (stream.gpu == gpu) return stream;
  if (call.sim().settings.check) {
    report_wrong_device(call.sim().findings, {"stream", stream.gpu, stream.created},
                        "the current device is", gpu, call.side("use"));
  }
  throw Failure{cudaErrorInvalidResourceHandle, "The stream belongs to another GPU."};
}

void queue_kernel(Call& call, Stream& stream, Recipe kernel, Activity activity,
                  NodeDetails details = LibraryNode{}) {
  activity.peers = call.sim().topology.peers_of(call.gpu().number);
  activity.urgent = stream.priority < default_priority && capture_of(call, stream) == nullptr;
  call.queue_or_capture(stream, {std::move(kernel), std::move(activity), std::move(details)});
}

Activity activity_of(const RegisteredKernel& kernel, const LaunchConfig& config) {
  return {.kind = Activity::Kind::kernel,
          .name = kernel.name,
          .blocks = volume(config.grid),
          .threads_per_block = static_cast<std::uint32_t>(volume(config.block)),
          .cooperative = config.cooperative};
}

void launch(Call& call, const void* function, const RegisteredKernel& kernel,
            const LaunchConfig& config, const Arguments& arguments) {
  Stream& stream = stream_of_current_gpu(call, config.stream);
  bool loads_now = false;
  try {
    loads_now = load_kernel(call, function, kernel);
    require_valid(call, config, call.gpu(), function, kernel.max_threads);
  } catch (const Failure& failure) {
    Capture* capture = capture_of(call, stream);
    if (capture == nullptr) throw;
    throw break_capture(call, *capture, failure.error, failure.cause);
  }
  // A captured kernel is loaded before its graph is launched.
  const bool checked_now = call.sim().settings.check && capture_of(call, stream) == nullptr;
  const bool may_hang = loads_now && checked_now;
  Stream* const overlaps = config.may_start_early && checked_now ? &stream : nullptr;
  queue_kernel(
      call, stream,
      [config, arguments, may_hang, overlaps, &gpu = call.gpu()] {
        auto operation = std::make_unique<Kernel>(config, arguments);
        if (may_hang) operation->load_lazily(gpu);
        if (overlaps != nullptr) operation->overlap_last_kernel(gpu, *overlaps);
        return operation;
      },
      activity_of(kernel, config), KernelNode{function, config, arguments});
}

cudaError_t launch_by_address(const char* name, const void* function, const LaunchConfig& config,
                              void** arguments) {
  return api(name, [&](Call& call) {
    launch(call, function, kernel_at(call, function), config,
           bind_arguments(call, function, arguments));
  });
}

}  // namespace

const RegisteredKernel& manygpu::sim::kernel_at(Call& call, const void* function) {
  const auto found = call.sim().kernels.find(function);
  require(found != call.sim().kernels.end(), cudaErrorInvalidResourceHandle,
          "The pointer is not to a __global__ function.");
  return found->second;
}

Arguments manygpu::sim::bind_arguments(Call& call, const void* function, void** addresses) {
  const RegisteredKernel& kernel = kernel_at(call, function);
  const std::size_t count = kernel.argument_offsets.size() - 1;
  if (count > 0 &&
      (addresses == nullptr || std::count(addresses, addresses + count, nullptr) > 0)) {
    throw Failure{cudaErrorInvalidValue, text("The kernel takes ", count_of(count, "argument"),
                                              ", and needs an array with the address of each. For "
                                              "a pointer, that is the pointer's own address.")};
  }
  return Arguments(kernel.bind(function, addresses));
}

Work manygpu::sim::kernel_work(Call& call, const KernelNode& launch) {
  const RegisteredKernel& kernel = loaded_kernel_at(call, launch.function);
  require_valid(call, launch.config, call.gpu(), launch.function, kernel.max_threads);
  return {[launch] { return std::make_unique<Kernel>(launch.config, launch.arguments); },
          activity_of(kernel, launch.config), launch};
}

cudaError_t manygpu::abi::launch(const void* function, const char* name, const LaunchConfig& config,
                                 Closure closure) {
  const Arguments arguments(closure);
  return api("a kernel launch", [&](Call& call) {
    // A launch from a static initialiser may come before its kernel is registered.
    const RegisteredKernel unregistered{nullptr, name, max_threads_per_block};
    const bool known = call.sim().kernels.contains(function);
    ::launch(call, function, known ? kernel_at(call, function) : unregistered, config, arguments);
  });
}

void manygpu::abi::register_kernel(const void* function,
                                   Closure (*bind)(const void* function, void** arguments),
                                   const char* name, unsigned max_threads,
                                   std::initializer_list<std::size_t> offsets) {
  const Entry entry(machine().hosts);
  machine().kernels[function] = {bind, name, std::min(max_threads, max_threads_per_block), offsets};
}

cudaError_t manygpu::sim::launch_library_kernel(cudaStream_t stream, LibraryKernel kernel) {
  return api("a library's kernel", [&](Call& call) {
    Activity activity{.kind = Activity::Kind::kernel, .name = kernel.name};
    queue_kernel(
        call, stream_of_current_gpu(call, stream),
        [kernel = std::move(kernel)] { return std::make_unique<LibraryWork>(kernel); },
        std::move(activity));
  });
}

cudaError_t manygpu::sim::launch_joint_work(cudaStream_t stream, const std::string& name,
                                            std::function<std::unique_ptr<JointWork>()> make) {
  return api("a library's kernel", [&](Call& call) {
    queue_kernel(call, stream_of_current_gpu(call, stream),
                 [make = std::move(make)] { return std::make_unique<JointOperation>(make()); },
                 {.kind = Activity::Kind::kernel, .name = name});
  });
}

cudaError_t manygpu::sim::launch_library_thread(cudaStream_t stream, const std::string& name,
                                                std::function<void()> body) {
  using Body = std::function<void()>;
  const Arguments arguments({.arguments = new Body(std::move(body)),
                             .bytes = 0,
                             .call = [](void* own) { (*static_cast<Body*>(own))(); },
                             .destroy = [](void* own) { delete static_cast<Body*>(own); }});
  return api("a library's kernel", [&](Call& call) {
    queue_kernel(call, stream_of_current_gpu(call, stream),
                 [arguments] { return std::make_unique<Kernel>(LaunchConfig{}, arguments); },
                 {.kind = Activity::Kind::kernel, .name = name, .blocks = 1});
  });
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             std::size_t shared_bytes, cudaStream_t stream) {
  return launch_by_address(__func__, kernel, {grid, block, shared_bytes, stream}, arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        std::size_t shared_bytes, cudaStream_t stream) {
  return launch_by_address(__func__, kernel,
                           {grid, block, shared_bytes, stream, /*cooperative=*/true}, arguments);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                void** arguments) {
  return api("cudaLaunchKernelEx", [&](Call& call) {
    require(config != nullptr, cudaErrorInvalidValue, "The configuration is null.");
    const RegisteredKernel& found = kernel_at(call, kernel);
    const LaunchRequest request = request_from(call, *config);
    launch(call, kernel, found, request.config, bind_arguments(call, kernel, arguments));
    Stream& stream = call.stream(config->stream);
    if (const Capture* capture = capture_of(call, stream))
      capture->graph().at(capture->ends_of(stream).front()).hints = request.hints;
    for (cudaEvent_t event : request.events) record(call, call.event(event), stream);
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return api(__func__, [&](Call& call) {
    const GpuShape& shape = call.sim().topology.shape_of(call.gpu().number);
    cudaFuncAttributes& found = result(attributes) = {};
    found.maxThreadsPerBlock = static_cast<int>(loaded_kernel_at(call, kernel).max_threads);
    found.maxDynamicSharedSizeBytes = static_cast<int>(most_shared_bytes(call, kernel));
    found.ptxVersion = found.binaryVersion = 10 * shape.major + shape.minor;
    found.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return api(__func__, [&](Call& call) {
    loaded_kernel_at(call, kernel);
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) return;  // Only a hint.
    if (attribute >= cudaFuncAttributeClusterDimMustBeSet &&
        attribute <= cudaFuncAttributeClusterSchedulingPolicyPreference) {
      manygpu::abi::refuse("a kernel attribute for thread block clusters");
    }
    require(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize, cudaErrorInvalidValue,
            "There is no such attribute.");
    const GpuShape& shape = call.sim().topology.shape_of(call.gpu().number);
    require(value >= 0 && std::cmp_less_equal(value, shape.shared_per_block_opt_in),
            cudaErrorInvalidValue, "That is more than the GPU's sharedMemPerBlockOptin.");
    call.gpu().dynamic_shared_limits[kernel] = value;
  });
}

// A preference, which hardware is free to ignore too.
cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache /*config*/) {
  return api(__func__, [&](Call& call) { loaded_kernel_at(call, kernel); });
}

// Banks have had one width since compute capability 5.0.
cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig /*config*/) {
  return api(__func__, [&](Call& call) { loaded_kernel_at(call, kernel); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int block_size,
                                                          std::size_t shared_bytes) {
  return api(__func__, [&](Call& call) {
    result(blocks) = resident_blocks(call, kernel, block_size, shared_bytes);
  });
}

// The flags concern only caching, which the simulator does not model.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                   int block_size,
                                                                   std::size_t shared_bytes,
                                                                   unsigned flags) {
  return api(__func__, [&](Call& call) {
    require_flags(flags, cudaOccupancyDisableCachingOverride);
    result(blocks) = resident_blocks(call, kernel, block_size, shared_bytes);
  });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(std::size_t* shared_bytes, const void* kernel,
                                                      int blocks, int block_size) {
  return api(__func__, [&](Call& call) {
    require(blocks > 0 && blocks <= resident_blocks(call, kernel, block_size, 0),
            cudaErrorInvalidValue, "A multiprocessor cannot hold that many such blocks.");
    const GpuShape& shape = call.sim().topology.shape_of(call.gpu().number);
    result(shared_bytes) = std::min<std::size_t>(shape.shared_per_multiprocessor / blocks,
                                                 most_shared_bytes(call, kernel));
  });
}
