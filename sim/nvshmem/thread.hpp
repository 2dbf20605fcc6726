// Every call is carried out by a GPU thread: the caller itself, or for the host a kernel of one.
#pragma once

#include <cstdint>
#include <functional>

#include "nvshmem/world.hpp"

// In an entry point: where the program called it.
#define MANYGPU_CALLER __builtin_return_address(0)

namespace manygpu::nvshmem {

using namespace __manygpu::nvshmem;
using sim::Caller;

using Body = std::function<std::uint64_t(const Caller&)>;

// A call that `gives_a_value` waits for it, even in a stream.
std::uint64_t run_for_host(const Call& call, Body body, bool gives_a_value);
void require_heap(const Caller& caller);

template <class Work>
std::uint64_t evaluate(const Call& call, const void* code, const Work& work) {
  if (!__manygpu::abi::in_kernel()) return run_for_host(call, work, /*gives_a_value=*/true);
  const Caller caller{call.name, code};
  require_heap(caller);
  return work(caller);
}

template <class Work>
void perform(const Call& call, const void* code, const Work& work) {
  const auto without_value = [work](const Caller& caller) {
    work(caller);
    return std::uint64_t{0};
  };
  if (__manygpu::abi::in_kernel()) {
    evaluate(call, code, without_value);
  } else {
    run_for_host(call, without_value, /*gives_a_value=*/false);
  }
}

// Where that PE's copy of a symmetric address is mapped. `role` names the argument: the
// "source" or the "destination" of a copy, or else a "flag" or the like.
void* on_pe(const Caller& caller, const void* address, int pe, const std::string& role);

}  // namespace manygpu::nvshmem
