#include "cost/resource.hpp"

#include <algorithm>

namespace manygpu::sim {

Interval Resource::book(double earliest, double seconds) {
  if (seconds <= 0) return {earliest, earliest};
  if (bookings_ == most_bookings) {
    bookings_ /= 2;
    std::copy(busy_.begin() + most_bookings / 2, busy_.end(), busy_.begin());
  }

  // Every gap from `earliest` to the end of the booking gets filled, so all that it passes merges.
  Interval* const last = busy_.data() + bookings_;
  Interval* const first =
      std::ranges::lower_bound(busy_.data(), last, earliest, {}, &Interval::end);
  Interval* next = first;
  Interval merged{earliest, earliest};
  if (next != last && next->start <= earliest) merged = *next++;
  Interval booked{merged.end, merged.end + seconds};
  merged.end = booked.end;
  for (; next != last && next->start <= booked.end; ++next) {
    if (next->start < booked.end) booked.end += next->end - next->start;
    merged.end = std::max(booked.end, next->end);
  }

  if (next == first) {
    std::copy_backward(first, last, last + 1);
  } else if (next != first + 1) {
    std::copy(next, last, first + 1);
  }
  bookings_ = bookings_ + 1 - (next - first);
  *first = merged;
  return booked;
}

}  // namespace manygpu::sim
