// The memory through which a process is reached: what it shows of itself, and then its letters.
#pragma once

#include <semaphore.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "cost/cost_model.hpp"
#include "library/job.hpp"
#include "support/shared_file.hpp"
#include "support/shared_mutex.hpp"

namespace manygpu::sim {

inline constexpr std::size_t max_processes = 255;

// What a process takes of the GPUs, by their numbers before CUDA_VISIBLE_DEVICES.
struct GpuUse {
  Places opened = 0;
  std::array<std::size_t, max_gpus> bytes{};
};

struct Profile {
  std::uint64_t token = 0;
  std::size_t own_size = sizeof(Profile);  // Tells most other builds from this one.
  Process parent = 0;
  std::atomic<int> number = -1;  // The launcher's.
  std::atomic<int> node = 0;

  // It guards the letters and the fields below it, and is never held for long.
  SharedMutex door;
  std::atomic<std::size_t> letter_bytes = 0;
  std::atomic<std::size_t> members = 0;
  std::array<Address, max_processes> roster{};
  GpuUse use;
  std::atomic<bool> failed = false;  // Some process of the job has found a mistake.

  // Whoever runs GPU work on shared memory holds that of every process.
  SharedMutex turn;
  sem_t bell{};

  std::atomic<std::uint64_t> moves = 0;     // Counts what might end somebody's wait.
  std::atomic<std::uint64_t> stuck_at = 0;  // The job's moves, when it last found itself stuck.
  std::atomic<bool> awaits_children = false;
  std::atomic<bool> ended = false;

  // The first process of a node keeps these for all of them.
  CostModel::Bookings bookings;
};

class Mailbox {
 public:
  static std::unique_ptr<Mailbox> create();
  // Null if its owner has gone.
  static std::unique_ptr<Mailbox> open(const Address& address);

  explicit Mailbox(std::unique_ptr<SharedFile> file);
  ~Mailbox();
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;

  const Address& address() const { return address_; }
  Profile& profile() const { return *profile_; }
  bool is_alive() const;

  void put(std::string_view head, std::string_view rest) const;
  std::string take_all() const;

  void ring() const;
  void await_ring() const;

 private:
  std::unique_ptr<SharedFile> file_;
  Profile* profile_;
  Address address_;
};

}  // namespace manygpu::sim
