// Calls into CUPTI. The library is loaded at the first one, so that a program links without it, and
// can say so where it is missing.
#pragma once

#include <cuda_runtime.h>
#include <cupti_result.h>
#include <dlfcn.h>

#include <cstdlib>
#include <string>

#include "common/check.h"
#include "common/text.h"
#include "support/counters/source.h"

// Each call takes one struct, which begins with its own size. This is such a struct, else empty.
#define CUPTI_PARAMETERS(Type) ::manygpu::cupti::sized<Type>(Type##_STRUCT_SIZE)

#define CUPTI_FUNCTION(name) reinterpret_cast<decltype(&(name))>(::manygpu::cupti::symbol(#name))

#define CUPTI_CALL(name, parameters) \
  ::manygpu::cupti::check(CUPTI_FUNCTION(name)(&(parameters)), #name, __FILE__, __LINE__)

namespace manygpu::cupti {

template <typename Parameters>
Parameters sized(size_t size) {
  Parameters parameters{};
  parameters.structSize = size;
  return parameters;
}

inline void* load_library() {
  const char* chosen = std::getenv("MANYGPU_CUPTI");
  const std::string file =
      chosen != nullptr && *chosen != '\0' ? chosen : text("libcupti.so.%d", CUDART_VERSION / 1000);
  if (void* library = dlopen(file.c_str(), RTLD_NOW)) return library;
  stop(kCannotRun,
       "CUPTI is missing (%s). It is in the toolkit's lib64 or extras/CUPTI/lib64: add that to "
       "LD_LIBRARY_PATH, or name the file in MANYGPU_CUPTI",
       dlerror());
}

inline void* symbol(const char* name) {
  static void* const library = load_library();
  if (void* address = dlsym(library, name)) return address;
  stop(kCannotRun, "this CUPTI has no %s: counters need CUDA 12.6 Update 2 or later", name);
}

// Why this machine gives no counters, if that is what the result means. Otherwise it is empty.
inline std::string refusal(CUptiResult result, const std::string& call) {
  switch (result) {
    case CUPTI_ERROR_INSUFFICIENT_PRIVILEGES:
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES:
      return text("no permission to read the GPU's counters. %s", kPermissionRemedy);
    case CUPTI_ERROR_HARDWARE_BUSY:
    case CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED:
    case CUPTI_ERROR_OLD_PROFILER_API_INITIALIZED:
      return "another tool holds the GPU's counters. Under Nsight or compute-sanitizer, add "
             "--source none";
    case CUPTI_ERROR_NOT_SUPPORTED:
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_CONFIDENTIAL_COMPUTING_NOT_SUPPORTED:
    case CUPTI_ERROR_CMP_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_MIG_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_SLI_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_WSL_DEVICE_NOT_SUPPORTED:
      return "this GPU, as it is set up, has no counters. Use --source none, or BACKEND=sim";
    case CUPTI_ERROR_HARDWARE:
    case CUPTI_ERROR_NOT_INITIALIZED:
    case CUPTI_ERROR_UNKNOWN:
      // The host's calls never reach the driver, so there these are plain failures.
      if (starts_with(call, "cuptiProfilerHost")) return "";
      return text(
          "the driver refuses counters, and gives no cause. A sandbox may forbid them, a monitor "
          "such as DCGM may hold them, or permission is missing. %s",
          kPermissionRemedy);
    default:
      return "";
  }
}

inline void check(CUptiResult result, const char* call, const char* file, int line) {
  if (result == CUPTI_SUCCESS) return;
  const char* name = "an unknown error";
  CUPTI_FUNCTION(cuptiGetResultString)(result, &name);
  const std::string reason = refusal(result, call);
  if (reason.empty()) call_failed(name, call, file, line);
  stop(kCannotRun, "%s (%s gave %s)", reason.c_str(), call, name);
}

}  // namespace manygpu::cupti
