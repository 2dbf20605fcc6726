// Puts, gets, signals and atomics, and the calls that order them.
#include <cstdint>
#include <cstring>
#include <optional>

#include "nvshmem/thread.hpp"

namespace __manygpu::nvshmem {

using namespace manygpu::nvshmem;

namespace {

using Word = std::uint64_t;

// Only a quiet completes a get: a fence concerns the routes to PEs.
constexpr int route_of_gets = -1;

std::size_t bytes_of(const Copy& copy) {
  std::size_t bytes = 0;
  return __builtin_mul_overflow(copy.count, copy.type.bytes, &bytes) ? SIZE_MAX / 2 : bytes;
}

// PEs may wait for a single integer that is put.
std::optional<sim::Receipt> start_put(const Caller& caller, const Copy& copy) {
  void* to = on_pe(caller, copy.to, copy.pe, "destination");
  const std::size_t bytes = bytes_of(copy);
  const bool may_be_a_flag = copy.type.kind != Type::Kind::floating && bytes <= sizeof(Word);
  const bool is_immediate = copy.pe == world().pe && !copy.is_nonblocking;
  return sim::start_transfer(
      caller, {to, copy.from, bytes, copy.pe, copy.is_nonblocking, may_be_a_flag, is_immediate});
}

void get_now(const Caller& caller, void* to, const void* from, std::size_t bytes) {
  sim::check_thread_access(caller, {from, bytes}, /*writes=*/false);
  sim::check_thread_access(caller, {to, bytes}, /*writes=*/true);
  std::memmove(to, from, bytes);
}

abi::Update update_for(Atomic operation) {
  switch (operation) {
    case Atomic::swap:
      return [](Word, Word value, Word) { return value; };
    case Atomic::compare_swap:
      return [](Word old, Word value, Word expected) { return old == expected ? value : old; };
    case Atomic::add:
      return [](Word old, Word value, Word) { return old + value; };
    case Atomic::bit_and:
      return [](Word old, Word value, Word) { return old & value; };
    case Atomic::bit_or:
      return [](Word old, Word value, Word) { return old | value; };
    case Atomic::bit_xor:
      return [](Word old, Word value, Word) { return old ^ value; };
    default:
      return nullptr;
  }
}

void send_signal(const Caller& caller, const Signal& signal, int pe,
                 std::optional<sim::Receipt> receipt) {
  if (signal.operation != NVSHMEM_SIGNAL_SET && signal.operation != NVSHMEM_SIGNAL_ADD)
    abi::refuse("a signal's operation other than NVSHMEM_SIGNAL_SET and NVSHMEM_SIGNAL_ADD");
  const Atomic operation = signal.operation == NVSHMEM_SIGNAL_ADD ? Atomic::add : Atomic::set;
  sim::update_word(caller, on_pe(caller, signal.address, pe, "signal"), sizeof(Word),
                   update_for(operation), signal.value, 0, {pe, receipt});
}

}  // namespace

void put(Call call, Copy copy, Signal signal) {
  perform(call, MANYGPU_CALLER, [=](const Caller& caller) {
    std::optional<sim::Receipt> receipt;
    if (copy.count > 0) receipt = start_put(caller, copy);
    if (signal.operation != 0) send_signal(caller, signal, copy.pe, receipt);
  });
}

void get(Call call, Copy copy) {
  perform(call, MANYGPU_CALLER, [=](const Caller& caller) {
    if (copy.count == 0) return;
    const void* from = on_pe(caller, copy.from, copy.pe, "source");
    if (!copy.is_nonblocking) return get_now(caller, copy.to, from, bytes_of(copy));
    sim::start_transfer(caller,
                        {copy.to, from, bytes_of(copy), route_of_gets, /*holds_source=*/true});
  });
}

void signal(Call call, Signal signal, int pe) {
  perform(call, MANYGPU_CALLER,
          [=](const Caller& caller) { send_signal(caller, signal, pe, std::nullopt); });
}

void put_value(Call call, void* to, Word value, Type type, int pe) {
  perform(call, MANYGPU_CALLER, [=](const Caller& caller) {
    const Word on_the_threads_stack = value;
    start_put(caller, {to, &on_the_threads_stack, 1, type, pe, /*is_nonblocking=*/false});
  });
}

Word get_value(Call call, const void* from, Type type, int pe) {
  return evaluate(call, MANYGPU_CALLER, [=](const Caller& caller) {
    Word value = 0;
    get_now(caller, &value, on_pe(caller, from, pe, "source"), type.bytes);
    return value;
  });
}

Word atomic(Call call, Atomic operation, const void* address, Type type, int pe, Word operand,
            Word expected) {
  return evaluate(call, MANYGPU_CALLER, [=](const Caller& caller) {
    void* word = on_pe(caller, address, pe, "target");
    if (operation == Atomic::fetch) return sim::acquire_word(caller, word, type.bytes);
    const Word mask = ~Word{0} >> (64 - 8 * type.bytes);
    return sim::update_word(caller, word, type.bytes, update_for(operation), operand & mask,
                            expected & mask, {pe});
  });
}

void fence(Call call) {
  perform(call, MANYGPU_CALLER, [](const Caller&) { sim::fence_transfers(); });
}

void quiet(Call call) {
  perform(call, MANYGPU_CALLER, [](const Caller&) { sim::complete_transfers(); });
}

}  // namespace __manygpu::nvshmem
