// Something that the simulator has to say about a program.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "order/history.hpp"
#include "places/sites.hpp"
#include "places/symbolizer.hpp"

namespace manygpu::sim {

// One of the parties to a mistake.
struct Side {
  std::string action;  // "write", "waits", …
  Site site = 0;
  ActivityId activity = 0;  // Gives the GPU, the stream and the host thread.
  std::string call{};       // Names the side in place of its activity.

  struct GpuThread {
    std::uint32_t block;
    std::uint32_t thread;
  };
  std::optional<GpuThread> gpu_thread{};

  // For a library's call: "for rank 1", "16 elements of ncclFloat".
  std::string detail{};
  std::string advice{};       // On how to fix a deadlock of which it is a part.
  bool is_the_cause = false;  // Then that is the only advice.
};

struct MemoryNote {
  Site allocated = 0;
  Line declared{};  // In place of `allocated`, for a variable.
  std::string name{};
  std::uint64_t bytes = 0;
  std::string where{};  // "on GPU 0", "of pinned host memory", …
};

struct Finding {
  std::string kind;  // docs/mistakes.md lists them.
  std::string message;
  std::string cure;
  std::vector<Side> sides{};
  std::optional<MemoryNote> memory{};
};

}  // namespace manygpu::sim
