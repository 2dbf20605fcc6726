// NCCL's entry points.
#include <limits>
#include <set>

#include "library/text.hpp"
#include "nccl/group.hpp"

using namespace manygpu::nccl;
namespace sim = manygpu::sim;

namespace {

void require_valid(const Terms& terms, const Communicator& comm) {
  require(is_known(terms.type), ncclInvalidArgument, "There is no such type.");
  if (terms.op < ncclSum || terms.op >= ncclNumOps) {
    const auto own = comm.factors.find(terms.op);
    require(own != comm.factors.end(), ncclInvalidArgument, "There is no such operation.");
    require(own->second.type == terms.type, ncclInvalidArgument, "The operation was created for ",
            name_of(own->second.type), ".");
  }
  require(terms.other >= 0 && terms.other < comm.size(), ncclInvalidArgument, "There is no rank ",
          terms.other, ": the communicator has ", comm.size(), ", numbered from 0.");
  require(terms.count < std::numeric_limits<std::size_t>::max() >> 16, ncclInvalidArgument,
          "The count is huge. Was it negative?");
}

ncclResult_t queue(const char* name, const Terms& terms, const void* from, void* to,
                   ncclComm_t handle, cudaStream_t stream) {
  const auto add = [&] {
    Call call{terms, from, to, communicator_of(handle), stream, sim::this_moment()};
    require_valid(terms, *call.comm);
    if (terms.op >= ncclNumOps) {
      call.factor = call.comm->factors.at(terms.op);
      call.terms.op = premultiplied_sum;
    }
    check(sim::check_stream_of_rank(stream, call.comm->gpu));
    const auto is_sound = [&](const sim::Span& buffer, const char* action) {
      return buffer.bytes == 0 || sim::check_gpu_buffer(buffer, action, call.comm->gpu);
    };
    call.has_sound_buffers = is_sound(call.source(), "read") && is_sound(call.target(), "write") &&
                             (!call.factor || is_sound(call.factor->on_gpu, "read"));
    add_call(std::move(call));
  };
  return entry(name, [&] { in_group(add); });
}

template <class Found>
ncclResult_t found(const char* name, const ncclConfig_t* config, Found founding) {
  const auto add = [&] {
    require(config == nullptr || config->size == sizeof *config, ncclInvalidArgument,
            "The configuration has to start as NCCL_CONFIG_INITIALIZER.");
    add_founding(founding());
  };
  return entry(name, [&] { in_group(add); });
}

void await_launches(const Communicator& comm) {
  sim::wait_until(
      [&] { return comm.unfinished_launches.empty() ? sim::Outlook::over : sim::Outlook::stuck; },
      [&] { return sim::Waiting{sim::text("for the calls of rank ", comm.rank)}; });
}

// Registering only saves the real library a copy.
void* register_buffer(ncclComm_t handle, void* buffer, std::size_t bytes) {
  const auto comm = communicator_of(handle);
  require(sim::check_gpu_buffer({buffer, bytes}, "use", comm->gpu), ncclInvalidArgument,
          "The buffer is not within one allocation of the communicator's GPU.");
  comm->registered.insert(buffer);
  return buffer;
}

void deregister_buffer(ncclComm_t handle, void* registration) {
  std::multiset<void*>& registered = communicator_of(handle)->registered;
  if (registration == nullptr) return;
  const auto entry = registered.find(registration);
  require(entry != registered.end(), ncclInvalidUsage,
          "The handle is not registered with this communicator.");
  registered.erase(entry);
}

Factor factor_at(const void* scalar, ncclDataType_t type, ncclScalarResidence_t residence) {
  require(is_known(type), ncclInvalidArgument, "There is no such type.");
  require(scalar != nullptr, ncclInvalidArgument, "The pointer to the scalar is null.");
  if (residence == ncclScalarDevice) return {type, {scalar, size_of(type)}, ""};
  require(residence == ncclScalarHostImmediate, ncclInvalidArgument,
          "There is no such scalar residence.");
  require(sim::residence_of(scalar) != sim::Residence::device, ncclInvalidArgument,
          "The scalar is in device memory, which needs ncclScalarDevice.");
  return {type, {}, std::string(static_cast<const char*>(scalar), size_of(type))};
}

// No number is given out twice, so that no communicator takes another's operation for its own.
ncclRedOp_t new_operation() {
  static int last = premultiplied_sum;
  return static_cast<ncclRedOp_t>(++last);
}

}  // namespace

ncclResult_t ncclGetVersion(int* version) {
  return entry(__func__, [&] { result(version) = NCCL_VERSION_CODE; });
}

// ---- Communicators ----

ncclResult_t ncclGetUniqueId(ncclUniqueId* id) {
  return entry(__func__, [&] { result(id) = new_unique_id(); });
}

ncclResult_t ncclCommInitRank(ncclComm_t* comm, int ranks, ncclUniqueId id, int rank) {
  return found(__func__, nullptr, [&] { return Founding(comm, ranks, id, rank); });
}

ncclResult_t ncclCommInitRankConfig(ncclComm_t* comm, int ranks, ncclUniqueId id, int rank,
                                    ncclConfig_t* config) {
  return found(__func__, config, [&] { return Founding(comm, ranks, id, rank); });
}

ncclResult_t ncclCommInitAll(ncclComm_t* comms, int ranks, const int* devices) {
  const auto add = [&] {
    int gpus = 0;
    check(cudaGetDeviceCount(&gpus));
    require(comms != nullptr && ranks >= 0, ncclInvalidArgument,
            "The array is null, or the number of ranks is negative.");
    const ncclUniqueId id = new_unique_id();
    for (int rank = 0; rank < ranks; ++rank) {
      const int gpu = devices != nullptr ? devices[rank] : rank;
      require(gpu >= 0 && gpu < gpus,
              devices != nullptr ? ncclInvalidArgument : ncclUnhandledCudaError, "There is no GPU ",
              gpu, ": the program sees ", gpus, ".");
      const sim::OnGpu current(gpu);
      add_founding({&comms[rank], ranks, id, rank});
    }
  };
  return entry(__func__, [&] { in_group(add); });
}

ncclResult_t ncclCommSplit(ncclComm_t comm, int color, int key, ncclComm_t* part,
                           ncclConfig_t* config) {
  return found(__func__, config,
               [&] { return Founding(part, *communicator_of(comm), color, key); });
}

ncclResult_t ncclCommFinalize(ncclComm_t comm) {
  return entry(__func__, [&] {
    if (comm != nullptr) await_launches(*communicator_of(comm));
  });
}

ncclResult_t ncclCommDestroy(ncclComm_t comm) {
  return entry(__func__, [&] {
    if (comm != nullptr) await_launches(*communicator_of(comm));
    remove_communicator(comm);
  });
}

ncclResult_t ncclCommAbort(ncclComm_t comm) {
  return entry(__func__, [&] {
    if (comm != nullptr) communicator_of(comm)->aborted = true;
    remove_communicator(comm);
  });
}

// The simulated network never fails.
ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t* error) {
  return entry(__func__, [&] {
    communicator_of(comm);
    result(error) = ncclSuccess;
  });
}

ncclResult_t ncclCommCount(ncclComm_t comm, int* ranks) {
  return entry(__func__, [&] { result(ranks) = communicator_of(comm)->size(); });
}

ncclResult_t ncclCommCuDevice(ncclComm_t comm, int* device) {
  return entry(__func__, [&] { result(device) = communicator_of(comm)->gpu; });
}

ncclResult_t ncclCommUserRank(ncclComm_t comm, int* rank) {
  return entry(__func__, [&] { result(rank) = communicator_of(comm)->rank; });
}

// ---- Buffers ----

ncclResult_t ncclMemAlloc(void** pointer, std::size_t bytes) {
  return entry(__func__, [&] { check(cudaMalloc(pointer, bytes)); });
}

ncclResult_t ncclMemFree(void* pointer) {
  return entry(__func__, [&] { check(cudaFree(pointer)); });
}

ncclResult_t ncclCommRegister(ncclComm_t comm, void* buffer, std::size_t bytes, void** handle) {
  return entry(__func__, [&] { result(handle) = register_buffer(comm, buffer, bytes); });
}

ncclResult_t ncclCommDeregister(ncclComm_t comm, void* handle) {
  return entry(__func__, [&] { deregister_buffer(comm, handle); });
}

ncclResult_t ncclCommWindowRegister(ncclComm_t comm, void* buffer, std::size_t bytes,
                                    ncclWindow_t* window, int /*flags*/) {
  return entry(__func__, [&] {
    result(window) = static_cast<ncclWindow_t>(register_buffer(comm, buffer, bytes));
  });
}

ncclResult_t ncclCommWindowDeregister(ncclComm_t comm, ncclWindow_t window) {
  return entry(__func__, [&] { deregister_buffer(comm, window); });
}

// ---- Operations of the program's own ----

ncclResult_t ncclRedOpCreatePreMulSum(ncclRedOp_t* op, void* scalar, ncclDataType_t type,
                                      ncclScalarResidence_t residence, ncclComm_t comm) {
  return entry(__func__, [&] {
    const auto owner = communicator_of(comm);
    const Factor factor = factor_at(scalar, type, residence);
    result(op) = new_operation();
    owner->factors[*op] = factor;
  });
}

ncclResult_t ncclRedOpDestroy(ncclRedOp_t op, ncclComm_t comm) {
  return entry(__func__, [&] {
    require(communicator_of(comm)->factors.erase(op) == 1, ncclInvalidArgument,
            "The operation was not created on this communicator, or has been destroyed.");
  });
}

// ---- Work in a stream ----

ncclResult_t ncclGroupStart() { return entry(__func__, start_group); }

ncclResult_t ncclGroupEnd() { return entry(__func__, end_group); }

ncclResult_t ncclAllReduce(const void* from, void* to, std::size_t count, ncclDataType_t type,
                           ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream) {
  return queue(__func__, {Kind::all_reduce, count, type, op}, from, to, comm, stream);
}

ncclResult_t ncclReduce(const void* from, void* to, std::size_t count, ncclDataType_t type,
                        ncclRedOp_t op, int root, ncclComm_t comm, cudaStream_t stream) {
  return queue(__func__, {Kind::reduce, count, type, op, root}, from, to, comm, stream);
}

ncclResult_t ncclReduceScatter(const void* from, void* to, std::size_t count, ncclDataType_t type,
                               ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream) {
  return queue(__func__, {Kind::reduce_scatter, count, type, op}, from, to, comm, stream);
}

ncclResult_t ncclBroadcast(const void* from, void* to, std::size_t count, ncclDataType_t type,
                           int root, ncclComm_t comm, cudaStream_t stream) {
  return queue(__func__, {Kind::broadcast, count, type, ncclSum, root}, from, to, comm, stream);
}

ncclResult_t ncclBcast(void* both, std::size_t count, ncclDataType_t type, int root,
                       ncclComm_t comm, cudaStream_t stream) {
  return queue(__func__, {Kind::broadcast, count, type, ncclSum, root}, both, both, comm, stream);
}

ncclResult_t ncclAllGather(const void* from, void* to, std::size_t count, ncclDataType_t type,
                           ncclComm_t comm, cudaStream_t stream) {
  return queue(__func__, {Kind::all_gather, count, type}, from, to, comm, stream);
}

ncclResult_t ncclAlltoAll(const void* from, void* to, std::size_t count, ncclDataType_t type,
                          ncclComm_t comm, cudaStream_t stream) {
  return queue(__func__, {Kind::all_to_all, count, type}, from, to, comm, stream);
}

ncclResult_t ncclGather(const void* from, void* to, std::size_t count, ncclDataType_t type,
                        int root, ncclComm_t comm, cudaStream_t stream) {
  return queue(__func__, {Kind::gather, count, type, ncclSum, root}, from, to, comm, stream);
}

ncclResult_t ncclScatter(const void* from, void* to, std::size_t count, ncclDataType_t type,
                         int root, ncclComm_t comm, cudaStream_t stream) {
  return queue(__func__, {Kind::scatter, count, type, ncclSum, root}, from, to, comm, stream);
}

ncclResult_t ncclSend(const void* from, std::size_t count, ncclDataType_t type, int peer,
                      ncclComm_t comm, cudaStream_t stream) {
  return queue(__func__, {Kind::send, count, type, ncclSum, peer}, from, nullptr, comm, stream);
}

ncclResult_t ncclRecv(void* to, std::size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
                      cudaStream_t stream) {
  return queue(__func__, {Kind::receive, count, type, ncclSum, peer}, nullptr, to, comm, stream);
}
