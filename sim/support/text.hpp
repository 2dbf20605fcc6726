// Amounts in messages.
#pragma once

#include <cstdint>
#include <string>

#include "library/text.hpp"

namespace manygpu::sim {

// "1 byte", "12 bytes".
std::string count_of(std::uint64_t count, const std::string& noun);

// "100 bytes", "4 KiB", "1.5 MiB".
std::string size_text(std::uint64_t bytes);

}  // namespace manygpu::sim
