// A load, a store or an atomic operation of the program.
#pragma once

#include <cstddef>
#include <cstdint>

#include "manygpu/abi.h"
#include "order/shadow.hpp"
#include "support/mapping.hpp"

namespace manygpu::sim {

struct Access {
  std::uintptr_t address;
  std::size_t bytes;
  bool writes;
  Style style;
  std::uintptr_t code;  // A return address at the access.
};

inline bool acquires(abi::Order order) {
  return order != abi::Order::relaxed && order != abi::Order::release;
}

inline bool releases(abi::Order order) {
  return order != abi::Order::relaxed && order != abi::Order::acquire;
}

inline Style style_of(abi::Scope scope) {
  if (scope == abi::Scope::system) return Style::system_atomic;
  return scope == abi::Scope::device ? Style::device_atomic : Style::block_atomic;
}

// Calls `use` with the address as a pointer to an unsigned integer of the access's width.
template <class Use>
std::uint64_t as_word(const Access& access, Use use) {
  std::byte* pointer = pointer_to(access.address);
  switch (access.bytes) {
    case sizeof(std::uint8_t):
      return use(reinterpret_cast<std::uint8_t*>(pointer));
    case sizeof(std::uint16_t):
      return use(reinterpret_cast<std::uint16_t*>(pointer));
    case sizeof(std::uint32_t):
      return use(reinterpret_cast<std::uint32_t*>(pointer));
    default:
      return use(reinterpret_cast<std::uint64_t*>(pointer));
  }
}

struct AtomicOperation {
  enum class Kind : std::uint8_t { load, store, update };

  Kind kind;
  Access access;
  abi::Order order;
  std::uint64_t operand = 0;
  std::uint64_t second_operand = 0;
  abi::Update update = nullptr;
  bool by_library = false;  // Which has its own ways across a link without native atomics.

  // An exchange does not, so it may be the first write of its word.
  bool depends_on_old_value() const;

  // Whether it leaves most values as they are, as a compare-and-swap does.
  bool compares() const;

  std::uint64_t load() const;
  std::uint64_t result_from(std::uint64_t old) const;
  void store(std::uint64_t value) const;

  // All of it at once, also towards host threads. Returns the old value.
  std::uint64_t perform() const;
};

// `atomic` is null for a plain or a volatile access.
inline bool needs_old_value(const Access& access, const AtomicOperation* atomic) {
  return atomic != nullptr ? atomic->depends_on_old_value() : !access.writes;
}

inline std::uint64_t AtomicOperation::load() const {
  return as_word(access, [](auto* word) { return __atomic_load_n(word, __ATOMIC_SEQ_CST); });
}

inline std::uint64_t AtomicOperation::result_from(std::uint64_t old) const {
  if (kind == Kind::load) return old;
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - 8 * access.bytes);
  return mask & (kind == Kind::store ? operand : update(old & mask, operand, second_operand));
}

inline void AtomicOperation::store(std::uint64_t value) const {
  as_word(access, [value]<class Word>(Word* word) {
    __atomic_store_n(word, static_cast<Word>(value), __ATOMIC_RELEASE);
    return value;
  });
}

}  // namespace manygpu::sim
