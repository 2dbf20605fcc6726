// Prints why this machine does not meet a need of a test, or nothing if it does.
// Usage: needs_probe gpu|peers|managed|sharing|counters|papi
//
// It shares no code with the programs under test, so that their mistakes cannot skip their tests.
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <cstdio>
#include <map>
#include <string>

#if __has_include(<cupti_range_profiler.h>)
#include <cupti_profiler_target.h>
#endif
#ifdef MANYGPU_HAVE_PAPI
#include <papi.h>
#endif

namespace {

int gpu_count() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

std::string lack_of_gpu() { return gpu_count() == 0 ? "no GPU answers" : ""; }

std::string lack_of_peers() {
  for (int gpu = 0; gpu < gpu_count(); ++gpu) {
    for (int peer = 0; peer < gpu_count(); ++peer) {
      int linked = 1;
      if (gpu != peer) cudaDeviceCanAccessPeer(&linked, gpu, peer);
      if (linked == 0) return "some GPUs have no peer access to each other";
    }
  }
  return "";
}

std::string lack_of_managed() {
  for (int gpu = 0; gpu < gpu_count(); ++gpu) {
    int concurrent = 1;
    cudaDeviceGetAttribute(&concurrent, cudaDevAttrConcurrentManagedAccess, gpu);
    if (concurrent == 0) return "a GPU has no concurrent managed access";
  }
  return "";
}

std::string lack_of_sharing() {
  for (int gpu = 0; gpu < gpu_count(); ++gpu) {
    int mode = cudaComputeModeDefault;
    cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, gpu);
    if (mode == cudaComputeModeExclusiveProcess) return "a GPU is in exclusive-process mode";
  }
  return "";
}

#if __has_include(<cupti_range_profiler.h>)
// A function that the library lacks counts as a refusal.
template <typename Parameters>
bool cupti_accepts(void* library, const char* name, Parameters& parameters) {
  const auto function = reinterpret_cast<CUptiResult (*)(Parameters*)>(dlsym(library, name));
  return function != nullptr && function(&parameters) == CUPTI_SUCCESS;
}

std::string lack_of_counters() {
  const std::string file = "libcupti.so." + std::to_string(CUDART_VERSION / 1000);
  void* library = dlopen(file.c_str(), RTLD_NOW);
  if (library == nullptr || dlsym(library, "cuptiRangeProfilerEnable") == nullptr)
    return file + " is missing, or has no range profiler";

  for (int gpu = 0; gpu < gpu_count(); ++gpu) {
    cudaDeviceProp properties{};
    cudaGetDeviceProperties(&properties, gpu);
    if (10 * properties.major + properties.minor < 75) return "a GPU is too old for counters";
  }

  cudaSetDevice(0);
  CUpti_Profiler_Initialize_Params start{};
  start.structSize = CUpti_Profiler_Initialize_Params_STRUCT_SIZE;
  CUpti_Profiler_GetCounterAvailability_Params available{};
  available.structSize = CUpti_Profiler_GetCounterAvailability_Params_STRUCT_SIZE;
  const bool allowed = cupti_accepts(library, "cuptiProfilerInitialize", start) &&
                       cupti_accepts(library, "cuptiProfilerGetCounterAvailability", available);
  return allowed ? "" : "the driver refuses the GPU's counters";
}
#else
std::string lack_of_counters() { return "this toolkit has no CUPTI with a range profiler"; }
#endif

std::string lack_of_papi() {
#ifdef MANYGPU_HAVE_PAPI
  if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT) return "PAPI does not start";
  const int component = PAPI_get_component_index("cuda");
  if (component < 0) return "PAPI has no cuda component";
  int first_event = PAPI_NATIVE_MASK;
  PAPI_enum_cmp_event(&first_event, PAPI_ENUM_FIRST, component);  // Starts the component.
  const bool enabled = PAPI_get_component_info(component)->disabled == PAPI_OK;
  return enabled ? "" : "PAPI's cuda component is disabled";
#else
  return "PAPI is missing";
#endif
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, std::string (*)()> needs{
      {"gpu", lack_of_gpu},         {"peers", lack_of_peers},       {"managed", lack_of_managed},
      {"sharing", lack_of_sharing}, {"counters", lack_of_counters}, {"papi", lack_of_papi}};
  if (argc != 2 || needs.count(argv[1]) == 0) {
    std::fputs("usage: needs_probe gpu|peers|managed|sharing|counters|papi\n", stderr);
    return 2;
  }
  std::fputs(needs.at(argv[1])().c_str(), stdout);
  return 0;
}
