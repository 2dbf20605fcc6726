// A memory pool, from which stream-ordered allocations come.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "driver_types.h"
#include "settings/preset.hpp"

namespace manygpu::sim {

// What it holds in reserve is only a figure. Addresses are not reused, so stale pointers are found.
struct Pool {
  // The memory that it hands out. Each source has a default pool and a current one.
  struct Source {
    std::optional<int> place;  // A GPU or `on_host`. Of managed memory, the preferred one, if any.
    bool managed = false;

    bool operator==(const Source&) const = default;
  };

  // Names a pool among processes.
  struct Identity {
    int process = 0;
    cudaMemPool_t handle = nullptr;

    bool operator==(const Identity&) const = default;
  };

  struct Gauge {
    void set(std::uint64_t bytes) {
      current = bytes;
      high = std::max(high, bytes);
    }

    std::uint64_t current = 0;
    std::uint64_t high = 0;
  };

  void take(std::uint64_t bytes) {
    used.set(used.current + bytes);
    reserved.set(std::max(reserved.current, used.current));
  }
  void give_back(std::uint64_t bytes) {
    used.current -= bytes;
    trim_to(release_threshold);
  }
  void trim_to(std::uint64_t bytes) {
    reserved.current = std::clamp(bytes, used.current, reserved.current);
  }

  cudaMemPool_t handle;
  Source source;
  Places access =
      source.managed ? ~Places{0} : just(source.place.value_or(on_host));  // Who can access it.
  std::uint64_t max_bytes = 0;                                             // Or 0 for no limit.
  bool is_default = false;
  bool is_chosen = false;  // As the current pool, in place of the default.
  bool exportable = false;
  std::optional<Identity> imported_from{};

  Gauge used{};
  Gauge reserved{};
  std::uint64_t release_threshold = 0;
  std::array<int, 3> reuse_policies{1, 1, 1};
};

}  // namespace manygpu::sim
