#include "routine.hpp"

#include <vector>

#include "cuda_runtime_api.h"
#include "manygpu/abi.h"
#include "system_blas.hpp"

namespace manygpu::cublas {

void Scalars::announce(const char* name, const sim::Span& span, bool writes) const {
  if (gpu_ == nullptr) return sim::check_host_access(span, writes);
  const sim::Operand operand{span.start, span.bytes, 1, 0, /*alignment=*/span.bytes, name};
  writes ? gpu_->write(operand) : gpu_->read(operand);
}

Routine::Routine(const char* name, const sim::LibraryCall& call, cublasHandle_t handle)
    : name_(name), call_(call), handle_(state_of(handle)) {
  const int current = sim::current_gpu();
  if (current == handle_.gpu) return;
  sim::report_library_mistake(
      "wrong-device",
      text("the cuBLAS handle belongs to GPU ", handle_.gpu, ", but the current device is GPU ",
           current),
      "A handle belongs to the GPU that was current when it was created. Give each GPU its own, "
      "and call cudaSetDevice before cublasCreate and before each use.",
      {handle_.created});
}

void Routine::launch(std::function<void(sim::KernelRun&)> work) const {
  auto run = [name = name_, work = std::move(work)](sim::KernelRun& gpu) {
    const OneThread alone;
    try {
      work(gpu);
    } catch (const TooLargeForBlas&) {
      abi::refuse(text(name, " with sizes of 2^31 and more").c_str());
    }
  };
  check(sim::launch_library_kernel(handle_.stream, {name_, std::move(run)}),
        CUBLAS_STATUS_EXECUTION_FAILED);
}

void Routine::check_scalar(const char* name, const void* pointer) const {
  require(pointer != nullptr, "The pointer for ", name,
          " is null. cuBLAS takes scalars by their address.");
  const auto wrong = in_device_mode() ? sim::Residence::pageable : sim::Residence::device;
  if (sim::residence_of(pointer) != wrong) return;

  std::vector<sim::Origin> earlier;
  if (handle_.pointer_mode_set) earlier.push_back(*handle_.pointer_mode_set);
  if (in_device_mode()) {
    sim::report_library_mistake(
        "pageable-access",
        text(name_, " is given host memory for ", name,
             ", but its handle is in device pointer mode"),
        "The mode applies to all scalars and results, until it is set again. Keep this one in "
        "device memory, or call cublasSetPointerMode with CUBLAS_POINTER_MODE_HOST first.",
        earlier);
  } else {
    sim::report_library_mistake(
        "host-access",
        text(name_, " is given device memory for ", name,
             ", but its handle is in host pointer mode"),
        "Give the address of a host variable, or call cublasSetPointerMode with "
        "CUBLAS_POINTER_MODE_DEVICE first. The mode applies to all scalars and results.",
        earlier);
  }
}

void Routine::compute_scalars(const std::function<void(const Scalars&)>& work) const {
  if (!in_device_mode()) return work(Scalars());
  launch([work](sim::KernelRun& gpu) { work(Scalars(&gpu)); });
}

void Routine::wait_for_result() const {
  const cudaError_t error = cudaStreamSynchronize(handle_.stream);
  if (error == cudaErrorStreamCaptureUnsupported) {
    throw Failure{CUBLAS_STATUS_INTERNAL_ERROR,
                  "In host pointer mode the call waits for its result, which a capture cannot do. "
                  "Use CUBLAS_POINTER_MODE_DEVICE, and keep the result in device memory."};
  }
  check(error, CUBLAS_STATUS_EXECUTION_FAILED);
  spend(seconds_to_fetch_a_result);
}

}  // namespace manygpu::cublas
