// Move-only owners of memory. Elements start uninitialized, and work on them must have finished
// before their owner is destroyed.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "common/capacity.h"
#include "common/check.h"

namespace manygpu {

enum class Memory {
  kHost,    // ordinary, pageable memory
  kPinned,  // host memory that every GPU can copy asynchronously, and kernels can address
  kDevice,  // on the GPU that is current at allocation
  kManaged  // migrates to the processor that accesses it
};

template <typename T>
class Array {
 public:
  Array() = default;
  Array(size_t size, Memory kind) : data_(allocate(size, kind), Free{kind}), size_(size) {}

  T* data() const { return data_.get(); }
  size_t size() const { return data_ ? size_ : 0; }
  size_t bytes() const { return size() * sizeof(T); }

  // Only for memory that the host can access.
  T& operator[](size_t index) const { return data()[index]; }
  T* begin() const { return data(); }
  T* end() const { return data() + size(); }

 private:
  static T* allocate(size_t size, Memory kind) {
    // An empty array has an address too, so a rank with no work is no special case.
    const size_t bytes = std::max<size_t>(size, 1) * sizeof(T);
    void* memory = nullptr;
    if (kind == Memory::kHost) {
      memory = std::malloc(bytes);
      if (memory == nullptr) out_of_host_memory(bytes);
    } else if (kind == Memory::kPinned) {
      CHECK(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable | cudaHostAllocMapped));
    } else if (kind == Memory::kManaged) {
      CHECK(cudaMallocManaged(&memory, bytes));
    } else {
      const cudaError_t result = cudaMalloc(&memory, bytes);
      if (result == cudaErrorMemoryAllocation) out_of_device_memory(bytes);
      check(result, "cudaMalloc(&memory, bytes)", __FILE__, __LINE__);
    }
    return static_cast<T*>(memory);
  }

  struct Free {
    Memory kind;
    void operator()(void* memory) const {
      if (kind == Memory::kHost) {
        std::free(memory);
      } else if (kind == Memory::kPinned) {
        CHECK(cudaFreeHost(memory));
      } else {
        CHECK(cudaFree(memory));
      }
    }
  };

  std::unique_ptr<T, Free> data_;
  size_t size_ = 0;
};

// An array whose type says where it lives.
template <typename T, Memory kKind>
struct ArrayIn : Array<T> {
  ArrayIn() = default;
  explicit ArrayIn(size_t size) : Array<T>(size, kKind) {}
};

template <typename T>
using HostArray = ArrayIn<T, Memory::kHost>;
template <typename T>
using PinnedArray = ArrayIn<T, Memory::kPinned>;
template <typename T>
using DeviceArray = ArrayIn<T, Memory::kDevice>;
template <typename T>
using ManagedArray = ArrayIn<T, Memory::kManaged>;

}  // namespace manygpu
