// The CUDA API: memory pools.
#include "api/pools.hpp"

#include <cstdint>
#include <span>

using namespace manygpu::sim;

namespace {

// The pool of that source for which `role` is true, or null.
std::shared_ptr<Pool> pool_in_role(Call& call, Pool::Source source, bool Pool::*role) {
  for (const auto& pool : call.sim().pools) {
    if (pool->source == source && (*pool).*role) return pool;
  }
  return nullptr;
}

std::shared_ptr<Pool> default_pool(Call& call, Pool::Source source) {
  if (auto existing = pool_in_role(call, source, &Pool::is_default)) return existing;
  std::shared_ptr<Pool> created = add_pool(call, source);
  created->is_default = true;
  return created;
}

std::shared_ptr<Pool> current_pool_of(Call& call, Pool::Source source) {
  if (auto chosen = pool_in_role(call, source, &Pool::is_chosen)) return chosen;
  return default_pool(call, source);
}

void choose(Call& call, Pool::Source source, cudaMemPool_t handle) {
  const std::shared_ptr<Pool> pool = pool_at(call, handle);
  require(pool->source == source, cudaErrorInvalidValue,
          "The pool belongs to another location, or has another type of memory.");
  require(!pool->imported_from, cudaErrorInvalidValue, "An imported pool cannot allocate.");
  if (const auto chosen = pool_in_role(call, source, &Pool::is_chosen)) chosen->is_chosen = false;
  pool->is_chosen = true;
}

// The host has one NUMA node. A bad number is an invalid value here, and not an invalid device.
int place_of(Call& call, const cudaMemLocation* location) {
  require(location != nullptr, cudaErrorInvalidValue, "The location is null.");
  call.gpu(0);
  if (location->type == cudaMemLocationTypeHost ||
      (location->type == cudaMemLocationTypeHostNuma && location->id == 0)) {
    return on_host;
  }
  require(names_a_gpu(call, *location), cudaErrorInvalidValue,
          "The location names neither a GPU nor the host.");
  return location->id;
}

Pool::Source source_of(Call& call, const cudaMemLocation* location, cudaMemAllocationType type) {
  if (type != cudaMemAllocationTypeManaged) {
    require(type == cudaMemAllocationTypePinned, cudaErrorInvalidValue,
            "The type must be cudaMemAllocationTypePinned or cudaMemAllocationTypeManaged.");
    return {place_of(call, location)};
  }
  require(call.sim().preset.concurrent_managed_access, cudaErrorNotSupported,
          "A managed pool needs concurrent managed access, which Windows and WSL lack.");
  if (location != nullptr && location->type == cudaMemLocationTypeNone)
    return {std::nullopt, /*managed=*/true};
  return {place_of(call, location), /*managed=*/true};
}

Pool::Source memory_of_gpu(Call& call, int device) {
  const cudaMemLocation location{cudaMemLocationTypeDevice, device};
  return {place_of(call, &location)};
}

void require_exportable(const cudaMemPoolProps& properties) {
  require(properties.handleTypes == cudaMemHandleTypePosixFileDescriptor, cudaErrorInvalidValue,
          "A pool is exported as a POSIX file descriptor, or not at all. Query "
          "cudaDevAttrMemoryPoolSupportedHandleTypes.");
  require(properties.allocType == cudaMemAllocationTypePinned &&
              properties.location.type != cudaMemLocationTypeHost,
          cudaErrorInvalidValue,
          "Such a pool cannot be exported: handleTypes must be cudaMemHandleTypeNone.");
  if (properties.location.type != cudaMemLocationTypeDevice)
    manygpu::abi::refuse("a pool of host memory that processes share");
}

// Null for any other attribute.
int* reuse_policy(Pool& pool, cudaMemPoolAttr attribute) {
  const int index = attribute - cudaMemPoolReuseFollowEventDependencies;
  return index >= 0 && index < std::ssize(pool.reuse_policies) ? &pool.reuse_policies.at(index)
                                                               : nullptr;
}

std::uint64_t& figure_of(Call& call, Pool& pool, cudaMemPoolAttr attribute) {
  if (attribute == cudaMemPoolAttrReleaseThreshold) return pool.release_threshold;
  // The other figures count the frees that are still queued.
  call.sim().scheduler.run_ahead(call.entry(), all_work(call.sim().gpus));
  switch (attribute) {
    case cudaMemPoolAttrReservedMemCurrent:
      return pool.reserved.current;
    case cudaMemPoolAttrReservedMemHigh:
      return pool.reserved.high;
    case cudaMemPoolAttrUsedMemCurrent:
      return pool.used.current;
    case cudaMemPoolAttrUsedMemHigh:
      return pool.used.high;
    default:
      throw Failure{cudaErrorInvalidValue, "There is no such attribute."};
  }
}

}  // namespace

bool manygpu::sim::names_a_gpu(Call& call, cudaMemLocation location) {
  return location.type == cudaMemLocationTypeDevice && location.id >= 0 &&
         location.id < call.sim().topology.gpus();
}

Places manygpu::sim::access_after(Call& call, const Pool& pool, Places access,
                                  const cudaMemAccessDesc& change) {
  require(!pool.source.managed, cudaErrorInvalidValue,
          "The host and all GPUs always have access to managed memory.");
  const bool for_gpu = change.location.type == cudaMemLocationTypeDevice;
  const int user = for_gpu ? call.gpu(change.location.id).number : place_of(call, &change.location);
  const int home = pool.source.place.value_or(on_host);
  require(for_gpu || home == on_host, cudaErrorNotSupported,
          "The host cannot access a GPU's pool.");
  switch (change.flags) {
    case cudaMemAccessFlagsProtNone:
      require(user != home, cudaErrorInvalidDevice,
              "A pool's own location always has access to it.");
      return access & ~just(user);
    case cudaMemAccessFlagsProtRead:
      throw Failure{cudaErrorNotSupported, "Access to a pool is for reading and writing, or none."};
    case cudaMemAccessFlagsProtReadWrite:
      require(home == user || home == on_host || call.sim().topology.linked(user, home),
              cudaErrorInvalidDevice,
              "That GPU has no peer access to the pool's GPU. Check with cudaDeviceCanAccessPeer "
              "first.");
      return access | just(user);
  }
  throw Failure{cudaErrorInvalidValue, "There is no such access."};
}

std::shared_ptr<Pool> manygpu::sim::add_pool(Call& call, Pool::Source source) {
  return call.sim().pools.emplace_back(
      std::make_shared<Pool>(Pool{call.new_handle<cudaMemPool_t>(), source}));
}

std::shared_ptr<Pool> manygpu::sim::pool_at(Call& call, cudaMemPool_t handle) {
  for (const auto& pool : call.sim().pools) {
    if (pool->handle == handle) return pool;
  }
  throw Failure{cudaErrorInvalidValue, "This pool was never created, or has been destroyed."};
}

std::shared_ptr<Pool> manygpu::sim::current_pool(Call& call, Gpu& gpu) {
  return current_pool_of(call, {gpu.number});
}

// ---- The default pool and the current one ----

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return api(__func__, [&](Call& call) {
    result(pool) = default_pool(call, {call.gpu(device).number})->handle;
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return api(__func__, [&](Call& call) {
    result(pool) = current_pool_of(call, memory_of_gpu(call, device))->handle;
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return api(__func__, [&](Call& call) { choose(call, memory_of_gpu(call, device), pool); });
}

cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t* pool, cudaMemLocation* location,
                                     cudaMemAllocationType type) {
  return api(__func__, [&](Call& call) {
    result(pool) = default_pool(call, source_of(call, location, type))->handle;
  });
}

cudaError_t cudaMemGetMemPool(cudaMemPool_t* pool, cudaMemLocation* location,
                              cudaMemAllocationType type) {
  return api(__func__, [&](Call& call) {
    result(pool) = current_pool_of(call, source_of(call, location, type))->handle;
  });
}

cudaError_t cudaMemSetMemPool(cudaMemLocation* location, cudaMemAllocationType type,
                              cudaMemPool_t pool) {
  return api(__func__, [&](Call& call) { choose(call, source_of(call, location, type), pool); });
}

// ---- Pools of the program's own ----

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return api(__func__, [&](Call& call) {
    cudaMemPool_t& handle = result(pool);
    require(properties != nullptr, cudaErrorInvalidValue, "The properties are null.");
    const Pool::Source source = source_of(call, &properties->location, properties->allocType);
    const bool exportable = properties->handleTypes != cudaMemHandleTypeNone;
    if (exportable) require_exportable(*properties);
    const std::shared_ptr<Pool> created = add_pool(call, source);
    created->max_bytes = properties->maxSize;
    created->exportable = exportable;
    handle = created->handle;
  });
}

// Its allocations stay valid until they are freed.
cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return api(__func__, [&](Call& call) {
    const std::shared_ptr<Pool> found = pool_at(call, pool);
    require(!found->is_default, cudaErrorInvalidValue, "A default pool cannot be destroyed.");
    std::erase(call.sim().pools, found);
  });
}

// ---- Access and attributes ----

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* list,
                                 std::size_t count) {
  return api(__func__, [&](Call& call) {
    const std::shared_ptr<Pool> found = pool_at(call, pool);
    require(list != nullptr || count == 0, cudaErrorInvalidValue, "The list is null.");
    // Queued work may have run by now on hardware, and must not feel a change that came after it.
    call.sim().scheduler.run_ahead(call.entry(), all_work(call.sim().gpus));
    Places access = found->access;
    for (const cudaMemAccessDesc& change : std::span(list, count))
      access = access_after(call, *found, access, change);
    found->access = access;
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
  return api(__func__, [&](Call& call) {
    const Places access = pool_at(call, pool)->access;
    const bool reaches = (access & just(place_of(call, location))) != 0;
    result(flags) = reaches ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone;
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return api(__func__, [&](Call& call) {
    const std::shared_ptr<Pool> found = pool_at(call, pool);
    require(value != nullptr, cudaErrorInvalidValue, "The pointer to the value is null.");
    if (int* policy = reuse_policy(*found, attribute)) {
      *policy = *static_cast<int*>(value) != 0 ? 1 : 0;
      return;
    }
    std::uint64_t& figure = figure_of(call, *found, attribute);
    const std::uint64_t bytes = *static_cast<std::uint64_t*>(value);
    const bool is_high_mark =
        attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh;
    require(attribute == cudaMemPoolAttrReleaseThreshold || (is_high_mark && bytes == 0),
            cudaErrorInvalidValue,
            "A high watermark can only be set to 0, and a current size cannot be set.");
    figure = bytes;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return api(__func__, [&](Call& call) {
    const std::shared_ptr<Pool> found = pool_at(call, pool);
    if (const int* policy = reuse_policy(*found, attribute)) {
      result(static_cast<int*>(value)) = *policy;
    } else {
      result(static_cast<std::uint64_t*>(value)) = figure_of(call, *found, attribute);
    }
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, std::size_t bytes_to_keep) {
  return api(__func__, [&](Call& call) { pool_at(call, pool)->trim_to(bytes_to_keep); });
}
