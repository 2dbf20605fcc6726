#include "nccl/failure.hpp"

#include <array>

namespace manygpu::nccl {
namespace {

struct Words {
  const char* name;
  const char* meaning;  // Programs print these, so they are the real library's.
};

constexpr std::array<Words, ncclNumResults> results{{
    {"ncclSuccess", "no error"},
    {"ncclUnhandledCudaError", "unhandled cuda error (run with NCCL_DEBUG=INFO for details)"},
    {"ncclSystemError", "unhandled system error (run with NCCL_DEBUG=INFO for details)"},
    {"ncclInternalError", "internal error - please report this issue to the NCCL developers"},
    {"ncclInvalidArgument", "invalid argument (run with NCCL_DEBUG=WARN for details)"},
    {"ncclInvalidUsage", "invalid usage (run with NCCL_DEBUG=WARN for details)"},
    {"ncclRemoteError", "remote process exited or there was a network error"},
    {"ncclInProgress", "NCCL operation in progress"},
}};

std::array<char, 1024> last_cause{};

}  // namespace

ncclResult_t fail(const sim::LibraryCall& call, const Failure& failure) {
  last_cause.at(failure.cause.copy(last_cause.data(), last_cause.size() - 1)) = '\0';
  call.note_failure(results.at(failure.result).name, failure.cause);
  return failure.result;
}

}  // namespace manygpu::nccl

const char* ncclGetErrorString(ncclResult_t result) {
  const bool is_known = result >= ncclSuccess && result < ncclNumResults;
  return is_known ? manygpu::nccl::results.at(result).meaning : "unknown result code";
}

const char* ncclGetLastError(ncclComm_t /*comm*/) { return manygpu::nccl::last_cause.data(); }
