// Builds the sentences of messages.
#pragma once

#include <string>
#include <type_traits>

namespace manygpu::sim {

// Joins strings and integers: text("GPU ", 2).
template <class... Parts>
std::string text(const Parts&... parts) {
  std::string joined;
  const auto append = [&joined](const auto& part) {
    if constexpr (std::is_integral_v<std::decay_t<decltype(part)>>) {
      joined += std::to_string(part);
    } else {
      joined += part;
    }
  };
  (append(parts), ...);
  return joined;
}

}  // namespace manygpu::sim
