// Something that serves one piece of work at a time: a copy engine, a link, a GPU's memory.
#pragma once

#include <array>
#include <cstddef>

namespace manygpu::sim {

struct Interval {
  double start;
  double end;
};

// Work is simulated in another order than that of modelled time, so a booking takes whatever is
// still free from its earliest moment on, also gaps before later bookings.
//
// It holds no pointer, since the processes of a job share it.
class Resource {
 public:
  Interval book(double earliest, double seconds);

 private:
  // Beyond that the earlier half is forgotten, and is free again for work that comes that late.
  static constexpr std::size_t most_bookings = 4096;

  std::size_t bookings_ = 0;
  std::array<Interval, most_bookings> busy_;  // In order; no two touch. The rest is never touched.
};

}  // namespace manygpu::sim
