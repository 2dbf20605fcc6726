// What the conformance programs share: picking a case by name, and printing what a call did.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

// Prints a call as it is written, and its status.
#define SHOW(...) conformance::show(#__VA_ARGS__, (__VA_ARGS__))

// Prints an integer or a truth as it is written, and its value.
#define SHOW_VALUE(...) conformance::show_value(#__VA_ARGS__, static_cast<long long>(__VA_ARGS__))

// Makes a call that only sets the scene, and so has to succeed.
#define MUST(...) conformance::must(#__VA_ARGS__, static_cast<int>(__VA_ARGS__))

#define CASE(function) (conformance::Case{#function, function})

namespace conformance {

struct Case {
  const char* name;
  void (*run)();
  int processes = 0;  // how many MPI's launcher has to start, or 0 for a case without MPI
};

// Where results go. The processes of a job collect theirs, to print them in order.
inline std::FILE* output = stdout;

inline void show(const char* what, cudaError_t status) {
  std::fprintf(output, "%s -> %s\n", what, cudaGetErrorName(status));
}

inline void show_value(const char* what, long long value) {
  std::fprintf(output, "%s = %lld\n", what, value);
}

inline void must(const char* what, int status) {
  if (status != 0) {
    std::printf("%s failed with %d\n", what, status);
    std::exit(EXIT_FAILURE);
  }
}

// Zeroed memory. Every case is a process of its own, whose end frees it.
template <typename T>
T* device_array(std::size_t count) {
  T* array = nullptr;
  MUST(cudaMalloc(&array, count * sizeof(T)));
  MUST(cudaMemset(array, 0, count * sizeof(T)));
  MUST(cudaDeviceSynchronize());
  return array;
}

// The same, in pinned memory that kernels can reach.
template <typename T>
T* pinned_array(std::size_t count) {
  void* array = nullptr;
  MUST(cudaHostAlloc(&array, count * sizeof(T), cudaHostAllocMapped));
  std::memset(array, 0, count * sizeof(T));
  return static_cast<T*>(array);
}

template <typename T>
T fetch(const T* on_device) {
  T value{};
  MUST(cudaMemcpy(&value, on_device, sizeof(T), cudaMemcpyDeviceToHost));
  return value;
}

inline cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  MUST(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

inline cudaEvent_t new_event(unsigned flags = cudaEventDefault) {
  cudaEvent_t event = nullptr;
  MUST(cudaEventCreateWithFlags(&event, flags));
  return event;
}

// Runs the case that the command line names. With no argument, lists the cases, each with its
// number of processes if it is a job.
inline int run_case(int argc, char** argv, std::initializer_list<Case> cases) {
  constexpr int bad_input = 2;
  constexpr int no_gpu = 77;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  if (argc == 1) {
    for (const Case& each : cases) {
      if (each.processes == 0) {
        std::puts(each.name);
      } else {
        std::printf("%s %d\n", each.name, each.processes);
      }
    }
    return EXIT_SUCCESS;
  }
  for (const Case& each : cases) {
    if (std::strcmp(each.name, argv[1]) != 0) continue;
    int gpus = 0;
    if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
      std::fputs("skipped: this machine has no GPU\n", stderr);
      return no_gpu;
    }
    each.run();
    return EXIT_SUCCESS;
  }
  std::fprintf(stderr, "no case is named %s\n", argv[1]);
  return bad_input;
}

}  // namespace conformance
