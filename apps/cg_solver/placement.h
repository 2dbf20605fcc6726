// Where the ranks and their arrays are.
#pragma once

#include <vector>

#include "common/compat.h"
#include "common/memory.h"
#include "support/sparse/upload.h"

namespace manygpu::solver {

// Makes arrays on the current GPU.
struct Placement {
  Memory memory;  // kDevice or kManaged
  std::vector<int> devices;

  template <typename U>
  Array<U> upload(const std::vector<U>& host) const {
    Array<U> array = allocate<U>(host.size());
    upload_into(array, host);
    return array;
  }

  // Managed pages stay with their owner, and the others read them remotely.
  template <typename U>
  Array<U> allocate(size_t size) const {
    Array<U> array(size, memory);
    if (memory != Memory::kManaged || size == 0) return array;
    const auto* data = static_cast<const void*>(array.data());
    const int owner = current_device();
    CHECK(cudaMemAdvise(data, array.bytes(), cudaMemAdviseSetPreferredLocation, location(owner)));
    for (const int device : devices) {
      CHECK(cudaMemAdvise(data, array.bytes(), cudaMemAdviseSetAccessedBy, location(device)));
    }
    CHECK(prefetch_async(data, array.bytes(), owner, nullptr));
    return array;
  }
};

}  // namespace manygpu::solver
