// The CUDA API: memory pools of other processes.
#include <fcntl.h>
#include <unistd.h>

#include "api/pools.hpp"
#include "api/sharing.hpp"
#include "support/shared_file.hpp"

using namespace manygpu::sim;

namespace {

// The contents of the file whose descriptor stands for a pool.
struct ExportedPool {
  SharedThing thing;
  Location gpu;
};

void require_descriptor(cudaMemAllocationHandleType type, unsigned flags) {
  require_flags(flags, 0);
  require(type == cudaMemHandleTypePosixFileDescriptor, cudaErrorInvalidValue,
          "The type must be cudaMemHandleTypePosixFileDescriptor.");
}

SharedThing exported(Call& call, const Pool& pool, SharedThing::Kind kind, std::uintptr_t number) {
  require(pool.exportable, cudaErrorInvalidValue,
          "Create the pool with handleTypes = cudaMemHandleTypePosixFileDescriptor. A default pool "
          "and an imported one cannot be exported.");
  SharedThing thing = own_thing(call, kind, number);
  thing.pool = pool.handle;
  return thing;
}

Pool::Identity pool_of(const SharedThing& thing) { return {thing.owner.process, thing.pool}; }

}  // namespace

cudaError_t cudaMemPoolExportToShareableHandle(void* handle, cudaMemPool_t pool,
                                               cudaMemAllocationHandleType type, unsigned flags) {
  return api(__func__, [&](Call& call) {
    require_descriptor(type, flags);
    int& descriptor = result(static_cast<int*>(handle));
    const std::shared_ptr<Pool> found = pool_at(call, pool);
    const ExportedPool contents{
        exported(call, *found, SharedThing::Kind::pool, 0),
        call.sim().partners.job.location_of(found->source.place.value_or(0))};
    const std::unique_ptr<SharedFile> file = SharedFile::create(sizeof contents);
    file->write(0, bytes_of(contents));
    descriptor = fcntl(file->number(), F_DUPFD_CLOEXEC, 0);
    require(descriptor >= 0, cudaErrorOperatingSystem, "The process has too many open files.");
  });
}

cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t* pool, void* handle,
                                                 cudaMemAllocationHandleType type, unsigned flags) {
  return api(__func__, [&](Call& call) {
    require_descriptor(type, flags);
    cudaMemPool_t& imported = result(pool);
    ExportedPool contents{};
    require(pread(static_cast<int>(address_of(handle)), &contents, sizeof contents, 0) ==
                sizeof contents,
            cudaErrorInvalidValue,
            "The handle is not a file descriptor of a pool in this process. Send it over a Unix "
            "socket with SCM_RIGHTS, and pass the descriptor itself, cast to a pointer.");
    const SharedThing thing = meet_owner(call, bytes_of(contents), SharedThing::Kind::pool);
    const std::shared_ptr<Pool> created = add_pool(call, {number_here(call, contents.gpu)});
    created->imported_from = pool_of(thing);
    imported = created->handle;
  });
}

cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData* data, void* pointer) {
  return api(__func__, [&](Call& call) {
    cudaMemPoolPtrExportData& handle = result(data);
    Allocation* allocation = call.sim().memory.find(address_of(pointer));
    require(allocation != nullptr && !allocation->freed && allocation->pool != nullptr &&
                allocation->base == address_of(pointer),
            cudaErrorInvalidValue, "The pointer is not the start of an allocation from a pool.");
    handle = handle_for<cudaMemPoolPtrExportData>(
        exported(call, *allocation->pool, SharedThing::Kind::pool_memory, allocation->number));
    call.sim().partners.memory.offer(*allocation);
  });
}

cudaError_t cudaMemPoolImportPointer(void** pointer, cudaMemPool_t pool,
                                     cudaMemPoolPtrExportData* data) {
  return api(__func__, [&](Call& call) {
    void*& imported = result(pointer);
    require(data != nullptr, cudaErrorInvalidValue, "The data is null.");
    const std::shared_ptr<Pool> found = pool_at(call, pool);
    const SharedThing thing = meet_owner(call, bytes_of(*data), SharedThing::Kind::pool_memory);
    require(found->imported_from == pool_of(thing), cudaErrorInvalidValue,
            "The memory is not from the pool that was imported.");
    Allocation& mirror =
        mirror_of(call, thing, ask_for_memory(call, thing), found->source.place.value_or(0));
    if (mirror.pool == nullptr) {
      mirror.pool = found;
      found->take(mirror.bytes);
    }
    imported = pointer_to(mirror.base);
  });
}
