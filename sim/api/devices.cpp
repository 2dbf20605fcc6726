// The CUDA API: errors, devices and peers.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <tuple>
#include <utility>

#include "api/call.hpp"
#include "api/capturing.hpp"
#include "api/properties.hpp"
#include "runtime/memory_operations.hpp"

using namespace manygpu::sim;

namespace {

std::size_t& limit_of(Call& call, cudaLimit limit) {
  constexpr std::size_t mib = std::size_t{1} << 20;
  static const std::map<cudaLimit, std::size_t> defaults{
      {cudaLimitStackSize, 1024},           {cudaLimitPrintfFifoSize, mib},
      {cudaLimitMallocHeapSize, 8 * mib},   {cudaLimitDevRuntimePendingLaunchCount, 2048},
      {cudaLimitMaxL2FetchGranularity, 64}, {cudaLimitPersistingL2CacheSize, 0}};
  const auto known = defaults.find(limit);
  require(known != defaults.end(), cudaErrorUnsupportedLimit, "This GPU has no such limit.");
  return call.gpu().limits.try_emplace(limit, known->second).first->second;
}

// A sticky error stays, as it does on hardware until the process ends.
void reset(Call& call, Gpu& gpu) {
  call.wait(gpu.all_work());
  for (Allocation& allocation : call.sim().memory.allocations()) {
    const bool outlasts = allocation.variable != nullptr || allocation.pool != nullptr;
    if (allocation.gpu == gpu.number && !allocation.freed && !outlasts) {
      free_allocation(call.sim().platform, allocation, call.side("free"));
    }
  }
  call.sim().variables.reset(gpu.number);
  call.sim().captures.all().remove_if([&](const Capture& each) { return each.uses(gpu.number); });
  std::erase_if(call.sim().events,
                [&](const auto& event) { return event.second.gpu == gpu.number; });
  std::erase_if(call.sim().streams, [&](const auto& entry) {
    if (entry.second->gpu != gpu.number) return false;
    gpu.destroy(*entry.second);
    return true;
  });
  for (const Gpu& other : call.sim().gpus)
    call.sim().topology.peers_of(other.number) &= ~just(gpu.number);
  call.sim().topology.peers_of(gpu.number) = 0;
  gpu.reset_in_vain = gpu.sticky_error != cudaSuccess;
  call.sim().partners.job.close_gpu(gpu.number);
  gpu.kernels_used.clear();
  gpu.cache_config = cudaFuncCachePreferNone;
  gpu.limits.clear();
  gpu.dynamic_shared_limits.clear();
}

// Of "domain:bus:device.function", where the first or the last part may be left out. Every GPU is
// device 0 of a bus in domain 0, so any other id gives -1.
int bus_in(const char* id) {
  std::array<unsigned, 3> parts{};
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): eight digits cannot overflow.
  const int count = std::sscanf(id, "%8x:%8x:%8x", parts.data(), &parts[1], &parts[2]);
  require(count >= 2, cudaErrorInvalidValue, "A PCI bus id looks like 0000:3B:00.0.");
  const auto [domain, bus, device] = count == 3 ? parts : std::array{0U, parts[0], parts[1]};
  return domain == 0 && device == 0 ? static_cast<int>(bus) : -1;
}

void set_flags(Gpu& gpu, unsigned flags) {
  require_flags(flags, cudaDeviceMask);
  gpu.flags = flags | cudaDeviceMapHost;
}

// How many of the properties that are set in `wanted` a GPU has, at least.
int matches(const cudaDeviceProp& has, const cudaDeviceProp& wanted) {
  const std::array met{std::tie(has.major, has.minor) >= std::tie(wanted.major, wanted.minor),
                       has.totalGlobalMem >= wanted.totalGlobalMem,
                       has.multiProcessorCount >= wanted.multiProcessorCount,
                       std::strncmp(has.name, wanted.name, sizeof has.name) == 0};
  return static_cast<int>(std::ranges::count(met, true));
}

}  // namespace

// ---- Versions and errors ----

cudaError_t cudaDriverGetVersion(int* version) {
  return api(__func__, [&](Call&) { result(version) = CUDART_VERSION; });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return api(__func__, [&](Call&) { result(version) = CUDART_VERSION; });
}

cudaError_t cudaGetLastError() {
  return api(__func__,
             [](Call& call) { return std::exchange(call.thread().last_error, cudaSuccess); });
}

cudaError_t cudaPeekAtLastError() {
  return api(__func__, [](Call& call) { return call.thread().last_error; });
}

// There is no profiler to start or to stop, as when none is attached on hardware.
cudaError_t cudaProfilerStart() {
  return api(__func__, [](Call& call) { call.gpu(); });
}

cudaError_t cudaProfilerStop() {
  return api(__func__, [](Call& call) { call.gpu(); });
}

// ---- Devices ----

cudaError_t cudaGetDeviceCount(int* count) {
  return api(__func__, [&](Call& call) {
    result(count) = static_cast<int>(call.sim().gpus.size());
    call.gpu(0);
  });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return api(__func__, [&](Call& call) {
    require(wanted != nullptr, cudaErrorInvalidValue, "The properties are null.");
    call.gpu(0);
    const auto score = [&](const Gpu& gpu) {
      return matches(properties_of(call.sim().topology, gpu.number), *wanted);
    };
    result(device) = std::ranges::max_element(call.sim().gpus, {}, score)->number;
  });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return api(__func__, [&](Call& call) {
    Gpu& gpu = call.open(device);
    if ((flags & cudaInitDeviceFlagsAreValid) != 0) set_flags(gpu, device_flags);
  });
}

cudaError_t cudaSetDevice(int device) {
  return api(__func__, [&](Call& call) {
    call.make_context(call.gpu(device));
    call.thread().device = device;
  });
}

cudaError_t cudaGetDevice(int* device) {
  return api(__func__, [&](Call& call) { result(device) = call.gpu(call.thread().device).number; });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return api(__func__, [&](Call& call) {
    result(properties) = properties_of(call.sim().topology, call.gpu(device).number);
  });
}

cudaError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  return api(__func__, [&](Call& call) {
    result(properties) = hip_properties_of(call.sim().topology, call.gpu(device).number);
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return api(__func__, [&](Call& call) {
    const std::optional<int> found =
        attribute_of(call.sim().topology, call.gpu(device).number, attribute);
    if (!found) throw Failure{cudaErrorInvalidValue, "There is no such attribute."};
    result(value) = *found;
  });
}

cudaError_t cudaDeviceSynchronize() {
  return api(__func__, [](Call& call) {
    forbid_on_captured_gpu(call, call.gpu().number);
    forbid_unsafe_call(call);
    call.check_for_held_work(call.gpu().number, std::nullopt);
    call.wait(call.gpu().all_work());
    call.gpu();
  });
}

cudaError_t cudaDeviceReset() {
  return api(__func__, [](Call& call) { reset(call, call.gpu(call.thread().device)); });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api(__func__, [&](Call& call) { set_flags(call.gpu(), flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return api(__func__,
             [&](Call& call) { result(flags) = call.healthy(call.thread().device).flags; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  return api(__func__, [&](Call& call) { limit_of(call, limit) = value; });
}

cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
  return api(__func__, [&](Call& call) { result(value) = limit_of(call, limit); });
}

// A preference, which hardware is free to ignore too.
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return api(__func__, [&](Call& call) {
    require(config >= cudaFuncCachePreferNone && config <= cudaFuncCachePreferEqual,
            cudaErrorInvalidValue, "There is no such preference.");
    call.gpu().cache_config = config;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
  return api(__func__, [&](Call& call) { result(config) = call.gpu().cache_config; });
}

// Banks have had one width since compute capability 5.0.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*config*/) {
  return api(__func__, [](Call& call) { call.gpu(); });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
  return api(__func__, [&](Call& call) {
    call.gpu();
    result(config) = cudaSharedMemBankSizeFourByte;
  });
}

// No line persists in the simulator's model of the cache.
cudaError_t cudaCtxResetPersistingL2Cache() {
  return api(__func__, [](Call& call) { call.gpu(); });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* id) {
  return api(__func__, [&](Call& call) {
    require(id != nullptr, cudaErrorInvalidValue, "The id is null.");
    const int bus = bus_in(id);
    call.gpu(0);
    const auto bus_of = [&](const Gpu& gpu) { return call.sim().topology.pci_bus(gpu.number); };
    const auto found = std::ranges::find(call.sim().gpus, bus, bus_of);
    require(found != call.sim().gpus.end(), cudaErrorInvalidDevice, "No visible GPU has that id.");
    result(device) = found->number;
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* id, int length, int device) {
  return api(__func__, [&](Call& call) {
    const int bus = properties_of(call.sim().topology, call.gpu(device).number).pciBusID;
    const int needed = std::snprintf(&result(id), std::max(length, 0), "0000:%02X:00.0", bus);
    require(needed < length, cudaErrorInvalidValue, "The buffer is too short.");
  });
}

// ---- Peers ----

cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
  return api(__func__, [&](Call& call) {
    result(can_access) =
        call.sim().topology.linked(call.gpu(device).number, call.gpu(peer).number) ? 1 : 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return api(__func__, [&](Call& call) {
    Gpu& gpu = call.gpu();
    require_flags(flags, 0);
    require(call.gpu(peer).number != gpu.number, call.rules().error_for_no_peer,
            "A GPU is not its own peer.");
    require(call.sim().topology.linked(gpu.number, peer), call.rules().error_for_no_peer,
            "These two GPUs do not support peer access. Check with cudaDeviceCanAccessPeer first.");
    require(!call.sim().topology.has_access(gpu.number, peer), cudaErrorPeerAccessAlreadyEnabled,
            "Peer access is already enabled. If that is expected, clear the error with "
            "cudaGetLastError.");
    call.make_context(call.gpu(peer));
    call.sim().topology.peers_of(gpu.number) |= just(peer);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return api(__func__, [&](Call& call) {
    Gpu& gpu = call.gpu();
    require(call.sim().topology.has_access(gpu.number, call.gpu(peer).number),
            cudaErrorPeerAccessNotEnabled, "The current GPU has not enabled access to that peer.");
    call.sim().topology.peers_of(gpu.number) &= ~just(peer);
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int from_device,
                                      int to_device) {
  return api(__func__, [&](Call& call) {
    require(call.gpu(from_device).number != call.gpu(to_device).number, cudaErrorInvalidDevice,
            "A GPU is not its own peer.");
    require(attribute >= cudaDevP2PAttrPerformanceRank &&
                attribute <= cudaDevP2PAttrOnlyPartialNativeAtomicSupported,
            cudaErrorInvalidValue, "There is no such attribute.");
    if (attribute == cudaDevP2PAttrPerformanceRank) {
      result(value) = call.sim().topology.performance_rank(from_device, to_device);
      return;
    }
    const bool offered =
        attribute == cudaDevP2PAttrAccessSupported ||
        (attribute == cudaDevP2PAttrNativeAtomicSupported && call.sim().preset.native_peer_atomics);
    result(value) = offered && call.sim().topology.linked(from_device, to_device) ? 1 : 0;
  });
}
