// The only code in common/ that distinguishes real GPUs from the simulator.
#pragma once

#ifdef __MANYGPU_SIM__
// The simulator compiles host and device code in the same way, so one statement serves both.
#define MANYGPU_HOST_OR_DEVICE(on_host, on_device) on_host
#define MANYGPU_KEEP_ON_HOST(variable) static_cast<void>(&(variable))
#define MANYGPU_BACKEND "sim"
#define MANYGPU_SIMULATED true
#elif defined(__HIP__)
#define MANYGPU_BACKEND "hip"
#define MANYGPU_SIMULATED false
#else
#include <nv/target>
#define MANYGPU_HOST_OR_DEVICE(on_host, on_device) \
  NV_IF_ELSE_TARGET(NV_IS_HOST, (on_host;), (on_device;))
// Code that may run in a kernel cannot use a host variable.
#define MANYGPU_KEEP_ON_HOST(variable) static_cast<void>(0)
#define MANYGPU_BACKEND "cuda"
#define MANYGPU_SIMULATED false
#endif

namespace manygpu {

constexpr const char* kBackend = MANYGPU_BACKEND;

// Follows each time that is printed: the simulator's times come from its cost model.
constexpr const char* kTimeLabel = MANYGPU_SIMULATED ? " (modelled)" : "";

// A default that suits the back end: enough to fill a GPU, or little enough to simulate.
template <typename T>
constexpr T by_backend(T on_gpus, T on_simulator) {
  return MANYGPU_SIMULATED ? on_simulator : on_gpus;
}

}  // namespace manygpu
