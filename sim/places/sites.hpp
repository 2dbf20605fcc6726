// Places in the user's program, kept as small numbers until a message needs their lines.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "support/mapping.hpp"

namespace manygpu::sim {

// 0 is an unknown place.
using Site = std::uint32_t;
inline constexpr int site_bits = 18;

// Return addresses, innermost first, padded with zeros.
using CallStack = std::array<std::uintptr_t, 20>;

// What a frame pointer points to, on x86-64 and on AArch64.
struct Frame {
  // System libraries keep no frame pointers, so whatever is found there may be anything.
  bool has_caller(std::uintptr_t stack_top) const {
    const std::uintptr_t next = address_of(caller);
    return next > address_of(this) && next <= stack_top - sizeof(Frame) &&
           next % alignof(Frame) == 0;
  }

  const Frame* caller;
  std::uintptr_t return_address;
};

// An address in the program or in a library, in a form that holds in any process.
struct Code {
  std::string file;
  std::uintptr_t offset = 0;
};

class Sites {
 public:
  // The calls that led into the simulator. They are found through frame pointers below `stack_top`.
  Site of_caller(std::uintptr_t stack_top);

  // The same, from an access at `code` outwards.
  Site of_access(std::uintptr_t code, std::uintptr_t stack_top);

  // The calls that led to the function in which `site` lies.
  Site without_innermost(Site site);

  // In the handler of a signal: the instruction that it interrupted, and the calls that led there.
  Site of_signal();
  // Whether that instruction is in something that `function` has called. This allocates nothing.
  static bool signal_is_below(std::uintptr_t function);

  // A number that is the same for two threads only if the same calls led them to `frame`.
  static std::uintptr_t path(const Frame* frame, std::uintptr_t stack_top) {
    std::uintptr_t hash = 0;

    for (const Frame* call = frame; call->has_caller(stack_top); call = call->caller) {
      hash = (hash + call->return_address) * 0x9e3779b97f4a7c15;
    }
    return hash;
  }

  // One instruction of a kernel. This runs for every access, so the calls that led there are only
  // looked at the first time.
  Site of_instruction(std::uintptr_t code, std::uintptr_t stack_top) {
    Recent& recent = recent_[code % recent_count];
    if (recent.code != code) recent = {code, look_up(code, stack_top)};
    return recent.site;
  }

  // The same, or 0 where that would take a look-up.
  Site recent(std::uintptr_t code) const {
    const Recent& recent = recent_[code % recent_count];
    return recent.code == code ? recent.site : 0;
  }

  const CallStack& stack(Site site) const { return stacks_[site]; }
  // Nothing if no file is mapped there.
  std::optional<Code> code_at(std::uintptr_t address) const;

  // These two take a site from one process to another.
  std::vector<Code> calls_of(Site site) const;
  Site of_calls(const std::vector<Code>& calls);

 private:
  static constexpr std::size_t recent_count = 4096;

  struct Recent {
    std::uintptr_t code;
    Site site;
  };

  static CallStack walk(std::uintptr_t stack_top);
  Site intern(const CallStack& stack);
  Site look_up(std::uintptr_t code, std::uintptr_t stack_top);

  std::array<Recent, recent_count> recent_{};
  std::unordered_map<std::uintptr_t, Site> by_instruction_;
  std::map<CallStack, Site> by_stack_;
  std::vector<CallStack> stacks_{CallStack{}};
  std::vector<std::string> strangers_files_;
};

}  // namespace manygpu::sim
