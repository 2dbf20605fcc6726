// Move-only owners of streams and events. Each belongs to the GPU that is current when it is
// made, and converts to the raw handle wherever CUDA needs one.
#pragma once

#include <memory>
#include <type_traits>

#include "common/check.h"

namespace manygpu {

// A stream that does not synchronize with the default stream.
class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    handle_.reset(stream);
  }
  operator cudaStream_t() const { return handle_.get(); }

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const { CHECK(cudaStreamDestroy(stream)); }
  };
  std::unique_ptr<std::remove_pointer_t<cudaStream_t>, Destroy> handle_;
};

// An event that orders streams. It records no time, which makes it cheaper.
class Event {
 public:
  Event() : Event(cudaEventDisableTiming) {}
  operator cudaEvent_t() const { return handle_.get(); }

 protected:
  explicit Event(unsigned flags) {
    cudaEvent_t event = nullptr;
    CHECK(cudaEventCreateWithFlags(&event, flags));
    handle_.reset(event);
  }

 private:
  struct Destroy {
    void operator()(cudaEvent_t event) const { CHECK(cudaEventDestroy(event)); }
  };
  std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, Destroy> handle_;
};

// An event for cudaEventElapsedTime.
struct TimedEvent : Event {
  TimedEvent() : Event(cudaEventDefault) {}
};

}  // namespace manygpu
