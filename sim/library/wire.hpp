// Values as bytes, for another process of the same build on the same host.
#pragma once

#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace manygpu::sim {

class Writer {
 public:
  template <class Value>
  Writer& put(const Value& value) {
    static_assert(std::is_trivially_copyable_v<Value> && !std::is_pointer_v<Value>);
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    return *this;
  }

  Writer& put_text(std::string_view words) {
    put(words.size());
    bytes.append(words);
    return *this;
  }

  std::string bytes;
};

// Gives the values in the order in which they were put.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <class Value>
  Value get() {
    Value value{};
    std::memcpy(static_cast<void*>(&value), take(sizeof value).data(), sizeof value);
    return value;
  }

  std::string_view get_text() { return take(get<std::size_t>()); }

  std::string_view take(std::size_t bytes) {
    const std::string_view taken = rest_.substr(0, bytes);
    rest_ = rest_.substr(bytes);
    return taken;
  }

  bool at_end() const { return rest_.empty(); }

 private:
  std::string_view rest_;
};

}  // namespace manygpu::sim
